"""Microsoft Teams: `Submitted files/Zofia Żak/Jumps/Version 2/x.ipynb`, beside `Working files`."""

import re
from collections.abc import Iterator

from kit.classroom.collect import names
from kit.classroom.collect.files import Claim, Folder
from kit.language import _

TITLE = "Microsoft Teams"  # not text
SUBMITTED = re.compile(r"submitted.files|przeslane.pliki|(odevzdane|odeslane).soubory")
WORKING = re.compile(r"working.files|pliki.robocze|pracovni.soubory")
VERSION = re.compile(r"\w+ (\d+)")


def recognizes(folder: Folder) -> bool:
    """With several classes side by side, each is recognized by itself."""
    inside = [child for child in folder.folders if _is_submitted(child)]
    return _is_submitted(folder) or (len(inside) == 1 and len(folder.folders) == 2)


def claims(folder: Folder) -> Iterator[Claim]:
    submitted = next(filter(_is_submitted, folder.folders), folder)
    for student in submitted.folders:
        for assignment in student.folders:
            _supersede(assignment)
        yield Claim(student, student.name)
    everybody = {student.name for student in submitted.folders}
    for working in folder.folders if submitted is not folder else []:
        same_people = bool(working.folders) and everybody <= {student.name for student in working.folders}
        if working is not submitted and (WORKING.fullmatch(names.plain(working.name)) or same_people):
            yield from _working_copies(working, submitted)


def _working_copies(working: Folder, submitted: Folder) -> Iterator[Claim]:
    turned_in = {(student.name, work.name) for student in submitted.folders for work in student.folders}
    for student in working.folders:
        for work in student.children:
            if (student.name, work.name) in turned_in:
                yield Claim(work, ignored=_("It is a working copy of work that was turned in."))
            elif any(work.files()):
                note = _("{folder} was not turned in. Its working copy was graded.", folder=work.name)
                yield Claim(work, student.name, handed_in=-1, note=note)  # Before all that was turned in.


def _is_submitted(folder: Folder) -> bool:
    """By its name or, in another language, by the numbered versions in every student's assignments."""
    if SUBMITTED.fullmatch(names.plain(folder.name)):
        return bool(folder.folders)
    inside = [version for student in folder.folders for work in student.folders for version in work.children]
    only_folders = all(student.folders == student.children for student in folder.folders)
    return bool(inside) and only_folders and all(re.fullmatch(r"[VW]er\w+ \d+", one.name) for one in inside)


def _supersede(assignment: Folder) -> None:
    """Each version holds all that was turned in, so only the last one counts."""
    numbered = {int(found[1]): one for one in assignment.folders if (found := VERSION.fullmatch(one.name))}
    versions = [files for number in sorted(numbered) if (files := list(numbered[number].files()))]
    for file in (file for earlier in versions[:-1] for file in earlier):
        file.superseded_by = next((new for new in versions[-1] if new.name == file.name), versions[-1][0])
