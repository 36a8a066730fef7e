"""Mass properties, and meshes as they come."""
import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import meshes
import oracle
from runner import SHAPES, STILL, material, poured, quaternion, scene, shared

ELASTIC = material(density=1, restitution=1, friction=0, youngs_modulus=1e6, poisson_ratio=0)
TURN = Rotation.from_rotvec([0.4, -0.9, 0.6])


def facts(scree, shape):
    species = scree.run(scene(shape, [{"position": STILL}], ELASTIC, time={"steps": 0})).summary["species"]["p"]
    return [species["volume"], *species["inertia"]]


def mesh(path, triangles, **keys):
    return {"type": "mesh", "path": meshes.save(path, triangles), **keys}


def counted(inside, half):
    """Volume and principal moments, from a fine lattice of points."""
    axes = [(np.arange(n) + 0.5) / n * 2 * h - h for n, h in zip((300, 300, 40), half)]
    points = np.stack(np.meshgrid(*axes), -1).reshape(-1, 3)
    body = points[inside(points)]
    volume, spread = 8 * np.prod(half) * len(body) / len(points), np.cov(body.T, bias=True)
    return [volume, *np.linalg.eigvalsh(volume * (np.trace(spread) * np.eye(3) - spread))]


@pytest.mark.parametrize(
    "shape",
    [
        SHAPES["cylinder"],
        SHAPES["ring"],
        SHAPES["lobed"],
        SHAPES["perforated"],
        {**SHAPES["lobed"], "lobes": 4},
        {**SHAPES["lobed"], "lobes": 2, "lobe_diameter": 0.006},
        {**SHAPES["perforated"], "holes": 2},
    ],
)
def test_extruded_shapes(scree, shape):
    expected = counted(lambda points: oracle.depth(shape, points) > 0, [0.005, 0.005, shape["length"] / 2])
    assert facts(scree, shape) == approx(expected, rel=0.003, abs=0)


def test_torus_and_sphere(scree):
    expected = counted(lambda p: np.hypot(np.hypot(p[:, 0], p[:, 1]) - 0.004, p[:, 2]) < 0.002, [0.006, 0.006, 0.002])
    assert facts(scree, SHAPES["torus"]) == approx(expected, rel=0.003, abs=0)
    assert facts(scree, {"type": "sphere", "radius": 1}) == approx(np.array([1, 0.4, 0.4, 0.4]) * 4 / 3 * np.pi)


def test_a_distance_function_alone_gives_mass_and_inertia(scree):
    exact = facts(scree, {"type": "ring", "diameter": 1, "bore": 0.6, "length": 1})
    assert facts(scree, {"type": "plain_ring", "diameter": 1}) == approx(exact, rel=0.002)


BRICK = [6, 2.5, 5, 6.5]


@pytest.mark.parametrize("ending", [".stl", ".obj", ".ply"])
def test_a_mesh_turned_and_shifted_is_the_same_body(scree, tmp_path, ending):
    drawn = meshes.box(1, 2, 3)
    moved = TURN.apply(drawn.reshape(-1, 3)).reshape(drawn.shape) + [7, -3, 20]
    for triangles in (drawn, moved):
        assert facts(scree, mesh(tmp_path / f"brick{ending}", triangles, cell=0.1)) == approx(BRICK, rel=1e-5)


def test_meshes_with_faults(scree, tmp_path):
    brick = meshes.split(meshes.split(meshes.split(meshes.box(1, 2, 3))))
    flipped = np.random.default_rng(1).random(len(brick))[:, None, None] < 0.5
    faulty = {
        "inside out": (brick[:, ::-1], 1e-6),
        "badly wound": (np.where(flipped, brick[:, ::-1], brick), 1e-6),
        "doubled": (np.vstack([brick, brick[:, ::-1]]), 1e-6),
        "holed": (np.delete(brick, [5, 300, 700], 0), 0.01),
        "two overlapping shells": (np.vstack([meshes.box(1, 2, 2) + [0, 0, z] for z in (-0.5, 0.5)]), 0.01),
    }
    for fault, (triangles, tolerance) in faulty.items():
        assert facts(scree, mesh(tmp_path / "faulty.stl", triangles, cell=0.05)) == approx(BRICK, rel=tolerance), fault
    hollow = mesh(tmp_path / "hollow.stl", np.vstack([meshes.box(2, 2, 2), meshes.box(1, 1, 1)]), cell=0.05)
    assert facts(scree, hollow)[0] == approx(7)


@pytest.mark.parametrize(
    "name, volume",
    [("torus.STL", 4.91755), ("negative_indices.obj", 8),
     pytest.param("fixed_top.ply", 26449.3, marks=pytest.mark.full)],
)
@pytest.mark.long
def test_public_meshes_have_their_known_volume(scree, name, volume):
    assert facts(scree, {"type": "mesh", "path": shared(f"data/meshes/{name}")})[0] == approx(volume, rel=1e-4)


def pressed_force(scree, shape, height, turn=Rotation.identity()):
    described = scene(
        shape,
        [{"position": [0, 0, height], "orientation": quaternion(turn)}],
        ELASTIC,
        boundaries=["plane"],
        time={"steps": 0},
    )
    return -scree.run(described).summary["boundaries"]["plane"]["force"][2]


@pytest.mark.parametrize("kind", ["mesh", "distance"])
def test_any_sphere_gives_hertzs_force(scree, tmp_path, kind):
    shape = (
        mesh(tmp_path / "ball.stl", meshes.sphere(1, 6)) if kind == "mesh" else {"type": "plain_ball", "diameter": 2}
    )
    assert pressed_force(scree, shape, 0.99, TURN) == approx(4 / 3 * 1e6 * 0.01**1.5, rel=0.05)
    pair = [{"position": STILL, "orientation": quaternion(TURN)}, {"position": np.array([0.6, 0, 0.8]) * 1.98}]
    end = scree.run(scene(shape, pair, ELASTIC, gravity=STILL, time={"steps": 1, "step": 1e-9}))
    force = end.velocity[1] * end.final["mass"][1] / 1e-9
    hertz = 4 / 3 * 5e5 * 0.5**0.5 * 0.02**1.5
    assert np.linalg.norm(force - hertz * np.array([0.6, 0, 0.8])) < 0.05 * hertz


@pytest.mark.parametrize("body", ["egg", "block"])
def test_a_finer_mesh_on_one_side_changes_nothing(scree, tmp_path, body):
    even = (
        meshes.hull(meshes.directions(1000) * [1, 0.8, 0.5])
        if body == "egg"
        else meshes.split(meshes.split(meshes.box(2, 1.6, 1)))
    )
    right = even[:, :, 0].mean(1) > 0
    uneven = np.vstack([even[~right], meshes.split(meshes.split(even[right]))])
    forces, poses = [], []
    for triangles in (even, uneven):
        shape = mesh(tmp_path / "body.stl", triangles, cell=0.04)
        forces.append(pressed_force(scree, shape, 0.48))
        end = scree.run(scene(shape, [{"position": [0, 0, 0.5]}], boundaries=["plane"], time={"duration": 60}))
        poses.append([end.position[0, 2], *end.turn[0].apply([0, 0, 1])])
    assert forces[1] == approx(forces[0], rel=0.05)
    assert poses[1] == approx(poses[0], abs=0.01)


def test_the_centroid_method_pushes_along_the_line_of_centres(scree, tmp_path):
    end = scree.run(
        scene(
            mesh(tmp_path / "ball.stl", meshes.sphere(1, 4), cell=0.1),
            [{"position": STILL}, {"position": [1.9, 0, 0]}],
            ELASTIC,
            gravity=STILL,
            contact={"detector": {"type": "sdf", "method": "centroid"}, "law": {"type": "hooke", "stiffness": 3e4}},
            time={"steps": 1, "step": 1e-9},
        )
    )
    forces = end.velocity * end.final["mass"][:, None] / 1e-9
    assert forces[1] == approx(-forces[0], abs=1e-9)
    assert forces[1, 1:] == approx(0, abs=1e-3) and forces[1, 0] == approx(3e4 * 0.1, rel=0.1)


def test_an_off_centre_mesh_rests_on_its_own_base(scree, tmp_path):
    end = scree.run(
        scene(
            mesh(tmp_path / "far.stl", meshes.box(3, 2, 1) + [50, -20, 9], cell=0.1),
            [{"position": [0, 0, 0.6]}],
            boundaries=["plane"],
            time={"until": "settled"},
        )
    )
    assert end.position[0] == approx([0, 0, 0.5], abs=0.005)


def test_a_millimetre_mesh_in_a_metre_scene(scree, tmp_path):
    shape = mesh(tmp_path / "ring.stl", meshes.ring(10, 6, 10, 24), cell=0.5)
    assert "scale: 0.001" in scree.refuse(poured(shape, 10))
    assert facts(scree, {**shape, "units": "mm", "cell": 5e-4})[0] == approx(12 * np.sin(np.pi / 12) * 16e-6 * 0.01)


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "cannot read this mesh"),
        (b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "no volume"),
        (b"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no triangles"),
    ],
)
def test_useless_meshes_are_refused(scree, tmp_path, content, cause):
    (tmp_path / "bad.obj").write_bytes(content)
    message = scree.refuse(poured({"type": "mesh", "path": "bad.obj"}, 10))
    assert message.startswith("bad.obj:") and cause in message
