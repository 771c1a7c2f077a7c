"""Lesson 10: the stretch task."""

from kit.course.exercises.lesson_10_search import trees
from kit.course.solutions import Tree, minimax
from kit.language import _
from kit.learner_code.forms import Form, list_of, whole_number
from kit.tutor.exercise import Exercise, Mistake


def best_line(tree: Tree) -> list[int]:
    """The number of the child that is chosen at each level, if both players choose their best."""
    if not tree.children:
        return []
    values = [minimax(child) for child in tree.children]
    choice = values.index(minimax(tree))
    line = [choice]
    return line + best_line(tree.children[choice])


def _always_highest(tree: Tree) -> list[int]:
    if not (values := [minimax(child) for child in tree.children]):
        return []
    choice = values.index(max(values))
    return [choice, *_always_highest(tree.children[choice])]


EXERCISES = [
    Exercise(best_line, lesson="10_search", extra=True,
        cases=lambda: [(tree,) for tree in trees()],
        form=Form(_("a list of whole numbers"), list_of(whole_number)),
        picture=lambda case, expected, actual: case[0].draw(values=True),
        hints=[
            _("At a leaf, there is nothing left to choose. Which list says that?"),
            _("The best child is worth just as much as the tree itself. .index finds the first such child."),
            _("Return a list of that child's number, joined to that child's own best line."),
        ],
        gaps=["minimax(tree)", "best_line(tree.children[choice])"],
        mistakes=[
            Mistake("first-choice-only", _("Giving only the first choice"),
                _("Your list has only the first choice. Go on into that child, until you reach a leaf."),
                lambda tree: best_line(tree)[:1]),
            Mistake("opponent-helps", _("Letting the opponent choose what is best for me"),
                _("Your function always takes the highest value. The opponent takes the lowest."),
                _always_highest),
            Mistake("backwards", _("Giving the choices backwards"),
                _("Your list is backwards. It should begin with the choice at the top of the tree."),
                lambda tree: best_line(tree)[::-1]),
        ]),
]  # fmt: skip
