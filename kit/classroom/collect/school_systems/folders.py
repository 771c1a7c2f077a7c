"""Plain folders: a file, a folder or a zip for each student, named after them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from kit.classroom.collect import names
from kit.classroom.collect.files import File, FileIndex, Folder, Node
from kit.classroom.collect.school_systems import google_classroom, packs
from kit.classroom.collect.students import Claim
from kit.language import _
from kit.tutor import lesson_names

TITLE = _("plain folders")
MOST_VERSIONS = 4  # of one student's work, under different names


def recognizes(folder: Folder, index: FileIndex) -> bool:
    return True


def claims(folder: Folder, index: FileIndex) -> Iterator[Claim]:
    everybody = members(folder, index)
    versions = Counter(names.VERSION.sub("", student_name(member, index)) for member in everybody)
    for member in everybody:
        name = student_name(member, index)
        if names.names_the_work(name) and (isinstance(member, File) or names.is_given(name)):
            note = _("This name tells nothing about whose work it is, so it has a row of its own.")
            yield Claim(member, names.label(member), number=member.name, note=note)
        else:  # `Ana draft` and `Ana final` are Ana. Without the other, either is left as it was given.
            without_version = names.VERSION.sub("", name)
            yield Claim(member, without_version if versions[without_version] > 1 else name)


def members(folder: Folder, index: FileIndex) -> list[Node]:
    """The children that could be somebody's hand-in. A module that notebooks import is not."""
    files = [child for child in folder.children if isinstance(child, File)]
    notebooks = [file for file in files if ".ipynb" in file.name.lower()]
    helpers = set()
    if modules := [file for file in files if file.name.endswith(".py") and len(folder.children) > 1]:
        imported = {f"{name}.py" for file in notebooks + modules for name in index.contents(file).imports}
        is_bare = {
            file for file in modules if notebooks and file.name.islower() and not index.exercises([file])
        }
        helpers = is_bare | {file for file in modules if file.name in imported}
    return [
        child
        for child in folder.children
        if isinstance(child, Folder) or (index.is_work(child) and child not in helpers)
    ]


def student_name(node: Node, index: FileIndex) -> str:
    """In `my-lessons/jiri/work/`, the student is jiri."""
    label = names.label(node)
    if isinstance(node, Folder) and names.names_the_work(label):
        inside = members(node, index)
        if typed := packs.typed_name(node):
            return typed
        if len(inside) == 1 and isinstance(inside[0], Folder):
            inner = student_name(inside[0], index)
            return label if names.names_the_work(inner) else inner
    return label if names.is_given(label) else names.person(label)


def is_one_student(folder: Folder, index: FileIndex, *, is_path: bool) -> bool:
    """For a folder that should be a class, as one that the teacher named: whether it is plainly not."""
    inside = members(folder, index)
    if packs.typed_name(folder) is not None:
        return True
    if _has_uploads_of_one_name(folder, inside, is_path=is_path):
        return False
    if len(inside) == 1 and isinstance(inside[0], File) and _has_helper(folder, inside[0]):
        return not (_is_a_collection(folder) or names.is_full_name(names.label(inside[0])))
    lessons = {lesson_names.lesson_in(one.name) for one in inside if names.is_given(names.label(one))} - {
        None
    }
    people = {student_name(member, index) for member in inside if not _is_piece_of_work(member, index)}
    return len(people) < max(1, len(lessons)) and len(_rivals(folder, index)) < 2


def _is_piece_of_work(node: Node, index: FileIndex) -> bool:
    """Such as `homework.ipynb`, or `week 2/` with only such files in it."""
    is_named_so = names.names_the_work(student_name(node, index)) or names.names_a_batch(node.name)
    return is_named_so and (isinstance(node, File) or is_one_student(node, index, is_path=False))


def _has_uploads_of_one_name(folder: Folder, inside: list[Node], *, is_path: bool) -> bool:
    """`x`, `x (1)`, `x (2)`: a class that renamed nothing, if they are too many for one learner's copies."""
    labels = [names.label(member) for member in inside]
    is_drive = is_path and any(map(google_classroom.COPY.fullmatch, labels))
    most = 1 if is_drive or names.names_a_class(folder.name) else 2 if is_path else MOST_VERSIONS
    return _most_copies(labels) > most or _most_copies([one.name for one in folder.folders]) > 1


def _has_helper(folder: Folder, notebook: File) -> bool:
    return any(file.name.endswith(".py") and file is not notebook for file in folder.files())


def _is_a_collection(folder: Folder) -> bool:
    return names.names_a_class(folder.name) or names.names_a_batch(folder.name)


def is_a_class(folder: Folder, index: FileIndex, *, among_students: bool) -> bool:
    """For a folder inside a class: whether it holds several students' work, and not one's."""
    if packs.typed_name(folder) is not None:
        return False
    if _is_a_collection(folder):
        return names.names_a_group(folder.name) or not is_one_student(folder, index, is_path=False)
    inside = members(folder, index)
    if len({packs.typed_name(member) or "" for member in inside} - {""}) > 1:
        return True
    if len(inside) == 1 and isinstance(inside[0], Folder):
        return is_a_class(inside[0], index, among_students=among_students)
    rivals = _rivals(folder, index)
    if len(rivals) > MOST_VERSIONS or sum(map(names.is_full_name, rivals)) > 1:
        return True
    if among_students or any(isinstance(one, File) and names.is_given(names.label(one)) for one in inside):
        return False
    in_folders = rivals <= {student_name(one, index) for one in folder.folders}
    return (len(rivals) > 1 and (in_folders or all(name[0].isupper() for name in rivals))) or any(
        is_a_class(child, index, among_students=False) for child in folder.folders
    )


def is_plainly_a_student(folder: Folder, index: FileIndex) -> bool:
    """Whether everything in it is named after the work, so that its neighbors are students too."""
    inside = members(folder, index)
    is_named = not _is_a_collection(folder)
    return is_named and bool(inside) and all(names.names_the_work(student_name(one, index)) for one in inside)


def _rivals(folder: Folder, index: FileIndex) -> set[str]:
    """The most names, unlike each other's and the folder's own, under which one exercise is answered."""
    own_words = names.words(folder.name) - names.WORK_WORDS
    named = {member: student_name(member, index) for member in members(folder, index)}
    people = {
        one: name
        for one, name in named.items()
        if not (names.names_the_work(name) or own_words & names.words(name))
    }
    if len(people) < 2:
        return set()
    authors: dict[str, set[str]] = defaultdict(set)
    for member, name in people.items():
        for exercise in index.exercises(member.files()):
            authors[exercise].add(name)
    return max(authors.values(), key=len, default=set())


def _most_copies(labels: list[str]) -> int:
    return max(Counter(names.COPY_MARKS.sub("", label) for label in labels).values(), default=0)
