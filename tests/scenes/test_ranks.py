"""Runs across ranks. The oracle is the same scene on one rank, to the byte."""
import csv
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from bonded import BEAM, LENGTH, bonded, grid
from resuming import BEAD, CHUTE, SCENES, arrays, assert_same_results, every
from runner import (BUILD, PROGRAM, ROOT, SHAPES, STILL, TEMPLATE_PLUGINS, TEST_PLUGINS, Result, cases, launcher,
                    material, poured, scene)

BALL, SOFT = SHAPES["sphere"], material(youngs_modulus=2e6)
FLOW = scene(BEAD, stuff=SOFT, gravity=[5, 2, -8], time={"duration": 0.15}, boundaries=[
    {"type": "periodic", "axes": ["x", "y"], "min": [0, 0, 0], "max": [0.16, 0.08, 0.2]}, "plane"],
    sources=[{"type": "lattice", "species": "p", "velocity": [0.5, 0.2, 0],
              "region": {"min": [0, 0, 0], "max": [0.16, 0.08, 0.05]}}])
# Half full. It is short, so the cuts run across the bed, and the particles are carried through them.
DRUM = scene(BALL, stuff=material(youngs_modulus=3e5, friction=0.6), contact={"overlap": 0.02}, boundaries=[
    {"type": "drum", "diameter": 0.18, "length": 0.04, "motion": {"spin": [0, 6, 0], "during": "turn"}}],
    sources=[{"type": "pour", "species": "p", "fill": 0.5, "during": "fill"}],
    stages=[{"name": "fill", "until": "poured"}, {"name": "turn", "revolutions": 0.5}])
RINGS = poured(SHAPES["ring"], 12, diameter=0.028, stuff=material(restitution=0.1), contact={"overlap": 0.03})
# It lands on one end, and snaps.
BEAM_FALL = bonded([{"position": at + [0, 0, 0.006 + at[0] / 8], "velocity": [0, 0, -1.5]} for at in grid(16, 2, 3)],
                   {"normal_strength": 3e5, "shear_strength": 3e5, "damping_ratio": 0.05}, boundaries=["plane"],
                   time={"duration": 0.02}, outputs=every(0.005, "bonds"))


def on(scree, ranks, described, *options, **keys):
    scree.ranks = ranks
    try:
        return scree.run(described, *options, **keys)
    finally:
        scree.ranks = None


def assert_alike_on(scree, counts, described, *options):
    launcher(1)  # without one, the test is skipped before anything has run
    alone = on(scree, 1 if 1 in counts else None, described, *options)
    for ranks in (count for count in counts if count > 1):
        shared = on(scree, ranks, described, *options)
        assert shared.final_bytes == alone.final_bytes
        assert_same_results(shared.folder, alone.folder)
    return shared


def launch(scree, *commands):
    """Each command is a rank's."""
    words = [word for command in commands for word in (":", "-n", "1", *map(str, command))]
    return subprocess.run([*launcher(1), *words[3:]], cwd=scree.folder, capture_output=True, text=True, timeout=60)


def test_a_periodic_flow(scree):
    assert assert_alike_on(scree, (1, 2, 4), FLOW).summary["ranks"]["migrants"] > 100


def test_ranks_with_threads(scree):
    assert_alike_on(scree, [2], {**FLOW, "time": {"steps": 600}}, "--threads", 2)


def test_a_bed_at_rest_is_shared_by_its_work_and_not_its_count(scree):
    """Half of the spheres touch six others, and half touch none. Cut by the count, one rank has most of the work."""
    block = [{"position": 0.00999 * at / LENGTH} for at in grid(10, 10, 10)]
    gas = [{"position": 2 * at + [0.2, 0, 0]} for at in grid(10, 10, 10)]
    still = scene(BALL, block + gas, SOFT, gravity=STILL, time={"steps": 1000, "step": 1e-9})
    ranks = on(scree, 2, still).summary["ranks"]
    assert ranks["work_imbalance"] < 1.1 and ranks["migrants"] > 200


def test_a_half_filled_drum_is_shared_evenly_as_it_turns(scree):
    ranks = assert_alike_on(scree, (1, 2, 4), DRUM).summary["ranks"]
    assert ranks["count"] == 4 and 1 <= ranks["work_imbalance"] <= 1.2 and ranks["migrants"] > 500


def test_a_fill_of_rings_that_doze(scree):
    end = assert_alike_on(scree, (1, 2, 4), RINGS)
    assert end.summary["status"] == "settled" and "doze" in (end.folder / "resolved.yaml").read_text()


def test_a_bonded_beam_that_breaks(scree):
    bonds = assert_alike_on(scree, (1, 2, 4), BEAM_FALL).summary["bonds"]
    assert 0 < bonds["broken"] < bonds["made"]


def test_a_log_has_its_sums_without_the_particles(scree):
    """They are the same only if they are added in the same order: over walls, fixed particles and heat."""
    logged = {**CHUTE, "time": {"duration": 0.1}, "outputs": every(0.002, "log")}
    assert len(assert_alike_on(scree, [3], logged).log) > 40


@pytest.mark.parametrize("name", cases(["chute", "slab", "soft", "tube"], lambda name: name != "slab"))
def test_every_kind_of_state_and_output(scree, name):
    assert_alike_on(scree, [3], SCENES[name])


def test_long_bonds_are_poured_and_leave_by_an_outlet(scree):
    dumbbell = {"spheres": [{"species": "p", "position": [x * LENGTH, 0, 0]} for x in (0, 1, 4)],
                "bonds": [{"type": "beam", "youngs_modulus": 1e6, "radius": BEAM["radius"], "pairs": [[0, 1], [1, 2]]}]}
    described = scene(BALL, stuff=SOFT, time={"duration": 0.3}, outputs=every(0.05, "bonds", "log"),
                      boundaries=[{"type": "outlet", "point": [0, 0, -0.1], "normal": [0, 0, 1]}],
                      sources=[{"type": "pour", "species": "rod", "count": 15, "rate": 55,
                                "region": {"min": [0, 0, 0], "max": [0.2, 0.2, 0.01]}}])
    described["species"]["rod"] = {"agglomerate": dumbbell}
    end = assert_alike_on(scree, [3], described)
    assert end.summary["bonds"]["made"] == 30 and 0 < len(end.final) < 30


def test_plugins_that_know_nothing_of_ranks(scree):
    mine = {"type": "my_plugin"}
    described = {
        **FLOW, "materials": {"m": material()}, "time": {"duration": 0.05}, "integrator": "my_plugin",
        "contact": {"law": {**mine, "stiffness": 2000}}, "fields": [{**mine, "viscosity": 0.1, "velocity": STILL}],
        "bonds": [{**mine, "gap": 0.001, "stiffness": 100, "strength": 0.05}], "outputs": every(0.01, "my_plugin"),
        "sources": [*FLOW["sources"], {**mine, "species": "p", "count": 4, "position": [0.05, 0.05, 0.07],
                                       "velocity": [0, 0, -2], "interval": 0.01}]}
    assert_alike_on(scree, [3], described, "--plugin-dir", TEMPLATE_PLUGINS)


@pytest.mark.parametrize("kind", cases(["shape", "boundary", "detector"], lambda kind: True))
def test_the_other_templates(scree, kind):
    assert_alike_on(scree, [2], ROOT / "sdk/templates" / kind / "scene.yaml", "--plugin-dir", TEMPLATE_PLUGINS)


@pytest.mark.parametrize("name", cases(["chute", "slab", "soft"], lambda name: name != "chute"))
def test_a_resume_may_have_another_count(scree, name):
    described = SCENES[name]
    whole = on(scree, 1, described)
    key = "time.duration" if "time" in described else "stages.2.duration"
    full = (described.get("time") or described["stages"][2])["duration"]
    for ranks, share in ((4, 0.4), (None, 0.6), (2, 1)):
        scree.ranks = ranks
        done = scree.call("run", "scene.yaml", "--out", "parts", "--resume", "--set", f"{key}={share * full}")
        assert done.returncode == 0, done.stderr
    assert Result(scree.folder / "parts").final_bytes == whole.final_bytes
    seen, wanted = (arrays(folder / "final.h5") for folder in (scree.folder / "parts", whole.folder))
    assert all(seen[name].tobytes() == wanted[name].tobytes() for name in wanted if name.startswith("particles/"))


def test_a_new_scene_starts_from_the_contacts_of_an_old(scree):
    first = scree.run({**FLOW, "time": {"duration": 0.05}})
    later = {key: value for key, value in FLOW.items() if key != "sources"}
    assert_alike_on(scree, [2], {**later, "start_from": first.folder.name, "time": {"duration": 0.02}})


def test_a_signal_to_every_rank_leaves_a_checkpoint(scree):
    name = scree.write({**FLOW, "time": {"duration": 20}, "outputs": every(0.01, "log")})
    with subprocess.Popen([*launcher(2), PROGRAM, "run", name, "--out", "out"], cwd=scree.folder, text=True,
                          stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (scree.folder / "out/log.csv").exists():
            time.sleep(0.01)
        for rank in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
            os.kill(int(rank), signal.SIGTERM)
        errors = process.communicate(timeout=60)[1]
    assert errors.count("scree: interrupted") == 1 and (scree.folder / "out/checkpoint.h5").exists()
    assert Result(scree.folder / "out").summary["status"] == "interrupted"


def far_apart(**last):
    return [{"position": [x, 0, 0.02], **(last if x == 3 else {})} for x in range(4)]


@pytest.mark.parametrize("described, words", [
    (scene(BALL, far_apart(velocity=[0, 0, -300]), boundaries=["plane"], time={"steps": 9, "step": 2e-4},
           contact={"law": {"type": "hooke", "stiffness": 1}}), "particle 3 has passed through a wall"),
    (scene(BALL, far_apart(velocity=[1, 0, 0]) + [{"position": [3.02, 0, 0.02]}], {"density": 1500}, gravity=STILL,
           contact={"law": "spoiling"}, time={"duration": 1}), "of particle 3 is not finite"),
    ({**CHUTE, "outputs": [], "sources": [{**CHUTE["sources"][1], "count": 90, "rate": 1e5, "velocity": STILL}],
      "gravity": STILL}, "particles fitted"),
], ids=["crossing", "not_finite", "no_room"])
def test_a_failure_is_told_once_as_on_one_rank(scree, described, words):
    alone, shared = (on(scree, ranks, described, status=1) for ranks in (None, 3))
    assert shared.stderr == alone.stderr and shared.stderr.count(words) == 1 and shared.summary["status"] == "failed"


def test_a_rank_that_lacks_the_scene_stops_all(scree):
    (scree.folder / "elsewhere").mkdir()
    command = [PROGRAM, "run", scree.write(FLOW), "--out", "out"]
    done = launch(scree, command, command, ["env", "-C", "elsewhere", *command])
    assert done.returncode == 2 and done.stderr.startswith("scree: on rank 2: scene.yaml")
    assert len(done.stderr.splitlines()) == 1 and not (scree.folder / "out").exists()


def test_a_rank_with_a_stale_file_stops_all(scree):
    (scree.folder / "elsewhere").mkdir()
    for folder, height in ((".", 0), ("elsewhere", -0.001)):
        scree.write(f"v -1 -1 {height}\nv 9 -1 {height}\nv 0 9 {height}\nf 1 2 3\n", f"{folder}/shelf.obj")
        scree.write(scene(BALL, far_apart(), SOFT, boundaries=[{"type": "mesh", "path": "shelf.obj"}],
                          time={"steps": 1, "step": 1e-6}), f"{folder}/scene.yaml")
    command = [PROGRAM, "run", "scene.yaml"]
    done = launch(scree, command, ["env", "-C", "elsewhere", *command])
    assert done.returncode == 2 and "on rank 1: the scene, a file that it reads" in done.stderr


@pytest.mark.long
def test_a_rank_that_runs_out_of_memory_stops_all(scree):
    region = {"min": STILL, "max": [1, 1, 0.15]}
    command = [PROGRAM, "run", scree.write(scene(BALL, stuff=SOFT, time={"steps": 5}, contact={"skin": 2}, sources=[
        {"type": "lattice", "species": "p", "region": region}])), "--out", "out"]
    done = launch(scree, command, ["prlimit", "--data=120000000", *command])
    assert done.returncode == 1 and done.stderr.count("scree:") == 1 and "on rank 1: out of memory" in done.stderr


def test_separate_runs_under_one_launcher_must_say_so(scree):
    name = scree.write({**FLOW, "time": {"steps": 1}})
    commands = [[PROGRAM, "run", name, "--out", out] for out in "ab"]
    refused = launch(scree, *commands)
    assert refused.returncode == 2 and refused.stderr.count("--alone") == 1 and not (scree.folder / "a").exists()
    assert launch(scree, *([*command, "--alone"] for command in commands)).returncode == 0
    assert all("ranks" not in Result(scree.folder / out).summary for out in "ab")


@pytest.mark.parametrize("options, words", cases([
    (["--set", "contact.solver=hard"], "the solver 'hard' cannot run across ranks"),
    (["--set", "contact.solver=hybrid"], "the solver 'hybrid' cannot run across ranks"),
    (["--device", "gpu"], "the device 'gpu' cannot be used across ranks"),
    (["--threads", "0"], "--threads takes"),
], lambda case: "hybrid" in case[1]))
def test_what_cannot_run_is_refused_once(scree, options, words):
    scree.ranks = 2
    message = scree.refuse(FLOW, *options)
    assert words in message and len(message.splitlines()) == 1


def test_the_first_rank_keeps_the_whole_scene_in_files(scree, monkeypatch):
    """Its arrays are then too large for the heap, and must give the same results."""
    region = {"min": STILL, "max": [0.6, 0.6, 0.1]}
    described = scene(BALL, stuff=SOFT, boundaries=["plane"], time={"steps": 3}, outputs=every(1, "trajectory"),
                      sources=[{"type": "lattice", "species": "p", "region": region}])
    assert len(assert_alike_on(scree, [2], described).final) > 30000
    monkeypatch.setenv("SCREE_SCRATCH", "missing")
    scree.ranks = 2
    assert "cannot write in missing, which SCREE_SCRATCH names" in scree.refuse(described)


def test_the_ranks_share_the_cases_of_a_study(scree):
    scree.write({**FLOW, "time": {"steps": 300}})
    name = scree.write({"scene": "scene.yaml", "sweep": {"materials.m.friction": [0.1, 0.3, -1]}, "seeds": 2},
                       "study.yaml")
    tables = []
    for scree.ranks in (None, 3):
        done = scree.call("compare", name, "--out", f"study{scree.ranks}", "--plugin-dir", TEST_PLUGINS)
        assert done.returncode == 1 and done.stderr.count("2 of the 6 cases failed") == 1
        assert all(done.stderr.count(f"case {k} of 6") == 1 for k in range(1, 7))
        with open(scree.folder / f"study{scree.ranks}/compare.csv", newline="") as file:
            tables.append([{key: row[key] for key in row if "seconds" not in key} for row in csv.DictReader(file)])
    assert tables[0] == tables[1]
    assert "ranks" not in json.loads(next(scree.folder.glob("study3/*/summary.json")).read_text())
    assert not list(scree.folder.glob("study3/.scree-study/+claim*"))


def test_only_one_file_links_mpi():
    for path in [PROGRAM, BUILD / "lib/libscree.so", *(BUILD / "lib/scree/built-in").iterdir()]:
        assert b"libmpi" not in path.read_bytes()


def test_a_build_without_mpi_refuses_a_launcher(scree):
    (scree.folder / "bin").mkdir()
    command = [shutil.copy(PROGRAM, scree.folder / "bin"), "run", scree.write(FLOW)]
    done = subprocess.run(command, cwd=scree.folder, capture_output=True, text=True,
                          env={**os.environ, "OMPI_COMM_WORLD_SIZE": "2", "OMPI_COMM_WORLD_RANK": "1"})
    assert done.returncode == 2 and "built without MPI" in done.stderr and not (scree.folder / "runs").exists()


@pytest.mark.full
def test_a_large_bonded_scene_goes_through_files_at_a_stage_and_a_resume(scree):
    described = scene(BEAD, stuff=SOFT, boundaries=["plane"], outputs=every(1, "trajectory", "report", "bonds"),
                      sources=[{"type": "pack", "species": "p", "voidage": 0.45,
                                "region": {"min": STILL, "max": [0.6, 0.6, 0.07]}}],
                      bonds=[{"type": "beam", "youngs_modulus": 1e6, "gap": 0.001, "during": "set"}],
                      stages=[{"name": "fall", "steps": 30}, {"name": "set", "steps": 30}])
    whole = assert_alike_on(scree, [3], described)
    assert len(whole.final) > 33000 and whole.summary["bonds"]["made"] > 66000
    for scree.ranks, steps in ((2, 10), (4, 30)):
        done = scree.call("run", "scene.yaml", "--out", "parts", "--resume", "--set", f"stages.1.steps={steps}")
        assert done.returncode == 0, done.stderr
    assert Result(scree.folder / "parts").final_bytes == whole.final_bytes
