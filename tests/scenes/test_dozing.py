"""Bodies that a bed holds still may doze, and must wake when their forces change."""
import numpy as np
import pytest
import yaml

from runner import G, SHAPES, material, poured, scene

BOX, HEIGHT = SHAPES["box"], 0.006
WEIGHT = 1500 * np.prod(BOX["size"]) * G
STACK = [{"position": [0, 0, HEIGHT * (k + 0.5)]} for k in range(3)]
FLOOR = {"type": "plane", "name": "floor"}
DOZE = {"solver": {"type": "soft", "at_rest": "doze"}}


def way(result):
    return yaml.safe_load((result.folder / "resolved.yaml").read_text())["contact"]["solver"]["at_rest"]


@pytest.mark.parametrize("shape, stuff, expected", [
    (BOX, material(), "doze"),
    (BOX, material(youngs_modulus=1e7), "awake"),
    (BOX, material(friction=0), "awake"),
    (BOX, material(restitution=1), "awake"),
    (SHAPES["sphere"], material(), "awake"),
])
def test_the_default_is_to_doze_only_in_a_plain_fill(scree, shape, stuff, expected):
    assert way(scree.run(scene(shape, [{"position": [0, 0, 0.01]}], stuff, boundaries=[FLOOR], time={"steps": 1}))) == expected


def test_dozing_is_refused_where_it_cannot_work(scree):
    described = scene(SHAPES["sphere"], [{"position": [0, 0, 0.01]}], boundaries=[FLOOR], contact=DOZE, time={"steps": 1})
    assert "a shape other than a sphere" in scree.refuse(described)


def test_a_dozing_stack_rests_on_its_floor_with_its_weight(scree):
    done = scree.run(scene(BOX, STACK, boundaries=[FLOOR], contact=DOZE, time={"duration": 0.3}))
    assert not done.velocity.any()
    assert done.summary["boundaries"]["floor"]["force"][2] == pytest.approx(-3 * WEIGHT, rel=1e-3)


def test_it_falls_freely_once_the_floor_has_gone(scree):
    stages = [{"name": "rest", "duration": 0.2}, {"name": "fall", "duration": 0.05}]
    done = scree.run(scene(BOX, STACK, boundaries=[{**FLOOR, "during": "rest"}, {"type": "plane", "point": [0, 0, -0.1]}],
                           contact=DOZE, stages=stages))
    assert done.velocity[:, 2].mean() == pytest.approx(-G * 0.05, rel=1e-3)


def test_a_struck_box_slides_as_far_as_friction_lets_it(scree):
    """The striker slides in from afar, so the target dozes first. The two are alike, and meet face to face."""
    friction, restitution, speed, gap = 0.1, 0.5, 0.5, 0.08
    boxes = [{"position": [0, 0, HEIGHT / 2]}, {"position": [-0.01 - gap, 0, HEIGHT / 2], "velocity": [speed, 0, 0]}]
    done = scree.run(scene(BOX, boxes, material(friction=friction, restitution=restitution), boundaries=[FLOOR],
                           contact=DOZE, time={"duration": 0.6}))
    given = (1 + restitution) / 2 * np.sqrt(speed**2 - 2 * friction * G * gap)
    assert done.position[0, 0] == pytest.approx(given**2 / (2 * friction * G), rel=0.03)


def test_the_bits_depend_on_neither_the_threads_nor_the_skin(scree):
    described = poured(BOX, 140, 0.06, contact={"overlap": 0.03}, time={"duration": 0.9})
    one, other = scree.run(described, "--threads", 1), scree.run(described, "--threads", 2, "--set", "contact.skin=0.5")
    assert way(one) == "doze" and one.final_bytes == other.final_bytes
    assert (~one.velocity.any(axis=1)).sum() > 20
