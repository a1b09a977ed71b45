"""The tuned robot as URDF, alone and in its scene, and the meshes that it names."""

from __future__ import annotations

import dataclasses
import math
import shutil
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from pxr import Usd, UsdPhysics

from robotiq_sim_bridge.export.meshes import write_obj
from robotiq_sim_bridge.geometry.pose import Pose, Vector
from robotiq_sim_bridge.geometry.shapes import Box, Collider, Hull, Inertial
from robotiq_sim_bridge.robot.robot import Robot
from robotiq_sim_bridge.robot.tree import WORLD, Joint, KinematicTree, Link, MeshFile, Visual
from robotiq_sim_bridge.robot.urdf import robot_urdf
from robotiq_sim_bridge.robot.visual_mesh import material_libraries
from robotiq_sim_bridge.scene.colours import TABLE_COLOUR, object_colour
from robotiq_sim_bridge.scene.scene import TABLE_SIZE, Scene, SceneObject
from robotiq_sim_bridge.stage import paths
from robotiq_sim_bridge.stage.cell_stage import write_stage
from robotiq_sim_bridge.stage.options import SimulationOptions
from robotiq_sim_bridge.stage.paths import object_paths
from robotiq_sim_bridge.stage.tuning_layer import LAYER

_TABLE = Collider("table", Box(TABLE_SIZE), Pose((0, 0, -TABLE_SIZE[2] / 2)))


def export_urdf(options: SimulationOptions, scene: Scene, folder: Path) -> list[Path]:
    robot, prims = options.robot, object_paths(scene)
    inertials, joints = _tuned(options, scene, robot)
    links = [
        dataclasses.replace(link, inertial=inertials.get(paths.link(link.name))) for link in robot.tree.links
    ]
    (folder / "meshes").mkdir()
    for mesh in {visual.geometry for link in links for visual in link.visuals}:
        if isinstance(mesh, MeshFile):
            source = Path(options.meshes, mesh.path)
            for file in (source, *material_libraries(source)):
                shutil.copyfile(file, folder / _mesh_uri(file.name))
    tree = KinematicTree(tuple(links), joints)
    objects = [
        _object_link(item, inertials.get(prim), folder / _mesh_uri(f"object_{index}"))
        for index, (item, prim) in enumerate(zip(scene, prims, strict=True))
    ]
    files = [folder / "cell.urdf", folder / f"{robot.name}.urdf"]
    files[0].write_text(_cell_urdf(dataclasses.replace(robot, tree=tree), scene, objects), encoding="utf-8")
    files[1].write_text(robot_urdf(dataclasses.replace(robot, tree=tree), _mesh_uri), encoding="utf-8")
    return files


def _tuned(
    options: SimulationOptions, scene: Scene, robot: Robot
) -> tuple[dict[str, Inertial], tuple[Joint, ...]]:
    """Inertials by prim path, and joints. The engine's own layer only steadies its solver, so it is off."""
    with tempfile.TemporaryDirectory() as scratch:
        written = write_stage(dataclasses.replace(options, meshes=""), scene, Path(scratch))
        stage = Usd.Stage.Open(str(written.file))
        stage.MuteLayer(str(written.file.with_name(f"{options.backend}.usda")))
        bodies = (*written.rig.bodies, *written.objects)
        inertials = {path: _inertial(stage.GetPrimAtPath(path)) for path in bodies}
        return inertials, tuple(_with_tuned_limits(joint, stage) for joint in robot.tree.joints)


def _with_tuned_limits(joint: Joint, stage: Usd.Stage) -> Joint:
    """Only a rule's: the stage's own limits lie a little outside the real ones."""
    prim = UsdPhysics.RevoluteJoint.Get(stage, paths.joint(joint.name))
    if not (joint.hinge and prim):
        return joint

    def limit(attribute: Usd.Attribute, real: float) -> float:
        tuned = any(Path(spec.layer.realPath).name == LAYER for spec in attribute.GetPropertyStack())
        return round(math.radians(attribute.Get()), 6) if tuned else real

    lower = limit(prim.GetLowerLimitAttr(), joint.hinge.lower)
    upper = limit(prim.GetUpperLimitAttr(), joint.hinge.upper)
    return dataclasses.replace(joint, hinge=dataclasses.replace(joint.hinge, lower=lower, upper=upper))


def _inertial(body: Usd.Prim) -> Inertial:
    mass = UsdPhysics.MassAPI(body)
    axes = mass.GetPrincipalAxesAttr().Get()
    values = [
        mass.GetMassAttr().Get(),
        *mass.GetDiagonalInertiaAttr().Get(),
        *mass.GetCenterOfMassAttr().Get(),
    ]
    kilograms, x, y, z, *centre = (float(f"{value:.7g}") for value in values)  # USD's floats have no more.
    return Inertial(kilograms, (x, y, z), Pose.from_row([*centre, *axes.imaginary, axes.real]))


def _object_link(item: SceneObject, inertial: Inertial | None, mesh_stem: Path) -> Link:
    """Its primitives as colliders and its hulls as visuals: `_complete` then gives it both of each."""
    primitives, hulls = [], []
    for index, collider in enumerate(item.colliders):
        if isinstance(collider.shape, Hull):
            file = mesh_stem.with_name(f"{mesh_stem.name}_{index}.obj")
            write_obj(file, collider.shape.vertices, collider.shape.triangles)
            hulls.append(Visual(MeshFile(file.name), collider.pose))
        else:
            primitives.append(collider)
    return Link(item.name, inertial, tuple(primitives), tuple(hulls))


def _cell_urdf(robot: Robot, scene: Scene, objects: list[Link]) -> str:
    table = "table"
    while any(item.name == table for item in scene):
        table += "_"
    links = [*objects, Link(table, colliders=(_TABLE,))]
    joints = [Joint(f"{WORLD}_to_{item.name}", WORLD, item.name, item.pose) for item in scene]
    joints.append(Joint(f"{WORLD}_to_{table}", WORLD, table))
    whole = KinematicTree((*robot.tree.links, *links), (*robot.tree.joints, *joints))
    root = ElementTree.fromstring(robot_urdf(dataclasses.replace(robot, tree=whole), _mesh_uri))
    colours = [*(object_colour(item.name) for item in scene), TABLE_COLOUR]
    for element, colour in zip(root.findall("link")[-len(links) :], colours, strict=True):
        _complete(element, colour)
    for element, item in zip(root.findall("joint")[-len(joints) : -1], scene, strict=True):
        element.set("type", "fixed" if item.fixed else "floating")
    ElementTree.indent(root)
    return f'<?xml version="1.0"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _complete(link: ElementTree.Element, colour: Vector) -> None:
    """An object looks as it collides."""
    for part in [*link.findall("visual"), *link.findall("collision")]:
        ElementTree.SubElement(link, "collision" if part.tag == "visual" else "visual").extend(part)
    for visual in link.findall("visual"):
        material = ElementTree.SubElement(visual, "material", name=f"{link.get('name')} colour")
        ElementTree.SubElement(material, "color", rgba=" ".join(map(str, (*colour, 1))))


def _mesh_uri(path: str) -> str:
    return f"meshes/{Path(path).name}"
