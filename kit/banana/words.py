"""The game in words: what a player at the table sees, and no more."""

from collections.abc import Sequence

from kit.banana.actions import Grab
from kit.banana.bots import Target
from kit.banana.game import Game
from kit.banana.judging import Judging
from kit.banana.picture import card_name
from kit.banana.rules import TRUE_COLOR, Card
from kit.banana.seats import Seat

MINUS, TIMES = "\N{MINUS SIGN}", "\N{MULTIPLICATION SIGN}"
TRUE_COLORS = "True colors: " + ", ".join(f"{color} {thing}" for thing, color in TRUE_COLOR.items()) + "."
WELCOME = (
    "Think of each task's opposite: a yellow strawberry wants red cards and bananas. "
    "Grab every card that is wanted. None left? Take the blue banana! Press Start."
)


def how_to_play(seats: Sequence[Seat]) -> str:
    people = [seat for seat in seats if seat.keys]
    if len(people) == 1:
        return (
            "Click or tap a card to grab it. On the keyboard, use the arrows and Enter, or the piles' keys."
        )
    keys = (
        f"{seat.name}: {' '.join(seat.keys.upper())} (banana: {seat.keys[4].upper()})." for seat in people
    )
    return " ".join(["Each pile shows its keys.", *keys, "Enter starts a round."]) if people else ""


def numbered_seats(game: Game) -> tuple[Seat, ...]:
    """Players as the engine knows them."""
    return tuple(Seat(f"Player {player}") for player in range(game.players))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)


def game_text(game: Game, seats: Sequence[Seat] = ()) -> str:
    seats = seats or numbered_seats(game)
    piles = [f"Pile {number}: {card_name(top)}" for number, top in enumerate(game.tops)]
    return "\n".join([f"Blue Banana. {_phase(game, seats)}", *piles, players_text(game, seats)])


def players_text(game: Game, seats: Sequence[Seat]) -> str:
    lines = []
    for seat, cards, tokens, grabs in zip(seats, game.cards, game.tokens, game.grabs, strict=True):
        level = f" ({seat.level} bot)" if seat.level else ""
        grabbed = f", {len(grabs)} grabbed" if grabs else ""
        lines.append(f"{seat.name}{level}: {count(cards, 'card')}, {count(tokens, 'token')}{grabbed}")
    return "\n".join(lines)


def _phase(game: Game, seats: Sequence[Seat]) -> str:
    if game.phase == "over":
        return f"The game is over. {winners_text(game, seats)}"
    if game.phase == "ready":
        return f"Ready for round {game.round + 1} of {game.rounds}."
    return tasks_text(game)


def place_text(game: Game, place: Target) -> str:
    """What the keyboard's cursor is on."""
    if place == "banana":
        return "The blue banana."
    return f"Pile {place}: {card_name(dict(enumerate(game.tops)).get(place))}."


def tasks_text(game: Game) -> str:
    return f"Round {game.round} of {game.rounds}. Tasks: {' and '.join(map(card_name, game.tasks))}."


def grab_text(grab: Grab, after: Game, seats: Sequence[Seat]) -> str:
    card, beneath = after.grabs[grab.player][-1], after.tops[grab.pile]
    now = f"now shows: {card_name(beneath)}" if beneath else "is now empty"
    return f"{seats[grab.player].does('grab')} the {card_name(card)}. Pile {grab.pile} {now}."


def winners_text(game: Game, seats: Sequence[Seat]) -> str:
    *others, last = (seats[player] for player in game.winners)
    cards = count(max(game.cards), "card")
    if others:
        return f"{', '.join(seat.name for seat in others)} and {last.name} share the win with {cards} each!"
    return f"{last.does('win')} with {cards}!"


def wanted_words(judging: Judging) -> list[str]:
    return [*sorted(judging.colors), *sorted(judging.things)] or ["nothing"]


def reason(card: Card, is_right: bool, judging: Judging) -> tuple[str, str]:
    """Why a grabbed card was judged so, in two short lines."""
    wanted = [card.color] * (card.color in judging.colors) + [card.thing] * (card.thing in judging.things)
    if bool(wanted) != is_right:  # only a learner's function disagrees with what is wanted
        return "matches()", f"says {is_right}"
    return (wanted[0] if wanted else "neither"), "is wanted"


def sum_lines(judging: Judging, player: int) -> list[str]:
    """One player's sum: the gains, the penalty if there is one, and the total."""
    verdict, held = judging.verdicts[player], judging.cards_before[player]
    tokens, total = judging.tokens_before[player], judging.cards[player]
    lines = [f"had {held} + won {verdict.gained}"]
    if verdict.mistakes:
        lines.append(f"{MINUS} {count(verdict.mistakes, 'mistake')} {TIMES} {count(tokens, 'token')}")
    cannot_pay = total == 0 and verdict.mistakes * tokens > held + verdict.gained
    return [*lines, f"{'leaves' if cannot_pay else '='} {count(total, 'card')}"]


def judging_text(game: Game, seats: Sequence[Seat], *, with_cards: bool) -> str:
    judging = game.judging
    assert judging
    lines = [f"Wanted: {', '.join(wanted_words(judging))}."]
    if with_cards:
        lines.insert(0, f"The tasks flip to {' and '.join(map(card_name, judging.backs))}.")
    for player, (seat, verdict) in enumerate(zip(seats, judging.verdicts, strict=True)):
        if verdict.banana is not None:
            lines.insert(0, f"{seat.does('take')} the blue banana{_banana_text(game, verdict.banana)}")
        token = ", and a new token" if verdict.new_token else ""
        lines.append(f"{seat.name}: {' '.join(sum_lines(judging, player))}{token}.")
        if not with_cards:
            continue
        for is_right, cards in ((True, verdict.right), (False, verdict.wrong)):
            lines += [
                f"  {card_name(card)}: {'right' if is_right else 'wrong'}, "
                + " ".join(reason(card, is_right, judging))
                for card in cards
            ]
    return "\n".join(lines)


def _banana_text(game: Game, rightly: bool) -> str:
    if rightly:
        return ", rightly: both task cards are the prize."
    assert game.judging
    left = (f"pile {pile} ({card_name(top)})" for pile, top in still_matching(game))
    return f" too early. Still matching: {', '.join(left)}."


def still_matching(game: Game) -> list[tuple[int, Card | None]]:
    """The piles that spoiled the banana just now, with their tops."""
    tops = dict(enumerate(game.tops))
    return [(pile, tops.get(pile)) for pile in sorted(game.judging.still_matching if game.judging else ())]
