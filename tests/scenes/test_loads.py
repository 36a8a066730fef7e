"""Fields and bonds, through the templates of those kinds."""
import itertools

import numpy as np
import pytest

from authoring import changed, compile_plugin, template
from runner import G, SHAPES, STILL, TEMPLATE_PLUGINS, material, poured, scene

MINE = ("--plugin-dir", TEMPLATE_PLUGINS)
SOLVERS = ["soft", "hard", "hybrid"]
STIFF = material(youngs_modulus=1e7)
MASS = 1500 * np.pi * 0.01**3 / 6
SPRING = {"type": "my_plugin", "stiffness": 100, "damping_ratio": 0, "strength": 10, "gap": 0.0021}


def drag(viscosity, velocity=STILL):
    return [{"type": "my_plugin", "viscosity": viscosity, "velocity": velocity}]


@pytest.mark.parametrize("solver", SOLVERS)
def test_drag_slows_motion_and_spin_at_stokes_rates(scree, solver):
    thrown = [{"position": STILL, "velocity": [1, 0, 0], "spin": [0, 0, 10]}]
    result = scree.run(scene(SHAPES["sphere"], thrown, STIFF, fields=drag(0.05), contact={"solver": solver},
                             time={"duration": 0.05}), *MINE)
    rate = 6 * np.pi * 0.05 * 0.005 / MASS
    left = np.exp(-rate * 0.05)
    assert result.velocity[0] == pytest.approx([left, 0, -G / rate * (1 - left)], rel=0.003)
    assert result.spin[0, 2] == pytest.approx(10 * left ** (10 / 3), rel=0.01)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_step_and_stiffness_allow_for_a_field(scree, solver):
    """The flow presses a stack on the floor with about 50 times its weight, and there is no gravity to go by."""
    stack = [{"position": [0, 0, 0.0051 + 0.0101 * k]} for k in range(6)]
    result = scree.run(scene(SHAPES["sphere"], stack, gravity=STILL, boundaries=["plane"], time={"duration": 0.05},
                             fields=drag(10, [0, 0, -0.4]), contact={"solver": solver}), *MINE)
    each = 6 * np.pi * 10 * 0.005 * 0.4
    assert result.summary["boundaries"]["plane"]["force"][2] == pytest.approx(-6 * each, rel=0.01)
    assert result.summary["max_overlap"] < 0.005 * 0.01


def pair(speed, **keys):
    apart = [{"position": [x, 0, 0], "velocity": [np.sign(x) * speed / 2, 0, 0]} for x in (-0.006, 0.006)]
    return scene(SHAPES["sphere"], apart, STIFF, **{"gravity": STILL, "bonds": [SPRING], **keys})


def test_a_bond_keeps_energy_until_it_breaks_at_its_strength(scree):
    swinging = scree.run(pair(0.1, time={"duration": 0.05}, outputs=["log"]), *MINE)
    assert swinging.log["kinetic_energy"] + swinging.log["elastic_energy"] == pytest.approx(MASS * 0.1**2 / 4, rel=2e-3)
    assert swinging.log["elastic_energy"].max() > 0.9 * MASS * 0.1**2 / 4
    assert swinging.summary["bonds"] == {"made": 1, "broken": 0}
    snapped = scree.run(pair(1, bonds=[{**SPRING, "strength": 0.1}], time={"duration": 0.02, "step": 1e-6}), *MINE)
    assert snapped.summary["kinetic_energy"] == pytest.approx(MASS / 4 - 0.1**2 / 200, rel=1e-3)
    assert snapped.summary["bonds"] == {"made": 1, "broken": 1}


def test_a_bond_reaches_across_a_periodic_face(scree):
    cell = [{"type": "periodic", "min": [0, -0.05, -0.05], "max": [0.1, 0.05, 0.05]}]
    across = scree.run(pair(0.1, boundaries=cell, time={"duration": 0.02}), *MINE)
    assert across.velocity == pytest.approx(scree.run(pair(0.1, time={"duration": 0.02}), *MINE).velocity, abs=1e-9)


def test_a_ball_hangs_from_a_fixed_one(scree):
    (scree.folder / "hook.csv").write_text("x,y,z\n0,0,0.011\n")
    hook = [{"type": "fixed_particles", "species": "p", "path": "hook.csv", "name": "hook"}]
    result = scree.run(scene(SHAPES["sphere"], [{"position": STILL}], STIFF, boundaries=hook, time={"duration": 0.1},
                             bonds=[{**SPRING, "damping_ratio": 0.8}]), *MINE)
    assert result.position[0, 2] == pytest.approx(-MASS * G / 100, rel=1e-6)
    assert result.summary["boundaries"]["hook"]["force"][2] == pytest.approx(-MASS * G, rel=1e-6)


def block(side, **keys):
    rng = np.random.default_rng(1)
    grid = [{"position": 0.0102 * np.array(at) + [0, 0, 0.01], "velocity": rng.normal(0, 0.02, 3)}
            for at in itertools.product(range(side), repeat=3)]
    return scene(SHAPES["sphere"], grid, STIFF, **keys)


def test_a_stiff_bonded_block_is_stable_and_the_same_on_any_threads(scree):
    side = 9
    bonded = block(side, bonds=[{**SPRING, "stiffness": 1e6, "strength": 1e3, "gap": 0.005}], fields=drag(1e-3),
                   boundaries=["plane"], time={"steps": 400}, outputs=["log"])
    one, two = (scree.run(bonded, *MINE, "--threads", n, "--set", f"contact.skin={0.002 * n}") for n in (1, 2))
    assert one.final_bytes == two.final_bytes
    assert one.summary["bonds"]["made"] == 3 * side**2 * (side - 1) + 6 * side * (side - 1) ** 2
    energy = sum(one.log[f"{part}_energy"] for part in ("kinetic", "elastic", "potential"))
    assert np.ptp(energy) < 0.01 * one.log["kinetic_energy"][0]


def test_a_bond_in_shear_turns_with_its_pair_and_keeps_angular_momentum(scree):
    shear = """scree_vec aside = vec_across(link->shift, link->rest_axis);
        link->force = vec_step(link->force, -bond->stiffness, aside);
        link->energy = tension * stretch / 2 + bond->stiffness * vec_norm2(aside) / 2;"""
    text = changed(template("bond"), "link->energy = tension * stretch / 2;", shear,
                   ".damping =", ".shear_stiffness = ((const spring *)self)->stiffness, .damping =")
    plugin = compile_plugin(text, scree.folder / "mine/shear.so")
    assert scree.call("plugin", "test", plugin).returncode == 0
    flung = [{"position": [0.006 * s, 0, 0], "velocity": [0, 0.1 * s, 0]} for s in (-1, 1)]
    result = scree.run(scene(SHAPES["sphere"], flung, STIFF, gravity=STILL, bonds=[SPRING], time={"duration": 0.5},
                             outputs=["log"]), "--plugin-dir", "mine")
    momentum = (np.cross(result.position, result.velocity) + 0.4 * 0.005**2 * result.spin).sum(axis=0)
    assert momentum == pytest.approx([0, 0, 2 * 0.006 * 0.1], abs=1e-12)
    assert result.log["kinetic_energy"] + result.log["elastic_energy"] == pytest.approx(MASS * 0.1**2, rel=0.01)


@pytest.mark.parametrize("described, words", [
    (pair(1, contact={"solver": "hard"}), "the solver 'hard' cannot honour bonds"),
    (pair(1, contact={"solver": "hybrid"}), "cannot honour bonds"),
    (pair(1, bonds=[{**SPRING, "gap": 0.001}]), "no two spheres are within 'gap'"),
    (pair(1, bonds=[{**SPRING, "species": ["p", "q"]}]), "unknown species 'q'"),
    (pair(1, bonds=[{**SPRING, "stiffness": 1e9}], time={"steps": 1, "step": 1e-5}), "stability limit"),
    (pair(1, species={"p": {"material": "m", "shape": SHAPES["cylinder"]}}), "only spheres"),
    (poured(SHAPES["sphere"], 5, bonds=[SPRING]), "to bond poured ones, give a later stage"),
])
def test_bonds_that_cannot_be_honoured_are_refused(scree, described, words):
    assert words in scree.refuse({"time": {"steps": 1}, **described}, *MINE)
