"""Whose each part of a download is: by an id, else by a name that fits one learner, else by asking."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kit.classroom.collect import names, packs
from kit.classroom.collect.files import Claim, File, Parser
from kit.classroom.collect.register import (
    NEW,
    NOBODY,
    Directory,
    Doubt,
    Learner,
    Person,
    Register,
    digest,
    is_called,
    on_roster,
    run_together,
)
from kit.classroom.collect.school_systems import SCHOOL_SYSTEMS
from kit.language import _

MOST_CHOICES = 12


@dataclass(eq=False)
class Part:
    """The files of one download that are surely one learner's."""

    claims: list[Claim]
    download: str
    parser: Parser
    learners: list[Learner] = field(default_factory=list)  # Several, for a group.
    answer: str = ""  # The teacher's.
    is_a_groups: bool = False

    @property
    def first(self) -> Claim:
        return self.claims[0]

    @property
    def name(self) -> str:
        return self.first.name or names.label(self.first.node)

    @property
    def files(self) -> list[File]:
        return [file for claim in self.claims for file in claim.node.files()]

    @property
    def answering(self) -> list[File]:
        return [file for file in self.files if self.parser.answered([file])]

    @property
    def is_from_a_system(self) -> bool:
        return self.first.system in SCHOOL_SYSTEMS

    @property
    def steps(self) -> list[str]:
        return [step.removesuffix(".zip") for step in self.download.split("/")]

    @property
    def classes(self) -> list[str]:
        return list(filter(names.is_a_class, self.steps))

    @cached_property
    def pack(self) -> str:
        """The id that the kit gave the learner, if the work has it."""
        return max(packs.signature(claim.node, self.parser).id for claim in self.claims)

    @cached_property
    def goes_by_its_pack(self) -> bool:
        """A pack that a classmate hands in through a system or in their own folder is the classmate's."""
        is_named_outside = self.first.system != "packs" and names.person(names.label(self.first.node))
        return not (self.is_from_a_system or is_named_outside)

    @cached_property
    def fingerprint(self) -> str:
        return digest([(file.where, self.parser.contents(file).cells) for file in self.files])

    @property
    def system_id(self) -> str:
        number = self.first.id or self.first.number
        return number and f"{self.first.system}:{number}"

    @cached_property
    def ids(self) -> list[str]:
        classes = [f"class:{names.plain(name)}" for name in self.classes]
        return [id for id in (*classes, self.system_id, self.pack and f"pack:{self.pack}") if id]

    @property
    def seen(self) -> str:
        return f"seen:{self.fingerprint}"

    @property
    def label(self) -> str:
        """The name, with what tells it from a namesake's."""
        first = self.first
        mark = first.id or first.number or ", ".join(self.classes) or first.node.where.rpartition("/")[2]
        return f"{self.name} ({mark})"

    @property
    def signed(self) -> str:
        """Whoever starts from a friend's pack takes over its id, but signs their own name."""
        is_signed = self.pack and self.goes_by_its_pack
        return f"signed:{self.pack}:{names.spelled(self.first.name)}" if is_signed else ""


def parts_of(claims: list[Claim], download: str, parser: Parser) -> list[Part]:
    alike: dict[object, list[Part]] = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: names.label(claim.node)):
        new = Part([claim], download, parser)
        name = (claim.number, names.spelled(claim.name)) if claim.name else claim.node
        pack = new.pack if new.goes_by_its_pack else ""
        whose = (claim.system, claim.id) if claim.id else (name if claim.name or not pack else "", pack)
        others = alike[whose]
        if same := next((part for part in others if claim.id or pack or not _may_be_two(part, new)), None):
            same.claims.append(claim)
        else:
            others.append(Part([claim], download, parser))
    return [part for parts in alike.values() for part in parts]


def _may_be_two(one: Part, other: Part) -> bool:
    """`Bo` beside `Bo (1)`, or two packs of one name, with different answers to the same exercise."""
    claims = one.first, other.first
    if any(claim.system in SCHOOL_SYSTEMS for claim in claims):
        return one.first.system != other.first.system or one.name != other.name
    is_numbered = any(names.NUMBERED.search(names.label(claim.node)) for claim in claims)
    is_respelled = one.name != other.name
    is_packed = all(claim.system == "packs" for claim in claims)
    # One learner's two packs have some saved file in common, and two downloads of one file are the same.
    ours, theirs = (
        {(tuple(part.parser.contents(file).cells), is_packed and file.modified) for file in part.answering}
        for part in (one, other)
    )
    return (is_numbered or is_respelled or is_packed) and _clash(one, other) and ours.isdisjoint(theirs)


def _clash(one: Part, other: Part) -> bool:
    """Whether both answer one exercise."""
    return bool(one.parser.answered(one.files) & one.parser.answered(other.files))


class Sorter:
    """Gives the parts of one download after another to the learners of a register, which grows."""

    def __init__(self, register: Register, people: Sequence[Person]) -> None:
        self.register, self.people = register, people
        self.doubts: dict[Part, Doubt] = {}
        self.undecided: set[Learner] = set()  # Those whose work one of the doubts may be.
        self.strangers: list[Part] = []  # On no roster, though there is one.
        self.notes: list[tuple[str, str]] = []
        self.numbers = {person.ids[0] for person in people if person.ids[0].startswith("moodle:")}
        self._has_a_roster = any(learner.is_listed for learner in register.learners.values())
        self._alone: dict[Learner, Part] = {}  # The only part of a download.
        self._newcomers: dict[Learner, Part] = {}
        self._absent: list[Learner] = []  # On the roster, with no part in this download so far.

    def sort(self, parts: list[Part]) -> None:
        known = Directory(self.register.learners.values())
        listed = on_roster(self.people, self.register)
        namesakes: dict[str, list[Part]] = defaultdict(list)
        for part in parts:
            self._give_if_certain(part, known, listed)
            namesakes[names.spelled(part.name)].append(part)
        taken = {learner for part in parts for learner in part.learners}
        # Where Moodle's numbers fit the worksheet, they rule out the namesakes of everybody on it.
        is_numbered = any(part.learners and self.numbers.intersection(part.ids) for part in parts)
        barred = taken | set(listed.values()) if is_numbered else taken
        waiting = [part for part in parts if not part.learners and part.answer.lower() != NOBODY]
        fits = {part: self._by_name(part, known, barred) for part in waiting}
        suitors = Counter([*taken, *(learner for its in fits.values() for learner in its)])
        self._absent = [
            one for one in listed.values() or known.learners if one.is_listed and not suitors[one]
        ]
        # How many names it has in common with the class, unless they are so few that it may be another's.
        common = len(suitors) if 2 * len(suitors) >= min(len(parts), len(known.learners)) else 0
        for part, its in fits.items():
            if len(its) == 1 and suitors[its[0]] == 1 and self._is_sure(part, its[0], common):
                self._give(part, its)
            elif its:
                self._ask(part, its)
            else:
                partly = [] if part.is_from_a_system else known.partly_called(part.first.name, part.ids)
                free = [one for one in partly if one.is_listed or not suitors[one]]
                self._unknown(part, free, namesakes[names.spelled(part.name)])
        if len(parts) == 1 and not any(map(names.is_a_collection, parts[0].steps)):
            self._alone |= dict.fromkeys(parts[0].learners, parts[0])

    def _give_if_certain(self, part: Part, known: Directory, listed: dict[Person, Learner]) -> None:
        part.answer = self.register.answers.get(part.fingerprint[:8], "")
        if part.answer:
            self._give(part, self._as_answered(part, known))
            return
        group = _group(part, listed)
        # A roster that came later may show that a learner of their own is one on it.
        seen = [one for one in known.with_id(part.seen, part.name) if one.is_listed or not self._has_a_roster]
        learners = group or seen or known.with_id(part.system_id or part.signed, part.name)[-1:]
        part.is_a_groups = bool(group) or any(_is_a_canvas_groups(part, one) for one in learners)
        self._give(part, learners)

    def _as_answered(self, part: Part, known: Directory) -> list[Learner]:
        """The learner stays the same, even if a namesake comes and their names change."""
        told = f"told:{digest(part.fingerprint, part.answer)}"
        if part.answer.lower() == NOBODY or known.with_id(told, part.name):
            return known.with_id(told, part.name)
        if part.answer.lower() == NEW:
            fitting = [self._new(part)]
        else:
            fitting = self.register.fitting(part.answer) or [self.register.add(part.answer)]
        if len(fitting) > 1:
            return []
        fitting[0].learn([told])
        return fitting

    def _by_name(self, part: Part, known: Directory, barred: set[Learner]) -> list[Learner]:
        spellings = [name for claim in part.claims for name in (claim.name, claim.other_name)]
        if part.first.system == "packs":  # The zip's own name may say otherwise than the pack does.
            spellings.append(names.person(part.first.node.name))
        fits = known.called(spellings if any(spellings) else [part.name], part.ids)
        if not fits and part.signed:
            fits = known.with_id(f"pack:{part.pack}", part.name)
        # Two classes that are given side by side have nobody in common.
        fits = [one for one in fits if one not in self._newcomers or not _is_in_another_class(one, part)]
        return [one for one in fits if not (part.is_from_a_system and one in barred)]

    def _is_sure(self, part: Part, learner: Learner, common: int) -> bool:
        """For the only learner of its name."""
        if part.goes_by_its_pack and (
            _has_another_pack(learner, part) or not is_called(learner, part.first.name)
        ):
            return False
        if common < 2 and _is_in_another_class(learner, part):
            return False
        alone = self._alone.get(learner)
        is_a_rival = alone and not any(map(names.is_a_collection, part.steps)) and _clash(alone, part)
        return learner.is_listed or bool(common and part.first.name and not is_a_rival)

    def _unknown(self, part: Part, partly: list[Learner], namesakes: list[Part]) -> None:
        """For work whose name is nobody's so far, or only `partly`."""
        if (
            len(partly) == len(namesakes) == 1
            and partly[0] in self._absent
            and not _has_another_pack(partly[0], part)
        ):
            name = partly[0].name
            self.notes.append((name, _("{student} was taken to be {name}.", student=part.name, name=name)))
            self._absent.remove(partly[0])
            self._give(part, partly)
            return
        if self._has_a_roster and not partly:
            self.strangers.append(part)
        twins = [one for other in namesakes for one in other.learners if not _differ(part, other)]
        if twins or partly or (self._absent and not part.is_from_a_system):
            self._ask(part, twins + partly)
        else:
            self._give(part, [self._new(part)])

    def _new(self, part: Part) -> Learner:
        learner = self.register.add(part.name)
        self._newcomers[learner] = part
        if learner.name != part.name:
            for one, its in self._newcomers.items():
                if its.name == part.name:
                    self.register.rename(one, its.label)
        if not part.first.name:
            note = _("This name tells nothing about whose work it is, so it has a row of its own.")
            self.notes.append((learner.name, note))
        elif learner.name != part.name and not (part.first.id or part.classes or part.answer):
            note = _("Another hand-in has this name. They may be two students, so each has a row.")
            self.notes.append((learner.name, note))
        return learner

    def _give(self, part: Part, learners: list[Learner]) -> None:
        part.learners, first = learners, part.first
        if not learners or part.is_a_groups:
            return
        learner, own = learners[0], [part.seen, *filter(None, [part.signed])]
        for other in self.register.learners.values() if part.answer else ():  # An answer may be changed.
            other.ids = [id for id in other.ids if id not in own]
        # A name in a pack that had to be asked about may be anybody's.
        known_as = [] if part.answer and first.system == "packs" else [first.name, first.other_name]
        learner.learn([*(f"name:{name}" for name in known_as if name), *part.ids, *own])
        for reading in learner.of("reading"):  # The hand-in's name shows which code page the roster's was in.
            if names.words(reading) == names.words(first.name) != names.words(learner.name):
                self.register.rename(learner, reading)

    def _ask(self, part: Part, likely: list[Learner]) -> None:
        self.undecided.update(likely)
        choices = {one.name: one.name for one in [*likely, *self._absent][:MOST_CHOICES]}
        choices |= {NEW: _("A new learner's"), NOBODY: _("Nobody's: leave it out")}
        where = part.first.node.where
        if part.first.name:
            question = _("Whose work is {file}? It goes by the name {name}.", file=where, name=part.name)
        else:
            question = _("Whose work is {file}? It names nobody.", file=where)
        self.doubts[part] = Doubt(part.fingerprint[:8], where, question, choices, takes_a_name=True)


def _group(part: Part, listed: dict[Person, Learner]) -> list[Learner]:
    """Moodle drops some signs from a group's name."""
    groups = {person.group for person in listed if person.group} if part.first.system == "moodle" else set()
    fitting = groups & {part.name} or {one for one in groups if run_together(one) == run_together(part.name)}
    return [learner for person, learner in listed.items() if {person.group} == fitting] if fitting else []


def _is_a_canvas_groups(part: Part, learner: Learner) -> bool:
    """Canvas names a group's upload after the group, with one member's id."""
    if part.first.system != "canvas" or not learner.is_listed or is_called(learner, part.name):
        return False
    return not any(word in names.plain(part.name) for word in names.words(learner.name) if len(word) > 2)


def _has_another_pack(learner: Learner, part: Part) -> bool:
    return bool(part.pack and learner.of("pack")) and part.pack not in learner.of("pack")


def _is_in_another_class(learner: Learner, part: Part) -> bool:
    own = learner.of("class")
    return bool(own and part.classes) and not set(map(names.plain, part.classes)) <= set(own)


def _differ(one: Part, other: Part) -> bool:
    """Whether ids show that two parts of one download are two people's."""
    return all(part.is_from_a_system or part.signed for part in (one, other)) and one.ids != other.ids
