"""What the name of a file or folder tells about whose work it is."""

import os
import re
import unicodedata
from contextlib import suppress

from kit import language
from kit.classroom.collect.files import Folder, Node
from kit.tutor import lesson_names
from kit.tutor.lessons import of_the_course

EXTENSIONS = re.compile(r"(\.(ipynb|py)( ?\(\d+\))?)?\.[a-z][a-z0-9]{0,6}$|\.7z$", re.I)
COPY_MARKS = re.compile(
    r"^(copy[ ]of|kopia|kopie[ ]souboru)[ ]"
    r"|([ ]?\((\d{1,3}|restored.*)\)|-copy\d+|[ ]([-\u2013\u2014][ ])?(copy|kopi[ae])([ ]\d+)?)+$",
    re.I,
)
VERSION = re.compile(r"(?<=\w)[ _-]+((v|version|lesson|week)[ _-]?\d+|draft|final|poprawione|oprava)$", re.I)
WORD = re.compile(r"[^\W\d_]+")
STROKED = str.maketrans("łŁøØđĐ\N{LATIN SMALL LETTER DOTLESS I}", "lLoOdDi")
OWN_LETTERS = {"pl": "ąćęłńóśźż", "cs": "čřšž"}  # Each follows all the names with its plain letter.

# Words that the kit or Jupyter puts in names, that students use for their work, and teachers for a class.
GIVEN_WORDS = {"untitled", "my", "lesson", "lessons", "notebooks"}
_WORK = """
    notebook nb homework hw work assignment task exercise exercises answer answers solution solutions code
    submission upload project python jupyter colab kit flower banana tactic jumps week part mine main helpers
    test scratch draft final old older new newer latest first second third last fixed done real attempt try
    version v copy of backup restored packed archive ipynb img scan screenshot x helper utils good bad
    monday tuesday wednesday thursday friday
    zadanie zadania praca domowa cwiczenie lekcja lekcje rozwiazanie poprawione poprawka wersja
    moje stare nowe ukol ukoly domaci cviceni lekce reseni oprava opraveno verze nove prace
"""  # not text
WORK_WORDS = {*GIVEN_WORDS, *WORD.findall(" ".join(of_the_course())), *_WORK.split()}
_NUMBERED = r"([ _.-]?\d{1,2}[ .]?[a-z]?|[ _-][a-z])"
_GROUPS = "class(es|room)?|period|group|section|year|grade|klasa|grupa|trida|skupina"
GROUP_NAME = re.compile(rf"({_GROUPS}){_NUMBERED}|\d{{1,2}}[ .]?[a-z]")
CLASS_NAME = re.compile(
    rf"({_GROUPS}|students|submissions|hand[ _-]?ins|downloads?|uczniowie|zaci|working.files){_NUMBERED}?"
)
BATCH_NAME = re.compile(
    rf"(week|lesson|day|batch|tydzien|lekcja|tyden|lekce){_NUMBERED}|\d\.?[ _]tyd(zi)?en"
    r"|late|(mon|tues|wednes|thurs|fri)day|\d{4}-\d\d-\d\d"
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
    """`Zofia_03_jump_chains (1)` without the lesson and the marks of a copy: `Zofia`. May be empty."""
    name = COPY_MARKS.sub("", name)
    if lesson_names.lesson_in(name):
        name = re.sub(r"^[ _-]+|[ _-]+$", "", lesson_names.pattern().sub("", name))
        return "" if len(name) < 3 and name.isdigit() else name
    return name.strip()


def is_given(name: str) -> bool:
    """Whether the kit or Jupyter chose this name, so that it tells nothing about the student."""
    return _only(GIVEN_WORDS, person(name))


def names_the_work(name: str) -> bool:
    """Whether this is what a student would call a piece of work, such as `homework 2 final`."""
    return _only(WORK_WORDS, person(name))


def is_full_name(name: str) -> bool:
    parts = WORD.findall(name)
    return (
        len(parts) > 1 and parts[0][0].isupper() and parts[-1][0].isupper() and not words(name) & WORK_WORDS
    )


def names_a_group(name: str) -> bool:
    """Whether this names one class among others, such as `period 2` or `7b`: no student is in two."""
    return bool(GROUP_NAME.fullmatch(plain(name)))


def names_a_class(name: str) -> bool:
    return names_a_group(name) or bool(CLASS_NAME.fullmatch(plain(person(name))))


def names_a_batch(name: str) -> bool:
    """Whether this names one round of collecting, such as `week 2`: a student may be in several."""
    return bool(BATCH_NAME.fullmatch(plain(name)) or lesson_names.pattern().fullmatch(name))


def plain(name: str) -> str:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", name.translate(STROKED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).casefold()


def spelled(name: str) -> str:
    """The same for `Żak, Zofia` and `zofia_zak`."""
    return " ".join(sorted(re.findall(r"[^\W_]+", plain(name)))) or name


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


def _only(known: set[str], name: str) -> bool:
    return not name or (bool(found := words(name)) and found <= known)
