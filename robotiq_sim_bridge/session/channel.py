"""One end of the socket pair between the node and the worker."""

from __future__ import annotations

import select
import socket

from robotiq_sim_bridge.session.framing import Decoder, encode
from robotiq_sim_bridge.session.messages import Message


class ChannelClosed(Exception):
    """The other process has gone."""


class Channel:
    def __init__(self, end: socket.socket) -> None:
        self._socket = end
        self._decoder = Decoder()

    def send(self, message: Message) -> None:
        self.send_frame(encode(message))

    def send_frame(self, frame: bytes) -> None:
        try:
            self._socket.sendall(frame)
        except OSError as error:
            raise ChannelClosed from error

    def receive(self, timeout: float | None) -> list[Message]:
        """What has arrived, after waiting up to `timeout` seconds for the first bytes. It may be nothing."""
        if not select.select([self._socket], [], [], timeout)[0]:
            return []
        try:
            data = self._socket.recv(1 << 16)
        except OSError as error:
            raise ChannelClosed from error
        if not data:
            raise ChannelClosed
        return self._decoder.feed(data)
