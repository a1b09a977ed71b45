"""Faults of bodies and of their contacts."""

from __future__ import annotations

from collections.abc import Iterator

from pxr import Usd

from robotiq_sim_bridge.inspection.subject import Fault, Subject
from robotiq_sim_bridge.stage.attribute_values import authored, bound_material, read_value
from robotiq_sim_bridge.tuning.attributes import ATTRIBUTES, Kind

MAX_MASS_RATIO = 100.0


def zero_mass(subject: Subject) -> Iterator[Fault]:
    for body in subject.of_kind(Kind.BODY):
        colliders = _colliders(subject, body.path)
        holders = [subject.prim(body.path), *colliders, *filter(None, map(bound_material, colliders))]
        if not any(_positive(prim, "physics:mass") or _positive(prim, "physics:density") for prim in holders):
            guess = subject.in_engine(body, "mass.mass")
            result = f", and the engine makes up {guess:.3g} kg" if guess else ""
            yield Fault(subject.label(body.path), f"neither a mass nor a density is given{result}")


def extreme_mass_ratio(subject: Subject) -> Iterator[Fault]:
    """Bodies that are welded together count as one."""
    mechanism = subject.mechanism
    for joint in mechanism.joints:
        masses = [sum(mass_of(subject, each) for each in mechanism.welded_to(body)) for body in joint.bodies]
        if min(masses) > 0 and (ratio := max(masses) / min(masses)) > MAX_MASS_RATIO:
            what = f"joins {masses[0]:.3g} kg to {masses[1]:.3g} kg, which is {ratio:.0f} to 1"
            yield Fault(subject.label(joint.path), what)


def contact_offset(subject: Subject) -> Iterator[Fault]:
    for collider in subject.of_kind(Kind.COLLIDER):
        contact = subject.value(collider.path, "collision.contact_offset")
        rest = subject.number(collider.path, "collision.rest_offset")
        if isinstance(contact, float) and contact <= rest:
            what = f"its contact offset is {contact * 1000:.3g} mm, and its rest offset {rest * 1000:.3g} mm"
            yield Fault(subject.label(collider.path), what)


def short_time_constant(subject: Subject) -> Iterator[Fault]:
    shortest = 2 * subject.options.time_step
    names = {Kind.COLLIDER: "collision.time_constant", Kind.JOINT: "joint.limit_time_constant"}
    for kind, name in names.items():
        for part in subject.of_kind(kind):
            seconds = read_value(subject.prim(part.path), ATTRIBUTES[name], subject.options.backend)
            # MuJoCo reads a negative value as a stiffness.
            if isinstance(seconds, float) and 0 < seconds < shortest * (1 - 1e-6):
                yield Fault(
                    subject.label(part.path), f"{name} is {seconds:g} s, and two steps are {shortest:g} s"
                )


def mass_of(subject: Subject, body: str) -> float:
    """Zero if it is unknown."""
    own = subject.number(body, "mass.mass") or subject.readback.get(body, {}).get("mass.mass")
    if own and isinstance(own, float):
        return own
    return sum(authored(collider, "physics:mass") or 0.0 for collider in _colliders(subject, body))


def _colliders(subject: Subject, body: str) -> list[Usd.Prim]:
    return [subject.prim(part.path) for part in subject.of_kind(Kind.COLLIDER) if part.owner == body]


def _positive(prim: Usd.Prim, name: str) -> bool:
    return (authored(prim, name) or 0.0) > 0
