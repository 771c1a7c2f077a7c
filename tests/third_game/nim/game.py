from .contracts import RULEBOOK


def is_won_next_turn(sticks, using=()):
    return RULEBOOK.plug(using).can_win_now(sticks)
