"""Every shape comes to rest against every other, and against every boundary."""
from itertools import combinations_with_replacement

import pytest

from runner import SHAPES, cases, material
from test_beds import check_settled

WELL = {"type": "box", "min": [-0.008, -0.008, 0], "max": [0.008, 0.008, 0.1]}
LAYER = {"min": [-0.015, -0.015, 0], "max": [0.015, 0.015, 0.001]}
CELL = {"type": "periodic", "axes": ["x", "y"], "min": [-0.018, -0.018, 0], "max": [0.018, 0.018, 0.1]}
# The boundaries, the one that must be touched, and the gravity, which leans so as to press the shape on the side walls.
BOUNDARIES = {
    "plane": (["plane"], [0, 0, -9.81]),
    "box": ([{**WELL, "min": [-0.012, -0.012, 0], "max": [0.012, 0.012, 0.1]}], [7, 6, -9.81]),
    "tube": ([{"type": "tube", "diameter": 0.024, "height": 0.1}], [7, 6, -9.81]),
    "fixed_particles": (
        [{"type": "fixed_particles", "species": "floor", "layer": LAYER}, {**WELL, "translate": [0, 0, -0.02]}],
        [0, 0, -9.81],
    ),
    "periodic": ([CELL, "plane"], [0, 0, -9.81]),
}
PAIRS = list(combinations_with_replacement(SHAPES, 2))
TURNS = [[0.9, 0.3, 0.25, 0.1], [0.6, -0.3, 0.7, 0.4]]


def drop(scree, names, boundaries, gravity=(0, 0, -9.81), x=0.0, more=None):
    species = {f"s{k}": {"material": "m", "shape": SHAPES[name]} for k, name in enumerate(names)}
    sources = [
        {
            "type": "list",
            "species": name,
            "particles": [{"position": [x + 2e-4 * k, 0, 0.012 + 0.017 * k], "orientation": TURNS[k]}],
        }
        for k, name in enumerate(species)
    ]
    end = scree.run(
        {
            "materials": {"m": material()},
            "species": {**species, **(more or {})},
            "boundaries": boundaries,
            "gravity": gravity,
            "sources": sources,
            "time": {"until": "settled"},
            "outputs": ["contacts"],
        }
    )
    check_settled(end, len(names))
    assert "warning" not in end.stderr
    return end


@pytest.mark.parametrize("lower, upper", cases(PAIRS, lambda pair: PAIRS.index(pair) % 2 == 1))
@pytest.mark.long
def test_on_each_other(scree, lower, upper):
    end = drop(scree, [lower, upper], [WELL], [3, 2.5, -9.81])  # too steep for friction, so both slide to one corner
    assert any(row["second"] == "1" for row in end.rows("contacts.csv"))


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize("shape", SHAPES)
def test_on_a_boundary(scree, shape, boundary):
    boundaries, gravity = BOUNDARIES[boundary]
    floor = {"floor": {"material": "m", "shape": {"type": "sphere", "diameter": 0.004}}}
    end = drop(scree, [shape], boundaries, gravity, 0.0179 * (boundary == "periodic"), floor)
    assert {"periodic": "plane"}.get(boundary, boundary) in {row["boundary"] for row in end.rows("contacts.csv")}
