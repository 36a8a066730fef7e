"""Integrators, friction and rest, against rigid-body mechanics."""
import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

import meshes
from runner import G, INTEGRATORS, LAWS, SHAPES, STILL, cases, material, quaternion, scene

HARD = material(youngs_modulus=1e8)
DETECTORS = ["sdf", "gjk_epa", "common_plane"]


@pytest.fixture
def brick(tmp_path):
    return {"type": "mesh", "path": meshes.save(tmp_path / "brick.stl", meshes.box(1, 2, 3)), "cell": 0.1}


@pytest.mark.parametrize("integrator", ["verlet", "half_step"])
def test_free_fall_is_exact_and_the_duration_is_met(scree, integrator):
    end = scree.run(
        scene(SHAPES["ring"], [{"position": STILL}], HARD, integrator=integrator, time={"duration": 1, "step": 0.003})
    )
    assert (end.summary["time"], end.summary["steps"], end.summary["status"]) == (1, 334, "finished")
    assert end.position[0] == approx([0, 0, -G / 2], rel=1e-13)
    assert end.velocity[0] == approx([0, 0, -G], rel=1e-13)


@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_brick_flips_about_its_middle_axis(scree, brick, integrator):
    moments, spin = np.array([13, 10, 5]) / 12 * 9000, np.array([0.01, 1, 0])
    euler = solve_ivp(lambda _, w: np.cross(moments * w, w) / moments, (0, 20), spin, rtol=1e-11, atol=1e-13)
    for duration in (20, 2000):
        end = scree.run(
            scene(
                brick,
                [{"position": STILL, "spin": spin}],
                HARD,
                gravity=STILL,
                integrator=integrator,
                time={"duration": duration, "step": 0.01},
                outputs=["log"],
            )
        )
        own_spin = end.turn[0].inv().apply(end.spin[0])
        assert end.turn[0].apply(moments * own_spin) == approx(moments * spin, abs=1e-6)
        assert end.log["kinetic_energy"] == approx(moments @ spin**2 / 2, rel=1e-5)
        if duration == 20:
            assert own_spin[1] < -0.9 and own_spin == approx(euler.y[:, -1], abs=1e-3)


@pytest.mark.parametrize("integrator, order", zip(INTEGRATORS, [2, 2, 1]))
def test_errors_fall_at_the_integrators_order(scree, integrator, order):
    """A tilted, spinning cylinder bobs on a frictionless linear spring, and never leaves it."""
    tilt = 0.6
    height = 0.005 * (np.cos(tilt) + np.sin(tilt)) - 1e-4
    particle = {
        "position": [0, 0, height],
        "orientation": quaternion(Rotation.from_rotvec([tilt, 0, 0])),
        "spin": [1, 5, 20],
    }
    states = []
    for step in (2e-4, 1e-4, 5e-5):
        end = scree.run(
            scene(
                SHAPES["cylinder"],
                [particle],
                material(restitution=1, friction=0),
                boundaries=["plane"],
                contact={"law": {"type": "hooke", "stiffness": 150}},
                integrator=integrator,
                time={"duration": 0.02, "step": step},
            )
        )
        states.append((end.position[0], end.turn.as_matrix()[0]))
    for coarse, middle, fine in zip(*states):
        assert np.log2(np.linalg.norm(coarse - middle) / np.linalg.norm(middle - fine)) == approx(order, abs=0.15)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("integrator", INTEGRATORS)
def test_a_sliding_sphere_ends_rolling_at_five_sevenths(scree, law, integrator):
    end = scree.run(
        scene(
            SHAPES["sphere"],
            [{"position": [0, 0, 0.005], "velocity": [0.5, 0, 0]}],
            boundaries=["plane"],
            contact={"law": law},
            integrator=integrator,
            time={"duration": 0.2},
        )
    )
    assert (end.velocity[0, 0], end.spin[0, 1] * 0.005) == approx((0.5 * 5 / 7,) * 2, rel=0.003)


@pytest.mark.parametrize("shape", ["sphere", "ring", "cylinder"])
def test_an_impact_is_the_same_at_any_scale(scree, shape):
    ends = []
    for size in (1e-5, 1e-3, 1):
        scaled = {key: value * size / 0.01 if key != "type" else value for key, value in SHAPES[shape].items()}
        particles = [
            {"position": STILL, "orientation": [0.9, 0.1, 0.3, 0.2]},
            {
                "position": [1.5 * size, 0.4 * size, 0.2 * size],
                "velocity": [-1, 0, 0],
                "orientation": [0.5, -0.6, 0.1, 0.4],
            },
        ]
        end = scree.run(scene(scaled, particles, HARD, gravity=STILL, time={"duration": size}))
        ends.append(np.c_[end.position / size, end.velocity, end.spin * size])
    assert abs(ends[0][0, 3]) > 0.1
    assert ends[0] == approx(ends[1], abs=1e-3) and ends[2] == approx(ends[1], abs=1e-3)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("detector", DETECTORS)
@pytest.mark.parametrize("pose", ["end", "side", "stack"])
@pytest.mark.long
def test_cylinders_stay_at_rest(scree, law, detector, pose):
    turn = quaternion(Rotation.from_rotvec([np.pi / 2 * (pose == "side"), 0, 0]))
    places = [[0, 0, 0.005 + 0.01 * k] for k in range(5 if pose == "stack" else 1)]
    described = scene(
        SHAPES["cylinder"],
        [{"position": at, "orientation": turn} for at in places],
        boundaries=["plane"],
        contact={"law": law, "detector": detector},
    )
    # A stack's first sway, of under a micrometre, takes a few seconds to die.
    durations = (3, 7) if pose == "stack" else (1, 5)
    early, late = (scree.run({**described, "time": {"duration": duration}}) for duration in durations)
    assert late.position[:, :2] == approx(0, abs=1e-6)
    assert late.position == approx(early.position, abs=1e-8)
    assert (late.turn * early.turn.inv()).magnitude() == approx(0, abs=1e-5)
    assert late.summary["kinetic_energy"] < 1e-14 and late.summary["max_overlap"] < 5e-5


@pytest.mark.parametrize("detector", DETECTORS)
@pytest.mark.parametrize("neat", [True, False])
@pytest.mark.parametrize("shape", [{"type": "box", "size": 0.01}, SHAPES["cylinder"]], ids=["cubes", "cylinders"])
@pytest.mark.long
def test_a_stack_of_five_stands_for_five_seconds(scree, shape, neat, detector):
    random = np.random.default_rng(2)
    shifts, twists = (random.uniform(-1, 1, size) * (not neat) for size in ((5, 2), 5))
    particles = [
        {
            "position": [*(0.001 * shifts[k]), 0.005 + 0.01 * k],
            "orientation": [np.cos(twists[k]), 0, 0, np.sin(twists[k])],
        }
        for k in range(5)
    ]
    described = scene(shape, particles, boundaries=["plane"], contact={"detector": detector})
    early, late = (scree.run({**described, "time": {"duration": duration}}) for duration in (0.5, 5.5))
    start = np.array([particle["position"] for particle in particles])
    # The springs give under the load at first, and a crooked stack leans on them.
    drift = np.linalg.norm(late.position - early.position, axis=1).max()
    assert late.position[:, :2] == approx(start[:, :2], abs=1e-6 if neat else 5e-5)
    print(f"drift {100 * drift / 0.01:.1g}% of a width")
    assert drift < 0.001 * 0.01 and late.summary["max_overlap"] < 0.005 * 0.01


@pytest.mark.parametrize("speed", [0, 0.02, 0.2])
@pytest.mark.parametrize(
    "shape, detector",
    [("cylinder", "sdf"), ("ring", "sdf"), ("torus", "sdf"), ("cylinder", "gjk_epa"), ("capsule", "gjk_epa")],
)
@pytest.mark.long
def test_a_round_body_rolls_on_at_its_speed(scree, shape, detector, speed):
    radius = SHAPES[shape]["diameter"] / 2
    particle = {
        "position": [0, 0, radius],
        "orientation": [1, 1, 0, 0],
        "velocity": [speed, 0, 0],
        "spin": [0, speed / radius, 0],
    }
    described = scene(
        SHAPES[shape], [particle], boundaries=["plane"], contact={"detector": detector}, time={"duration": 1}
    )
    exact = scree.run({**described, "contact": {"detector": {"type": detector, "bluntness": 1}}})
    assert exact.velocity[0, 0] == approx(speed, abs=2e-4)
    assert speed - 0.0015 * G < scree.run(described).velocity[0, 0] < speed + 1e-5  # the manual's rolling friction


@pytest.mark.parametrize(
    "contact", [{"law": law} for law in LAWS] + [{"solver": "hard"}, {"solver": "hybrid"}], ids=str
)
@pytest.mark.parametrize(
    "block, detector", [("cylinder", "sdf"), ("mesh", "sdf"), ("cylinder", "gjk_epa"), ("box", "gjk_epa")]
)
@pytest.mark.long
def test_a_block_holds_or_slides_on_a_slope(scree, tmp_path, contact, block, detector):
    shape = (
        {"type": "cylinder", "diameter": 0.03, "length": 0.01}
        if block == "cylinder"
        else {"type": "box", "size": [0.03, 0.02, 0.01]}
        if block == "box"
        else {"type": "mesh", "path": meshes.save(tmp_path / "block.obj", meshes.box(0.03, 0.02, 0.01)), "cell": 1e-3}
    )

    def run(slope, duration):
        return scree.run(
            scene(
                shape,
                [{"position": [0, 0, 0.005]}],
                material(friction=0.4),
                boundaries=["plane"],
                contact={**contact, "detector": detector},
                gravity=[G * np.sin(slope), 0, -G * np.cos(slope)],
                time={"duration": duration},
            )
        )

    gentle, steep = np.arctan(0.4) - 0.02, np.arctan(0.4) + 0.1
    assert run(gentle, 2).position == approx(run(gentle, 1).position, abs=1e-8)
    gained = run(steep, 0.6).velocity[0, 0] - run(steep, 0.2).velocity[0, 0]
    assert gained / 0.4 == approx(G * (np.sin(steep) - 0.4 * np.cos(steep)), rel=0.01)


def gas(shape, boundary, duration):
    random = np.random.default_rng(5)
    particles = [
        {
            "position": [0.009 + 0.018 * x, 0.009 + 0.018 * y, 0.009 + 0.018 * z],
            "velocity": random.normal(size=3),
            "orientation": random.normal(size=4),
        }
        for x, y, z in np.ndindex(3, 3, 3)
    ]
    return scene(
        shape,
        particles,
        material(restitution=1, friction=0, youngs_modulus=1e11),
        gravity=STILL,
        boundaries=[{"type": boundary, "min": STILL, "max": [0.054] * 3}],
        time={"duration": duration},
        outputs=[{"type": "log", "every": 8e-6}],
    )


SLOWEST = ("mesh", "lobed", "superquadric", "perforated", "ellipsoid", "torus", "compound", "polyhedron", "capsule")


@pytest.mark.long
@pytest.mark.parametrize("shape", cases(SHAPES, SLOWEST.__contains__))
def test_an_elastic_gas_keeps_its_energy(scree, shape):
    log = scree.run(
        gas(SHAPES[shape], "box", 0.52 if shape in ("cylinder", "ring", "lobed", "perforated", "mesh", "box") else 0.75)
    ).log
    contacts_begun = np.count_nonzero(np.diff((log["max_overlap"] > 0).astype(int)) == 1)
    energy = (log["kinetic_energy"] + log["elastic_energy"])[log["max_overlap"] == 0]
    assert contacts_begun > 27 * 100
    assert energy == approx(energy[0], rel=0.02)


@pytest.mark.parametrize("shape", SHAPES)
def test_momentum_is_kept_in_a_periodic_cell(scree, shape):
    described = gas(SHAPES[shape], "periodic", 0.1)
    start = np.array([particle["velocity"] for particle in described["sources"][0]["particles"]])
    end = scree.run(described)
    assert np.abs(end.velocity - start).max() > 0.5
    assert end.velocity.sum(0) == approx(start.sum(0), abs=1e-12)
    assert (end.position >= 0).all() and (end.position <= 0.054).all()


@pytest.mark.long
def test_an_elastic_gas_of_cubes_keeps_its_energy_with_the_chosen_stiffness(scree):
    described = gas({"type": "box", "size": 0.009}, "box", 0.45)
    described["materials"]["m"].pop("youngs_modulus")
    log = scree.run({**described, "outputs": ["log"]}).log
    assert log["kinetic_energy"] + log["elastic_energy"] == approx(log["kinetic_energy"][0], rel=0.02)


@pytest.mark.parametrize("detector", DETECTORS)
def test_a_cylinder_that_wobbles_on_its_rim_like_a_coin_comes_to_rest(scree, detector):
    particle = {
        "position": [0, 0, 0.0204],
        "orientation": quaternion(Rotation.from_rotvec([-0.0088, 0.018, 0])),
        "velocity": [-0.006, 0.023, -0.004],
        "spin": [1, 0.7, 2.5],
    }
    stuff = material(density=650, restitution=0.4, friction=0.5)
    shape = {"type": "cylinder", "diameter": 0.04, "length": 0.04}
    end = scree.run(
        scene(shape, [particle], stuff, boundaries=["plane"], contact={"detector": detector}, time={"duration": 4})
    )
    assert end.summary["kinetic_energy"] < 1e-12
