"""The outputs `contacts` and `heap`."""
import numpy as np
import pytest
from pytest import approx

from runner import G, SHAPES, STILL, material, poured, scene

CUBE = {"type": "box", "size": 0.01}


def numbers(rows, *names):
    return np.array([[float(row[name]) for name in names] for row in rows])


@pytest.mark.parametrize("detector", ["gjk_epa", "sdf"])
@pytest.mark.parametrize(
    "shape, turn, kind, fewest",
    [
        (CUBE, [1, 0, 0, 0], "face", 4),
        (SHAPES["cylinder"], [1, 0, 0, 0], "end_face", 4),
        (SHAPES["cylinder"], [1, 1, 0, 0], "side", 2),
        (SHAPES["sphere"], [1, 0, 0, 0], "surface", 1),
    ],
)
def test_a_resting_body_has_its_type_and_weight(scree, detector, shape, turn, kind, fewest):
    end = scree.run(
        scene(
            shape,
            [{"position": [0, 0, 0.005], "orientation": turn}],
            boundaries=[{"type": "plane", "name": "=floor"}],
            contact={"detector": detector},
            time={"duration": 0.2},
            outputs=["contacts"],
        )
    )
    rows = end.rows("contacts.csv")
    assert fewest <= len(rows) <= fewest + (detector == "sdf")
    assert {(row["time"], row["first"], row["second"], row["boundary"], row["type"]) for row in rows} == {
        ("0.20000000000000001", "0", "", "'=floor", f"{kind}-face")
    }
    assert numbers(rows, "nx", "ny", "nz") == approx(np.tile([0, 0, 1], (len(rows), 1)))
    assert numbers(rows, "depth") == approx(0.005 - end.position[0, 2], rel=0.02)
    assert numbers(rows, "fx", "fy", "fz").sum(0) == approx([0, 0, end.final["mass"][0] * G], abs=1e-7)


def test_the_contacts_of_a_bed_balance_every_particle(scree):
    names = ["sphere", "ring", "box", "multi_sphere"]
    described = poured(
        None,
        1,
        species={name: {"material": "m", "shape": SHAPES[name]} for name in names},
        sources=[{"type": "pour", "species": name, "count": 16 if name == "sphere" else 5} for name in names],
        outputs=["contacts"],
        seed=2,  # with some, a sphere rolls to and fro on two contacts for ever
    )
    end = scree.run(described)
    rows = end.rows("contacts.csv")
    force, torque = end.final["mass"][:, None] * [0, 0, -G], np.zeros((31, 3))
    for row, at, push in zip(rows, numbers(rows, "x", "y", "z"), numbers(rows, "fx", "fy", "fz")):
        for body, sign in [(int(row["first"]), 1)] + ([(int(row["second"]), -1)] if row["second"] else []):
            force[body] += sign * push
            torque[body] += sign * np.cross(at - end.position[body], push)
    weight = end.final["mass"].mean() * G
    assert np.abs(force).max() < 0.02 * weight and np.abs(torque).max() < 0.02 * weight * 0.01
    assert numbers(rows, "depth").max() == approx(end.summary["max_overlap"], rel=1e-9)


@pytest.mark.long
def test_contacts_are_recorded_over_time_whatever_the_threads(scree):
    described = poured(SHAPES["sphere"], 600, 0.12, time={"duration": 0.3})
    watched = {**described, "outputs": [{"type": "contacts", "every": 0.1}]}
    ends = [scree.run(watched, "--threads", threads) for threads in (1, 3)]
    rows = ends[0].rows("contacts.csv")
    assert rows == ends[1].rows("contacts.csv") and ends[0].final_bytes == scree.run(described).final_bytes
    assert sorted({round(float(row["time"]), 3) for row in rows})[-2:] == [0.2, 0.3]
    last = [(int(row["first"]), int(row["second"])) for row in rows if row["second"] and float(row["time"]) == 0.3]
    apart = np.linalg.norm(ends[0].position[:, None] - ends[0].position, axis=2)
    assert last == [tuple(pair) for pair in np.argwhere(np.triu(apart < 0.01, 1))]


def stepped_heap(scree, columns, **keys):
    """Stacks of cubes side by side, each as (place, count), in a scene that does not run."""
    particles = [{"position": [0.0101 * x, 0, 0.005 + 0.01 * z]} for x, count in columns for z in range(count)]
    particles.append({"position": [0, 0, 1], "velocity": [0, 0, -1]})
    described = scene(
        CUBE, particles, material(youngs_modulus=1e7), time={"steps": 0}, outputs=[{"type": "heap", **keys}]
    )
    return scree.run(described).summary["heap"]


def test_the_slopes_of_a_stepped_heap(scree):
    columns = [(x, 13 + x) for x in range(-12, 0)] + [(x, 13 - (x + 1) // 2) for x in range(25)]
    strays = [(x, 1) for x in (*range(-30, -12), 40, 45)]
    heap = stepped_heap(scree, columns + strays)
    left, right = np.degrees(np.arctan([1 / 1.01, 0.5 / 1.01]))
    assert heap["height"] == approx(0.13)
    assert (heap["left_slope_deg"], heap["right_slope_deg"]) == approx((left, right), abs=1)
    assert heap["angle_of_repose_deg"] == approx((left + right) / 2, abs=1)
    mirrored = stepped_heap(scree, columns, across=[-1, 0, 0])
    assert (mirrored["left_slope_deg"], mirrored["right_slope_deg"]) == approx((right, left), abs=1)


def test_no_heap_has_no_figures(scree):
    assert set(stepped_heap(scree, []).values()) == {None}
    assert stepped_heap(scree, [(0, 1)]) == {
        "height": approx(0.01),
        "left_slope_deg": None,
        "right_slope_deg": None,
        "angle_of_repose_deg": None,
    }


def test_a_pour_can_start_late(scree):
    source = {"type": "pour", "species": "p", "count": 5, "rate": 2, "start": 1, "region": {"min": STILL, "max": STILL}}
    log = scree.run(
        scene(CUBE, sources=[source], stuff=material(youngs_modulus=1e5), time={"duration": 2.2}, outputs=["log"])
    ).log
    assert log["particles"].tolist() == np.clip(np.ceil((log["time"] - 1) * 2), 0, 5).tolist()
