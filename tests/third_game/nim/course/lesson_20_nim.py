from kit import Exercise, Mistake

from ..rules import may_take

MAY_TAKE = Exercise(
    may_take,
    cases=[(sticks,) for sticks in range(8)],
    hints=["Can you take more sticks than there are?"],
    mistakes=[Mistake("too-many", "take too many", "Count the sticks first.", lambda sticks: {1, 2, 3})],
)
