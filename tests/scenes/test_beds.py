"""Small beds: pouring, settling, loads, and the same bits every time."""
import numpy as np
import pytest
from pytest import approx

import meshes
import oracle
from runner import G, INTEGRATORS, SHAPES, STILL, material, poured, scene

SPHERE = SHAPES["sphere"]


def check_settled(end, count):
    assert (end.summary["status"], end.summary["particles"], end.summary["escaped"]) == ("settled", count, 0)
    carried = sum(boundary["force"][2] for boundary in end.summary["boundaries"].values())
    assert carried == approx(-G * end.final["mass"].sum(), rel=0.01)


@pytest.mark.parametrize("name", ["cylinder", "ring", "lobed", "perforated", "stl", "distance"])
@pytest.mark.long
def test_pellets_settle_with_little_overlap(scree, tmp_path, name):
    exact = SHAPES.get(name, SHAPES["ring"])
    shape = (
        {"type": "mesh", "path": meshes.save(tmp_path / "ring.stl", meshes.ring(0.01, 0.006, 0.01, 64))}
        if name == "stl"
        else {"type": "plain_ring", "diameter": 0.01}
        if name == "distance"
        else exact
    )
    end = scree.run(poured(shape, 40))
    check_settled(end, 40)
    assert oracle.deepest_overlap(exact, end, 0.035) < 0.6


def test_all_shapes_mix(scree):
    described = poured(
        SPHERE,
        1,
        diameter=0.05,
        species={name: {"material": "m", "shape": shape} for name, shape in SHAPES.items()},
        sources=[{"type": "pour", "species": name, "count": 6, "rate": 30} for name in SHAPES],
    )
    end = scree.run(described)
    check_settled(end, 6 * len(SHAPES))
    assert {species["count"] for species in end.summary["species"].values()} == {6}


@pytest.mark.parametrize("shape, count", [pytest.param("sphere", 150, marks=pytest.mark.full), ("ring", 40)])
@pytest.mark.long
def test_a_further_second_moves_nothing(scree, shape, count):
    settled = scree.run(poured(SHAPES[shape], count))
    later = scree.run(settled.folder / "resolved.yaml", "--set", f"time.duration={settled.summary['time'] + 1}")
    assert np.linalg.norm(later.position - settled.position, axis=1).max() < 1e-4


@pytest.mark.full
def test_voidage_rises_with_friction(scree):
    voidages = [
        scree.run(
            poured(SPHERE, 350, 0.06, stuff=material(friction=friction), time={"duration": 2}, outputs=["bed"])
        ).summary["bed"]["voidage"]
        for friction in (0.02, 0.2, 0.8)
    ]
    assert 0.36 < voidages[0] < voidages[1] - 0.01 < voidages[2] - 0.02 < 0.47


@pytest.mark.parametrize("shape, count, diameter", [("sphere", 800, 0.15), ("ring", 300, 0.1)])
@pytest.mark.long
def test_the_bits_depend_on_neither_threads_nor_lists(scree, shape, count, diameter):
    described = poured(SHAPES[shape], count, diameter, time={"duration": 0.3}, outputs=["log"])
    ends = [
        scree.run(described, "--threads", threads, "--set", f"contact.skin={skin}")
        for threads, skin in ((1, 0.3), (2, 0.3), (5, 0.08))
    ]
    assert ends[0].summary["max_overlap"] > 0
    assert len({(end.final_bytes, (end.folder / "log.csv").read_bytes()) for end in ends}) == 1


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_sphere_in_the_pocket_of_three_fixed_ones(scree, tmp_path, integrator):
    centres = [(0.01 / 3**0.5 * np.cos(a), 0.01 / 3**0.5 * np.sin(a), 0) for a in 2 * np.pi / 3 * np.arange(3)]
    for k, centre in enumerate(centres):
        np.savetxt(tmp_path / f"{k}.csv", [centre], delimiter=",", header="x,y,z", comments="")
    end = scree.run(
        scene(
            SPHERE,
            [{"position": [0, 0, 0.01 * (2 / 3) ** 0.5]}],
            material(friction=0, youngs_modulus=1e9),
            integrator=integrator,
            boundaries=[{"type": "fixed_particles", "species": "p", "path": f"{k}.csv"} for k in range(3)],
            time={"until": "settled"},
        )
    )
    check_settled(end, 1)
    for boundary in end.summary["boundaries"].values():
        assert np.linalg.norm(boundary["force"]) == approx(end.final["mass"][0] * G / 6**0.5, rel=1e-3)
    fixed = end.table("fixed.csv")
    assert np.array_equal(np.c_[fixed["x"], fixed["y"], fixed["z"]], centres)


@pytest.mark.long
def test_a_rough_layer_in_a_periodic_cell_carries_a_bed(scree):
    cell = {"min": STILL, "max": [0.05, 0.05, 0.3]}
    end = scree.run(
        poured(
            SPHERE,
            80,
            boundaries=[
                {"type": "periodic", "axes": ["x", "y"], **cell},
                {"type": "fixed_particles", "species": "p", "layer": {**cell, "max": [0.05, 0.05, 0.003]}},
            ],
        )
    )
    check_settled(end, 80)
    assert len(end.table("fixed.csv")) == 25


@pytest.mark.parametrize("diameters", [0.9, 1.5, 2.1])
def test_small_periodic_cells(scree, diameters):
    length = 0.01 * diameters
    described = scene(
        SPHERE,
        [{"position": [0.2 * length, 0, 0], "velocity": [-1, 0, 0]}, {"position": [0.7 * length, 0, 0]}],
        material(restitution=1, youngs_modulus=1e11),
        gravity=STILL,
        time={"duration": 1e-3, "step": 1e-8},
        boundaries=[{"type": "periodic", "axes": ["x"], "min": STILL, "max": [length] * 3}],
    )
    if diameters < 2:
        assert "periodic cell" in scree.refuse(described)
    else:
        assert scree.run(described).velocity[:, 0] == approx([0, -1], abs=1e-4)


def test_insertion_across_periodic_faces_leaves_no_overlap(scree):
    cell = {"min": STILL, "max": [0.05] * 3}
    end = scree.run(
        scene(
            SPHERE,
            None,
            material(youngs_modulus=1e7),
            gravity=STILL,
            boundaries=[{"type": "periodic", **cell}],
            sources=[{"type": "pour", "species": "p", "count": 70, "region": cell}],
            time={"steps": 1},
        )
    )
    apart = end.position[:, None] - end.position
    distances = np.linalg.norm(apart - 0.05 * np.round(apart / 0.05), axis=2)
    assert len(distances) == 70 and distances[np.triu_indices(70, 1)].min() >= 0.01


@pytest.mark.long
def test_a_pour_that_cannot_fit_says_how_many_did(scree):
    end = scree.run(
        poured(SHAPES["ring"], 1000, boundaries=[{"type": "tube", "diameter": 0.03, "height": 0.045}]), status=1
    )
    count = end.summary["particles"]
    assert 5 < count < 20 and f"only {count} of the 1000" in end.stderr
    assert (end.summary["status"], end.summary["escaped"]) == ("failed", 0)


def test_a_pour_keeps_its_rate_drop_and_orientation(scree):
    described = poured(SHAPES["cylinder"], 30, 0.08, outputs=[{"type": "log", "every": 0.05}], time={"duration": 0.1})
    described["sources"][0].update(rate="6000 /min", drop="200 mm", orientation=[0, 1, 0, 0])
    end = scree.run(described)
    assert end.log["particles"] == approx([1, 6, 11], abs=1)
    untouched = (end.spin == 0).all(1)
    assert untouched.sum() >= 5
    released = (end.position[:, 2] + end.velocity[:, 2] ** 2 / (2 * G))[untouched]
    assert (released > 0.2).all() and (released < 0.2 + 4 * 0.01 * 2**0.5).all()
    assert (end.final["qx"][untouched] == 1).all()


def test_a_pour_finds_a_container_of_planes_from_a_point_inside(scree):
    planes = [
        {"type": "plane", "point": point, "normal": normal}
        for point, normal in (
            (STILL, [0, 0, 1]),
            (STILL, [1, 0, 0]),
            (STILL, [0, 1, 0]),
            ([0.04, 0, 0], [-1, 0, 0]),
            ([0, 0.03, 0], [0, -1, 0]),
        )
    ]
    described = poured(SHAPES["cylinder"], 20, boundaries=planes)
    assert "inside: POINT" in scree.refuse(described)
    described["sources"][0]["inside"] = [0.01, 0.01, 0.01]
    check_settled(scree.run(described), 20)


def test_a_boundary_is_turned_then_moved(scree):
    tube = {
        "type": "tube",
        "diameter": 0.03,
        "height": 0.2,
        "rotate": {"axis": [0, 1, 0], "angle": "90 deg"},
        "translate": [1, 2, 3],
    }
    end = scree.run(poured(SHAPES["cylinder"], 10, boundaries=[tube], gravity=[-G, 0, 0]))
    assert end.summary["boundaries"]["tube"]["force"][0] == approx(-G * end.final["mass"].sum(), rel=0.01)
    assert end.position == approx(np.tile([1.02, 2, 3], (10, 1)), abs=0.02)


def test_what_misses_the_tube_escapes(scree):
    end = scree.run(
        scene(
            SPHERE,
            [{"position": [0, 0, 0.03]}, {"position": [0.022, 0, 0.03]}],
            boundaries=[{"type": "tube", "diameter": 0.04, "height": 0.02}],
            time={"until": "settled"},
        )
    )
    assert (end.summary["escaped"], list(end.final["id"])) == (1, [0]) and "fell out" in end.stderr


def test_a_scene_that_never_settles_ends(scree):
    end = scree.run(
        scene(
            SPHERE,
            [{"position": [0, 0, 0.005], "velocity": [0.1, 0, 0]}],
            boundaries=["plane"],
            time={"until": "settled", "patience": 1},
        ),
        status=1,
    )
    assert "not settled" in end.stderr


@pytest.mark.long
def test_two_pours_mix_evenly_and_draw_their_own_places(scree):
    end = scree.run(
        poured(
            SPHERE,
            1,
            species={name: {"material": "m", "shape": SPHERE} for name in "ab"},
            time={"duration": 1.5},
            sources=[{"type": "pour", "species": name, "count": count} for name, count in (("a", 80), ("b", 40))],
        )
    )
    rows = (end.folder / "final.csv").read_text().splitlines()[1:]
    is_b = np.array([",b," in row for row in rows])[np.argsort(end.position[:, 2])]
    assert is_b.reshape(4, 30).sum(1) == approx(10, abs=4)


@pytest.mark.long
def test_a_string_of_spheres_in_a_narrow_tube_settles(scree):
    check_settled(scree.run(poured(SPHERE, 25, diameter=0.012)), 25)
