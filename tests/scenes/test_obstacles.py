"""Shapes that stand still among the particles."""
import numpy as np
import pytest
from pytest import approx

import meshes
import oracle
from runner import G, SHAPES, material, poured, scene

SOLVERS = ["soft", "hard", "hybrid"]


def obstacle(shape, **keys):
    return {"type": "obstacle", "shape": shape, **keys}


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_ball_rests_in_a_groove(scree, solver):
    rod = {"type": "cylinder", "diameter": 0.006, "length": 0.05}
    pair = {"type": "compound", "parts": [{"shape": rod, "position": [x, 0, 0]} for x in (0.01, 0.02)]}
    turned = obstacle(pair, rotate={"axis": [1, 0, 0], "angle": "90 deg"}, translate=[0, 0, 0.1])
    end = scree.run(
        scene(
            SHAPES["sphere"],
            [{"position": [0.0145, 0, 0.108]}],
            boundaries=[turned],
            outputs=["contacts"],
            contact={"solver": solver},
            time={"duration": 0.4},
        )
    )
    weight, load = end.final["mass"][0] * G, end.summary["boundaries"]["obstacle"]
    assert (
        end.position[0] == approx([0.015, 0, 0.1 + 39**0.5 * 1e-3], abs=6e-5) and len(end.rows("contacts.csv")) == 2
    )
    assert load["force"] == approx([0, 0, -weight], abs=0.01 * weight)
    assert load["torque"][1] == approx(0.015 * weight, rel=0.01)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_ring_hangs_on_a_peg_from_cad(scree, tmp_path, solver):
    path = meshes.save(tmp_path / "peg.stl", meshes.ring(3, 0.8, 20, 64) + [500, 0, 0])
    peg = {"type": "mesh", "path": path, "units": "mm", "translate": [-0.5, 0, 0]}
    sideways = {"axis": [0, 1, 0], "angle": "90 deg"}
    end = scree.run(
        scene(
            SHAPES["ring"],
            [{"position": [0, 0, 0], "orientation": [1, 0, 1, 0]}],
            material(friction=0.5),
            boundaries=[obstacle(peg, rotate=sideways)],
            contact={"solver": solver},
            time={"duration": 0.2},
        )
    )
    assert end.position[0, 1:] == approx([0, -0.0015], abs=1e-4) and abs(end.position[0, 0]) < 0.001


def test_a_face_rests_on_a_needle(scree):
    needle = obstacle({"type": "capsule", "diameter": 0.0004, "length": 0.02}, translate=[0, 0, -0.01])
    end = scree.run(scene(SHAPES["box"], [{"position": [0, 0, 0.0031]}], boundaries=[needle], time={"duration": 0.05}))
    assert end.position[0, 2] == approx(0.003, abs=5e-5)


@pytest.mark.long
@pytest.mark.parametrize("name", ["ring", "lobed"])
def test_a_pour_around_a_thermowell(scree, name):
    described = poured(SHAPES[name], 30, time={"duration": 0.7})
    described["boundaries"].append(
        obstacle({"type": "cylinder", "diameter": 0.003, "length": 0.4}, translate=[0, 0, 0.2])
    )
    end = scree.run(described)
    axis = np.c_[np.zeros((4000, 2)), np.linspace(0, 0.1, 4000)]
    around = [axis + [0.0015 * np.cos(a), 0.0015 * np.sin(a), 0] for a in np.arange(32) * np.pi / 16]
    deepest = max(
        oracle.depth(SHAPES[name], (np.vstack(around) - centre) @ turn).max()
        for centre, turn in zip(end.position, end.turn.as_matrix())
    )
    assert len(end.final) == 30 and -1e-5 < deepest < 5e-5 and np.hypot(*end.position[:, :2].T).min() > 0.003


def test_a_particle_inside_one_is_refused(scree):
    inside = scene(SHAPES["sphere"], [{"position": [0, 0, 0]}], boundaries=[obstacle(SHAPES["box"])], time={"steps": 1})
    assert "deep in a wall" in scree.refuse(inside)


def test_a_pour_starts_above_a_support_plate(scree):
    described = poured(SHAPES["sphere"], 30, time={"duration": 0.5}, outputs=[{"type": "bed", "trim": 0.005}])
    plate = {"type": "perforated", "diameter": 0.035, "length": 0.003, "holes": 7, "bore": 0.006}
    described["boundaries"].append(obstacle(plate, translate=[0, 0, 0.15]))
    end = scree.run(described)
    assert len(end.final) == 30 and end.position[:, 2].min() > 0.155 and end.summary["bed"]["height"] < 0.045


def test_one_in_the_wrong_units_is_refused(scree):
    described = poured(SHAPES["sphere"], 3)
    described["boundaries"].append(obstacle(SHAPES["box"], translate=[5, 0, 0]))
    assert "in metres" in scree.refuse(described)
