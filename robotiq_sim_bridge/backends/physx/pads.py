"""The pads on PhysX: strips of rubber over a hard spine, over the pad's own collider.

A hard pad stops the motor's rotor in one step, with ten times the least grip force, so the rubber is a damped
spring. A flat object rests on it alone. A rod or a ball sinks through to the spine, which is as narrow.
"""

from __future__ import annotations

from pxr import Usd, UsdGeom, UsdPhysics, UsdShade

from robotiq_sim_bridge.backends.physx import strips
from robotiq_sim_bridge.backends.physx.contact_layer import defer_friction, set_offsets, soften
from robotiq_sim_bridge.geometry.pose import Pose
from robotiq_sim_bridge.geometry.shapes import Collider
from robotiq_sim_bridge.robot.rubber import POINT_TWIST_RADIUS
from robotiq_sim_bridge.stage import authoring, paths
from robotiq_sim_bridge.stage.attribute_values import bound_material

RUBBER_OFFSET, SPINE_OFFSET, CORE_OFFSET = 2e-4, -1e-4, -2.5e-4  # m out of the pad's face
RUBBER_STIFFNESS = 4e4  # N/m at each point of contact
RUBBER_DAMPING = 78.0  # N·s/m
_STOCK_STRIPS = 3
_RUBBER_TWIST_RADIUS = 0.8 * POINT_TWIST_RADIUS  # A ball that touches two strips gains from their distance.


def tune_pad(body: Usd.Prim, face: Pose) -> None:
    rubber = authoring.define_material(body.GetStage(), paths.material("rubber"), 0.0)
    defer_friction(rubber.GetPrim())
    count = 0
    for core in authoring.colliders_under(body):
        set_offsets(core, CORE_OFFSET)
        outline, name = strips.face_outline(core, body, face), core.GetName()
        for number, (box, pose) in enumerate(strips.lay(outline)):
            strip = Collider(f"{name}_rubber_{number}", box, face @ pose)
            prim = _add_strip(body, strip, rubber, RUBBER_OFFSET)
            # Empty pads meet at their spines.
            UsdPhysics.FilteredPairsAPI.Apply(prim).CreateFilteredPairsRel().AddTarget(paths.ROBOT)
            count += 1
        for box, pose in strips.lay(outline, most=1):
            hard = UsdShade.Material(bound_material(core))
            _add_strip(body, Collider(f"{name}_spine", box, face @ pose), hard, SPINE_OFFSET)
    share = _STOCK_STRIPS / max(count, 1)  # A pad of any size stops the rotor as gently.
    soften(rubber.GetPrim(), share * RUBBER_STIFFNESS, share * RUBBER_DAMPING)
    for collider in authoring.colliders_under(body):
        radius = _RUBBER_TWIST_RADIUS if bound_material(collider) == rubber.GetPrim() else POINT_TWIST_RADIUS
        # PhysX uses this only where a collider touches at a single point.
        authoring.apply(collider, [], {"physxCollision:minTorsionalPatchRadius": ("float", radius)})


def _add_strip(body: Usd.Prim, collider: Collider, material: UsdShade.Material, offset: float) -> Usd.Prim:
    strip = authoring.define_collider(body, collider, material)
    set_offsets(strip, strips.ROUNDING + offset)
    UsdGeom.Imageable(strip).CreatePurposeAttr(UsdGeom.Tokens.guide)
    return strip
