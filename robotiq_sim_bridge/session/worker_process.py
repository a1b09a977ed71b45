"""Starts the worker, notices when it dies or freezes, and sees to it that it never outlives the node."""

from __future__ import annotations

import contextlib
import queue
import signal
import socket
import subprocess
import tempfile
import threading

from robotiq_sim_bridge.environments.runtime import Runtime
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.session.channel import Channel, ChannelClosed
from robotiq_sim_bridge.session.framing import encode
from robotiq_sim_bridge.session.messages import Failure, Loading, Message

SILENCE_LIMIT = 5.0
LOADING_LIMIT = 300.0
_LOOK_PERIOD = 0.1
_TIME_TO_CLOSE = 1.0
# A worker that is frozen, or deep in an engine, can't notice that the node has gone. This shell does, when
# its input closes, however the node ended. It ends the worker's process group and removes its files.
_UNDERTAKER = 'read -r _; kill -s KILL -- "-$1" 2>/dev/null; rm -rf -- "$2" 2>/dev/null || rm -rf -- "$2"'


class WorkerProcess:
    def __init__(self, runtime: Runtime) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            try:
                folder = tempfile.mkdtemp(prefix="robotiq_sim_")
                self._process = subprocess.Popen(
                    runtime.command("robotiq_sim_bridge.session.worker", str(theirs.fileno())),
                    env={**runtime.environment, "TMPDIR": folder},
                    stdin=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,  # Ctrl-C is for the node, which ends things in order.
                )
            except OSError as error:
                raise BridgeError(f"Can't start the simulation: {error}.") from error
        self._undertaker = subprocess.Popen(
            ["/bin/sh", "-c", _UNDERTAKER, "sh", str(self._process.pid), folder],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        self._channel = Channel(self._socket)
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._write, daemon=True).start()
        # The first start compiles kernels, for as long as the machine needs.
        self._limit, self._silence = float("inf"), 0.0
        self._failure = ""

    def send(self, message: Message) -> None:
        """From any thread. It never blocks, even if the worker does not read."""
        self._outbox.put(encode(message))

    def receive(self) -> list[Message]:
        """Waits briefly for messages. Raises BridgeError, with the cause, if the simulation is lost."""
        if self._failure:
            raise BridgeError(self._failure)
        try:
            messages = self._channel.receive(_LOOK_PERIOD)
        except ChannelClosed:
            raise BridgeError(self._cause_of_death()) from None
        if messages:
            last = messages[-1]
            self._limit, self._silence = LOADING_LIMIT if isinstance(last, Loading) else SILENCE_LIMIT, 0.0
            self._failure = last.cause if isinstance(last, Failure) else ""
        else:
            # Waits are counted, not timed, so that time in which the node itself was suspended is left out.
            self._silence += _LOOK_PERIOD
            if self._silence >= self._limit:
                raise BridgeError(
                    f"The simulation has been silent for {self._limit:g} s: it is frozen, or the machine is "
                    "short of memory. Launch again."
                )
        return messages

    def close(self) -> None:
        self._socket.shutdown(socket.SHUT_RDWR)
        loading_or_frozen = self._limit > SILENCE_LIMIT or self._silence >= SILENCE_LIMIT
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0 if loading_or_frozen else _TIME_TO_CLOSE)
        self._undertaker.communicate()
        self._process.kill()
        self._process.wait()

    def _write(self) -> None:
        with contextlib.suppress(ChannelClosed):
            while True:
                self._channel.send_frame(self._outbox.get())

    def _cause_of_death(self) -> str:
        try:
            status = self._process.wait(_TIME_TO_CLOSE)
        except subprocess.TimeoutExpired:
            return "The simulation died: it closed its link to the node. See its output above."
        if status == -signal.SIGKILL:
            return "The simulation died: it was killed (SIGKILL). If you did not do that, free some memory."
        how = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"exit status {status}"
        return f"The simulation died with {how}. See its output above."
