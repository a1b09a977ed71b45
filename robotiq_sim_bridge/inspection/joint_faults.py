"""Faults of the articulation and of its drives."""

from __future__ import annotations

import math
from collections.abc import Iterator

from robotiq_sim_bridge.geometry.pose import ZERO, cross, dot, subtract
from robotiq_sim_bridge.inspection.body_faults import mass_of
from robotiq_sim_bridge.inspection.subject import Fault, Subject
from robotiq_sim_bridge.stage.asset.mechanism import AssetJoint
from robotiq_sim_bridge.tuning.attributes import Kind

STABLE_LIMIT = 2.0
"""For a drive's rate times the step. Past it an explicit drive diverges, and an implicit one softens."""


def second_root(subject: Subject) -> Iterator[Fault]:
    roots = [part.path for part in subject.of_kind(Kind.ARTICULATION)]
    for root in roots[1:]:
        yield Fault(root, f"is an articulation root, and so is {roots[0]}")


def stiff_drive(subject: Subject) -> Iterator[Fault]:
    time_step = subject.options.time_step
    integrators = (subject.value(part.path, "solver.integrator") for part in subject.of_kind(Kind.SOLVER))
    explicit = "euler" in integrators
    for joint in subject.mechanism.joints:
        stiffness, damping = (subject.number(joint.path, f"drive.{key}") for key in ("stiffness", "damping"))
        if not joint.has_drive or joint.welded or not (stiffness > 0 or (explicit and damping > 0)):
            continue
        if subject.prim(joint.path).GetAttribute("drive:angular:physics:type").Get() == "acceleration":
            inertia = 1.0
        else:
            inertia = sum(_inertia(subject, each) for each in (joint, *_followers(subject, joint)))
        name = subject.label(joint.path)
        if inertia <= 0:
            subject.notes.append(f"The drive of {name} was not judged, as the inertia on it is unknown.")
            continue
        if stiffness > (most := inertia * (STABLE_LIMIT / time_step) ** 2):
            frequency = math.sqrt(stiffness / inertia)
            yield Fault(
                name,
                f"a stiffness of {stiffness:.4g} N·m/rad on {inertia:.2g} kg·m² swings at {frequency:.0f} "
                f"rad/s. This time step bears {most:.3g} N·m/rad",
            )
        if explicit and damping > (most := inertia * STABLE_LIMIT / time_step):
            yield Fault(
                name,
                f"a damping of {damping:.4g} N·m·s/rad on {inertia:.2g} kg·m² overshoots in every step. "
                f"This time step bears {most:.3g} N·m·s/rad",
            )


def _followers(subject: Subject, driven: AssetJoint) -> Iterator[AssetJoint]:
    for joint in subject.mechanism.joints:
        for relationship in subject.prim(joint.path).GetAuthoredRelationships():
            mimics = relationship.GetBaseName() in ("mimicJoint", "referenceJoint")
            if mimics and relationship.GetTargets() == [driven.path]:
                yield joint
                break


def _inertia(subject: Subject, joint: AssetJoint) -> float:
    """A lower bound: the armature, and the child with what is welded to it. Other links may swing free."""
    poses = subject.mechanism.poses
    pivot = poses[joint.bodies[1]] @ joint.frames[1]
    inertia = subject.number(joint.path, "joint.armature")
    for body in subject.mechanism.welded_to(joint.bodies[1]):
        center, moments = subject.value(body, "mass.center"), subject.value(body, "mass.inertia")
        x, y, z = center if isinstance(center, tuple) else ZERO
        lever = cross(subtract(poses[body].transform((x, y, z)), pivot.position), pivot.rotate(joint.axis))
        inertia += mass_of(subject, body) * dot(lever, lever) if center else 0.0
        inertia += min(moments) if isinstance(moments, tuple) else 0.0
    return inertia
