"""The simulation_interfaces services that list, read, move, spawn and delete the scene's objects."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from simulation_interfaces.msg import Result
from simulation_interfaces.srv import DeleteEntity, GetEntities, GetEntityState, SetEntityState, SpawnEntity

from robotiq_sim_bridge.errors import BridgeError, suggest
from robotiq_sim_bridge.geometry.overlap import solids_at, table_complaint
from robotiq_sim_bridge.geometry.pose import IDENTITY, Pose, Twist, Vector
from robotiq_sim_bridge.robot.tree import WORLD
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation, View
from robotiq_sim_bridge.ros.services.entity_filter import matching_names
from robotiq_sim_bridge.ros.services.results import Refusal, carry_out, in_background, serve
from robotiq_sim_bridge.ros.services.spawn_request import SPAWN_CODES, object_to_spawn
from robotiq_sim_bridge.scene.object_fields import POSITION
from robotiq_sim_bridge.scene.scene import Scene
from robotiq_sim_bridge.session.messages import Delete, Place, Spawn

_MAX_SPEED, _MAX_SPIN = 100.0, 1000.0
# A resting object sinks in less. From deeper, PhysX's table would shoot it into the air.
_MAX_DEPTH = 0.001  # m


class EntityServices:
    def __init__(self, node: Node, simulation: RemoteSimulation, frame_prefix: str) -> None:
        self._node, self._simulation, self._prefix = node, simulation, frame_prefix
        changing = MutuallyExclusiveCallbackGroup()  # Each is checked against what the one before left.
        serve(node, GetEntities, "get_entities", self._list, MutuallyExclusiveCallbackGroup())
        serve(node, GetEntityState, "get_entity_state", self._get)
        serve(node, SetEntityState, "set_entity_state", self._set, changing)
        serve(node, SpawnEntity, "spawn_entity", self._spawn, changing)
        serve(node, DeleteEntity, "delete_entity", self._delete, changing)

    async def _list(self, request: Any, response: Any) -> None:
        scene = _as_it_stands(self._simulation.view)
        response.entities = await in_background(self._node, lambda: matching_names(scene, request.filters))

    async def _get(self, request: Any, response: Any) -> None:
        scene, snapshot = self._simulation.view
        index, state = _index(scene, request.entity), response.state
        state.header.stamp, state.header.frame_id = self._simulation.stamp(snapshot.time), WORLD
        at, turn, linear, spin = (
            state.pose.position,
            state.pose.orientation,
            state.twist.linear,
            state.twist.angular,
        )
        at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w = snapshot.object_poses[index].tolist()
        linear.x, linear.y, linear.z, spin.x, spin.y, spin.z = snapshot.object_twists[index].tolist()

    async def _set(self, request: Any, response: Any) -> None:
        view, state = self._simulation.view, request.state
        item = view.scene[_index(view.scene, request.entity)]
        frame = self._frame(view, state.header.frame_id, response.INVALID_POSE)
        pose = _placed(frame, state.pose, response.INVALID_POSE)
        if complaint := table_complaint(solids_at(item.colliders, pose), pose, allowed=_MAX_DEPTH):
            raise Refusal(response.INVALID_POSE, f"The position of '{item.name}' {complaint}")
        twist = Twist(frame.rotate(_vector(state.twist.linear)), frame.rotate(_vector(state.twist.angular)))
        if not (math.hypot(*twist.linear) <= _MAX_SPEED and math.hypot(*twist.angular) <= _MAX_SPIN):
            raise BridgeError(
                f"The twist has to be finite, within {_MAX_SPEED:g} m/s and {_MAX_SPIN:g} rad/s."
            )
        motion = (*twist, _vector(state.acceleration.linear), _vector(state.acceleration.angular))
        if item.fixed and any(map(any, motion)):
            raise BridgeError(f"'{item.name}' is fixed, so it can have no twist or acceleration.")
        await carry_out(self._simulation, Place(self._simulation.new_id(), item.name, pose, twist))

    async def _spawn(self, request: Any, response: Any) -> None:
        simulation, given = self._simulation, request.initial_pose
        view = simulation.view
        frame = self._frame(view, given.header.frame_id, response.INVALID_POSE)
        pose = _placed(frame, given.pose, response.INVALID_POSE)
        links = simulation.link_poses(view.snapshot)
        # A pose that was left out reads as the world's origin, where the arm stands.
        place, others = None if pose == IDENTITY else pose, _as_it_stands(view)
        item = await in_background(  # A mesh can take long to read.
            self._node, lambda: object_to_spawn(request, simulation.robot, others, links, place)
        )
        await carry_out(simulation, Spawn(simulation.new_id(), item), **SPAWN_CODES)
        response.entity_name = item.name

    async def _delete(self, request: Any, _: Any) -> None:
        _index(self._simulation.view.scene, request.entity)
        await carry_out(self._simulation, Delete(self._simulation.new_id(), request.entity))

    def _frame(self, view: View, name: str, code: int) -> Pose:
        frames = self._simulation.link_poses(view.snapshot)
        frames.update((item.name, item.pose) for item in _as_it_stands(view))
        for candidate in (name or WORLD, name.removeprefix(self._prefix)):
            if candidate in frames:
                return frames[candidate]
        raise Refusal(code, f"Unknown frame '{name}'. {suggest(name, frames)}")


def _as_it_stands(view: View) -> Scene:
    rows = view.snapshot.object_poses.tolist()
    return tuple(replace(item, pose=Pose.from_row(row)) for item, row in zip(view.scene, rows, strict=True))


def _index(scene: Scene, name: str) -> int:
    names = [item.name for item in scene]
    if name not in names:
        hint = suggest(name, names) if names else "The scene is empty."
        raise Refusal(Result.RESULT_NOT_FOUND, f"There is no entity named '{name}'. {hint}")
    return names.index(name)


def _vector(message: Any) -> Vector:
    return (message.x, message.y, message.z)


def _placed(frame: Pose, message: Any, code: int) -> Pose:
    """A geometry_msgs/Pose in `frame`, in `world`."""
    turn = (*_vector(message.orientation), message.orientation.w)
    length = math.hypot(*turn)
    if not abs(length - 1) < 0.05:
        raise Refusal(code, f"The orientation has a length of {length:g}. Give a unit quaternion.")
    pose = frame @ Pose.from_row([*_vector(message.position), *(part / length for part in turn)])
    for coordinate in pose.position:
        if complaint := POSITION.complaint(coordinate):
            raise Refusal(code, f"The position {complaint}")
    return pose
