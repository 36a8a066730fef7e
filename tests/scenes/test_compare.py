"""`scree compare`."""
import csv
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
import yaml
from pytest import approx

from runner import G, PROGRAM, SHAPES, STILL, TEST_PLUGINS, Result, poured, scene

FALL = scene(SHAPES["sphere"], [{"position": [0, 0, 1]}], boundaries=["plane"], time={"duration": 0.1})


def compare(scree, study, *options, described=FALL):
    scree.write(described)
    name = scree.write(study if isinstance(study, str) else {"scene": "scene.yaml", **study}, "study.yaml")
    return scree.call("compare", name, "--plugin-dir", TEST_PLUGINS, *options)


def rows_of(scree, study, *options, out="runs/study", status=0, **keys):
    done = compare(scree, study, *options, **keys)
    assert done.returncode == status, done.stderr
    scree.last = done
    with open(scree.folder / out / "compare.csv", newline="") as file:
        return list(csv.DictReader(file))


def resolved(scree, row):
    return yaml.safe_load((scree.folder / "runs/study" / row["folder"] / "resolved.yaml").read_text())


def skipped(scree):
    return scree.last.stderr.count("is unchanged")


def test_every_variant_meets_every_swept_value_and_seed(scree):
    study = {
        "seeds": [4, 7],
        "variants": {"=earth": None, "../moon, low": {"gravity": [0, 0, -1.62]}},
        "sweep": {"time.duration": [0.1, "200 ms"], "sources.0.particles.0.position.0": [-1]},
    }
    rows = rows_of(scree, study)
    assert [(row["case"], row["variant"], row["time.duration"], row["seed"]) for row in rows] == [
        (str(4 * v + 2 * t + s + 1), name, duration, seed)
        for v, name in enumerate(["'=earth", "../moon, low"])
        for t, duration in enumerate(["0.1", "200 ms"])
        for s, seed in enumerate("47")
    ]
    assert {row["sources.0.particles.0.position.0"] for row in rows} == {"-1"}
    for row in rows:
        speed = (G if "earth" in row["variant"] else 1.62) * float(row["time"])
        assert float(row["kinetic_energy"]) == approx(float(row["species.p.mass"]) * speed**2 / 2)
        assert (row["status"], resolved(scree, row)["seed"]) == ("finished", int(row["seed"]))
    assert [path.name for path in (scree.folder / "runs").iterdir()] == ["study"]
    assert len(scree.last.stdout.splitlines()) == 5 and "2/2" in scree.last.stdout


def test_the_mean_and_spread_are_over_seeds_and_each_case_is_its_own_run(scree):
    described = poured(SHAPES["sphere"], 20, time={"duration": 0.2})
    rows = rows_of(scree, {"seeds": 3, "variants": {"a": {}, "b": {"sources.0.count": 10}}}, described=described)
    for group in (rows[:3], rows[3:]):
        energies = [float(row["kinetic_energy"]) for row in group]
        assert len(set(energies)) == 3
        for row in group:
            assert float(row["kinetic_energy.mean"]) == approx(np.mean(energies))
            assert float(row["kinetic_energy.spread"]) == approx(np.std(energies, ddof=1))
    folder = scree.folder / "runs/study" / rows[4]["folder"]
    assert scree.run(folder / "resolved.yaml").final_bytes == Result(folder).final_bytes


def test_open_stiffnesses_are_shared(scree):
    variants = {
        "low": {},
        "high": {"sources.0.particles.0.position": [0, 0, 5]},
        "given": {"materials.m.youngs_modulus": 1e7},
        "linear": {"contact.law": "hooke"},
    }
    low, high, given, linear = (resolved(scree, row) for row in rows_of(scree, {"variants": variants}))
    alone = scree.run(FALL, "--set", "sources.0.particles.0.position=[0,0,5]").folder / "resolved.yaml"
    assert low["materials"] == high["materials"] == yaml.safe_load(alone.read_text())["materials"]
    assert float(given["materials"]["m"]["youngs_modulus"]) == 1e7
    assert float(linear["contact"]["law"]["stiffness"]) < 1e4


def test_a_failure_is_a_row_and_the_rest_go_on(scree):
    variants = {
        "misspelt": {"contact.solvr": "soft"},
        "crashes": {"outputs": ["crashing"]},
        "restless": {"time": {"until": "settled", "patience": 0.01}},
        "fine": {},
    }
    rows = rows_of(scree, {"variants": variants}, status=1)
    assert [row["status"] for row in rows] == ["failed"] * 3 + ["finished"]
    for row, cause in zip(rows, ["study.yaml:4: unknown key 'solvr'", "signal", "not settled"]):
        assert cause in row["reason"] and cause in scree.last.stderr and row["steps.mean"] == ""
    rows_of(scree, {"variants": variants}, status=1)
    assert skipped(scree) == 1


def test_a_case_is_run_again_when_anything_that_decides_it_changes(scree, tmp_path):
    plugins = tmp_path / "mine"
    plugins.mkdir()
    shutil.copy(TEST_PLUGINS / "distance_only.so", plugins)
    table = tmp_path / "start.csv"
    table.write_text("x,y,z\n0,0,1\n")
    described = {**FALL, "sources": [{"type": "file", "path": "start.csv", "species": "p"}]}
    described["materials"] = {"m": {**FALL["materials"]["m"], "youngs_modulus": 1e6}}
    study = {
        "scene": "scene.yaml",
        "variants": {"own": {"species.p.shape": {"type": "plain_ball", "diameter": 0.01}}, "built in": {}},
    }

    def again(*options):
        scree.write(described)
        scree.last = scree.call("compare", scree.write(study, "study.yaml"), "--plugin-dir", plugins, *options)
        assert scree.last.returncode == 0, scree.last.stderr
        return skipped(scree)

    assert (again(), again(), again("--overwrite")) == (0, 2, 0)
    with open(plugins / "distance_only.so", "ab") as file:
        file.write(b"\0")
    assert again() == 1
    table.write_text("x,y,z\n0,0,2\n")
    assert again() == 0
    described["gravity"] = STILL
    assert again() == 0
    study["variants"] = {"new": {"time.steps": 1}, **study["variants"]}
    assert again() == 2
    (tmp_path / "runs/study/own/summary.json").unlink()
    assert again() == 2


def test_cases_can_be_shared_out(scree):
    study = {"sweep": {"time.steps": [1, 2, 3]}}
    assert [row["steps"] for row in rows_of(scree, study, "--only", 2, "--out", "o", out="o")] == ["", "2", ""]
    jobs = [
        subprocess.Popen([PROGRAM, "compare", "study.yaml", "--out", "o", "--only", n], cwd=scree.folder) for n in "13"
    ]
    assert [job.wait() for job in jobs] == [0, 0]
    assert [row["steps"] for row in rows_of(scree, study, "--out", "o", out="o")] == ["1", "2", "3"]
    assert skipped(scree) == 3


def test_an_interrupted_study_keeps_what_is_done(scree):
    scree.write(FALL)
    scree.write({"scene": "scene.yaml", "sweep": {"time.steps": [1, 10**12, 2]}}, "study.yaml")
    job = subprocess.Popen([PROGRAM, "compare", "study.yaml", "--out", "o"], cwd=scree.folder)
    while job.poll() is None and not (scree.folder / f"o/scene-{10**12}/resolved.yaml").exists():
        time.sleep(0.02)
    job.send_signal(signal.SIGTERM)
    assert job.wait() == 1
    with open(scree.folder / "o/compare.csv", newline="") as file:
        assert [row["status"] for row in csv.DictReader(file)] == ["finished", "interrupted", "not run"]


def test_a_path_is_relative_to_the_study_that_gives_it(scree, tmp_path):
    (tmp_path / "far").mkdir()
    (tmp_path / "far/two.csv").write_text("x,y,z\n0,0,1\n1,0,1\n")
    scree.write(FALL)
    variants = {"two": {"sources.0": {"type": "file", "path": "two.csv", "species": "p"}}}
    assert (
        scree.call("compare", scree.write({"scene": "../scene.yaml", "variants": variants}, "far/s.yaml")).returncode
        == 0
    )
    assert Result(tmp_path / "runs/s/two").summary["particles"] == 2


def test_a_table_that_no_study_wrote_is_kept(scree, tmp_path):
    (tmp_path / "compare.csv").write_text("mine")
    done = compare(scree, {}, "--out", ".", "--overwrite")
    assert done.returncode == 2 and (tmp_path / "compare.csv").read_text() == "mine"


@pytest.mark.parametrize(
    "study, options, cause",
    [
        ("variants: {}", [], "needs 'scene'"),
        ("scene: missing.yaml", [], "cannot read missing.yaml"),
        (yaml.safe_dump(FALL), [], "this is a scene"),
        ({"variant": {}}, [], "'variants'"),
        ({"variants": ["a"]}, [], "map of names"),
        ({"variants": {"a": "hard"}}, [], "must be a map"),
        ({"seeds": 0}, [], "from 1 to"),
        ({"seeds": ["x"]}, [], "seeds"),
        ({"sweep": {"seed": [1, 2]}}, [], "give 'seeds'"),
        ({"sweep": {"time.steps": 3}}, [], "list of values"),
        ({"sweep": {"time.steps": [3]}, "variants": {"a": {"time.steps": 1}}}, [], "also varies"),
        ({"sweep": {"materials.typo.friction": [0.1, 0.2]}}, [], "new material 'typo'"),
        ({"seeds": [1, 2, 1]}, [], "listed twice"),
        ({"seeds": 2}, ["--set", "seed=7"], "varies 'seed'"),
        ({"variants": {"a": {}, "b": {"time.steps": 2}}}, ["--set", "time.steps=1"], "varies 'time.steps'"),
        ({}, ["--only", 2], "past the last"),
        ({}, ["--only", 0], "from 1"),
    ],
)
def test_a_bad_study_is_refused_with_the_cause(scree, study, options, cause):
    done = compare(scree, study, *options)
    assert done.returncode == 2 and cause in done.stderr and not (scree.folder / "runs").exists()


def test_cases_that_ask_for_different_overlaps_get_their_own_stiffness(scree):
    resting = scene(SHAPES["sphere"], [{"position": [0, 0, 0.005]}], boundaries=["plane"], time={"steps": 1})
    rows = rows_of(
        scree,
        {"variants": {"compare.csv": {"contact.overlap": 0.001}, "мягко": {"contact.overlap": 0.004}}},
        described=resting,
    )
    stiff, soft = (float(resolved(scree, row)["materials"]["m"]["youngs_modulus"]) for row in rows)
    assert stiff / soft == approx(4**1.5) and [row["folder"] for row in rows] == ["compare_csv", "мягко"]
