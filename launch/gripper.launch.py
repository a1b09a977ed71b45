"""Starts the simulated UR5e and 2F-85. The arguments are those of robotiq_sim_bridge/settings.py."""

import contextlib
import dataclasses
import inspect
import json
import os
import signal
import sys

from ament_index_python.packages import PackageNotFoundError, get_package_prefix
from launch import Action, LaunchContext, LaunchDescription, SomeSubstitutionsType
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
    RegisterEventHandler,
    Shutdown,
)
from launch.event_handlers import OnProcessStart, OnShutdown
from launch.events.process import ProcessExited
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node

from robotiq_sim_bridge.environments.prefix import share_folder
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.ros.parameter_file import read_parameter_file
from robotiq_sim_bridge.ros.stop_request import LAUNCH_VARIABLE
from robotiq_sim_bridge.settings import TABLE, Settings, check_name, read_settings

ARGUMENTS = {
    **{
        name: f"{each.description} ({each.values}; default: {each.default_text})"
        for name, each in TABLE.items()
    },
    "params_file": "A ROS parameter file, in place of config/bridge.yaml. The other arguments override it.",
}


def generate_launch_description() -> LaunchDescription:
    # An empty argument leaves the value to the parameter file. The group hides them from an including file.
    declarations = [
        DeclareLaunchArgument(name, default_value="", description=text) for name, text in ARGUMENTS.items()
    ]
    start = OpaqueFunction(function=start_nodes, args=[names_given()])
    return LaunchDescription([GroupAction([*declarations, start])])


def names_given() -> list[SomeSubstitutionsType]:
    """The arguments meant for this file. The context can't tell, as it holds those of including files too."""
    frame = inspect.currentframe()
    while frame and not isinstance(frame.f_locals.get("self"), IncludeLaunchDescription):
        frame = frame.f_back
    return [name for name, _ in frame.f_locals["self"].launch_arguments] if frame else []


def start_nodes(context: LaunchContext, names: list[SomeSubstitutionsType]) -> list[Action]:
    for name in names:
        check_name(perform_substitutions(context, normalize_to_list_of_substitutions(name)), ARGUMENTS)
    given = {name: value for name in ARGUMENTS if (value := context.launch_configurations[name])}
    file = given.pop("params_file", str(share_folder() / "config" / "bridge.yaml"))
    settings = read_settings({**read_parameter_file(file, given.get("namespace", "")), **given})
    values = dataclasses.asdict(settings).items()
    bridge = Node(
        executable=sys.executable,
        arguments=["-m", "robotiq_sim_bridge.ros"],
        exec_name="bridge",
        # A Python that is still starting answers Ctrl-C with a traceback. `terminate` ends it instead.
        prefix="""/bin/sh -c 'trap "" INT; exec "$@"' sh""",
        namespace=settings.namespace or None,
        # JSON is YAML in which text stays text.
        ros_arguments=[
            word
            for name, value in values
            if value != TABLE[name].default
            for word in ("-p", f"{name}:={json.dumps(value, ensure_ascii=False)}")
        ],
        additional_env={
            LAUNCH_VARIABLE: str(os.getpid()),
            "PYTHONSAFEPATH": "1",
            "OPENBLAS_NUM_THREADS": "1",
        },
        output="screen",
        on_exit=end_launch,
    )
    return [*terminate_at_shutdown(bridge), bridge, *([rviz(settings)] if settings.rviz else [])]


def rviz(settings: Settings) -> Node:
    try:
        get_package_prefix("rviz2")
    except PackageNotFoundError:
        raise BridgeError(
            "rviz:=true needs RViz, which this ROS 2 lacks. Install ros-$ROS_DISTRO-rviz2 and source that "
            "ROS 2, or watch in a browser with the `view` command."
        ) from None
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=settings.namespace or None,
        arguments=["-d", str(share_folder() / "config" / "gripper.rviz")],
        parameters=[{"use_sim_time": settings.use_sim_time}],
    )


def terminate_at_shutdown(node: Node) -> list[Action]:
    def if_too_late(_: object, context: LaunchContext) -> None:
        if context.is_shutdown:
            terminate(node)

    return [
        RegisterEventHandler(OnShutdown(on_shutdown=lambda *_: terminate(node))),
        RegisterEventHandler(OnProcessStart(target_action=node, on_start=if_too_late)),
    ]


def terminate(node: Node) -> None:
    if node.return_code is None and (pid := (node.process_details or {}).get("pid")):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGTERM)


def end_launch(event: ProcessExited, context: LaunchContext) -> list[Action] | None:
    if context.is_shutdown:
        return None
    if event.returncode:
        # Only an exception makes a launch exit non-zero.
        raise BridgeError(f"The bridge failed with status {event.returncode}. The cause is above.")
    return [Shutdown(reason="the bridge has ended")]
