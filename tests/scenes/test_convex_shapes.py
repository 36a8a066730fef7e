"""Convex shapes and unions: mass properties, forces, the choice of detector, and bad input."""
import numpy as np
import pytest
from pytest import approx
from scipy.spatial import ConvexHull

import meshes
from runner import SHAPES, STILL, material, scene
from test_shapes import BRICK, ELASTIC, TURN, facts, pressed_force

CORNERS = (np.array(list(np.ndindex(2, 2, 2))) - 0.5) * [1, 2, 3]


def sampled(inside, low, high):
    """Volume and principal moments, from a lattice of points."""
    axes = [(np.arange(160) + 0.5) / 160 * (b - a) + a for a, b in zip(low, high)]
    points = np.stack(np.meshgrid(*axes), -1).reshape(-1, 3)
    body = points[inside(points)]
    volume, spread = np.prod(np.subtract(high, low)) * len(body) / len(points), np.cov(body.T, bias=True)
    return [volume, *np.linalg.eigvalsh(volume * (np.trace(spread) * np.eye(3) - spread))]


def part(size, position=STILL, **keys):
    return {"shape": {"type": "box", "size": size}, "position": position, **keys}


def test_a_brick_is_the_same_however_it_is_given(scree, tmp_path):
    moved = TURN.apply(meshes.split(meshes.box(1, 2, 3)).reshape(-1, 3)) + [7, -3, 2]
    quarter = {"axis": [1, 0, 0], "angle": "90 deg"}
    exact = [
        {"type": "box", "size": [1, 2, 3]},
        {"type": "box", "size": [0.5, 1, 1.5], "scale": 2},
        {"type": "polyhedron", "vertices": np.vstack([CORNERS, CORNERS, CORNERS / 2, [[0.5, 0, 0]]])},
        {"type": "polyhedron", "path": meshes.save(tmp_path / "brick.stl", moved.reshape(-1, 3, 3))},
        {"type": "compound", "parts": [part([1, 2, 1]), part([1, 2, 2], [0, 0, 1.5])]},
        {"type": "compound", "scale": 2, "parts": [part([0.5, 1.5, 0.5], [0, y, 0], rotate=quarter) for y in (0, 0.5)]},
    ]
    for shape in exact:
        assert facts(scree, shape) == approx(BRICK, rel=1e-5), shape
    overlapping = [part([1, 2, 2], [0, 0, z]) for z in (0, 1, 0.5, 0)]
    assert facts(scree, {"type": "compound", "parts": overlapping}) == approx(BRICK, rel=1e-3)


def test_a_cloud_of_points_has_the_volume_of_its_hull(scree):
    points = np.random.default_rng(3).normal(size=(500, 3))
    assert facts(scree, {"type": "polyhedron", "vertices": points})[0] == approx(ConvexHull(points).volume, rel=1e-9)


def test_capsule(scree):
    expected = sampled(
        lambda p: np.linalg.norm(p - np.clip(p, [0, 0, -1], [0, 0, 1]), axis=1) < 0.5,
        [-0.5, -0.5, -1.5],
        [0.5, 0.5, 1.5],
    )
    assert facts(scree, {"type": "capsule", "diameter": 1, "length": 3}) == approx(expected, rel=0.003)


@pytest.mark.parametrize("along, section", [(2, 2), (4, 4), (8, 2), (2.5, 6)])
def test_superquadric(scree, along, section):
    half = np.array([0.5, 1, 1.5])

    def inside(points):
        x, y, z = np.abs(points / half).T
        return (x**section + y**section) ** (along / section) + z**along < 1

    shape = {"type": "superquadric", "size": 2 * half, "blockiness": along, "section_blockiness": section}
    assert facts(scree, shape) == approx(sampled(inside, -half, half), rel=0.003)
    skin = meshes.directions(20000)
    x, y, z = np.abs(skin / half).T
    reach = (((x**section + y**section) ** (along / section) + z**along) ** (-1 / along)).max()
    stated = scree.run(scene(shape, [{"position": STILL}], ELASTIC, time={"steps": 0})).final["bounding_radius"][0]
    assert reach <= stated < 1.002 * reach


def test_overlapping_spheres_count_once(scree):
    lens = np.pi * (4 + 1.2) * (2 - 1.2) ** 2 / 12
    spheres = [{"radius": 1}, {"radius": 1, "position": [1.2, 0, 0]}, {"radius": 0.5, "position": [0.6, 0, 0]}]
    found = facts(scree, {"type": "multi_sphere", "spheres": spheres})
    assert found[0] == approx(8 / 3 * np.pi - lens, rel=3e-4)
    expected = sampled(lambda p: np.linalg.norm(np.abs(p) - [0.6, 0, 0], axis=1) < 1, [-1.6, -1, -1], [1.6, 1, 1])
    assert found == approx(expected, rel=0.003)


@pytest.mark.parametrize(
    "shape, count, allowed",
    [
        (SHAPES["sphere"], 5, 0.01),
        (SHAPES["capsule"], 8, 0.05),
        (SHAPES["cylinder"], 60, 0.08),
        (SHAPES["compound"], 30, 0.08),
        (SHAPES["ring"], None, 0.08),
        ({"type": "superquadric", "size": [4, 2, 1]}, None, 0.1),
        ({"type": "capsule", "diameter": 1, "length": 60}, None, 0.15),
        ({"type": "box", "size": [10, 10, 1]}, None, 0.1),
    ],
)
def test_a_fitted_multi_sphere_has_the_volume_and_about_the_inertia(scree, shape, count, allowed):
    exact = facts(scree, shape)
    fitted = facts(scree, {"type": "multi_sphere", "fit": shape, **({"count": count} if count else {})})
    assert fitted[0] == approx(exact[0], rel=0.005, abs=0)
    assert fitted[1:] == approx(exact[1:], rel=allowed, abs=0)


def test_too_few_spheres_still_span_the_shape(scree):
    rod = {"type": "cylinder", "diameter": 2, "length": 40}
    assert facts(scree, {"type": "multi_sphere", "fit": rod, "count": 10})[3] == approx(facts(scree, rod)[3], rel=0.1)


@pytest.mark.parametrize("detector", ["gjk_epa", "sdf"])
@pytest.mark.parametrize(
    "shape",
    [
        {"type": "box", "size": size}
        for size in ([0.01] * 3, [0.02, 0.02, 0.002], [0.04, 0.04, 0.0005], [0.04, 0.004, 0.004])
    ]
    + [{"type": "cylinder", "diameter": 0.02, "length": 0.001}],
)
def test_a_flat_drop_rebounds_with_the_restitution(scree, shape, detector):
    height = (shape["size"][2] if "size" in shape else shape["length"]) / 2
    described = scene(
        shape,
        [{"position": [0, 0, 1.01 * height], "velocity": [0, 0, -1]}],
        material(restitution=0.5),
        gravity=STILL,
        boundaries=["plane"],
        contact={"detector": detector},
        time={"duration": 0.004},
    )
    end = scree.run(described)
    assert end.velocity[0] == approx([0, 0, 0.5], abs=0.04)
    assert np.linalg.norm(end.spin[0]) * end.final["bounding_radius"][0] < 0.02


def test_a_lattice_of_touching_cubes_bears_its_load_on_faces(scree):
    particles = [{"position": 0.01 * np.add(index, 0.5)} for index in np.ndindex(3, 3, 3)]
    walls = {"type": "box", "min": STILL, "max": [0.03, 0.03, 1]}
    end = scree.run(
        scene(
            {"type": "box", "size": 0.01}, particles, boundaries=[walls], time={"duration": 0.2}, outputs=["contacts"]
        )
    )
    others = [abs(float(row["fz"])) for row in end.rows("contacts.csv") if row["type"] != "face-face"]
    assert max(others, default=0) < 0.02 * 9.81 * end.final["mass"][0]


@pytest.mark.parametrize("detector", ["auto", "gjk_epa", "common_plane", "sdf"])
def test_each_sphere_of_a_clump_gives_hertzs_force(scree, detector):
    clump = {"type": "multi_sphere", "spheres": [{"radius": 1, "position": [x, 0, 0]} for x in (-0.75, 0.75)]}
    described = scene(
        clump,
        [{"position": [0, 0, 0.99]}],
        ELASTIC,
        boundaries=["plane"],
        contact={"detector": detector},
        time={"steps": 0},
    )
    assert -scree.run(described).summary["boundaries"]["plane"]["force"][2] == approx(
        2 * 4 / 3 * 1e6 * 0.01**1.5, rel=0.002
    )


def test_a_flat_base_is_as_stiff_however_many_parts_make_it(scree):
    whole = pressed_force(scree, {"type": "box", "size": [3, 3, 1]}, 0.499)
    tiles = [part([1, 1, 1], [x, y, 0]) for x, y in np.ndindex(3, 3)]
    assert pressed_force(scree, {"type": "compound", "parts": tiles}, 0.499) == approx(whole, rel=1e-6)


@pytest.mark.parametrize("detector", ["auto", "gjk_epa", "common_plane", "sdf"])
def test_a_compound_keeps_its_hollow(scree, detector):
    described = scene(
        {"type": "compound", "parts": [part([3, 3, 1]), part([1, 3, 2], [-1, 0, 1.5]), part([1, 3, 2], [1, 0, 1.5])]},
        [{"position": [0, 0, 1.357143]}],
        boundaries=["plane"],
        contact={"detector": detector},
        time={"until": "settled"},
    )
    described["species"]["cube"] = {"material": "m", "shape": {"type": "box", "size": 0.8}}
    described["sources"].append({"type": "list", "species": "cube", "particles": [{"position": [0, 0, 3.6]}]})
    assert scree.run(described).position[1] == approx([0, 0, 1.4], abs=0.01)


@pytest.mark.parametrize("name", ["box", "polyhedron", "superquadric", "multi_sphere", "compound"])
def test_the_scale_may_differ_per_particle(scree, tmp_path, name):
    (tmp_path / "two.csv").write_text("x,y,z,scale\n0,0,0.01,1\n0.1,0,0.02,2\n")
    source = {"type": "file", "path": "two.csv", "species": "p"}
    end = scree.run(scene(SHAPES[name], sources=[source], boundaries=["plane"], time={"duration": 1}))
    assert end.final["mass"][1] == approx(8 * end.final["mass"][0])
    assert end.position[1, 2] == approx(2 * end.position[0, 2], rel=0.01)


def two_species(first, second, **keys):
    species = {name: {"material": "m", "shape": SHAPES[name]} for name in (first, second)}
    sources = [{"type": "pour", "species": name, "count": 1} for name in species]
    tube = {"type": "tube", "diameter": 0.05, "height": 0.2}
    return scene(
        None,
        species=species,
        sources=sources,
        boundaries=[tube, {"type": "plane", "name": "floor"}],
        time={"steps": 1},
        **keys,
    )


@pytest.mark.parametrize(
    "first, second, named, chosen, on_tube, on_plane",
    [
        ("box", "cylinder", "auto", "gjk_epa", "sdf", "gjk_epa"),
        ("compound", "sphere", "auto", "gjk_epa", "sdf", "gjk_epa"),
        ("multi_sphere", "sphere", "auto", "sphere", "sphere", "sphere"),
        ("box", "ring", "auto", "sdf", "sdf", "gjk_epa"),
        ("box", "cylinder", "sdf", "sdf", "sdf", "sdf"),
        ("ellipsoid", "box", "auto", "gjk_epa", "sdf", "gjk_epa"),
        ("box", "ellipsoid", "common_plane", "common_plane", "sdf", "common_plane"),
    ],
)
def test_check_shows_the_detector_of_each_pair(scree, first, second, named, chosen, on_tube, on_plane):
    shown = scree.call("check", scree.write(two_species(first, second, contact={"detector": named}))).stdout
    for other, detector in ((second, chosen), ("tube", on_tube), ("floor", on_plane)):
        assert f"detector for {first} and {other}: {detector}\n" in shown


@pytest.mark.parametrize("detector", ["gjk_epa", "common_plane"])
@pytest.mark.parametrize("shape", ["ring", "lobed", "perforated", "torus", "mesh"])
def test_a_concave_shape_is_never_taken_for_its_hull(scree, shape, detector):
    message = scree.refuse(two_species("box", shape, contact={"detector": detector}))
    assert f"a {shape} may be concave" in message and "sdf" in message


@pytest.mark.parametrize(
    "shape, cause",
    [
        ({"type": "box", "size": [1, 0, 1]}, "above 0"),
        ({"type": "box", "size": [1, 1]}, "3 numbers"),
        ({"type": "capsule", "diameter": 2, "length": 1}, "tip to tip"),
        ({"type": "superquadric", "size": 1, "blockiness": 1}, "from 2 to 16"),
        ({"type": "polyhedron"}, "either 'vertices' or 'path'"),
        ({"type": "polyhedron", "vertices": CORNERS[:3]}, "at least 4"),
        ({"type": "polyhedron", "vertices": CORNERS[:4]}, "one plane"),
        ({"type": "polyhedron", "vertices": TURN.apply(CORNERS * [1, 1, 0])}, "one plane"),
        ({"type": "polyhedron", "vertices": TURN.apply(CORNERS * [1, 1, 1e-5])}, "one plane"),
        ({"type": "polyhedron", "vertices": [STILL] * 5}, "one plane"),
        ({"type": "polyhedron", "vertices": [1, 2, 3]}, "list of points"),
        ({"type": "polyhedron", "vertices": CORNERS, "units": "mm"}, "'units' is for a file"),
        ({"type": "compound", "parts": [part(1, rotate={"axis": [0, 0, 1], "angle": 90})]}, "6.3 rad, not 90"),
        ({"type": "multi_sphere"}, "either 'spheres' or 'fit'"),
        ({"type": "multi_sphere", "spheres": [{"radius": 1}], "count": 3}, "goes with 'fit'"),
        ({"type": "multi_sphere", "fit": {"type": "ring", "diameter": 1, "bore": 2, "length": 1}}, "bore"),
        ({"type": "compound", "parts": []}, "from 1 to"),
        ({"type": "compound", "parts": [{"shape": SHAPES["multi_sphere"]}]}, "part 1 is a multi_sphere"),
        ({"type": "compound", "parts": [{"shape": "cube"}]}, "unknown shape 'cube'"),
    ],
)
def test_bad_shapes_are_refused_with_the_cause(scree, shape, cause):
    message = scree.refuse(scene(shape, [{"position": STILL}], ELASTIC, time={"steps": 0}))
    assert message.startswith("scene.yaml:") and cause in message and message.count("\n") == 1
