"""What the name of a file or folder tells about whose work it is."""

import os
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

from kit import language
from kit.classroom.collect.files import Folder, Node
from kit.tutor.lessons import lesson_in, name_pattern, without_marks

EXTENSIONS = re.compile(r"(\.(ipynb|py)( ?\(\d+\))?)?\.[a-z][a-z0-9]{0,6}$|\.7z$", re.I)
# A browser or Drive numbers a download whose name is taken, whoever's it is.
NUMBERED = re.compile(r" ?\(\d{1,3}\)$")
WORD = re.compile(r"[^\W\d_]+")
STROKED = str.maketrans("łŁøØđĐ\N{LATIN SMALL LETTER DOTLESS I}", "lLoOdDi")
OWN_LETTERS = {"pl": "ąćęłńóśźż", "cs": "čřšž"}  # Each follows all the names with its plain letter.

# A name that is made of these words names nobody.
_WORK = """
    untitled my lesson lessons notebook notebooks homework hw work assignment task exercise exercises answer
    answers solution solutions code submission download project python kit week part mine main test scratch
    draft final old new fixed backup packed copy x v data images
    zadanie praca domowa lekcja rozwiazanie poprawione ukol domaci lekce reseni oprava
"""  # not text
WORK_WORDS = set(_WORK.split())
WORK_AT_THE_END = re.compile(
    r"([ _-]+(draft|old|hw|homework|lesson|week|part|zadanie|ukol)[ _-]?\d*)+$", re.I
)
_NUMBER = r"([ _.-]?\d{1,2}[ .]?[a-z]?|[ _-][a-z])"
_GROUP = "class(es|room)?|period|group|section|year|klasa|grupa|trida|skupina"
CLASS = re.compile(rf"({_GROUP}){_NUMBER}|\d{{1,2}}[ .]?[a-z]")
BATCH = re.compile(
    rf"({_GROUP}|students|submissions|hand[ _-]?ins|downloads|late|week|lesson|batch|tydzien|tyden){_NUMBER}?"
    r"|\d{4}-\d\d-\d\d"
)


def readable(text: str) -> str:
    """One line, with accents in their composed form and without control characters or stray bytes."""
    if text.isascii() and text.isprintable():
        return text
    with suppress(UnicodeError):  # A UTF-8 name that an ASCII locale could not decode.
        text = text.encode("utf-8", "surrogateescape").decode("utf-8")
    unfit = ("Cc", "Cs", "Zl", "Zp")
    letters = ("\ufffd" if unicodedata.category(letter) in unfit else letter for letter in text)
    return unicodedata.normalize("NFC", "".join(letters))


def label(node: Node) -> str:
    """A folder's name, or a file's without its extensions: `Zofia (1)` for `Zofia (1).ipynb.json`."""
    return node.name if isinstance(node, Folder) else EXTENSIONS.sub("", node.name) or node.name


def person(name: str) -> str:
    """`Zofia` for `Zofia_03_jump_chains (1)`. Empty for a name that tells nothing about whose work it is."""
    name = without_marks(name)
    if lesson_in(name):
        name = name_pattern().sub("", name).strip(" _-")
        name = "" if len(name) < 3 and name.isdigit() else name
    is_nobodys = (words(name) and words(name) <= WORK_WORDS) or is_a_collection(name)
    return "" if is_nobodys else WORK_AT_THE_END.sub("", name).strip()


def is_a_class(name: str) -> bool:
    """Whether this names one class among others, such as `period 2` or `7b`: no student is in two."""
    return bool(CLASS.fullmatch(plain(name)))


def is_a_collection(name: str) -> bool:
    """Whether this is what a teacher calls a folder of hand-ins, such as `7b`, `week 2` or `late`."""
    name = NUMBERED.sub("", name)
    return bool(is_a_class(name) or BATCH.fullmatch(plain(name)) or name_pattern().fullmatch(name))


@lru_cache(maxsize=10_000)
def plain(name: str) -> str:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", name.translate(STROKED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).casefold()


def spelled(name: str) -> str:
    """The same for `Żak, Zofia` and `zofia_zak`."""
    return " ".join(sorted(re.sub(r"[_,.()-]", " ", plain(name)).split())) or name


def words(name: str) -> set[str]:
    return set(WORD.findall(plain(name)))


def alphabetical(name: str) -> tuple[str, str]:
    """A sort key that puts Łukasz before Zofia and student 2 before student 10, as the language does."""
    code = os.environ.get(language.VARIABLE, "")
    own = OWN_LETTERS.get(code, "")
    key = "".join(plain(c) + (chr(0xF000 + own.index(c)) if c in own else "") for c in name.casefold())
    if code == "cs":
        key = key.replace("ch", "h\uf000")
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), key), name
