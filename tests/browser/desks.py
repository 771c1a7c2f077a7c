"""The teacher's desk in a browser, for tests and benchmarks."""

import zipfile

from browser.servers import PATIENCE
from playwright.sync_api import expect


class DeskTab:
    def __init__(self, context, url):
        self.page = context.new_page()
        self.page.goto(f"{url}/teacher/index.html")

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible(timeout=3000 * PATIENCE)

    def push(self, label):
        self.page.get_by_role("button", name=label).first.click(timeout=3000 * PATIENCE)

    def drop(self, *paths):
        self.page.locator("input[type=file]").first.set_input_files(paths)

    def download(self, label):
        with self.page.expect_download(timeout=3000 * PATIENCE) as started:
            self.push(label)
        return started.value.path()

    def results(self):
        with zipfile.ZipFile(self.download("Download results")) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
