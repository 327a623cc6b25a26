"""Orders for drugs, blood and procedures, and what became of each."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

from cdss.protocol.checklist import ItemHistory, by_item
from cdss.protocol.definition import Protocol
from cdss.protocol.events import Event, Heard, Noted
from cdss.protocol.facts import ItemClaim, Medication
from cdss.protocol.record import Record
from cdss.protocol.trail import EMPTY, TIME, Trail

ACKNOWLEDGED_WITHIN_S = 20
# By now an order has been carried out unheard or dropped, and showing it would only crowd the screen.
STALE_AFTER_S = 600
# Talk of a procedure this soon after it was done is about the one just done.
JUST_DONE_S = 120


class Order(NamedTuple):
    # The latest words, since saying it again may change the dose.
    noted: Noted[Medication] | Noted[ItemClaim]
    first_at: float
    acknowledged_at: float
    closed_at: float


def orders_of(record: Record, protocol: Protocol, items: dict[str, ItemHistory]) -> list[Order]:
    memo, claims = record.memo, by_item(record, ItemClaim)
    replies = memo.scan(_Replies, record.heard).replies
    doses, lists = memo.group(_drug, record.of(Medication)), []
    for name, codes in memo.call(_drugs, record.of(Medication), protocol).items():
        settling, answers = [items[code] for code in codes], memo.call(_in_time, replies, doses[name], of=name)
        lists.append(memo.call(_of_medication, doses[name], settling, answers, of=name))
    for code in protocol.procedures:
        if claims[code]:
            answers = memo.call(_in_time, replies, claims[code], of=("item", code))
            lists.append(memo.call(_of_procedure, claims[code], items[code], answers, of=code))
    return memo.call(_in_order, lists)


@dataclass
class _Replies:
    replies: Trail[Noted[Heard]] = EMPTY

    def take(self, line: tuple[Event, Heard]) -> None:
        event, heard = line
        if heard.understanding.intention == "ACK":
            self.replies = self.replies.placed(Noted(event.id, event.time, heard, event), TIME)


def _in_time(replies: Trail[Noted[Heard]], mentions: Trail[Noted[Any]]) -> Trail[Noted[Heard]]:
    """Without those that came too late to answer, each of which would have the orders worked out again."""
    return replies.cut(bisect_right(replies, mentions[-1].time + ACKNOWLEDGED_WITHIN_S, key=TIME))


def _drug(dose: Noted[Medication]) -> str | None:
    return dose.fact.name if dose.fact.origin == "team" else None


def _drugs(doses: Trail[Noted[Medication]], protocol: Protocol) -> dict[str, list[str]]:
    """Each that the team has named, with the items that giving it would tick."""
    categories: dict[str, str] = {}
    for dose in filter(_drug, doses):
        categories.setdefault(dose.fact.name, dose.fact.category)
    return {kind[0]: [i.code for i in protocol.medication_items if i.medication in kind] for kind in categories.items()}


def _in_order(lists: list[list[Order]]) -> list[Order]:
    return sorted(chain(*lists), key=attrgetter("first_at"))


def _of_medication(
    mentions: Trail[Noted[Medication]], items: list[ItemHistory], replies: Trail[Noted[Heard]]
) -> list[Order]:
    # "Blood's running" closes any order for blood. "The plasma's in" closes only its own.
    unnamed = [noted for item in items for noted in _settling(item) if not _names_a_dose(noted, mentions[0].fact)]
    done = sorted(noted.time for noted in [*unnamed, *(n for n in mentions if n.fact.status == "given")])
    return _orders([noted for noted in mentions if noted.fact.status == "ordered"], [], done, list(replies))


def _of_procedure(claims: Trail[Noted[ItemClaim]], item: ItemHistory, replies: Trail[Noted[Heard]]) -> list[Order]:
    done = sorted(noted.time for noted in _settling(item))
    asked = [n for n in claims if n.fact.state == "requested" and _first_from(done, n.time - JUST_DONE_S) > n.time]
    return _orders(asked, [n.time for n in claims if n.fact.state in ("in_progress", "heard")], done, list(replies))


def _orders(
    requests: Iterable[Noted[Any]], started: list[float], done: list[float], replies: Sequence[Noted[Heard]]
) -> list[Order]:
    orders: list[Order] = []
    for noted in requests:
        first_at, acknowledged_at = noted.time, min(_acknowledged_at(noted, replies), _first_from(started, noted.time))
        if orders and orders[-1].closed_at > noted.time:
            earlier = orders.pop()
            first_at, acknowledged_at = earlier.first_at, min(earlier.acknowledged_at, acknowledged_at)
        closed_at = min(_first_from(done, noted.time), noted.time + STALE_AFTER_S)
        orders.append(Order(noted, first_at, acknowledged_at, closed_at))
    return orders


def _settling(item: ItemHistory) -> list[Noted[Any]]:
    return [noted for noted in (*item.ticks, item.set_aside) if noted]


def _acknowledged_at(order: Noted[Any], replies: Sequence[Noted[Heard]]) -> float:
    if not isinstance(order.event.body, Heard) or order.event.body.understanding.intention == "ACK":
        return order.time
    about = {"NONE", *(each.activity for each in order.event.body.understanding.activities)}
    first = bisect_right(replies, order.time, key=TIME)
    soon = replies[first : bisect_right(replies, order.time + ACKNOWLEDGED_WITHIN_S, first, key=TIME)]
    return next((r.time for r in soon if any(each.activity in about for each in r.fact.understanding.activities)), inf)


def _names_a_dose(tick: Noted[Any], like: Medication) -> bool:
    doses = (noted.fact for noted in tick.event.facts if isinstance(noted.fact, Medication))
    return any(dose.category == like.category and dose.status == "given" for dose in doses)


def _first_from(times: list[float], time: float) -> float:
    index = bisect_left(times, time)
    return times[index] if index < len(times) else inf
