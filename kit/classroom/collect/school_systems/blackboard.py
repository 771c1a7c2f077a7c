"""Blackboard: `Jumps_z_zak_attempt_2026-03-02-10-15-00_x.ipynb`, beside a receipt that ends in `.txt`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from kit.classroom.collect import names, times
from kit.classroom.collect.files import Claim, File, Folder

TITLE = "Blackboard"
# The word before the time is "attempt" in English.
NAME = re.compile(r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<own>.*)|(?P<end>\..*))?")
RECEIPT = re.compile(r"^[^:\n]*: *(?P<name>[^\n]*?) *\((?P<user>[^()\n]+)\)\s*$", re.M)


def recognizes(folder: Folder) -> bool:
    found = [match for child in folder.children if (match := NAME.fullmatch(child.name))]
    return any("_attempt_" in match[0] or "_poging_" in match[0] or match["end"] == ".txt" for match in found)


def claims(folder: Folder) -> Iterator[Claim]:
    found = [(child, match) for child in folder.children if (match := NAME.fullmatch(child.name))]
    receipts = {
        match["head"]: receipt
        for child, match in found
        if match["end"] == ".txt" and isinstance(child, File) and (receipt := _receipt(child, match["head"]))
    }
    users = _users({match["head"] for _child, match in found}, receipts)
    for child, match in found:
        user, full_name = receipts.get(match["head"], (users[match["head"]], ""))
        when = times.at(*map(int, match["time"].split("-")))
        yield Claim(child, user, id=user, other_name=full_name, own_name=match["own"] or "", handed_in=when)


def _receipt(file: File, head: str) -> tuple[str, str] | None:
    """The user name and the full name, from a line such as `Name: Zofia Żak (z_zak)`."""
    text = file.content()[:2000].decode("utf-8", "replace")
    lines = (line for line in RECEIPT.finditer(text) if head.endswith("_" + line["user"]))
    return next(((line["user"], names.readable(line["name"])) for line in lines), None)


def _users(heads: set[str], receipts: dict[str, tuple[str, str]]) -> dict[str, str]:
    """The title and the user name may both hold "_". Receipts, or else classmates, show where one ends."""
    titles = {head.removesuffix(user) for head, (user, _name) in receipts.items()}
    alike: dict[str, list[list[str]]] = defaultdict(list)
    for head in heads:
        alike[head.partition("_")[0]].append(head.split("_"))
    users = {}
    for group in alike.values():
        columns = zip(*(parts[:-1] for parts in group), strict=False)
        shared = len(list(takewhile(lambda column: len(set(column)) == 1, columns)))
        while len(group) <= 2 and shared > 1 and _could_start_a_user(group[0][shared - 1]):
            shared -= 1  # Too few to go by: ana_li and ana_wu share more than the title.
        for parts in group:
            head, end = "_".join(parts), shared
            while end < len(parts) - 1 and parts[end].isdigit():  # Week_1 and Week_2, in one folder
                end += 1
            known = [title for title in titles if head.startswith(title) and head != title]
            users[head] = head.removeprefix(max(known, key=len)) if known else "_".join(parts[end:])
    return users


def _could_start_a_user(word: str) -> bool:
    return word.isalpha() and word.islower() and bool(names.person(word))
