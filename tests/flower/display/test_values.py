from kit.flower import Move
from kit.flower.display import values


def test_the_board_makes_room_for_a_move_that_starts_off_it():
    (inside,) = values.scenes([{"cell_move": Move((0, 0), (1, 0))}], {})
    (outside,) = values.scenes([{"cell_move": Move((-1, 0), (1, 0))}], {})
    assert (outside.width, outside.height) == (inside.width, inside.height + values.RIM)
