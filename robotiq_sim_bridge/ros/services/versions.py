"""What differs between simulation_interfaces 1.0 and 2.1, in the services that the bridge has."""

from __future__ import annotations

from typing import Any

from simulation_interfaces.msg import Result


def resource_of(spawn: Any) -> tuple[str, str]:
    """A SpawnEntity request's `uri` and `resource_string`. From 2.0 they are in `entity_resource`."""
    resource = getattr(spawn, "entity_resource", spawn)
    return resource.uri, resource.resource_string


def sets(request: Any, part: str) -> bool:
    """Whether a SetEntityState request sets the pose, twist or acceleration. Before 2.1 it sets them all."""
    return bool(getattr(request, f"set_{part}", True))


def invalid_pose(response: Any) -> int:
    """SetEntityState has no code for this in 1.0.0, 1.2, 1.3, 1.5.0 and 1.6.0."""
    return int(getattr(response, "INVALID_POSE", Result.RESULT_OPERATION_FAILED))
