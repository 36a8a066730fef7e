"""Checkpoints. The oracle is the same scene, run with no break."""
import json
import resource
import shutil
import signal
import time

import numpy as np
import pytest
from pytest import approx

from resuming import SCENES, arrays, assert_same_results, every, results, resume, run_with_kills
from runner import SHAPES, TEMPLATE_PLUGINS, TEST_PLUGINS, Result, material, poured, scene

POUR = poured(SHAPES["sphere"], 30, time={"duration": 0.15}, outputs=every(0.03, "log", "trajectory"))


def go_on(scree, described, *options, out="out1", status=0):
    done = scree.call("run", scree.write(described), "--out", out, "--resume", *options)
    assert done.returncode == status, done.stderr
    return done.stderr


def lasting(described, **ending):
    if "time" in described:
        return {**described, "time": ending}
    *earlier, last = described["stages"]
    return {**described, "stages": [*earlier, {"name": last["name"], **ending}]}


@pytest.mark.long
@pytest.mark.parametrize("name", SCENES)
def test_killed_runs_end_with_the_same_bytes(scree, name):
    assert run_with_kills(scree, SCENES[name], np.random.default_rng(1), 3) == 3


@pytest.mark.parametrize("name, first, last", [("soft", 0.1, 0.14), ("hard", 0.1, 0.14), ("hybrid", 0.1, 0.14),
                                               ("chute", 0.1, 0.13), ("slab", 0.05, 0.07)])
@pytest.mark.long
def test_a_longer_duration_gives_what_one_long_run_does(scree, name, first, last):
    short, whole = scree.run(lasting(SCENES[name], duration=first)), scree.run(lasting(SCENES[name], duration=last))
    go_on(scree, lasting(SCENES[name], duration=last), "--threads", 2)
    assert_same_results(short.folder, whole.folder)


def test_a_block_held_by_friction_stays(scree):
    block = scene(SHAPES["box"], [{"position": [0, 0, 0.003]}], material(friction=0.6), gravity=[4, 0, -9],
                  boundaries=["plane"], time={"steps": 2000})
    held, whole = scree.run(block), scree.run(lasting(block, steps=2010))
    go_on(scree, lasting(block, steps=2010))
    assert_same_results(held.folder, whole.folder)
    assert whole.summary["boundaries"]["plane"]["force"][0] == approx(4 * whole.final["mass"][0], rel=1e-3)


def test_a_stage_can_be_added_and_an_ending_changed(scree):
    first = {key: value for key, value in POUR.items() if key != "time"}
    later = {**first, "stages": [{"name": "a", "steps": 300}, {"name": "b", "duration": 0.02}]}
    short, whole = scree.run({**first, "stages": [{"name": "a", "duration": 0.001}]}), scree.run(later)
    go_on(scree, later)
    assert_same_results(short.folder, whole.folder)
    later["stages"][0]["steps"] = 400
    assert "stages.0.steps was 300, and is now 400" in go_on(scree, later, status=2)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_checkpoint_and_the_folder_is_locked_until_then(scree, sent):
    name = scree.write(lasting(POUR, duration=1e4))
    process = resume(scree, name, "out")
    while not (scree.folder / "out/trajectory.frames/000001.vtkhdf").exists():
        assert process.poll() is None
        time.sleep(0.005)
    for option in ("--resume", "--overwrite"):
        second = scree.call("run", name, "--out", "out", option)
        assert second.returncode == 2 and "another run" in second.stderr
    process.send_signal(sent)
    assert "--resume" in process.communicate()[1] and process.returncode == 1
    stopped = Result(scree.folder / "out").summary
    assert stopped["status"] == "interrupted"
    assert arrays(scree.folder / "out/checkpoint.h5")["simulation/steps"] == stopped["steps"]
    assert scree.call("run", "out", "--resume", "--set", f"time.steps={stopped['steps'] + 5}").returncode == 0
    assert Result(scree.folder / "out").summary["steps"] == stopped["steps"] + 5


@pytest.mark.parametrize(
    "setting, cause",
    [
        ("materials.m.friction=0.4", "materials.m.friction was 0.3, and is now 0.4"),
        ("sources.0.count=31", "sources.0.count"),
        ("gravity=[0, 0, -9]", "gravity.2"),
        ("seed=2", "seed"),
        ("contact.solver=hard", "contact.solver"),
        ("time.step=1e-6", "time.step"),
        ("time.duration=0.1", "too far on"),
        ("outputs=[log]", "trajectory"),
    ],
)
def test_another_scene_is_refused_by_name_and_nothing_changes(scree, setting, cause):
    folder = scree.run(POUR).folder
    before = results(folder)
    assert cause in go_on(scree, POUR, "--set", setting, status=2) and results(folder) == before


def test_a_changed_input_file_is_refused(scree):
    (scree.folder / "t.csv").write_text("x,y,z\n0,0,0\n")
    falling = scene(SHAPES["sphere"], stuff=material(youngs_modulus=1e7), time={"steps": 5},
                    sources=[{"type": "file", "path": "t.csv", "species": "p"}])
    scree.run(falling)
    (scree.folder / "t.csv").write_text("x,y,z\n0,0,1\n")
    assert "t.csv does not hold what it held" in go_on(scree, lasting(falling, steps=9), status=2)
    (scree.folder / "moved.csv").write_text("x,y,z\n0,0,0\n")
    go_on(scree, lasting(falling, steps=9), "--set", "sources.0.path=moved.csv")
    assert [path.name for path in (scree.folder / "out1/inputs").iterdir()] == ["t.csv"]


def test_another_version_of_a_plugin_is_refused(scree):
    own = scree.folder / "own"
    own.mkdir()
    built = (TEMPLATE_PLUGINS / "template_field.so").read_bytes()
    (own / "field.so").write_bytes(built)
    dragged = {**POUR, "fields": [{"type": "my_plugin", "viscosity": 0.001}]}
    scree.run(dragged, "--plugin-dir", own)
    (own / "field.so").write_bytes(built.replace(b"0.1.0\0", b"0.2.0\0"))
    message = go_on(scree, lasting(dragged, duration=0.2), "--plugin-dir", own, status=2)
    assert "field 'my_plugin' had version 0.1.0, and now has 0.2.0" in message


def test_outputs_can_be_added_and_a_chosen_interval_stays(scree):
    short = scree.run({**POUR, "outputs": ["log"]})
    go_on(scree, lasting({**POUR, "outputs": ["log", "contacts"]}, duration=0.3))
    longer = Result(short.folder)
    assert longer.log["time"] == approx(np.arange(201) * 0.0015, abs=longer.summary["step"])
    assert longer.rows("contacts.csv") and longer.summary["seconds"] > short.summary["seconds"] / 2


def test_an_output_with_no_keep_is_named_and_can_be_left_out(scree):
    first = scree.run({**POUR, "outputs": ["forgetful"]})
    written = (first.folder / "forgetful.txt").read_bytes()
    assert "keep" in first.stderr
    longer = lasting({**POUR, "outputs": ["forgetful"]}, duration=0.2)
    assert "'forgetful' cannot be resumed" in go_on(scree, longer, "--plugin-dir", TEST_PLUGINS, status=2)
    go_on(scree, {**longer, "outputs": []})
    assert (first.folder / "forgetful.txt").read_bytes() == written


def test_a_run_that_has_ended_is_left_alone(scree):
    assert scree.call("run", scree.write(POUR)).returncode == 0
    assert scree.call("analyse", "runs/scene-1", "--add", "heap").returncode == 0
    before = results(scree.folder / "runs")
    done = scree.call("run", "scene.yaml", "--resume")
    assert done.returncode == 0 and "finished already" in done.stderr and results(scree.folder / "runs") == before


def test_results_with_no_checkpoint_are_not_run_over(scree):
    folder = scree.run({**POUR, "checkpoint": "never"}).folder
    assert not list(folder.glob("*.h5"))
    assert "no checkpoint" in go_on(scree, POUR, status=2) and (folder / "final.csv").exists()


@pytest.mark.parametrize(
    "name, spoil, cause",
    [
        ("checkpoint.h5", lambda data: data[:-1], "damaged"),
        ("checkpoint.h5", lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:], "damaged"),
        ("checkpoint.h5", lambda data: data.replace(b"format 1", b"format 2"), "format 2"),
        ("checkpoint.h5", lambda data: b"", "not a checkpoint"),
        ("log.csv", lambda data: data.replace(b"time", b"Time"), "log.csv"),
        ("log.csv", lambda data: data[:100], "log.csv"),
        ("log.csv", lambda data: data.replace(b"\n", b"\r\n"), "log.csv"),
        ("trajectory.vtkhdf", lambda data: data[:100], "trajectory.vtkhdf"),
    ],
)
def test_a_damaged_file_is_named(scree, name, spoil, cause):
    path = scree.run(POUR).folder / name
    path.write_bytes(spoil(path.read_bytes()))
    assert cause in go_on(scree, lasting(POUR, duration=0.2), status=2) and (path.parent / "final.csv").exists()


@pytest.mark.parametrize("room", [2000, 70000, 100000])
def test_a_full_disk_loses_nothing(scree, room):
    """The first stops the log, the second a frame or the checkpoint, and the last the joining of the frames."""
    longer = lasting(POUR, duration=0.6)
    short, whole = scree.run(POUR), scree.run(longer)
    done = scree.call("run", "scene.yaml", "--out", short.folder, "--resume",
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert done.returncode != 0 and "cannot write" in done.stderr
    assert len(arrays(short.folder / "checkpoint.h5")["particles/id"]) > 0
    go_on(scree, longer)
    assert_same_results(short.folder, whole.folder)


def test_a_run_that_failed_before_its_first_checkpoint_begins_again(scree):
    whole = scree.run(POUR)
    done = scree.call("run", "scene.yaml", "--out", "out",
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
    assert done.returncode == 1 and Result(scree.folder / "out").summary["status"] == "failed"
    assert "from the beginning" in go_on(scree, POUR, out="out")
    assert_same_results(scree.folder / "out", whole.folder)


def test_a_trimmed_trajectory_is_refused_and_the_true_one_then_serves(scree):
    short, whole = scree.run(POUR), scree.run(lasting(POUR, duration=0.2))
    own = short.folder / "trajectory.vtkhdf"
    own.rename(scree.folder / "kept.vtkhdf")
    assert scree.call("trim", "kept.vtkhdf", "--every", 2, "--out", own).returncode == 0
    assert "lacks the frame at 0.0" in go_on(scree, lasting(POUR, duration=0.2), status=2)
    (scree.folder / "kept.vtkhdf").rename(own)
    go_on(scree, lasting(POUR, duration=0.2))
    assert_same_results(short.folder, whole.folder)


def test_a_copy_of_the_folder_resumes_by_itself(scree):
    short, whole = scree.run(POUR), scree.run(lasting(POUR, duration=0.2))
    shutil.move(short.folder, scree.folder / "moved")
    assert scree.call("run", "moved", "--resume", "--set", "time.duration=0.2").returncode == 0
    assert_same_results(scree.folder / "moved", whole.folder)


def test_a_study_resumes_a_case_that_gave_up(scree):
    scree.write({**POUR, "time": {"until": "settled", "patience": 0.001}})
    scree.write({"scene": "scene.yaml"}, "study.yaml")
    for resumes in (False, True):
        done = scree.call("compare", "study.yaml", "--out", "out")
        assert done.returncode == 1 and ("resuming" in done.stderr) == resumes
    assert json.loads(next(scree.folder.glob("out/*/summary.json")).read_text())["status"] == "failed"
