"""The worker's clients: its owner, with whom it ends, and any guests."""

from __future__ import annotations

import select
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from robotiq_sim_bridge.session.channel import Channel, ChannelClosed
from robotiq_sim_bridge.session.framing import encode
from robotiq_sim_bridge.session.messages import SAMPLES_IN_FLIGHT, Answer, Message

_IDS_EACH = 1 << 40


@dataclass(eq=False)
class Client:
    channel: Channel
    first_id: int
    credit: int = SAMPLES_IN_FLIGHT
    dropped: int = 0
    watches_contacts: bool = False


class Clients:
    def __init__(self, channels: Sequence[Channel]) -> None:
        """The first is the owner's."""
        self.all = [Client(channel, index * _IDS_EACH + 1) for index, channel in enumerate(channels)]

    def receive(self, timeout: float) -> Iterator[tuple[Client, Message]]:
        readable = select.select([client.channel for client in self.all], [], [], timeout)[0]
        for client in self.all:
            if client.channel in readable:
                try:
                    yield from [(client, message) for message in client.channel.read()]
                except ChannelClosed:
                    self._lose(client)

    def send(self, client: Client, frame: bytes) -> None:
        try:
            client.channel.send_frame(frame)
        except ChannelClosed:
            self._lose(client)

    def broadcast(self, message: Message) -> None:
        frame = encode(message)
        for client in self.all:
            self.send(client, frame)

    def answer(self, answer: Answer) -> None:
        for client in self.all:
            if 0 <= answer.id - client.first_id < _IDS_EACH:
                self.send(client, encode(answer))

    def _lose(self, client: Client) -> None:
        if client is self.all[0]:
            raise ChannelClosed
        self.all = [other for other in self.all if other is not client]
