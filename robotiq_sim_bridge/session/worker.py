"""The worker process. Its one argument is the descriptor of its end of the socket pair."""

from __future__ import annotations

import contextlib
import socket
import sys
import traceback

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.session.channel import Channel, ChannelClosed
from robotiq_sim_bridge.session.loop import Loop
from robotiq_sim_bridge.session.messages import Failure, Start
from robotiq_sim_bridge.simulation.simulation import Simulation


def serve(channel: Channel) -> int:
    """Runs until the node goes or the simulation fails, and returns the exit status."""
    # A failure is reported before the simulation is closed, which a broken engine may not survive.
    with contextlib.ExitStack() as cleanup:
        try:
            while not (first := channel.receive(None)):
                pass
            (start,) = first
            assert isinstance(start, Start)
            simulation = Simulation(start.options, start.scene)
            cleanup.callback(simulation.close)
            Loop(simulation, channel, start).run()
        except ChannelClosed:
            return 0
        except BridgeError as error:
            cause = str(error)
        except Exception as error:
            traceback.print_exc()
            cause = f"The simulation crashed with {error!r}. Its traceback is above."
        with contextlib.suppress(ChannelClosed):
            channel.send(Failure(cause))
        return 1


if __name__ == "__main__":
    end = socket.socket(fileno=int(sys.argv.pop()))
    end.set_inheritable(False)  # or a program that the engine starts would keep it open
    sys.exit(serve(Channel(end)))
