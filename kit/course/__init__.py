"""The course's content: its lessons, their exercises, and the mistakes that learners make in them."""

from kit.language import _

LESSONS = {
    "00_play": _("Play first"),
    "01_board": _("The board"),
    "02_movement": _("Movement"),
    "03_jump_chains": _("Jump chains"),
    "04_scoring": _("Scoring"),
    "05_turns": _("Turns and matches"),
    "06_matching": _("Matching cards"),
    "07_judging": _("Judging a round"),
    "08_bug_hunt": _("Bug hunt"),
    "09_memory_bot": _("A bot with a memory"),
    "10_search": _("Search"),
    "11_simulation": _("Simulation"),
    "12_house_rules": _("House rules"),
}
