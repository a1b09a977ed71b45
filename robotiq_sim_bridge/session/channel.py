"""One end of the socket pair between a worker and a client."""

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

    def fileno(self) -> int:
        return self._socket.fileno()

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
        return self.read()

    def read(self) -> list[Message]:
        """The same, once there are bytes to read."""
        try:
            data = self._socket.recv(1 << 16)
        except OSError as error:
            raise ChannelClosed from error
        if not data:
            raise ChannelClosed
        return self._decoder.feed(data)
