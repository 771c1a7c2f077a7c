"""The order of several downloads from one class."""

import re
import statistics
from collections import defaultdict

from kit.classroom.collect import names
from kit.classroom.collect.claim import Claim
from kit.classroom.collect.students import HandIn


def put_in_order(hand_ins: list[HandIn], claims: list[Claim]) -> list[str]:
    """The weeks' names, oldest first, or none if nobody is in two. Each claim gets its week's number."""
    weeks: dict[str, list[Claim]] = defaultdict(list)
    routes = {claim.place: claim.place.split("/") for claim in claims}
    shared = set.intersection(*map(set, routes.values())) if routes else set()
    for claim in claims:
        own = [step.removesuffix(".zip") for step in routes[claim.place] if step not in shared]
        batches = [step for step in own if names.names_a_batch(step)]
        weeks["/".join(batches or own) or routes[claim.place][-1]].append(claim)
    are_numbered = len({re.sub(r"\d+", "", week) for week in weeks}) == 1
    order = sorted(weeks, key=lambda week: names.alphabetical(week) if are_numbered else _age(weeks[week]))
    for number, week in enumerate(order):
        for claim in weeks[week]:
            claim.week = number
            for file in claim.node.files() if are_numbered and not claim.handed_in else []:
                file.handed_in = number  # A file's own time may be that of the download.
    in_several = sum(len({claim.week for claim in hand_in.claims}) > 1 for hand_in in hand_ins)
    return order if 4 * in_several >= len(hand_ins) > 0 else []


def _age(claims: list[Claim]) -> tuple[float, ...]:
    ages = [(file.attempt, file.handed_in, file.modified) for claim in claims for file in claim.node.files()]
    return statistics.median_low(ages) if ages else (0, 0, 0)
