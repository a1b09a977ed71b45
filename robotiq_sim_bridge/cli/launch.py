"""`launch`: runs gripper.launch.py as `ros2 launch` would, which the bundled ROS 2 lacks."""

from __future__ import annotations

import argparse
import signal
import sys
from typing import TYPE_CHECKING

from robotiq_sim_bridge.environments.prefix import share_folder
from robotiq_sim_bridge.environments.ros import find_ros
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.signals import guarded

if TYPE_CHECKING:
    from launch.launch_description_sources import PythonLaunchDescriptionSource

_SHOW = "--show-args"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("settings", nargs="*", metavar="name:=value", help="for example backend:=physx")
    parser.add_argument("-s", _SHOW, action="store_true", help="list the launch arguments, and start nothing")


def run(arguments: argparse.Namespace) -> int:
    for word in arguments.settings:
        _split(word)
    ros = find_ros()
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # until `guarded`, below
    ros.hand_over(__name__, *([_SHOW] if arguments.show_args else arguments.settings))


def _split(word: str) -> tuple[str, str]:
    name, separator, value = word.partition(":=")
    if not (name and separator):
        raise BridgeError(f"'{word}' is no launch argument. Write name:=value, as in backend:=physx.")
    return name, value


def _launch_file() -> PythonLaunchDescriptionSource:
    from launch.launch_description_sources import PythonLaunchDescriptionSource

    return PythonLaunchDescriptionSource(str(share_folder() / "launch" / "gripper.launch.py"))


def _show_arguments() -> int:
    from launch.launch_context import LaunchContext

    for argument in _launch_file().get_launch_description(LaunchContext()).get_launch_arguments():
        print(f"{argument.name}\n    {argument.description}")
    return 0


def _launch(words: list[str]) -> int:
    from launch.actions import IncludeLaunchDescription, OpaqueFunction
    from launch.launch_description import LaunchDescription
    from launch.launch_service import LaunchService

    # Otherwise it counts on a terminal to interrupt the node, and a script's SIGINT would take 5 s.
    service = LaunchService(argv=words, noninteractive=True)
    include = IncludeLaunchDescription(_launch_file(), launch_arguments=[_split(word) for word in words])
    # The service hears of Ctrl-C through its event loop, so that waits until the loop runs. It must not be
    # a KeyboardInterrupt as well: one that hits the handling of an event loses it, be it the shutdown.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    signal.signal(signal.SIGINT, lambda *_: None)
    service.include_launch_description(LaunchDescription([OpaqueFunction(function=_admit_ctrl_c), include]))
    status = int(service.run())
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # An exiting Python would go back to dying of it.
    return status


def _admit_ctrl_c(_: object) -> None:
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


if __name__ == "__main__":
    sys.exit(guarded(lambda: _show_arguments() if sys.argv[1:] == [_SHOW] else _launch(sys.argv[1:])))
