"""The game in words: what a player at the table sees, and a usual rule only while it holds."""

from collections.abc import Sequence

from kit.banana.actions import Grab
from kit.banana.cards import card_name, color_word, name_of
from kit.banana.game import Game, Judging
from kit.banana.players import LEVEL_NAMES, Seat, Target, numbered_seats
from kit.banana.rules import TRUE_COLOR, Card, cards_after
from kit.language import _, ngettext
from kit.learner_code.rulebook import Rules

TRUE_COLORS = _(
    "True colors: {cards}.",
    cards=", ".join(card_name(Card(color, thing)) for thing, color in TRUE_COLOR.items()),
)
TOO_EARLY = {
    "waiting": _("Press Start first."),
    "paused": _("Press Resume first."),
    "countdown": _("Not yet! Wait for the countdown."),
}


def cards_text(number: int) -> str:
    return ngettext("{n} card", "{n} cards", number)


def welcome(rules: Rules, people: int) -> str:
    if not people:
        return _("Press Start to watch the bots race.")
    if rules.changed("matches", "wanted"):
        return _(
            "Grab every card that matches the tasks, by your rules. "
            "None left? Take the blue banana! Press Start."
        )
    return _(
        "Think of each task's opposite: a yellow strawberry wants red cards and bananas. "
        "Grab every card that is wanted. None left? Take the blue banana! Press Start."
    )


def short_welcome(people: int) -> str:
    if people > 1:
        return _("Everybody has a copy of the same piles. Grab from your own! Press Start.")
    if people:
        return _("Grab what the tasks want. None left? Take the blue banana! Press Start.")
    return _("Press Start to watch the bots race.")


def only_bots(*, plain: bool) -> str:
    if plain:
        return _("The bots are playing on their own.")
    return _("The bots are playing on their own. To join them: banana.play(people=1).")


def stuck(name: str, *, plain: bool) -> str:
    if plain:
        return _("The game has stopped at your {name}. Press Use the kit's rule to go on.", name=name)
    return _(
        "The game has stopped at your {name}. Mend it and run this cell again, "
        "or press Use the kit's rule to finish this game.",
        name=name,
    )


def how_to_play(seats: Sequence[Seat]) -> str:
    people = [seat for seat in seats if not seat.level]
    if not people:
        return ""
    if len(people) == 1:
        return _(
            "Click or tap a card to grab it. On the keyboard, use the arrows and Enter, or the piles' keys."
        )
    own = _("Everybody has a copy of the same piles. Click or tap your own, or press its keys.")
    return " ".join([own, keys_text(seats), _("Enter starts a round.")])


def keys_text(seats: Sequence[Seat]) -> str:
    line = _("{name}: {keys} (banana: {key}).")
    keyed = [(seat.name, seat.keys.upper()) for seat in seats if seat.keys]
    return " ".join(line.format(name=name, keys=" ".join(keys), key=keys[4]) for name, keys in keyed)


# The race


def game_text(game: Game, seats: Sequence[Seat] = (), *, covered: bool = False) -> str:
    seats = seats or numbered_seats(game.players)
    piles = [] if covered else [target_text(game, pile) for pile in range(len(game.piles))]
    if covered:
        phase = _("The cards are covered.")
    elif game.phase == "over":
        phase = " ".join([_("The game is over."), winners_text(game, seats)])
    elif game.phase == "ready":
        phase = _("Ready for round {number} of {rounds}.", number=game.round + 1, rounds=game.rounds)
    else:
        phase = tasks_text(game)
    return "\n".join([f"{_('Blue Banana')}. {phase}", *piles, players_text(game, seats)])


def players_text(game: Game, seats: Sequence[Seat]) -> str:
    lines = []
    for seat, cards, tokens, grabs in zip(seats, game.cards, game.tokens, game.grabs, strict=True):
        name = seat.name
        if seat.level:
            name = _("{name} (bot: {level})", name=seat.name, level=LEVEL_NAMES[seat.level])
        facts = [cards_text(cards), ngettext("{n} token", "{n} tokens", tokens)]
        if grabs:
            facts.append(ngettext("{n} grabbed", "{n} grabbed", len(grabs)))
        lines.append(f"{name}: {', '.join(facts)}")
    return "\n".join(lines)


def target_text(game: Game, target: Target) -> str:
    if target == "banana":
        return _("The blue banana")
    top = game.tops[target] if target < len(game.piles) else None
    return _("Pile {pile}: {card}", pile=target, card=card_name(top))


def tasks_text(game: Game) -> str:
    tasks = ", ".join(map(card_name, game.tasks))
    return _(
        "Round {number} of {rounds}. Tasks: {tasks}.", number=game.round, rounds=game.rounds, tasks=tasks
    )


def grab_text(grab: Grab, after: Game, seats: Sequence[Seat], *, plain: bool) -> str:
    seat, beneath = seats[grab.player], after.tops[grab.pile]
    took = _("You grab: {card}.") if seat.is_you else _("{name} grabs: {card}.")
    now = _("Pile {pile} now shows: {card}.") if beneath else _("Pile {pile} is now empty.")
    took = took.format(name=seat.name, card=card_name(after.grabs[grab.player][-1]))
    now = now.format(pile=grab.pile, card=card_name(beneath))
    return took if plain else f"{took}\n{now}"


def too_late(rival: Seat) -> str:
    return _("Too late! {name} has that card already. It costs nothing.", name=rival.name)


def winners_text(game: Game, seats: Sequence[Seat]) -> str:
    winners = [seats[player] for player in game.winners]
    n = max(game.cards)
    names = ", ".join(seat.name for seat in winners)
    if len(winners) > 1:
        return ngettext(
            "A shared win, with {n} card each: {names}!",
            "A shared win, with {n} cards each: {names}!",
            n,
            names=names,
        )
    if winners[0].is_you:
        return ngettext("You win with {n} card!", "You win with {n} cards!", n)
    return ngettext("{name} wins with {n} card!", "{name} wins with {n} cards!", n, name=names)


# The judging


def wanted_words(judging: Judging) -> list[str]:
    return [name_of(word) for word in (*sorted(judging.colors), *sorted(judging.things))] or [_("nothing")]


def reason(card: Card, is_right: bool, game: Game) -> str:
    """Why a grabbed card was judged so, in two short lines."""
    assert game.judging
    wanted = [word for word in card if word in game.judging.colors | game.judging.things]
    if bool(wanted) != is_right:  # only a learner's function disagrees with what is wanted
        return _("{name}()\nsays {answer}", name=game.rules.name_of("matches"), answer=is_right)
    if not wanted:
        return _("not\nwanted")
    return _("wanted:\n{word}", word=color_word(*card) if card.color in wanted else name_of(card.thing))


def sum_lines(game: Game, player: int) -> list[str]:
    """One player's sum: the gains, the penalty if there is one, and the total."""
    assert game.judging
    verdict, total = game.verdict[player], game.cards[player]
    held, tokens = game.judging.race.cards[player], game.judging.race.tokens[player]
    lines = [_("had {held} + won {gained}", held=held, gained=verdict.gained)]
    mistakes = ngettext("{n} mistake", "{n} mistakes", verdict.mistakes)
    if total != cards_after(held, verdict.gained, verdict.mistakes, tokens):
        # A learner's rule has decided, so the usual sum would be untrue.
        if verdict.mistakes:
            lines.append(mistakes)
        return [*lines, ngettext("your rule: {n} card", "your rule: {n} cards", total)]
    if verdict.mistakes:
        price = ngettext("{n} token", "{n} tokens", tokens)
        lines.append(f"\N{MINUS SIGN} {mistakes} \N{MULTIPLICATION SIGN} {price}")
    cannot_pay = verdict.mistakes * tokens > held + verdict.gained
    return [*lines, _("no card is left") if cannot_pay else f"= {cards_text(total)}"]


def judging_summary(game: Game, judging: Judging, seats: Sequence[Seat]) -> str:
    lines = [_banana_text(game, judging, seats), _wanted_text(judging)]
    for player, verdict in enumerate(judging.verdicts):
        lines.append(_account(game, seats, player, in_full=bool(verdict.mistakes)))
    if game.winners:
        lines.append(winners_text(game, seats))
    return "\n".join(lines)


def short_summary(game: Game, judging: Judging, seats: Sequence[Seat]) -> str:
    """For players, who see the sums on the table."""
    lines = [_banana_text(game, judging, seats, plain=True)]
    if game.winners:
        lines.append(winners_text(game, seats))
    elif any(verdict.mistakes for verdict in judging.verdicts) and not game.rules.changed("cards_after"):
        lines.append(_("A mistake costs a card for each token."))
    return "\n".join(lines)


def card_by_card(game: Game, seats: Sequence[Seat]) -> str:
    lines = []
    for player, verdict in enumerate(game.verdict):
        lines.append(_account(game, seats, player, in_full=True))
        for card in verdict.right + verdict.wrong:
            line = _("{card}: right ({why})") if card in verdict.right else _("{card}: wrong ({why})")
            why = reason(card, card in verdict.right, game).replace("\n", " ")
            lines.append("  " + line.format(card=card_name(card), why=why))
    return "\n".join(lines)


def judging_text(game: Game, judging: Judging, seats: Sequence[Seat]) -> str:
    """All that the judging shows."""
    lines = [
        _("Round {number} of {rounds} is judged.", number=game.round, rounds=game.rounds),
        _banana_text(game, judging, seats),
        _("The tasks, flipped: {cards}.", cards=", ".join(map(card_name, judging.backs))),
        _wanted_text(judging),
    ]
    return "\n".join([*lines, card_by_card(game, seats), players_text(game, seats)])


def _wanted_text(judging: Judging) -> str:
    return _("Wanted: {words}.", words=", ".join(wanted_words(judging)))


def _account(game: Game, seats: Sequence[Seat], player: int, *, in_full: bool) -> str:
    first, *rest = sum_lines(game, player) if in_full else [cards_text(game.cards[player])]
    account = first + "".join(f", {term}" if term[0].isalnum() else f" {term}" for term in rest)
    line = f"{seats[player].name}: {account}."
    return " ".join([line, _("A new token!")]) if game.verdict[player].new_token else line


def _banana_text(game: Game, judging: Judging, seats: Sequence[Seat], *, plain: bool = False) -> str:
    taker = seats[judging.taker]
    if not judging.still_matching:
        yours = _("You take the blue banana rightly, and with it both task cards.")
        theirs = _("{name} takes the blue banana rightly, and with it both task cards.")
    else:
        yours = _("You take the blue banana too early. Still matching: {piles}.")
        theirs = _("{name} takes the blue banana too early. Still matching: {piles}.")
    line = _("pile {pile} ({card})")
    piles = sorted(judging.still_matching)
    left = [line.format(pile=pile, card=card_name(game.tops[pile])) for pile in piles]
    if plain:
        left = [card_name(game.tops[pile]) for pile in piles[:1]]  # the one that the table shows
    return (yours if taker.is_you else theirs).format(name=taker.name, piles=", ".join(left))
