"""The results folder and what is in it."""
import csv
import json
import os
import pty
import resource
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
from pytest import approx

from runner import PROGRAM, ROOT, SHAPES, material, poured, scene

SMALL = poured(SHAPES["ring"], 30, time={"duration": 0.2}, outputs=["log", {"type": "trajectory", "every": 0.05}])
ENDLESS = {**SMALL, "time": {"duration": 1e4}}


def test_resolved_scene_repeats_the_run_from_anywhere(scree, tmp_path):
    (tmp_path / "start.csv").write_text("x,y,z,scale\n0,0,0.01,0.004\n0,0.002,0.03,0.005\n")
    first = scree.run(
        poured(
            SHAPES["mesh"], 1, sources=[{"type": "file", "path": "start.csv", "species": "p"}], time={"duration": 0.1}
        )
    )
    (tmp_path / "start.csv").unlink()
    moved = shutil.copytree(first.folder, tmp_path / "elsewhere" / "copy")
    assert str(ROOT) not in (moved / "resolved.yaml").read_text()
    assert scree.run(moved / "resolved.yaml").final_bytes == first.final_bytes


def test_the_final_table_starts_another_run(scree):
    species = {
        name: {"material": "m", "shape": SHAPES[shape]} for name, shape in (("=1+1", "ring"), ('a, "b"', "sphere"))
    }
    first = poured(
        None,
        1,
        species=species,
        sources=[{"type": "pour", "species": name, "count": 5} for name in species],
        time={"duration": 0.15},
    )
    scree.call("run", scree.write(first), "--out", "first")
    scree.call(
        "run",
        scree.write({**first, "sources": [{"type": "file", "path": "first/final.csv"}], "time": {"steps": 0}}),
        "--out",
        "second",
    )
    text = (scree.folder / "first/final.csv").read_text()
    assert (scree.folder / "second/final.csv").read_text() == text
    assert text.startswith("id,species,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,bounding_radius,mass\n")
    assert {row["species"] for row in csv.DictReader(text.splitlines())} == {"'=1+1", 'a, "b"'}


def test_runs_go_to_the_next_free_folder(scree):
    for _ in range(2):
        assert scree.call("run", scree.write(SMALL, "fill.yaml")).returncode == 0
    assert sorted(path.name for path in (scree.folder / "runs").iterdir()) == ["fill-1", "fill-2"]


def test_overwrite_removes_only_what_scree_wrote(scree):
    out = scree.run(SMALL).folder
    (out / "notes.txt").write_text("mine")
    assert scree.call("run", "scene.yaml", "--out", out).returncode == 2
    assert scree.call("run", "scene.yaml", "--out", out, "--overwrite", "--set", "outputs=[]").returncode == 0
    assert {path.name for path in out.glob("[!.]*")} == {
        "notes.txt", "final.csv", "summary.json", "findings.json", "resolved.yaml", "checkpoint.h5", "final.h5"}

    kept = (out / "final.csv").read_bytes()
    reads_it = scree.write({**SMALL, "sources": [{"type": "file", "path": out / "final.csv"}]}, "next.yaml")
    (out / "log.csv").write_text("mine")
    for name in (reads_it, out / "resolved.yaml", "scene.yaml"):
        assert scree.call("run", name, "--out", out, "--overwrite").returncode == 2
    assert (out / "final.csv").read_bytes() == kept and (out / "log.csv").read_text() == "mine"


def test_the_log_accounts_for_a_bounce(scree):
    log = scree.run(
        scene(
            SHAPES["sphere"],
            [{"position": [0, 0, 0.02]}],
            material(restitution=1),
            boundaries=[{"type": "plane", "name": "floor"}],
            time={"duration": 0.1, "step": 1e-6},
            outputs=[{"type": "log", "every": 1e-4}],
        )
    ).log
    assert log["time"] == approx(np.linspace(0, 0.1, 1001))
    assert log["kinetic_energy"] + log["potential_energy"] + log["elastic_energy"] == approx(
        log["potential_energy"][0], rel=1e-4
    )
    assert np.array_equal(log["floor.force_z"] < 0, log["max_overlap"] > 0) and log["max_overlap"].max() > 0


def test_the_trajectory_ends_with_the_final_table(scree):
    end = scree.run(SMALL)
    count = len(end.final)
    with h5py.File(end.folder / "trajectory.vtkhdf") as file:
        assert file["VTKHDF/Steps/Values"][:] == approx(np.arange(5) * 0.05, abs=end.summary["step"])
        assert np.array_equal(file["VTKHDF/Points"][-count:], end.position) and file["VTKHDF/Points"].compression
    assert not (end.folder / "trajectory.frames").exists()


READ_WITH_VTK = """
import json, sys
from vtkmodules.vtkIOHDF import vtkHDFReader
reader = vtkHDFReader()
reader.SetFileName(sys.argv[1])
reader.UpdateInformation()
frames = []
for step in range(reader.GetNumberOfSteps()):
    reader.SetStep(step)
    reader.Update()
    data = reader.GetOutputDataObject(0)
    last = data.GetNumberOfPoints() - 1
    velocity = data.GetPointData().GetArray("velocity").GetTuple(last)
    frames.append([last + 1, data.GetNumberOfVerts(), data.GetPoint(last), velocity])
print(json.dumps(frames))
"""


@pytest.mark.skipif("VTK_PYTHON" not in os.environ, reason="set VTK_PYTHON to a Python that has VTK 9.3 or later")
def test_vtk_reads_the_trajectory(scree):
    end = scree.run(SMALL)
    done = subprocess.run(
        [os.environ["VTK_PYTHON"], "-c", READ_WITH_VTK, end.folder / "trajectory.vtkhdf"],
        capture_output=True,
        text=True,
        check=True,
    )
    counts, cells, points, velocities = zip(*json.loads(done.stdout))
    assert not done.stderr
    assert list(counts) == sorted(counts) and counts[0] < counts[-1] == len(end.final) and cells == counts
    assert (points[-1], velocities[-1]) == (end.position[-1].tolist(), end.velocity[-1].tolist())


def start_endless(scree, **options):
    process = subprocess.Popen([PROGRAM, "run", scree.write(ENDLESS), "--out", "out"], cwd=scree.folder, **options)
    while process.poll() is None and not (scree.folder / "out/trajectory.frames/000002.vtkhdf").exists():
        time.sleep(0.01)
    return process


def test_an_interrupted_run_writes_its_results(scree):
    process = start_endless(scree)
    for _ in range(3):
        process.send_signal(signal.SIGTERM)
        time.sleep(0.001)
    assert process.wait() == 1
    assert json.loads((scree.folder / "out/summary.json").read_text())["status"] == "interrupted"
    assert (scree.folder / "out/trajectory.vtkhdf").exists()


def test_a_kill_keeps_the_frames_so_far(scree):
    process = start_endless(scree)
    process.kill()
    process.wait()
    for path in (scree.folder / "out/trajectory.frames").glob("*.vtkhdf"):
        with h5py.File(path) as file:
            assert len(file["VTKHDF/Points"]) > 0
    assert len((scree.folder / "out/log.csv").read_text().splitlines()) > 1


@pytest.mark.parametrize("outputs", [[], ["log"], ["trajectory"]])
def test_a_failed_write_is_an_error(scree, outputs):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    done = scree.call("run", scree.write({**SMALL, "outputs": outputs}), "--out", "out", preexec_fn=limit_files)
    assert done.returncode == 1 and "cannot write" in done.stderr
    assert json.loads((scree.folder / "out/summary.json").read_text())["status"] == "failed"


def test_a_terminal_gets_a_bar_with_the_time_left(scree):
    ours, theirs = pty.openpty()
    process, shown = start_endless(scree, stderr=theirs), b""
    os.close(theirs)
    while b" left" not in shown:
        shown += os.read(ours, 4096)
    process.kill()
    process.wait()
    os.close(ours)
    assert b"\r[" in shown


def test_elsewhere_messages_are_plain_lines(scree):
    done = scree.call("run", scree.write(SMALL))
    assert not done.stdout and "time step" in done.stderr and "finished" in done.stderr and "\033" not in done.stderr
    assert scree.call("run", "scene.yaml", "--quiet", "--set", "sources.0.count=3").stderr == ""
