"""`scree trim` and `scree merge`."""
import resource

import numpy as np
import pytest
from pytest import approx

from resuming import CHUTE, SLAB, arrays, content, every
from runner import SHAPES, poured
from test_results import start_endless

POUR = poured(SHAPES["sphere"], 20, time={"duration": 0.1}, outputs=every(0.01, "trajectory"))


def splice(scree, *arguments, status=0):
    done = scree.call(*arguments)
    assert done.returncode == status, done.stderr
    return done.stderr


def frames(path):
    stored = arrays(path)
    ends = np.cumsum(stored["VTKHDF/NumberOfPoints"])
    return dict(zip(stored["VTKHDF/Steps/Values"], (part.tolist() for part in np.split(stored["VTKHDF/Points"], ends))))


@pytest.mark.parametrize("options, kept", [
    (["--from", "20 ms", "--to", "0.05"], slice(2, 6)),
    (["--every", "3"], slice(0, None, 3)),
    (["--from", "0.01", "--every", "40 ms"], slice(1, None, 4)),
])
def test_trim_keeps_the_frames_asked_for(scree, options, kept):
    whole = scree.run(POUR).folder / "trajectory.vtkhdf"
    before = whole.read_bytes()
    splice(scree, "trim", whole, "--out", "part.vtkhdf", *options)
    assert frames(scree.folder / "part.vtkhdf") == dict(list(frames(whole).items())[kept])
    assert whole.read_bytes() == before


@pytest.mark.parametrize("described", [SLAB, {**CHUTE, "time": {"duration": 0.16}}], ids=["bonds", "temperature"])
def test_parts_that_overlap_merge_into_the_whole(scree, described):
    folder = scree.run({**described, "outputs": every(0.04, "trajectory")}).folder
    splice(scree, "trim", folder, "--out", "early.vtkhdf", "--to", 0.08)
    splice(scree, "trim", folder, "--out", "late.vtkhdf", "--from", 0.04)
    splice(scree, "merge", "late.vtkhdf", "early.vtkhdf", "--out", "both.vtkhdf")
    assert content(scree.folder / "both.vtkhdf") == content(folder / "trajectory.vtkhdf")


def test_runs_with_clocks_of_their_own_merge_in_turn(scree):
    scree.run(POUR)
    scree.run({**POUR, "sources": [], "start_from": "out1"})
    assert "--in-turn" in splice(scree, "merge", "out1", "out2", "--out", "both.vtkhdf", status=2)
    splice(scree, "merge", "out1", "out2", "--out", "both.vtkhdf", "--in-turn")
    assert list(frames(scree.folder / "both.vtkhdf")) == approx(np.arange(21) * 0.01, abs=1e-4)


def test_runs_that_only_begin_alike_do_not_merge(scree):
    scree.run(POUR)
    scree.run(POUR, "--set", "materials.m.friction=0.1")
    assert "not parts of one run" in splice(scree, "merge", "out1", "out2", "--out", "both.vtkhdf", status=2)


def test_the_frames_of_a_killed_run_merge(scree):
    process = start_endless(scree)
    process.kill()
    process.wait()
    splice(scree, "merge", "out", "--out", "saved.vtkhdf")
    assert len(frames(scree.folder / "saved.vtkhdf")) == len(list(scree.folder.glob("out/*.frames/*.vtkhdf"))) > 2


def test_a_refusal_or_a_full_disk_leaves_no_file(scree):
    scree.run(POUR)
    scree.run({**SLAB, "outputs": every(1, "trajectory")})
    for arguments, cause in [
        (["trim", "out1", "--out", "out1/trajectory.vtkhdf"], "exists already"),
        (["trim", "out1"], "--out"),
        (["trim", "out1", "--out", "new", "--from", "1"], "they run from 0 to 0.1 s"),
        (["trim", "out1", "--out", "new", "--to", "1 kg"], "--to"),
        (["trim", "out1", "--out", "new", "--every", "0"], "--every"),
        (["trim", "out1/final.h5", "--out", "new"], "not a trajectory"),
        (["merge", "out1", "out2", "--out", "new", "--in-turn"], "other arrays"),
    ]:
        assert cause in splice(scree, *arguments, status=2)
    full = scree.call("trim", "out1", "--out", "new",
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
    assert full.returncode == 1 and "cannot write" in full.stderr and not list(scree.folder.glob("new*"))
