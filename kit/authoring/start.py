"""Give a learner their own copy of the lessons, and open it in JupyterLab."""

import json
import os
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kit import lab
from kit.authoring import handout, lesson_files, menus
from kit.language import _
from kit.tutor.saved_work import restoring
from kit.tutor.saved_work.files import create

# Saves every few seconds, since progress is read from saved files; numbers lines, since reports cite them.
LAB_SETTINGS = Path(__file__).with_name("lab_settings")


def copy_lessons(folder: Path) -> list[str]:
    """Give the folder each lesson that it lacks, and renew the others. Returns what to say of that."""
    folder.mkdir(parents=True, exist_ok=True)
    solutions = lesson_files.lessons_in(lesson_files.shipped_folder() / "solutions")
    editions, news = {path.name: handout.learner_copy(path) for path in solutions}, []
    for name, text in editions.items():
        if (folder / name).is_file() and not (folder / name).stat().st_size:
            (folder / name).unlink()  # An older release left this if it was stopped as it wrote.
        if create(folder / name, text.encode()):
            news.append(_("New lesson: {file}", file=name))
    news += restoring.renew(folder, editions)
    if name := restoring.Owner.of(folder).learner.name:
        news.append(_("This is the work of {name}. Anybody else starts with: kit start FOLDER", name=name))
    return news


def lab_settings() -> dict[str, dict[str, Any]]:
    settings: dict[str, dict[str, Any]] = json.loads((LAB_SETTINGS / "overrides.json").read_bytes())
    if locale := menus.locale():
        settings["@jupyterlab/translation-extension:plugin"] = {"locale": locale}
    return settings


def _lesson_to_go_on_with(folder: Path) -> str:
    """The lesson that was saved last of those that note where the learner stopped, or else the first."""
    names = [path.name for path in lesson_files.lessons_in(lesson_files.shipped_folder())]
    copies = [folder / name for name in names if (folder / name).is_file()]
    begun = [path for path in copies if b'"place": {' in path.read_bytes()]
    return max(begun, key=os.path.getmtime).name if begun else names[0]


def lab_arguments(given: Sequence[str], settings_folder: Path = LAB_SETTINGS) -> list[str]:
    """The user's arguments for JupyterLab, after those of ours that they leave alone."""
    ours = {
        "LabApp.default_url": f"/lab/tree/{_lesson_to_go_on_with(Path.cwd())}",
        "LabApp.app_settings_dir": str(settings_folder),
        # An editable install holds a copy of the extension, which may be older than the checkout.
        "LabApp.extra_labextensions_path": str(lab.EXTENSION.parent),
        "ServerApp.jpserver_extensions": f"{menus.__name__}=True",
        "ServerApp.root_dir": str(Path.cwd()),
        "ServerApp.allow_root": "True",
    }
    theirs = " ".join(word.partition("=")[0] for word in given if word.startswith("-"))
    theirs = theirs.replace("-", "_").replace("notebook_dir", "root_dir")
    kept = [f"--{name}={value}" for name, value in ours.items() if name.split(".")[1] not in theirs]
    return [*kept, *given]


def open_lab(folder: Path, arguments: Sequence[str]) -> None:
    """Become JupyterLab, so that stopping this process or its container stops the server too."""
    from jupyterlab.labapp import LabApp

    # Nobody activated the environment: its kernel and its commands must still come first.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.chdir(folder)
    with TemporaryDirectory() as settings:
        Path(settings, "overrides.json").write_text(json.dumps(lab_settings()), encoding="utf-8")
        LabApp.launch_instance(lab_arguments(arguments, Path(settings)))
