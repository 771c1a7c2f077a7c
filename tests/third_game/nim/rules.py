def may_take(sticks):
    """How many sticks a player may take."""
    return {number for number in (1, 2, 3) if number <= sticks}


def can_win_now(sticks):
    return sticks in may_take(sticks)
