"""The cases with known answers for laws and integrators, on a device."""
import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

import test_cohesion
import test_impacts
import test_motion
from devices import UNOPTIMISED, on_pocl
from runner import G, INTEGRATORS, LAWS, SHAPES, STILL, cases, material, scene
from test_impacts import Ball

AWAY = {"type": "plane", "point": [0, 0, -100]}
BRICK = {"type": "box", "size": [1, 2, 3]}
SHAPED = {"a": {"material": "m", "shape": SHAPES["cylinder"]}, "b": {"material": "m", "shape": BRICK}}


@pytest.fixture
def scree(tmp_path):
    runner = on_pocl(tmp_path)
    run = runner.run

    def run_alike(described, *options):
        # Scenes with the same plugins share a program, which is then compiled only once.
        described = {"boundaries": [AWAY], **described}
        if any(species["shape"]["type"] != "sphere" for species in described["species"].values()):
            described["species"] = {**SHAPED, **described["species"]}
            described["contact"] = {**described.get("contact", {}), "detector": "sdf"}
            runner.environment = {key: value for key, value in runner.environment.items() if key not in UNOPTIMISED}
        return run(described, *options)

    runner.run = run_alike
    return runner


globals().update({name: test for name, test in vars(test_impacts).items() if name.startswith("test_chung_ooi")})
test_oblique_impacts_gain_no_energy = test_impacts.test_oblique_impacts_gain_no_energy
test_moduli_combine = test_impacts.test_moduli_combine


@pytest.mark.parametrize("integrator, order", cases(zip(INTEGRATORS, [2, 2, 1]), lambda case: case[0] != "verlet"))
def test_errors_fall_at_the_integrators_order(scree, integrator, order):
    test_motion.test_errors_fall_at_the_integrators_order(scree, integrator, order)


def test_an_impact_is_the_same_at_any_scale(scree):
    test_motion.test_an_impact_is_the_same_at_any_scale(scree, "sphere")


@pytest.mark.parametrize("integrator", ["verlet", "half_step"])
def test_free_fall_is_exact(scree, integrator):
    end = scree.run(scene(SHAPES["sphere"], [{"position": STILL}], material(youngs_modulus=1e-3),
                          integrator=integrator, time={"duration": 1, "step": 0.003}))
    assert (end.position[0], end.velocity[0]) == (approx([0, 0, -G / 2], rel=1e-13), approx([0, 0, -G], rel=1e-13))


def named(law):
    return {"law": {"type": "hooke", "stiffness": 1e5} if law == "hooke" else law}


@pytest.mark.parametrize("law", LAWS)
def test_a_sliding_sphere_ends_rolling_at_five_sevenths(scree, law):
    test_motion.test_a_sliding_sphere_ends_rolling_at_five_sevenths(scree, law, "verlet")


def test_a_jkr_pair_parts_at_its_pull_off_force(scree):
    test_cohesion.test_a_pair_is_pulled_apart_at_its_pull_off_force_however_often_the_lists_are_rebuilt(scree, "jkr")


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("step, tolerance", [({"step": 5e-8}, {"rel": 0.01}), ({}, {"abs": 0.04})])
def test_rebound_is_the_restitution(scree, law, step, tolerance):
    """Against the floor, an equal sphere, and one ten times as large; all in one scene."""
    restitutions = np.array([0.1, 0.3, 0.6, 0.95, 0])
    materials = {f"m{k}": Ball(1, 2500, 1e8, restitution=e, friction=0.3).stuff for k, e in enumerate(restitutions)}
    falling = {"velocity": [0, 0, -1]}
    species, sources = {}, []
    for k, name in enumerate(materials):
        small = [{"position": [0, k, 0.00503], **falling}, {"position": [1, k, 1.00503], **falling},
                 {"position": [1, k, 0.995]}, {"position": [2, k, 1.00503], **falling}]
        for radius, particles in ((0.005, small), (0.05, [{"position": [2, k, 0.95]}])):
            species[own := f"s{len(species)}"] = {"material": name, "shape": {"type": "sphere", "radius": radius}}
            sources.append({"type": "list", "species": own, "particles": particles})
    end = scree.run({"materials": materials, "species": species, "sources": sources, "gravity": STILL,
                     "boundaries": ["plane"], "contact": named(law), "time": {"duration": 1.2e-3, **step}})
    speeds = end.velocity[:, 2].reshape(-1, 5)
    for rebound in (speeds[:, 0], speeds[:, 1] - speeds[:, 2], speeds[:, 3] - speeds[:, 4]):
        assert rebound[:-1] == approx(restitutions[:-1], **tolerance) and 0 <= rebound[-1] < 0.01


@pytest.mark.parametrize("law", LAWS)
def test_a_contact_that_is_sheared_pressed_unsheared_and_released_gives_no_energy(scree, law):
    """A plane goes round that path under a sphere too heavy to move."""
    corners = [[0, 0, 2e-5], [4e-6, 0, 2e-5], [4e-6, 0, 8e-5], [0, 0, 8e-5], [0, 0, 0]]
    table = [{"time": k + 1, "shift": shift} for k, shift in enumerate(corners)]
    log = scree.run(scene(SHAPES["sphere"], [{"position": [0, 0, 0.005]}],
                          material(density=1e20, youngs_modulus=1e8, restitution=1, friction=0.5), gravity=STILL,
                          boundaries=[{"type": "plane", "motion": {"table": table}}], contact=named(law),
                          time={"duration": 5, "step": 0.01}, outputs=[{"type": "log", "every": 0.01}])).log
    path = [np.interp(log["time"], range(6), np.r_[0, column]) for column in np.transpose(corners)]
    work = [-np.trapz(log[f"plane.force_{axis}"], way) for axis, way in zip("xyz", path)]
    assert np.abs(log["plane.force_x"]).max() > 0.1 and sum(work) > -1e-6 * log["elastic_energy"].max()


@pytest.mark.parametrize("integrator", cases(INTEGRATORS, lambda name: name != "verlet"))
def test_a_brick_flips_about_its_middle_axis(scree, integrator):
    moments, spin = np.array([13, 10, 5]) / 12 * 9000, np.array([0.01, 1, 0])
    euler = solve_ivp(lambda _, w: np.cross(moments * w, w) / moments, (0, 20), spin, rtol=1e-11, atol=1e-13)
    end = scree.run(scene(BRICK, [{"position": STILL, "spin": spin}], gravity=STILL,
                          contact=named("hooke"), integrator=integrator, time={"duration": 20, "step": 0.01},
                          outputs=["log"]), "--set", "contact.law.stiffness=1e-3")
    own_spin = end.turn[0].inv().apply(end.spin[0])
    assert own_spin[1] < -0.9 and own_spin == approx(euler.y[:, -1], abs=1e-3)
    assert end.turn[0].apply(moments * own_spin) == approx(moments * spin, abs=1e-6)
    assert end.log["kinetic_energy"] == approx(moments @ spin**2 / 2, rel=1e-5)
