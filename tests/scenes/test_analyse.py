"""`scree analyse`: outputs applied to a stored run."""
import json

import numpy as np
import pytest
from pytest import approx

from arranged import cubic
from runner import G, SHAPES, Result, poured, scene

BED = {"type": "bed", "trim": "2 mm", "flow": {"density": 1.2, "viscosity": 1.8e-5, "velocity": 1}}


def analyse(scree, folder, *outputs, status=0, options=()):
    done = scree.call("analyse", folder, *[word for output in outputs for word in ("--add", output)], *options)
    assert done.returncode == status, done.stderr
    return done.stderr


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("solver", ["soft", "hard"])
def test_it_gives_what_the_run_would_have(scree, solver):
    outputs = [BED, {"type": "stl", "contacts": "shrink"}, "voxels", {"type": "dump", "every": 0.02}, "heap"]
    described = poured(SHAPES["cylinder"], 25, time={"duration": 0.4}, contact={"solver": solver})
    during = scree.run({**described, "outputs": outputs})
    folder = scree.run({**described, "outputs": [{"type": "trajectory", "every": 0.01}]}).folder
    before = files(folder)
    assert "bed.voidage: " in analyse(scree, folder, *map(json.dumps, outputs))
    after, expected = files(folder), files(during.folder)
    for name in expected.keys() - {"resolved.yaml", "summary.json", ".scree-files", "checkpoint.h5", "final.h5"}:
        assert after[name] == expected[name], name
    assert {name for name in before if after[name] != before[name]} == {"summary.json", "findings.json", ".scree-files"}
    summary = Result(folder).summary
    assert summary["bed"] == during.summary["bed"] and summary["plugins"]["output"].keys() > {"bed", "trajectory"}
    assert json.loads(before["summary.json"])["boundaries"] == summary["boundaries"]


def test_ids_and_sizes_outlive_an_escape(scree):
    (scree.folder / "p.csv").write_text("x,y,z,diameter\n0.5,0,0.01,0.01\n0,0,0.013,0.006\n0,0,0.005,0.01\n")
    table = {"type": "obstacle", "shape": {"type": "box", "size": [0.1, 0.1, 0.01]}, "translate": [0, 0, -0.005]}
    end = scree.run(
        scene(
            SHAPES["sphere"],
            sources=[{"type": "file", "path": "p.csv", "species": "p"}],
            boundaries=[table],
            time={"duration": 0.3},
            outputs=["trajectory"],
        )
    )
    (scree.folder / "p.csv").unlink()
    assert "not stored" in analyse(scree, end.folder, "contacts", "log", "{type: stl, solids: named}")
    contacts, log = end.rows("contacts.csv"), end.log
    assert [(row["first"], row["second"]) for row in contacts] == [("1", "2"), ("2", "")]
    assert [float(row["fz"]) for row in contacts] == approx(np.cumsum(end.final["mass"]) * G, rel=0.02)
    assert (log["particles"][0], log["particles"][-1]) == (3, 2) and np.isnan(log["elastic_energy"]).all()
    assert (
        "fell out" in (end.folder / "findings.json").read_text() and "solid p_2" in (end.folder / "bed.stl").read_text()
    )


def test_nothing_is_replaced_unasked(scree):
    folder = scree.run(cubic(outputs=[BED, "heap"])).folder
    (folder / "bed/notes.txt").write_text("mine")
    (folder / "bed.stl").write_text("mine")
    before = files(folder)
    assert "--overwrite" in analyse(scree, folder, "voxels", "bed", status=2)
    assert "Scree did not write this" in analyse(scree, folder, "stl", status=2, options=["--overwrite"])
    for output in "final", "summary", "trajectory":
        assert "only a run" in analyse(scree, folder, "voxels", output, status=2, options=["--overwrite"])
    assert "did you mean 'trim'" in analyse(scree, folder, "{type: bed, trm: 0}", status=2, options=["--overwrite"])
    assert "needs an output" in analyse(scree, folder, status=2) and "no resolved.yaml" in analyse(
        scree, ".", "bed", status=2
    )
    too_fine = "{type: voxels, size: 26 um}"  # only the whole box is past the limit, so it fails after `bed` has run
    assert "larger 'size'" in analyse(scree, folder, "bed", too_fine, status=1, options=["--overwrite"])
    assert files(folder) == before

    analyse(scree, folder, "bed", "voxels", options=["--overwrite"])
    summary, findings = Result(folder).summary, (folder / "findings.json").read_text()
    assert "pressure" not in findings + str(summary["bed"]) and not (folder / "bed/pressure_drop.csv").exists()
    assert summary["heap"] == json.loads(before["summary.json"])["heap"] and '"heap"' in findings
    assert scree.call("run", scree.write(cubic(outputs=[])), "--out", folder, "--overwrite").returncode == 0
    assert {name for name in files(folder) if name.startswith("bed")} == {"bed/notes.txt", "bed.stl"}


@pytest.mark.parametrize(
    "name, status", [("final.csv", 2), ("summary.json", 2), ("findings.json", 2), ("trajectory.vtkhdf", 1)]
)
def test_a_damaged_file_is_named(scree, name, status):
    folder = scree.run(cubic(outputs=["trajectory"], counts=(2, 2, 2))).folder
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content[: content.rfind(b",0,0,0") if name == "final.csv" else 30])
    assert name in analyse(scree, folder, "dump", status=status)


def test_what_the_run_recorded_is_kept(scree):
    folder = scree.run({**cubic(outputs=["log", "dump"], counts=(1, 1, 2)), "time": {"steps": 50}}).folder
    before = files(folder)
    for _ in range(2):
        analyse(scree, folder, "log", "dump", options=["--overwrite"])
        for name in "log.csv", "dump/particles.lammpstrj":
            assert files(folder)[f"as_run/{name}"] == before[name] != files(folder)[name]
    assert scree.call("run", scree.write(cubic(outputs=[])), "--out", folder, "--overwrite").returncode == 0
    assert not [path for path in folder.iterdir() if path.is_dir()]


def test_a_table_that_lost_rows_is_refused(scree):
    folder = scree.run(cubic(outputs=[], counts=(2, 2, 2))).folder
    (folder / "final.csv").write_text("".join((folder / "final.csv").read_text().splitlines(True)[:-1]))
    assert "7 particles, but the run ended with 8" in analyse(scree, folder, "bed", status=2)
