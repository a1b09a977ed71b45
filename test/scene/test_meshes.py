"""Mesh files, hulls and their inertia, against trimesh and Qhull."""

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.hull import MAX_CORNERS, convex_hull, hull_inertial
from robotiq_sim_bridge.geometry.surface import triangle_corners
from robotiq_sim_bridge.robot.robot import build_robot
from robotiq_sim_bridge.scene.file import read_scene
from robotiq_sim_bridge.scene.mesh_file import MAX_BYTES
from robotiq_sim_bridge.scene.objects import build_object

BRICK = trimesh.creation.box((20, 30, 40)).apply_translation((500, 0, -70))
BINARY = BRICK.export(file_type="stl")
ASCII = BRICK.export(file_type="stl_ascii")
OBJ = BRICK.export(file_type="obj")


def read_mesh(folder, name, content, keys="scale: 0.001"):
    (folder / "parts").mkdir()
    (folder / "parts" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (folder / "scene.yaml").write_text(f"objects: [{{name: part, shape: mesh, file: parts/{name}, {keys}}}]")
    return read_scene(str(folder / "scene.yaml"), build_robot())[0]


def tensor(inertial):
    axes = inertial.centre.rotation_matrix()
    return axes @ np.diag(inertial.moments) @ axes.T


SAVED = {
    "binary.stl": BINARY,
    "solid_header.STL": b"solid" + BINARY[5:],
    "padded.stl": BINARY + b"\0\0",
    "ascii.stl": ASCII,
    "capitals.stl": ASCII.upper().replace("\n", "\r\n"),
    "comma.stl": ASCII.replace(".", ","),
    "plain.obj": OBJ,
    "wide.obj": OBJ.encode("utf-16"),
    "old_mac.obj": OBJ.replace("\n", "\r").replace(" ", "\t"),
    "coloured.obj": OBJ.replace("\nv ", " 1 0 0 # red\nvn 0 0 900\nv "),
    "continued.obj": OBJ.replace("v ", "v \\\n"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_brick_in_any_format_is_that_box(tmp_path, name):
    mesh = read_mesh(tmp_path, name, SAVED[name])
    box = build_object(build_robot(), size=(0.02, 0.03, 0.04))
    assert np.abs(mesh.colliders[0].shape.vertices) == pytest.approx(np.tile((0.01, 0.015, 0.02), (8, 1)))
    assert mesh.pose.position == pytest.approx(box.pose.position)
    assert tensor(mesh.inertial) == pytest.approx(tensor(box.inertial), abs=1e-12)


REFUSED = {
    "short.stl": (BINARY[:-20], "cut short"),
    "short_ascii.stl": (ASCII[: len(ASCII) // 2], "cut short"),
    "empty.obj": ("", "0 corners"),
    "flat.obj": ("v 0 0 0\nv 1 0 1\nv 0 1 0\nv 1 1 1\n", "flat"),
    "point.obj": ("v 1 1 1\n" * 4, "flat"),
    "nan.obj": (OBJ + "\nv nan 0 0\n", "not a number"),
    "words.obj": ("# a part\nv 1 two 3\n", "line 2"),
    "pointer.stl": ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    "part.step": ("ISO-10303-21;", "only .stl and .obj"),
    "huge.stl": (MAX_BYTES + 1, "20 MB"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_mesh_is_refused_with_its_cause(tmp_path, name):
    content, message = REFUSED[name]
    with pytest.raises(BridgeError, match=f"scene.yaml, object 'part': 'file' .*{message}"):
        read_mesh(tmp_path, name, bytes(content) if isinstance(content, int) else content)


def test_a_mesh_in_millimetres_is_told_its_scale(tmp_path):
    with pytest.raises(BridgeError, match=r"20 × 30 × 40 m.*0\.001 for millimetres"):
        read_mesh(tmp_path, "brick.stl", BINARY, keys="")


@pytest.mark.parametrize("seed", range(30))
def test_hull_and_inertia_match_qhull_and_trimesh(seed):
    random = np.random.default_rng(seed)
    # A grid has many points on one face or edge, which is where hulls go wrong. STL then rounds them.
    points = random.integers(0, 4, (200, 3)) if seed % 2 else random.normal(size=(200, 3))
    points = (points @ random.normal(size=(3, 3))).astype(np.float32).astype(float)
    hull = convex_hull(points)
    solid = trimesh.Trimesh(hull.vertices, hull.triangles, process=False)
    assert solid.is_volume
    assert solid.volume == pytest.approx(ConvexHull(points).volume, rel=1e-4)
    inertial = hull_inertial(hull, solid.volume)
    assert inertial.centre.position == pytest.approx(solid.center_mass, abs=1e-9)
    assert tensor(inertial) == pytest.approx(solid.moment_inertia, abs=1e-8)


def test_a_fine_ball_keeps_the_corners_that_matter_most():
    hull = convex_hull(trimesh.creation.icosphere(5).vertices)
    assert len(hull.vertices) == MAX_CORNERS
    assert -ConvexHull(hull.vertices).equations[:, 3].max() > 0.94


@pytest.mark.parametrize(
    ("shape", "size", "solid"),
    [
        ("box", (1, 2, 3), lambda: trimesh.creation.box((1, 2, 3))),
        ("cylinder", (2, 3), lambda: trimesh.creation.cylinder(1, 3, sections=256)),
        ("sphere", (2,), lambda: trimesh.creation.icosphere(5)),
        (
            "cup",
            (2, 3, 0.2),
            lambda: trimesh.creation.revolve(
                [(0, -1.5), (1, -1.5), (1, 1.5), (0.8, 1.5), (0.8, -1.3), (0, -1.3)], sections=256
            ),
        ),
    ],
)
def test_each_shape_has_the_inertia_of_its_solid(shape, size, solid):
    solid = solid()
    inertial = build_object(build_robot(), shape=shape, size=size, mass=solid.volume).inertial
    assert tensor(inertial) == pytest.approx(solid.moment_inertia, rel=1e-3, abs=1e-9)
    assert inertial.centre.position == pytest.approx(solid.center_mass, abs=1e-6)


def test_a_cup_shows_each_pad_a_flat_stave_at_its_diameter():
    cup = build_object(build_robot(), shape="cup", size=(0.06, 0.05, 0.001))
    triangles = triangle_corners(cup.colliders).reshape(-1, 3, 3)
    assert np.abs(triangles).max(axis=(0, 1)) == pytest.approx((0.03, 0.03, 0.025))
    normals, _ = trimesh.triangles.normals(triangles)
    for side in (1, -1):
        facing = normals[np.isclose(triangles[:, :, 0], side * 0.03).all(axis=1)]
        assert facing == pytest.approx(np.array([(side, 0, 0)] * 2))
