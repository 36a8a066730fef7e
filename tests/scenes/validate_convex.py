"""The convex detectors at full size. They take too long for every test run: scripts/validate runs them."""
import subprocess

import pytest

from runner import BUILD, ROOT
from test_beds import check_settled
from validate_fill import report


def test_100000_pairs_agree_with_the_oracle():
    subprocess.run([BUILD / "bin" / "test_convex", "100000"], check=True)


@pytest.mark.parametrize(
    "config, count", [("cubes_and_cylinders", 64), ("heap_of_polyhedra", 300), ("heap_of_cylinders", 300)]
)
def test_the_heaps_settle(scree, config, count):
    end = scree.run(ROOT / f"configs/{config}.yaml")
    report(end, **end.summary["heap"])
    check_settled(end, count)
    assert "warning" not in end.stderr
