"""What a release stored opens in every later one. The files in tests/formats are never made again."""
import shutil

import numpy as np
import pytest
from pytest import approx

from resuming import arrays, content
from runner import ROOT, Result


@pytest.fixture(params=sorted((ROOT / "tests/formats").iterdir()), ids=lambda path: path.name)
def stored(request, scree):
    """The run of tests/fuzz/seeds/everything.yaml, as it was then."""
    return Result(shutil.copytree(request.param, scree.folder / "stored"))


def start_from(scree, stored, name, *options):
    return scree.run(stored.folder / "resolved.yaml", "--set", f"start_from=stored/{name}", "--set", "sources=[]",
                     "--set", "stages=[{name: first, steps: 0}, {name: second, steps: 0}]", *options)


def test_a_new_scene_starts_from_its_end_with_its_bonds_and_contacts(scree, stored):
    now = start_from(scree, stored, "final.h5")
    assert now.rows("final.csv") == stored.rows("final.csv")
    assert now.table("bonds.csv")["rest_length"].tolist() == stored.table("bonds.csv")["rest_length"].tolist()
    floor, before = now.summary["boundaries"]["floor"], stored.summary["boundaries"]["floor"]
    assert floor["shift"] == before["shift"] and floor["force"] == approx(before["force"], rel=0.1, abs=1e-4)


def test_a_new_scene_starts_from_its_checkpoint(scree, stored):
    saved = arrays(stored.folder / "checkpoint.h5")
    free = saved["particles/position"][saved["particles/id"] >= 0]
    assert np.array_equal(start_from(scree, stored, "checkpoint.h5").position, free)


def test_it_resumes_unless_the_plugins_have_other_versions(scree, stored):
    done = scree.call("run", "stored", "--resume", "--set", "stages.1.duration=0.041")
    if scree.call("--version").stdout.split()[1] != stored.summary["version"]:
        assert done.returncode == 2 and "had version" in done.stderr
        return
    assert done.returncode == 0, done.stderr
    longer = Result(stored.folder)
    assert longer.summary["time"] == approx(0.061)
    assert longer.position == approx(stored.position + 0.001 * stored.velocity, abs=5e-5)


def test_its_trajectory_is_read_whole(scree, stored):
    assert scree.call("trim", "stored", "--out", "copy.vtkhdf").returncode == 0
    assert content(scree.folder / "copy.vtkhdf").items() >= content(stored.folder / "trajectory.vtkhdf").items()
    assert scree.call("analyse", "stored", "--add", "{type: dump, every: 1 ms}").returncode == 0
    assert (stored.folder / "dump/particles.lammpstrj").read_text().count("ITEM: TIMESTEP") == 3
