"""The game in words: what a player at the table sees, and no more."""

from collections.abc import Sequence

from kit.banana.actions import Grab
from kit.banana.bots.levels import Target
from kit.banana.display.picture import card_name
from kit.banana.game import Game
from kit.banana.judging import Judging, Verdict
from kit.banana.players import Seat
from kit.banana.rules import TRUE_COLOR, Card
from kit.drawing.wording import count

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
    return f"{seats[grab.player].does('grab')} the {card_name(card)}.\nPile {grab.pile} {now}."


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


def judging_summary(game: Game, judging: Judging, seats: Sequence[Seat]) -> str:
    lines = [_banana_text(game, judging, seats), f"Wanted: {', '.join(wanted_words(judging))}."]
    for player, seat in enumerate(seats):
        is_plain = not judging.verdicts[player].mistakes
        total = [count(judging.cards[player], "card")] if is_plain else sum_lines(judging, player)
        lines.append(_account(seat, total, judging.verdicts[player]))
    return "\n".join(lines + ([winners_text(game, seats)] if game.winners else []))


def judging_text(game: Game, judging: Judging, seats: Sequence[Seat]) -> str:
    """All that the judging shows, card by card."""
    lines = [
        f"Round {game.round} of {game.rounds} is judged. {_banana_text(game, judging, seats)}",
        f"The tasks flip to {' and '.join(map(card_name, judging.backs))}.",
        f"Wanted: {', '.join(wanted_words(judging))}.",
    ]
    for player, (seat, verdict) in enumerate(zip(seats, judging.verdicts, strict=True)):
        lines.append(_account(seat, sum_lines(judging, player), verdict))
        for mark, cards in (("right", verdict.right), ("wrong", verdict.wrong)):
            for card in cards:
                lines.append(
                    f"  {card_name(card)}: {mark}, {' '.join(reason(card, mark == 'right', judging))}"
                )
    return "\n".join([*lines, players_text(game, seats)])


def _account(seat: Seat, total: list[str], verdict: Verdict) -> str:
    return f"{seat.name}: {' '.join(total)}{', and a new token' * verdict.new_token}."


def _banana_text(game: Game, judging: Judging, seats: Sequence[Seat]) -> str:
    taker = next(player for player, verdict in enumerate(judging.verdicts) if verdict.banana is not None)
    took = f"{seats[taker].does('take')} the blue banana"
    if judging.verdicts[taker].banana:
        return f"{took} rightly, and with it both task cards."
    left = (f"pile {pile} ({card_name(game.tops[pile])})" for pile in sorted(judging.still_matching))
    return f"{took} too early. Still matching: {', '.join(left)}."
