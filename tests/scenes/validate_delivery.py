"""The reactor fill with an outside author's ring, and from each way of getting Scree. scripts/validate runs them."""
import json
import os
import subprocess

import pytest

from runner import BUILD, ROOT, TEMPLATE_PLUGINS, Result, shared
from test_beds import check_settled
from validate_fill import REACTOR, report


def check_sound(end):
    """The bar of the pellet benchmark."""
    judged = json.loads(subprocess.check_output([shared("bench/bed.py"), "judge", "ring", end.folder / "final.csv"]))
    report(end, judged=judged)
    assert end.summary["status"] == "settled" and (judged["pellets"], judged["escaped"]) == (1000, 0)
    assert judged["max_overlap_pct"] <= 0.6 and 0.60 <= judged["voidage"] <= 0.645


@pytest.mark.parametrize("solver", ["soft", "hard", "hybrid"])
def test_a_ring_from_a_distance_and_a_box(scree, solver):
    check_sound(scree.run(REACTOR, "--plugin-dir", TEMPLATE_PLUGINS, "--set", "species.ring.shape.type=my_plugin",
                          "--set", f"contact.solver={solver}"))


def shell(script, folder):
    subprocess.run(["bash", "-euc", script], cwd=folder, env={**os.environ, "ROOT": ROOT, "BUILD": BUILD}, check=True)


def test_from_a_clone(tmp_path):
    shell('git clone -q "file://$ROOT" clone; clone/scripts/demo --quiet', tmp_path)
    end = Result(tmp_path / "clone/runs/reactor_fill-1")
    check_settled(end, 1000)
    check_sound(end)


def test_from_the_package(tmp_path):
    shell("""cpack --config "$BUILD/CPackConfig.cmake" -B .; dpkg-deb -x scree_*.deb root
        root/usr/bin/scree run root/usr/share/scree/configs/reactor_fill.yaml --quiet""", tmp_path)
    end = Result(tmp_path / "runs/reactor_fill-1")
    check_settled(end, 1000)
    check_sound(end)
