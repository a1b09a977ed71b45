"""The robot as a SimReady asset: a plain base, and a payload for each engine that a variant turns on."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from pxr import Sdf, Usd

from robotiq_sim_bridge.export import simready
from robotiq_sim_bridge.export.builds import Build, Builds, chosen_variants
from robotiq_sim_bridge.export.opinions import (
    Kind,
    Opinions,
    moved,
    select,
    variant,
    without,
    write_variants,
)
from robotiq_sim_bridge.export.thumbnail import draw_thumbnail
from robotiq_sim_bridge.stage import paths
from robotiq_sim_bridge.stage.options import SimulationOptions
from robotiq_sim_bridge.stage.visual_layer import dress_robot, write_mesh_library

# Newton reads the schemas of its MuJoCo solver as well as its own, and SimReady keeps the two apart.
ENGINE_SETS = {"physx": ("PhysX",), "newton": ("Newton", "MuJoCo")}
NO_PHYSICS = "None"

_THUMBNAIL_SIZE = 256


def write_robot(builds: Builds, options: SimulationOptions, file: Path) -> None:
    asset = options.robot.name
    layer, root = new_layer(file, f"/{asset}")
    root.specifier, root.typeName, root.kind = Sdf.SpecifierDef, "Xform", "component"
    base, physics = (f"./payloads/{asset}_{part}.usda" for part in ("base", "physics"))
    root.referenceList.prependedItems = [Sdf.Reference(physics), Sdf.Reference(base)]
    _write_base(builds, asset, Path(options.meshes), file.parent / base)
    _write_physics(
        builds,
        asset,
        file.parent / physics,
        lambda build: without(build.plain | build.zero_pose, _shapes(build)),
    )
    switches = {}
    for name, overlay in (("PhysX", _physx), ("Newton", _newton), ("MuJoCo", _mujoco)):
        payload = f"./runnables/physics/{name.lower()}.usda"
        _write_physics(builds, asset, file.parent / payload, overlay)
        variant(root, name, "Disabled")
        variant(root, name, "Enabled").payloadList.prependedItems = [Sdf.Payload(payload)]
        root.variantSelections[name] = "Disabled"
        switches[name] = {"prim": f"/{asset}", "variantSetName": name, "activateOption": "Enabled"}
    root.variantSelections["Linkage"], root.variantSelections["Fingertip"] = chosen_variants(options)
    provenance = simready.provenance(Usd.Stage.Open(layer), asset)
    layer.customLayerData = {
        **provenance,
        "SimReady_Metadata": {**provenance, "Variants": {"Physics": switches}},
    }
    layer.Save()

    thumbnail = file.parent / ".thumbs" / f"{_THUMBNAIL_SIZE}x{_THUMBNAIL_SIZE}" / f"{file.name}.png"
    thumbnail.parent.mkdir(parents=True)
    draw_thumbnail(options.robot, Path(options.meshes), _THUMBNAIL_SIZE).save(thumbnail)


def new_layer(file: Path, default_prim: str) -> tuple[Sdf.Layer, Sdf.PrimSpec]:
    file.parent.mkdir(parents=True, exist_ok=True)
    layer = Sdf.Layer.CreateNew(str(file))
    for name, value in (("upAxis", "Z"), ("metersPerUnit", 1.0), ("kilogramsPerUnit", 1.0)):
        layer.pseudoRoot.SetInfo(name, value)
    root = Sdf.CreatePrimInLayer(layer, default_prim)
    layer.defaultPrim = root.name
    return layer, root


def _write_base(builds: Builds, asset: str, meshes: Path, file: Path) -> None:
    layer, root = new_layer(file, f"/{asset}")
    library = f"./{asset}_meshes.usdc"
    links = {tip: build.robot.tree.links for (_, tip), build in builds.items()}
    visuals = (visual for each in links.values() for link in each for visual in link.visuals)
    write_mesh_library(file.parent / library, visuals, meshes)
    shapes = {(tip,): moved(_shapes(build), paths.ROBOT, f"/{asset}") for (_, tip), build in builds.items()}
    write_variants(root, ["Fingertip"], shapes)
    stage = Usd.Stage.Open(layer)
    robot = stage.GetDefaultPrim()
    fingertips = robot.GetVariantSet("Fingertip")
    for name in links:
        fingertips.SetVariantSelection(name)
        with fingertips.GetVariantEditContext():
            dress_robot(robot, links[name], library)
    fingertips.ClearVariantSelection()
    layer.Save()


def _write_physics(builds: Builds, asset: str, file: Path, part: Callable[[Build], Opinions]) -> None:
    layer, root = new_layer(file, f"/{asset}")
    table = {choice: moved(part(build), paths.ROBOT, f"/{asset}") for choice, build in builds.items()}
    write_variants(root, ["Linkage", "Fingertip"], {(NO_PHYSICS, ""): {}, **table})
    layer.Save()


def _shapes(build: Build) -> Opinions:
    """The links and their colliders' geometry, with no physics on them."""
    apart = (Sdf.Path(paths.ROOT_JOINT).GetParentPath(), Sdf.Path(paths.material("any")).GetParentPath())
    return select(
        build.plain | build.zero_pose,
        lambda key: (
            key.kind is not Kind.SCHEMA
            and "physics" not in key.name.split(":")
            and not any(map(key.prim.HasPrefix, apart))
        ),
    )


def _physx(build: Build) -> Opinions:
    return without(build.engines["physx"], build.plain)


def _mujoco(build: Build) -> Opinions:
    return without(build.engines["newton"], build.plain) | simready.MUJOCO_NOTES


def _newton(build: Build) -> Opinions:
    return simready.NEWTON_NOTES | select(_mujoco(build), lambda key: not key.name.lower().startswith("mjc"))
