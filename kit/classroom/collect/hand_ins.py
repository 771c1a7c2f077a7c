"""The collect stage: from the teacher's paths to hand-ins, each with its learner and its jobs."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kit.classroom.collect import names, packs
from kit.classroom.collect.files import Claim, File, Folder, Parser
from kit.classroom.collect.hand_in import HandIn, LearnersFiles
from kit.classroom.collect.layouts import LAYOUTS, Search, why_not_graded
from kit.classroom.collect.reader import Reader
from kit.classroom.collect.register import Doubt, Learner, Person, Register, enroll, on_roster
from kit.classroom.collect.whose import Part, Sorter, parts_of
from kit.classroom.results import FileOutcome
from kit.errors import CommandError
from kit.language import _

ONE_DOWNLOAD = 600  # Seconds. Moodle and Canvas give every file the time at which they zip it.


@dataclass
class Collection:
    """Every file is in a hand-in, or is left out or ignored with a reason."""

    register: Register  # With all that these downloads have shown.
    hand_ins: list[HandIn] = field(default_factory=list)  # The oldest download's first.
    doubts: list[Doubt] = field(default_factory=list)
    new: list[str] = field(default_factory=list)  # Those who join the class now.
    absent: list[str] = field(default_factory=list)  # On the roster, with nothing here.
    strangers: list[str] = field(default_factory=list)  # With something here, and not on the roster.
    left_out: list[FileOutcome] = field(default_factory=list)  # What the teacher should hear of.
    ignored: list[FileOutcome] = field(default_factory=list)  # Noise, such as hidden files.
    systems: dict[str, list[str]] = field(default_factory=dict)  # What each path was read as.
    notes: list[tuple[str, str]] = field(default_factory=list)  # For the teacher, each about a learner.
    warnings: list[str] = field(default_factory=list)

    def refuse_if_empty(self, paths: Sequence[Path | str]) -> None:
        if paths and not (self.hand_ins or self.doubts):
            raise CommandError(_("There are no hand-ins in {paths}.", paths=", ".join(map(str, paths))))


def collect(
    paths: Sequence[Path],
    exercises: Sequence[str],
    register: Register,
    *,
    set_before: Sequence[str] = (),
    people: Sequence[Person] = (),
    layout: str | None = None,
    avoid: Iterable[Path] = (),
    parser: Parser | None = None,
) -> Collection:
    """`people` are a roster's. Nothing is written, and `register` stays as it is."""
    found = Collection(Register.from_json(register.as_json()))
    enroll([person for person in people if not person.is_a_preview], found.register)
    search = _search(paths, Reader(avoid), Search(parser or Parser(), found.register, layout))
    ids = {claim.id for claims in search.downloads.values() for claim in claims}
    enroll([person for person in people if person.is_a_preview and person.number in ids], found.register)
    sorter = Sorter(found.register, people)
    downloads = [
        parts_of(search.downloads[name], name, search.parser) for name in _oldest_first(search.downloads)
    ]
    for parts in downloads:
        sorter.sort(parts)
    found.hand_ins = [one for parts in downloads for one in _hand_ins(parts, exercises, set_before, people)]
    everything = [part for parts in downloads for part in parts]
    for part in everything:
        for claim in part.claims:
            titles = found.systems.setdefault(part.download.partition("/")[0], [])
            titles += [] if LAYOUTS[claim.system] in titles else [LAYOUTS[claim.system]]
            if not part.learners:
                search.leave_out(claim.node, why_not_graded(part.answer.lower()))
        found.notes += [
            (one.name, claim.note) for claim in part.claims if claim.note for one in part.learners
        ]
    found.doubts = search.doubts + list(sorter.doubts.values())
    found.left_out, found.ignored = search.left_out, search.ignored
    found.notes += sorter.notes
    newcomers = [one for key, one in found.register.learners.items() if key not in register.learners]
    found.new = [one.name for one in newcomers if register.learners or not one.is_listed]
    _check_against_the_roster(found, everything, sorter)
    return found


def _search(paths: Sequence[Path], reader: Reader, search: Search) -> Search:
    layout = search.layout
    if layout and layout not in LAYOUTS:
        raise CommandError(
            _("There is no layout {name}. Choose from: {names}.", name=layout, names=", ".join(LAYOUTS))
        )
    for root in _roots(paths, reader):
        packs.restore_times(root)
        search.path(root)
    systems = {claim.system for claims in search.downloads.values() for claim in claims}
    if layout and systems and layout not in systems:
        raise CommandError(
            _("Nothing here is laid out as --layout {name} says. Try without it.", name=layout)
        )
    search.ignored[:0] = reader.ignored
    return search


def _roots(paths: Sequence[Path], reader: Reader) -> list[Folder]:
    """A folder for each path. Single files are put back together in the folder that they came from."""
    given = {path.resolve(): path for path in paths}
    outermost = [path for real, path in given.items() if given.keys().isdisjoint(real.parents)]
    shared_names = len({path.resolve().name for path in outermost}) < len(outermost)
    roots: dict[Path, Folder] = {}
    for path in outermost:
        parent = path.resolve().parent
        above = names.readable(parent.name)
        node = reader.read(path, inside=above if shared_names else "")
        if isinstance(node, Folder):
            roots[path.resolve()] = node
        elif len(outermost) > 1:
            roots.setdefault(parent, Folder(above, above)).children.append(node)
        elif node.problem and node.name.lower().endswith(".zip"):
            raise CommandError(_("Nothing was graded. {cause}", cause=node.problem))
        else:
            roots[parent] = Folder(names.label(node), node.name, [node])
    return list(roots.values())


def _oldest_first(downloads: dict[str, list[Claim]]) -> list[str]:
    """By their times, but `week 1` comes before `week 2` whatever the times are."""

    def age(download: str) -> tuple[float, bool]:
        claims = downloads[download]
        times = [max(claim.handed_in, 0) or file.modified for claim in claims for file in claim.node.files()]
        return statistics.median_low(times or [0]), "late" in names.words(download)

    by_time = sorted(downloads, key=age)
    series: dict[str, list[str]] = defaultdict(list)
    for download in sorted(downloads, key=names.alphabetical):
        series[re.sub(r"\d+", "", download)].append(download)
    return [series[re.sub(r"\d+", "", download)].pop(0) for download in by_time]


def _hand_ins(
    parts: list[Part], exercises: Sequence[str], set_before: Sequence[str], people: Sequence[Person]
) -> Iterator[HandIn]:
    theirs: dict[Learner, list[Claim]] = defaultdict(list)
    for part in parts:
        for learner in part.learners:
            theirs[learner] += part.claims
            _remember_the_return(learner, part)
    stamped = _stamped(parts)
    told = {person.ids[0]: person.handed_in for person in people}
    for learner in sorted(theirs, key=lambda one: names.alphabetical(one.name)):
        claims = theirs[learner]
        hand_in = HandIn(learner.key, learner.name, parts[0].download)
        LearnersFiles(claims, parts[0].parser, exercises).fill(hand_in)
        if answered := [name for name in set_before if name in hand_in.answered]:
            earlier = HandIn(learner.key, learner.name, hand_in.download, notebooks=hand_in.notebooks)
            LearnersFiles(claims, parts[0].parser, answered).fill(earlier)
            hand_in.mended = {name: one for name, one in earlier.answers.items() if one.is_written}
        hand_in.source = next((f"moodle:{one.number}" for one in claims if one.system == "moodle"), "")
        graded = {one.file for one in hand_in.files if one.fate == "graded"}
        files = [file for claim in claims for file in claim.node.files()]
        newest = max(files, key=lambda file: (file.where in graded, file.modified), default=File("", ""))
        by_the_system = max(told.get(f"{claim.system}:{claim.number}") or claim.handed_in for claim in claims)
        if by_the_system > 0:
            hand_in.when, hand_in.clock = by_the_system, "system"
        else:
            hand_in.when, hand_in.clock = newest.modified, "download" if newest in stamped else "file"
        hand_in.is_late = max((claim.is_late for claim in claims if claim.is_late is not None), default=None)
        yield hand_in


def _stamped(parts: list[Part]) -> set[File]:
    """The files whose time is only that of the download."""
    uploads = {
        file
        for part in parts
        for file in part.files
        if part.first.system in ("moodle", "canvas")
        and ".zip/" not in file.where.lower()[len(part.download) + 1 :]
    }
    times = [file.modified for file in uploads]
    return uploads if times and max(times) - min(times) < ONE_DOWNLOAD else set()


def _remember_the_return(learner: Learner, part: Part) -> None:
    """Canvas takes feedback back under an upload's name, and Moodle takes a group's under its number."""
    uploads = [claim for claim in part.claims if claim.upload]
    if uploads:
        best = max(
            uploads, key=lambda claim: (part.parser.answered(claim.node.files()) != set(), claim.upload)
        )
        learner.return_to["canvas"] = best.node.where.rpartition("/")[2]
    elif part.first.system == "moodle":
        learner.return_to["moodle"] = part.first.number


def _check_against_the_roster(found: Collection, parts: list[Part], sorter: Sorter) -> None:
    """A download may hold more classes than the roster, or only a few of its students."""
    rows = on_roster(sorter.people, found.register)
    listed = set(rows.values()) or {one for one in found.register.learners.values() if one.is_listed}
    if not listed:
        return
    present = {learner for part in parts for learner in part.learners}
    strangers = {part for part in parts if part.learners and listed.isdisjoint(part.learners)}
    strangers.update(sorter.strangers)
    numbers = sorter.numbers
    from_moodle = [part for part in parts if part.first.system == "moodle" and not part.is_a_groups]
    is_by_names = numbers and from_moodle and not any(numbers.intersection(part.ids) for part in from_moodle)
    fitting = len(parts) - len(strangers)
    is_a_nickname = len(parts) <= 2 and strangers <= sorter.doubts.keys()
    if 2 * fitting < (len(parts) if is_by_names else min(len(parts), len(listed))) and not is_a_nickname:
        raise CommandError(
            _(
                "Hand-ins that fit somebody on the roster: {count} of {all}. Are they another class's? "
                "Nothing was written. Give each class its own roster and its own markbook.",
                count=fitting,
                all=len(parts),
            )
        )
    if is_by_names:
        found.warnings.append(
            _("No number in the download is in the worksheet. Is it another assignment's? Names were used.")
        )
    accounted_for = present | sorter.undecided
    found.absent = [
        one.name for person, one in rows.items() if person.is_expected and one not in accounted_for
    ]
    # Namesakes on a new worksheet are told apart only by their work.
    numbered = {part.first.number for part in parts}
    found.absent += [
        f"{one.name} ({one.number})"
        for one in sorter.people
        if one.is_expected and one not in rows and one.number not in numbered
    ]
    groups = sorted({part.name for part in parts if part.is_a_groups and part.first.system == "canvas"})
    if groups and found.absent:
        warning = _(
            "These look like groups' hand-ins: {groups}. Canvas names one member of each, who gets the mark. "
            "The other members are among these, who get none: {names}",
            groups=", ".join(groups),
            names="; ".join(found.absent),
        )
        found.warnings, found.absent = [*found.warnings, warning], []
    found.strangers = sorted((one.name for one in present - listed), key=names.alphabetical)
