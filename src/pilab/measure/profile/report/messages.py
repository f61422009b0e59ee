"""Pairs the two ends of the messages that the ranks noted, for the arrows on the timeline."""

from collections import defaultdict
from typing import NamedTuple

from pilab.inside.profile.records import MessageEnd
from pilab.measure.profile.report.lanes import Lane

MOST_MESSAGES = 10_000


class TimedMessage(NamedTuple):
    """An arrow between two lanes, which are given by their positions."""

    sent: float
    sender: int
    received: float
    receiver: int
    label: str


def messages_between(lanes: list[Lane]) -> list[TimedMessage]:
    """Messages with the same ranks, communicator and tag are received in the order of sending."""
    sends: defaultdict[object, list[tuple[int, float, MessageEnd]]] = defaultdict(list)
    receives: defaultdict[object, list[tuple[int, float, MessageEnd]]] = defaultdict(list)
    for position, lane in enumerate(lanes):
        rank = lane.process.rank
        for end in sorted(lane.process.message_ends):
            noted = position, end.time - lane.process.started + lane.start, end
            if end.size is None:
                sends[rank, end.peer, end.communicator, end.tag].append(noted)
            else:
                receives[end.peer, rank, end.communicator, end.tag].append(noted)
    messages = [
        TimedMessage(round(sent, 7), sender, round(received, 7), receiver, _label(send, receive))
        for channel in sends
        for (sender, sent, send), (receiver, received, receive) in zip(
            sends[channel], receives[channel], strict=False
        )
    ]
    return sorted(messages)[:MOST_MESSAGES]


def _label(send: MessageEnd, receive: MessageEnd) -> str:
    return f"line {send.line}, {receive.size:,} bytes, tag {send.tag}"
