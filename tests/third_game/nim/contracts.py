from kit.learner_code import forms
from kit.learner_code.rulebook import Contract, Rulebook

from . import rules

RULEBOOK = Rulebook(
    rules,
    {
        "may_take": Contract((int,), forms.form_like([{1}])),
        "can_win_now": Contract((int,), forms.TRUTH),
    },
)
