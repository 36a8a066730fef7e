"""What stops a run that has gone wrong, and what must not."""
import re

import numpy as np
import pytest
from pytest import approx

from runner import G, SHAPES, STILL, material, poured, scene

BALL = SHAPES["sphere"]
FIRM = material(youngs_modulus=1e7)
SHEET = {"type": "mesh", "path": "sheet.obj", "name": "floor"}


def time_in(message):
    return float(re.search(r"(?:at|by) ([0-9.e-]+) s", message)[1])


def test_a_step_over_the_limit_is_refused_with_the_limit(scree):
    """A linear spring of stiffness k between two masses m is stable up to 2 sqrt(m / 2k)."""
    pair = scene(BALL, [{"position": STILL}, {"position": [0.02, 0, 0]}],
                 contact={"law": {"type": "hooke", "stiffness": 1e4}}, time={"steps": 1, "step": 1e-3})
    limit = float(re.search(r"limit of (\S+) s", scree.refuse(pair))[1])
    assert limit == approx(2 * np.sqrt(1500 * np.pi / 6 * 1e-6 / 2e4), rel=0.01)


@pytest.mark.parametrize("fields", [[], [{"type": "viscous_drag", "viscosity": 0.05}]])
def test_a_bed_that_a_step_under_that_limit_blows_up_is_stopped(scree, fields):
    """Each sphere of a lattice has six springs, so the bed is less stable than a pair."""
    bed = scene(BALL, stuff=material(restitution=1, friction=0.5), gravity=STILL,
                contact={"law": {"type": "hooke", "stiffness": 1e4}}, time={"steps": 2000, "step": 3.5e-4},
                boundaries=[{"type": "periodic", "min": STILL, "max": [0.0396] * 3}], fields=fields)
    places = 0.0099 * np.indices([4, 4, 4]).reshape(3, -1).T + np.random.default_rng(1).normal(0, 1e-7, (64, 3))
    bed["sources"] = [{"type": "list", "species": "p", "particles": [{"position": place} for place in places]}]
    end = scree.run(bed, status=1)
    assert re.search(r"energy has grown.*particle \d+", end.stderr) and end.summary["status"] == "failed"


def test_a_ball_that_bounces_ever_higher_is_stopped_unless_that_is_meant(scree):
    bouncing = scene(BALL, [{"position": [0.1, 0, 0.005]}, {"position": [0, 0, 0.025]}], {"density": 1500},
                     boundaries=["plane"], contact={"law": "kicking"}, time={"duration": 1})
    end = scree.run(bouncing, status=1)
    assert "particle 1 " in end.stderr and np.sqrt(0.04 / G) < time_in(end.stderr) == approx(end.summary["time"], 1e-5)
    assert scree.run(bouncing, "--set", "guards.energy_growth=ignore").summary["status"] == "finished"


def test_bodies_that_are_poured_with_energy_stored_in_them_go_on(scree):
    pressed = {"spheres": [{"species": "p", "position": STILL}, {"species": "p", "position": [0.0095, 0, 0]}],
               "bonds": [{"type": "beam", "youngs_modulus": 1e8, "pairs": [[0, 1]]}]}
    described = poured(BALL, 3, diameter=0.06, stuff=material(youngs_modulus=1e8), time={"duration": 0.05})
    described["species"]["pair"] = {"agglomerate": pressed}
    assert len(scree.run(described, "--set", "sources.0.species=pair", "--set", "sources.0.rate=50").final) == 6


def test_a_value_that_is_not_finite_is_named(scree):
    meeting = scene(BALL, [{"position": [1, 0, 0]}, {"position": STILL, "velocity": [1, 0, 0]},
                           {"position": [0.02, 0, 0]}], {"density": 1500}, gravity=STILL, contact={"law": "spoiling"},
                    time={"duration": 1})
    end = scree.run(meeting, status=1)
    assert "of particle 1 is not finite" in end.stderr and 0.01 < time_in(end.stderr) < 0.02
    assert not (end.folder / "checkpoint.h5").exists()


@pytest.mark.parametrize("shape", ["sphere", "ring"])
@pytest.mark.parametrize("wall", [{"type": "plane", "name": "floor"}, SHEET], ids=["solid", "sheet"])
@pytest.mark.parametrize("speed, step", [(3, 1e-5), (300, 2e-4)], ids=["sinking", "leaping"])
def test_a_particle_that_passes_through_a_wall_is_named(scree, shape, wall, speed, step):
    scree.write("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n", "sheet.obj")
    shot = scene(SHAPES[shape], [{"position": [0.1, 0, 0.02]}, {"position": [0, 0, 0.02], "velocity": [0, 0, -speed]}],
                 boundaries=[wall], gravity=STILL, contact={"law": {"type": "hooke", "stiffness": 1}},
                 time={"duration": 0.02, "step": step})
    end = scree.run(shot, status=1)
    assert "particle 1 has passed through a wall of 'floor'" in end.stderr
    assert time_in(end.stderr) == approx(0.02 / speed, abs=step + 0.005 / speed)


def test_a_wall_that_sweeps_over_a_particle_is_caught(scree):
    scree.write("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n", "sheet.obj")
    swept = scene(BALL, [{"position": [0, 0, 0.02]}], boundaries=[{**SHEET, "motion": {"velocity": [0, 0, 300]}}],
                  gravity=STILL, contact={"law": {"type": "hooke", "stiffness": 1}}, time={"steps": 5, "step": 2e-4})
    assert "particle 0 has passed" in scree.run(swept, status=1).stderr


def test_a_ring_may_fall_fast_over_a_pin(scree):
    pin = {"type": "obstacle", "shape": {"type": "cylinder", "diameter": 0.003, "length": 0.04}}
    end = scree.run(scene(SHAPES["ring"], [{"position": [0, 0, 0.03], "velocity": [0, 0, -1]}], FIRM, gravity=STILL,
                          boundaries=[pin], contact={"solver": "hard"}, time={"steps": 30, "step": 2e-3}))
    assert end.position[0, 2] == approx(-0.03)


@pytest.mark.parametrize("shape", ["sphere", "cylinder", "ring", "box", "multi_sphere"])
@pytest.mark.parametrize("offset", [0, 0.003])
def test_a_deep_overlap_at_the_start_is_refused_with_the_pair(scree, shape, offset):
    places = [[0.05, 0, 0], STILL, [0.1, 0, 0], [offset, 0, 0]]
    message = scree.refuse(scene(SHAPES[shape], [{"position": place} for place in places], FIRM, time={"steps": 1}))
    assert message.startswith("scene.yaml:") and "particles 1 and 3 overlap" in message


def test_overlaps_with_walls_and_images_count_too_and_the_limit_can_be_raised(scree):
    sunk = scene(BALL, [{"position": [0, 0, 0.002]}], FIRM, boundaries=["plane"], time={"steps": 1})
    assert "particle 0 overlaps a wall of 'plane' at the start by 0.003 m" in scree.refuse(sunk)
    scree.run(sunk, "--set", "guards.start_overlap=35%")
    across = scene(BALL, [{"position": [0.001, 0, 0]}, {"position": [0.099, 0, 0]}], FIRM, time={"steps": 1},
                   boundaries=[{"type": "periodic", "min": STILL, "max": [0.1] * 3}])
    assert "by 0.008 m" in scree.refuse(across)


@pytest.mark.parametrize("change, cause", [
    ({}, "have not settled"),
    ({"gravity": STILL}, "have not settled"),
    ({"sources": ["endless"], "time": {"until": "poured", "patience": 0.1}}, "may never finish"),
])
def test_a_scene_with_no_end_gives_up(scree, change, cause):
    falling = scene(BALL, [{"position": STILL, "velocity": [0.1, 0, 0]}], material(youngs_modulus=1e4),
                    time={"until": "settled"})
    end = scree.run({**falling, **change, "sources": falling["sources"] + change.get("sources", [])}, status=1)
    assert cause in end.stderr and "--resume" in end.stderr


def test_a_run_that_would_take_years_is_refused(scree):
    assert "never finish" in scree.refuse(scene(BALL, [{"position": STILL}], FIRM, time={"duration": "10 year"}))
    stiff = scene(BALL, [{"position": STILL}], material(youngs_modulus=1e40), contact={"solver": "hybrid"},
                  time={"steps": 1})
    assert "never finish" in scree.refuse(stiff)
