"""What the PhysX engine has to look up on the stage, as ovphysx does not tell."""

from __future__ import annotations

from pxr import Usd, UsdPhysics

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.model.geometry import Pose


def touchable(stage: Usd.Stage) -> list[str]:
    """Every body, and every collider that belongs to none."""
    prims = list(stage.Traverse(Usd.TraverseInstanceProxies()))
    bodies = dict.fromkeys(prim.GetPath() for prim in prims if prim.HasAPI(UsdPhysics.RigidBodyAPI))
    colliders = (prim.GetPath() for prim in prims if prim.HasAPI(UsdPhysics.CollisionAPI))
    fixed = [path for path in colliders if bodies.keys().isdisjoint(path.GetPrefixes())]
    return [str(path) for path in (*bodies, *fixed)]


def mount_frame(stage: Usd.Stage, body: str) -> Pose:
    """The frame, in `body`, of the joint that it hangs from. PhysX gives that joint's load in it."""
    for prim in stage.Traverse():
        joint = UsdPhysics.FixedJoint(prim)
        if joint and body in map(str, joint.GetBody1Rel().GetTargets()):
            turn = joint.GetLocalRot1Attr().Get()
            return Pose.from_row([*joint.GetLocalPos1Attr().Get(), *turn.imaginary, turn.real])
    raise BridgeError(f"No fixed joint holds {body}, so the load on the flange can't be measured.")
