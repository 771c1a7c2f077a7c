import json
import re
import subprocess
import sys

from kit.authoring.site.write import STATIC


def test_what_a_kernel_imports_early_needs_nothing_that_a_browser_lacks():
    script = (STATIC / "python-worker.js").read_text(encoding="utf-8")
    names = json.loads(re.search(r"SOON_NEEDED = (\[.*\])", script)[1])
    code = f"import sys; sys.modules.update(numpy=None, PIL=None); import {', '.join(names)}"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == ""
