"""Whose each part of a download is: by an id, else by a name that fits one learner, else by asking."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kit.classroom.collect import names, packs
from kit.classroom.collect.files import Claim, File, Shelf
from kit.classroom.collect.register import NEW, NOBODY, Doubt, Learner, Person, Register, digest
from kit.classroom.collect.school_systems import SCHOOL_SYSTEMS
from kit.language import _

# Nobody has two ids of one of these kinds.
LIFELONG = ("canvas", "blackboard", "brightspace", "nbgrader", "class")
MOST_CHOICES = 12


@dataclass(eq=False)
class Part:
    """The files of one download that are surely one learner's."""

    claims: list[Claim]
    download: str
    shelf: Shelf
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
        return [file for file in self.files if self.shelf.answered([file])]

    @property
    def is_from_a_system(self) -> bool:
        return self.first.system in SCHOOL_SYSTEMS

    @cached_property
    def pack(self) -> str:
        """The id that the kit gave the learner, if the work has it."""
        return max(packs.signature(claim.node, self.shelf).id for claim in self.claims)

    @cached_property
    def goes_by_its_pack(self) -> bool:
        """A pack that a classmate hands in through a system or in their own folder is the classmate's."""
        is_named_outside = self.first.system != "packs" and names.person(names.label(self.first.node))
        return not (self.is_from_a_system or is_named_outside)

    @cached_property
    def fingerprint(self) -> str:
        return digest([(file.where, self.shelf.contents(file).cells) for file in self.files])

    @cached_property
    def ids(self) -> list[str]:
        first, steps = self.first, [step.removesuffix(".zip") for step in self.download.split("/")]
        ids = [f"class:{names.spelled(step)}" for step in steps if names.is_a_class(step)]
        ids += [f"{first.system}:{first.id or first.number}"] if first.id or first.number else []
        return ids + ([f"pack:{self.pack}"] if self.pack else [])

    @property
    def signed(self) -> str:
        """Whoever starts from a friend's pack takes over its id, but signs their own name."""
        return (
            f"signed:{self.pack}:{names.spelled(self.first.name)}"
            if self.pack and self.goes_by_its_pack
            else ""
        )


def parts_of(claims: list[Claim], download: str, shelf: Shelf) -> list[Part]:
    alike: dict[object, list[Part]] = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: names.label(claim.node)):
        new = Part([claim], download, shelf)
        name = (claim.number, names.spelled(claim.name)) if claim.name else claim.node
        pack = new.pack if new.goes_by_its_pack else ""
        others = alike[
            (claim.system, claim.id) if claim.id else (name if claim.name or not pack else "", pack)
        ]
        if same := next((part for part in others if claim.id or pack or not _may_be_two(part, new)), None):
            same.claims.append(claim)
        else:
            others.append(Part([claim], download, shelf))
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
        {(tuple(part.shelf.contents(file).cells), is_packed and file.modified) for file in part.answering}
        for part in (one, other)
    )
    return (is_numbered or is_respelled or is_packed) and _clash(one, other) and ours.isdisjoint(theirs)


def _clash(one: Part, other: Part) -> bool:
    """Whether both answer one exercise."""
    return bool(one.shelf.answered(one.files) & one.shelf.answered(other.files))


class Directory:
    """The learners who are known at one moment, to look up."""

    def __init__(self, learners: Iterable[Learner]) -> None:
        self.learners = list(learners)
        self._by: dict[str, list[Learner]] = defaultdict(list)
        for learner in self.learners:
            for key in {*learner.ids, *_name_keys(learner)}:
                self._by[key].append(learner)

    def with_id(self, id: str, name: str) -> list[Learner]:
        """A number of Moodle's may be a group's or another site's, which the name then shows."""
        if not id.startswith("moodle:") or re.search(r"\d", name):
            return self._by[id]
        return [one for one in self._by[id] if _share_a_word(one, name) or re.search(r"\d$", one.name)]

    def called(self, spellings: Sequence[str], ids: Sequence[str]) -> list[Learner]:
        """Those of this name or login whom no id rules out. An id may then tell namesakes apart."""
        for kind, spell in (("exactly", str.casefold), ("plainly", names.plain)):
            keys = [f"{kind}:{''.join(_pieces(spell(name)))}" for name in spellings if name]
            if fits := [one for key in keys for one in self._by[key] if not _ruled_out(one, ids)]:
                sharing = [one for one in fits if set(ids) & set(one.ids)]
                return list(dict.fromkeys(sharing or fits))
        return []

    def partly_called(self, name: str, ids: Sequence[str]) -> list[Learner]:
        """A learner may sign as Zofia, or leave out a middle name."""
        own = set(_pieces(names.plain(name)))

        def fits(other: str) -> bool:
            its = set(_pieces(names.plain(other)))
            return bool(names.words(name) & names.words(other)) and (own < its or its < own)

        return [one for one in self.learners if any(map(fits, one.of("name"))) and not _ruled_out(one, ids)]


def _pieces(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name) or [name]


def _name_keys(learner: Learner) -> Iterator[str]:
    """Surname first or last, run together as Canvas writes it: zofiazak and zakzofia."""
    logins = [part for login in learner.of("login") for part in (login, login.partition("@")[0])]
    for kind, spell in (("exactly", str.casefold), ("plainly", names.plain)):
        for pieces in (_pieces(spell(name)) for name in learner.of("name") + learner.of("reading")):
            yield from (f"{kind}:{''.join(pieces[start:] + pieces[:start])}" for start in range(len(pieces)))
        yield from (f"{kind}:{''.join(_pieces(spell(login)))}" for login in logins)


def _share_a_word(learner: Learner, name: str) -> bool:
    return any(names.words(name) & names.words(known) for known in learner.of("name") + learner.of("reading"))


def _ruled_out(learner: Learner, ids: Sequence[str]) -> bool:
    kinds = {id.partition(":")[0] for id in ids} - {id.partition(":")[0] for id in ids if id in learner.ids}
    return any(learner.of(kind) for kind in kinds.intersection(LIFELONG))


def on_roster(people: Sequence[Person], register: Register) -> dict[Person, Learner]:
    """The learner of each row that has one."""
    known = Directory(register.learners.values())
    return {person: fits[-1] for person in people if (fits := known.with_id(person.ids[0], person.name))}


def enroll(people: Sequence[Person], register: Register) -> None:
    """Makes a learner of each row. Namesakes who are known already wait for their work to tell them apart."""
    found = on_roster(people, register)
    free = Directory(one for one in register.learners.values() if one not in found.values())
    unlisted = Directory(one for one in free.learners if not one.is_listed)
    fits = {
        person: free.called([person.name], person.ids) or unlisted.partly_called(person.name, person.ids)
        for person in people
        if person not in found
    }
    suitors = Counter(learner for its in fits.values() for learner in its)
    namesakes = Counter(person.name for person in people)
    for place, person in enumerate(people, 1):
        its = [found[person]] if person in found else fits[person]
        label = person.name if namesakes[person.name] == 1 else f"{person.name} ({person.number or place})"
        if len(its) == 1 and suitors[its[0]] <= 1:
            learner = its[0]
        elif its and all(suitors[one] <= len(its) for one in its):
            continue
        else:
            learner = register.add(person.name, label)
        if not learner.is_listed:
            register.rename(learner, label)
        learner.is_listed = True
        learner.learn([f"name:{person.name}", *person.ids])


class Sorter:
    """Gives the parts of one download after another to the learners of a register, which grows."""

    def __init__(self, register: Register, people: Sequence[Person]) -> None:
        self.register, self.people = register, people
        self.doubts: dict[Part, Doubt] = {}
        self.undecided: set[Learner] = set()  # Those whose work one of the doubts may be.
        self.strangers: list[Part] = []  # On no roster, though there is one.
        self.notes: list[tuple[str, str]] = []
        self._alone: dict[Learner, Part] = {}  # The only part of a download.
        self._newcomers: dict[str, dict[Learner, str]] = defaultdict(dict)  # With labels, for namesakes.

    def sort(self, parts: list[Part]) -> None:
        known = Directory(self.register.learners.values())
        listed = on_roster(self.people, self.register)
        for part in parts:
            part.answer = self.register.answers.get(part.fingerprint[:8], "")
            group = self._group(part, listed)
            sure = group or self._told(part, known) or self._by_id(part, known)
            part.is_a_groups = bool(group) or _is_a_canvas_groups(part, sure)
            self._give(part, sure)
        waiting = [part for part in parts if not part.learners and part.answer.lower() != NOBODY]
        taken = {learner for part in parts for learner in part.learners}
        # Where Moodle's numbers fit the worksheet, they rule out the namesakes of everybody on it.
        numbers = {id for person in self.people for id in person.ids[:1] if id.startswith("moodle:")}
        is_numbered = any(part.learners and numbers.intersection(part.ids) for part in parts)
        barred = taken | set(listed.values()) if is_numbered else taken
        fits = {
            part: self._by_name(part, known, barred if part.is_from_a_system else set()) for part in waiting
        }
        suitors = Counter([*taken, *(learner for its in fits.values() for learner in its)])
        is_same_class = 2 * len(suitors) >= min(len(parts), len(known.learners))
        namesakes: dict[str, list[Part]] = defaultdict(list)
        for part in parts:
            namesakes[names.spelled(part.name)].append(part)
        absent = [one for one in listed.values() or known.learners if one.is_listed and not suitors[one]]
        for part, its in fits.items():
            if len(its) == 1 and suitors[its[0]] == 1 and self._is_sure(part, its[0], is_same_class):
                self._give(part, its)
            elif its:
                self._ask(part, its, absent)
            else:
                self._unknown(part, known, absent, suitors, namesakes[names.spelled(part.name)])
        if len(parts) == 1 and not any(map(names.is_a_collection, _steps(parts[0]))):
            self._alone |= dict.fromkeys(parts[0].learners, parts[0])

    def _told(self, part: Part, known: Directory) -> list[Learner]:
        """By the teacher's answer, or because these very files have been seen."""
        seen = known.with_id(f"seen:{part.fingerprint}", part.name)
        if part.answer.lower() == NEW:
            own = known.with_id(f"new:{part.fingerprint}", part.name) or [self._new(part)]
            own[0].learn([f"new:{part.fingerprint}"])
            return own
        if part.answer and part.answer.lower() != NOBODY:
            return [self.register.named(part.answer) or self.register.add(part.answer)]
        # A roster that came later may show that a learner of their own was one on it.
        is_open = any(one.is_listed for one in known.learners) and not any(one.is_listed for one in seen)
        return [] if is_open or part.answer else seen

    def _group(self, part: Part, listed: dict[Person, Learner]) -> list[Learner]:
        """Moodle drops some signs from a group's name, and Canvas all but its letters and digits."""
        if not part.is_from_a_system or part.answer:
            return []

        def bare(name: str) -> str:
            return "".join(_pieces(name.casefold()))

        fitting = {
            person.group for person in listed if person.group and bare(person.group) == bare(part.name)
        }
        fitting = {part.name} & fitting or fitting
        return [one for person, one in listed.items() if {person.group} == fitting]

    def _by_id(self, part: Part, known: Directory) -> list[Learner]:
        first = part.first
        if part.answer:
            return []
        if first.id or first.number:
            return known.with_id(f"{first.system}:{first.id or first.number}", part.name)[-1:]
        return known.with_id(part.signed, part.name)[-1:]

    def _by_name(self, part: Part, known: Directory, barred: set[Learner]) -> list[Learner]:
        spellings = [name for claim in part.claims for name in (claim.name, claim.other_name)]
        if part.first.system == "packs":  # The zip's own name may say otherwise than the pack does.
            spellings.append(names.person(part.first.node.name))
        fits = known.called(spellings if any(spellings) else [part.name], part.ids)
        if not fits and part.pack and part.goes_by_its_pack:
            fits = known.with_id(f"pack:{part.pack}", part.name)
        return [one for one in fits if one not in barred]

    def _is_sure(self, part: Part, learner: Learner, is_same_class: bool) -> bool:
        """For the only learner of its name."""
        if part.goes_by_its_pack:
            is_another_pack = part.pack and learner.of("pack") and part.pack not in learner.of("pack")
            if is_another_pack or not Directory([learner]).called([part.first.name], []):
                return False
        if learner.is_listed:
            return True
        alone = self._alone.get(learner)
        is_a_rival = alone and not any(map(names.is_a_collection, _steps(part))) and _clash(alone, part)
        return is_same_class and not is_a_rival and bool(part.first.name)

    def _unknown(
        self,
        part: Part,
        known: Directory,
        absent: list[Learner],
        suitors: Counter[Learner],
        namesakes: list[Part],
    ) -> None:
        """For work whose name is nobody's so far."""
        partly = [] if part.is_from_a_system else known.partly_called(part.first.name, part.ids)
        twins = [one for other in namesakes for one in other.learners if not _differ(part, other)]
        if (
            len(partly) == 1
            and partly[0] in absent
            and len(namesakes) == 1
            and self._has_no_rival(part, partly[0])
        ):
            self.notes.append(
                (
                    partly[0].name,
                    _("{student} was taken to be {name}.", student=part.name, name=partly[0].name),
                )
            )
            absent.remove(partly[0])
            self._give(part, partly)
            return
        if any(one.is_listed for one in known.learners) and not partly:
            self.strangers.append(part)
        likely = twins + [one for one in partly if one.is_listed or not suitors[one]]
        if likely or (absent and not part.is_from_a_system):
            self._ask(part, likely, absent)
        else:
            self._give(
                part, [self._new(part, has_namesakes=any(_differ(part, other) for other in namesakes))]
            )

    def _has_no_rival(self, part: Part, learner: Learner) -> bool:
        return not (part.pack and learner.of("pack")) or part.pack in learner.of("pack")

    def _new(self, part: Part, *, has_namesakes: bool = False) -> Learner:
        first, learner = part.first, self.register.add(part.name)
        classes = ", ".join(filter(names.is_a_class, _steps(part)))
        mark = first.id or first.number or classes or first.node.where.rpartition("/")[2]
        newcomers = self._newcomers[part.name]
        newcomers[learner] = f"{part.name} ({mark})"
        for one, label in newcomers.items() if has_namesakes or learner.name != part.name else ():
            self.register.rename(one, label)
        if not first.name:
            note = _("This name tells nothing about whose work it is, so it has a row of its own.")
            self.notes.append((learner.name, note))
        elif has_namesakes and not first.id:
            note = _("Another hand-in has this name. They may be two students, so each has a row.")
            self.notes.append((learner.name, note))
        return learner

    def _give(self, part: Part, learners: list[Learner]) -> None:
        part.learners = learners
        if len(learners) == 1 and not part.is_a_groups:
            self._mend_the_letters(learners[0], part.first.name)
            # A pack's name may be anybody's, so its id is what is remembered.
            is_a_name = part.first.name and not (part.answer and part.first.system == "packs")
            known_as = [
                f"name:{name}" for name in (part.first.name, part.first.other_name) if name and is_a_name
            ]
            own = [f"seen:{part.fingerprint}", *filter(None, [part.signed])]
            for other in self.register.learners.values() if part.answer else ():  # An answer may be changed.
                other.ids = [id for id in other.ids if id not in own]
            learners[0].learn([*known_as, *part.ids, *own])

    def _mend_the_letters(self, learner: Learner, name: str) -> None:
        """The hand-in's name shows which code page the roster's was in."""
        for reading in learner.of("reading"):
            if names.words(reading) == names.words(name) != names.words(learner.name):
                self.register.rename(learner, reading)

    def _ask(self, part: Part, likely: list[Learner], others: Sequence[Learner] = ()) -> None:
        self.undecided.update(likely)
        offered = list(dict.fromkeys([*likely, *others]))[:MOST_CHOICES]
        choices = {one.name: one.name for one in offered}
        choices |= {NEW: _("A new learner's"), NOBODY: _("Nobody's: leave it out")}
        where = part.first.node.where
        if part.first.name:
            question = _("Whose work is {file}? It goes by the name {name}.", file=where, name=part.name)
        else:
            question = _("Whose work is {file}? It names nobody.", file=where)
        self.doubts[part] = Doubt(part.fingerprint[:8], where, question, choices, takes_a_name=True)


def _is_a_canvas_groups(part: Part, learners: list[Learner]) -> bool:
    """Canvas names a group's upload after the group, with one member's id."""
    if part.first.system != "canvas" or not any(one.is_listed for one in learners) or part.answer:
        return False
    words = {word for name in learners[0].of("name") for word in names.words(name) if len(word) > 2}
    return not (
        Directory(learners).called([part.name], []) or any(word in names.plain(part.name) for word in words)
    )


def _differ(one: Part, other: Part) -> bool:
    """Whether ids show that two parts of one download are two people's."""
    has_ids = all(part.is_from_a_system or (part.pack and part.goes_by_its_pack) for part in (one, other))
    return has_ids and one.ids != other.ids


def _steps(part: Part) -> list[str]:
    return [step.removesuffix(".zip") for step in part.download.split("/")]
