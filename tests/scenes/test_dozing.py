"""Bodies that a bed holds still may doze. No other may, and they must wake when their forces change."""
import numpy as np
import pytest
import yaml
from scipy.spatial.transform import Rotation

from runner import G, SHAPES, material, poured, quaternion, scene

BOX, HEIGHT = SHAPES["box"], 0.006
WEIGHT = 1500 * np.prod(BOX["size"]) * G
TUBE = {"type": "tube", "diameter": 0.2, "height": 0.2}
DOZE = {"solver": {"type": "soft", "at_rest": "doze"}}
# The last lies on the first three, which is enough to hold it.
TABLE = [{"position": [x, y, HEIGHT / 2]} for x, y in [(-0.006, -0.005), (0.006, -0.005), (0, 0.005)]]
TABLE += [{"position": [0, 0, 1.5 * HEIGHT]}]


def way(result):
    return yaml.safe_load((result.folder / "resolved.yaml").read_text())["contact"]["solver"]["at_rest"]


@pytest.mark.parametrize("changes, expected", [
    ({}, "doze"),
    ({"stuff": material(youngs_modulus=1e7)}, "awake"),
    ({"stuff": material(restitution=1)}, "awake"),
    ({"materials": {"m": material(), "ice": material(friction=0)},
      "boundaries": [{**TUBE, "material": "ice"}]}, "awake"),
    ({"shape": SHAPES["sphere"]}, "awake"),
    ({"boundaries": ["plane"]}, "awake"),
    ({"gravity": [1, 0, -G]}, "awake"),
])
def test_the_default_is_to_doze_only_in_a_plain_fill(scree, changes, expected):
    keys = {"shape": BOX, "particles": [{"position": [0, 0, 0.01]}], "boundaries": [TUBE], "time": {"steps": 1}}
    assert way(scree.run(scene(**{**keys, **changes}))) == expected
    assert f"at_rest: {expected} (chosen)" in scree.call("check", "scene.yaml").stdout


def test_dozing_is_refused_where_it_cannot_work(scree):
    described = scene(SHAPES["sphere"], TABLE[:1], boundaries=[TUBE], contact=DOZE, time={"steps": 1})
    assert "a shape other than a sphere" in scree.refuse(described)


def test_a_dozing_body_presses_with_its_weight(scree):
    done = scree.run(scene(BOX, TABLE, boundaries=[TUBE], time={"duration": 0.5}))
    assert not done.velocity[3].any()
    assert done.summary["boundaries"]["tube"]["force"][2] == pytest.approx(-4 * WEIGHT, rel=1e-3)


def test_it_falls_freely_once_the_floor_has_gone(scree):
    floors = [{"type": "plane", "name": "gate", "during": "rest"}, {"type": "plane", "point": [0, 0, -0.1]}]
    stages = [{"name": "rest", "duration": 0.2}, {"name": "fall", "duration": 0.05}]
    done = scree.run(scene(BOX, TABLE, boundaries=floors, contact=DOZE, stages=stages))
    assert done.velocity[:, 2].mean() == pytest.approx(-G * 0.05, rel=1e-3)


def test_a_capsule_on_its_tip_topples(scree):
    tilt, shape = np.radians(1), SHAPES["capsule"]
    standing = {"position": [0, 0, 0.0035 * (1 + np.cos(tilt))],
                "orientation": quaternion(Rotation.from_rotvec([tilt, 0, 0]))}
    done = scree.run(scene(shape, [standing], boundaries=[TUBE], time={"duration": 1}))
    assert way(done) == "doze" and done.position[0, 2] == pytest.approx(shape["diameter"] / 2, rel=0.02)


def test_a_cylinder_rolls_down_a_slight_slope(scree):
    slope, lying = np.radians(0.3), {"position": [0, 0, 0.005], "orientation": [1, 1, 0, 0]}
    done = scree.run(scene(SHAPES["cylinder"], [lying], boundaries=["plane"], contact=DOZE, time={"duration": 1},
                           gravity=[G * np.sin(slope), 0, -G * np.cos(slope)]))
    awake = scree.run(scree.folder / "scene.yaml", "--set", "contact.solver.at_rest=awake")
    assert done.final_bytes == awake.final_bytes and done.position[0, 0] > 0.5 * G * np.sin(slope) / 3


@pytest.mark.long
def test_the_bits_depend_on_neither_the_threads_nor_the_skin(scree):
    described = poured(BOX, 140, 0.06, contact={"overlap": 0.03}, time={"duration": 0.9})
    one, other = scree.run(described, "--threads", 1), scree.run(described, "--threads", 2, "--set", "contact.skin=0.5")
    assert way(one) == "doze" and one.final_bytes == other.final_bytes
    assert (~one.velocity.any(axis=1)).sum() > 20
