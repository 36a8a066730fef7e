"""Plugins from outside run on a device as they are, or are refused by name. So is a device that will not do."""
import os
import subprocess
import sys

import pytest
from pytest import approx

from authoring import changed, compile_plugin, template
from devices import BASIC, on_pocl
from runner import BUILD, ROOT, SHAPES, STILL, TEMPLATE_PLUGINS, Runner, material, poured, scene
from test_device import assert_alike

PATH = f"{BUILD}/bin:{os.environ['PATH']}"
STORE = "contact->energy += k * contact->overlap * contact->overlap / 2;"
KERNEL = "SCREE_KERNEL void spring_and_dashpot"
DROPPED = scene(SHAPES["sphere"], [{"position": [0, 0, 0.0051], "velocity": [0.3, 0, -0.5]}], boundaries=["plane"],
                time={"steps": 100})


def test_the_new_law_runs_unchanged(scree):
    device = on_pocl(scree.folder)
    subprocess.run("scree plugin new law mine && cmake -S mine -B build && cmake --build build --target mine",
                   shell=True, check=True, cwd=scree.folder, env={"PATH": PATH})
    cpu = scree.run(scree.folder / "mine/scene.yaml", "--plugin-dir", "build")
    device.runs = 1
    assert cpu.summary["peak_overlap"] > 0
    assert device.run(scree.folder / "mine/scene.yaml", "--plugin-dir", "build").final_bytes == cpu.final_bytes
    text = (scree.folder / "build/mine.so").read_bytes()
    assert b"contact -> overlap" in text and b"materials -> mixed" not in text  # only the kernel's text is shipped


FIELD = """#include <scree/field.h>
typedef struct settings { bool is_off; } settings;
static const double TABLE[] = {0, SIGN * GAIN};
static double second_of(const double *values) { return values[1]; }
SCREE_KERNEL void push(const settings *self, scree_field_body *body) {
    body->force.x += self->is_off ? 0 : body->mass * second_of(TABLE) * powf(1, 2);
}
SCREE_FIELD_LOOP(apply, settings, push)
static scree_load_bounds bounds(const void *self, double mass, double radius) { return (scree_load_bounds){GAIN, 1}; }
const scree_field SYMBOL = {{sizeof SYMBOL, SCREE_FIELD, NAME, "1", "push", NULL, sizeof(settings)}, 0, bounds, apply};
"""
PROJECT = """cmake_minimum_required(VERSION 3.20)
project(winds C)
find_package(Scree REQUIRED)
scree_add_plugin(winds SOURCES east.c west.c both.c)
target_compile_options(winds PRIVATE -DGAIN=3)
"""


def test_look_alike_files_and_a_projects_own_flags_give_the_cpus_result(tmp_path):
    """The kernel also has an instance of one byte, and hands a constant table to a helper."""
    device = on_pocl(tmp_path)
    for name, sign in (("east", "1"), ("west", "-1")):
        (tmp_path / f"{name}.c").write_text(changed(FIELD.replace("SYMBOL", name), "SIGN", sign, "NAME", f'"{name}"'))
    (tmp_path / "both.c").write_text("#include <scree/field.h>\nextern const scree_field east, west;\n"
                                     "SCREE_EXPORT(&east.plugin, &west.plugin);\n")
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    subprocess.run("cmake -S . -B build && cmake --build build", shell=True, check=True, cwd=tmp_path,
                   env={"PATH": PATH})
    end = device.run({**DROPPED, "fields": ["west"], "time": {"duration": 1e-4}}, "--plugin-dir", "build")
    assert end.velocity[0, 0] == approx(0.3 - 3e-4, rel=1e-12)


def test_the_other_templates_run_unchanged(scree):
    own = {"type": "my_plugin"}
    described = {
        "materials": {"m": material(youngs_modulus=1e6)}, "integrator": own,
        "species": {"ring": {"material": "m", "shape": {**SHAPES["ring"], **own}},
                    "ball": {"material": "m", "shape": SHAPES["sphere"]}},
        "boundaries": [{**own, "diameter": 0.1}], "fields": [{**own, "viscosity": 0.1}],
        "bonds": [{**own, "stiffness": 100, "strength": 100, "gap": 0.002, "species": ["ball", "ball"]}],
        "sources": [{"type": "list", "species": "ball", "particles": [{"position": [0, 0, z]} for z in (0.005, 0.016)]},
                    {"type": "list", "species": "ring",
                     "particles": [{"position": [0.002, 0, 0.0262], "velocity": [0, 0, -1]}]}],
        "time": {"steps": 100}}
    device = on_pocl(scree.folder, BASIC)
    cpu, device.runs = scree.run(described, "--plugin-dir", TEMPLATE_PLUGINS), 1
    assert cpu.velocity[2, 2] > -0.9
    assert_alike(device.run(described, "--plugin-dir", TEMPLATE_PLUGINS), cpu)


def with_text(text, folder):
    """As the manual says to build without CMake."""
    preprocessed = subprocess.check_output(["cc", "-E", "-DSCREE_DEVICE", "-I", ROOT / "sdk/include", "-x", "c", "-"],
                                           input=text, text=True)
    kept = subprocess.check_output([BUILD / "lib/scree/scree-text"], input=preprocessed, text=True)
    (folder / "text.c").write_text(kept)
    return compile_plugin(text, folder / "own/own.so", folder / "text.c")


@pytest.mark.parametrize("before, within, words", [
    ("static double shared_value;", "contact->energy += shared_value;", "uses the variable 'shared_value'"),
    ("", "static double last; last = push;", "static variable in 'spring_and_dashpot'"),
    ("static double sum(int n) { return n ? n + sum(n - 1) : 0; }", "contact->energy += 0 * sum(3);",
     "recurses through 'sum'"),
    ("#include <stdlib.h>", "contact->energy += 0 * rand();", "rand_"),
])
def test_a_law_that_no_device_could_run_is_refused(tmp_path, before, within, words):
    with_text(changed(template("law"), KERNEL, f"\n{before}\n{KERNEL}", STORE, STORE + within), tmp_path)
    message = on_pocl(tmp_path).refuse({**DROPPED, "contact": {"law": "my_plugin"}}, "--plugin-dir", "own")
    assert "the law 'my_plugin'" in message and words in message


def test_a_plugin_with_no_text_or_with_a_pointer_is_refused(tmp_path):
    device = on_pocl(tmp_path)
    compile_plugin(template("law"), tmp_path / "bare/bare.so")
    message = device.refuse({**DROPPED, "contact": {"law": "my_plugin"}}, "--plugin-dir", "bare")
    assert "the law 'my_plugin' cannot run on opencl:" in message and "scree_add_plugin" in message
    with_text(changed(template("field"), "double viscosity;", "double viscosity; scree_list table;"), tmp_path)
    message = device.refuse({**DROPPED, "fields": [{"type": "my_plugin", "viscosity": 1}]}, "--plugin-dir", "own")
    assert "the field 'my_plugin'" in message and "holds a pointer" in message


@pytest.mark.parametrize("changes, words", [
    ({"contact": {"solver": "hard"}}, ["the solver 'hard'"]),
    ({"contact": {"solver": "hybrid"}}, ["the solver 'hybrid'"]),
    ({"species": {"p": {"material": "m", "shape": SHAPES["box"]}}}, ["the detector 'gjk_epa'", "contact.detector=sdf"]),
    ({"contact": {"detector": {"type": "sdf", "method": "centroid"}}}, ["the detector 'sdf'", "centroid"]),
    ({"species": {"p": {"material": "m", "shape": {**SHAPES["compound"], "scale": 0.5}}}}, ["the shape 'compound'"]),
])
def test_a_built_in_with_no_device_form_is_refused(tmp_path, changes, words):
    message = on_pocl(tmp_path).refuse({**DROPPED, **changes})
    assert all(word in message for word in words), message


def test_too_little_memory_is_refused(tmp_path):
    device = on_pocl(tmp_path)
    device.environment["POCL_MEMORY_LIMIT"] = "1"
    assert "too little memory" in device.refuse(poured({"type": "sphere", "diameter": 1e-4}, 4_000_000))


def test_a_device_that_is_no_gpu_must_be_named(tmp_path):
    device = on_pocl(tmp_path)
    listed = device.call("devices").stdout
    if ", a GPU" in listed:
        pytest.skip("needs a machine with no GPU")
    name, device.device = device.device[1], ["--device", "gpu"]
    assert f"{name} " in listed and "not a GPU" in listed
    assert f"no GPU was found: --device can name cpu, {name}" in device.refuse(DROPPED)


@pytest.mark.parametrize("name, words", [("gpu", "no GPU was found"), ("opencl:0", "there is no device 'opencl:0'"),
                                         ("cuda", "--device takes cpu, gpu")])
def test_with_no_device_it_says_so(tmp_path, name, words):
    (tmp_path / "none").mkdir()
    runner = Runner(tmp_path, name, {"OCL_ICD_VENDORS": str(tmp_path / "none")})
    assert words in runner.refuse(DROPPED)
    listed = runner.call("devices")
    assert listed.returncode == 0 and listed.stdout.split()[0] == "cpu" and "back end" in listed.stderr


def test_cpu_is_a_device_too(scree):
    assert scree.run(DROPPED, "--device", "cpu").final_bytes == scree.run(DROPPED).final_bytes


def test_a_program_can_add_forces(tmp_path):
    device = on_pocl(tmp_path)
    device.write(scene(SHAPES["sphere"], [{"position": [0, 0, 1]}], material(youngs_modulus=1e6), gravity=STILL,
                       boundaries=["plane"], time={"duration": 1, "step": 1e-4}))
    script = f"""
from scree import Simulation
with Simulation("scene.yaml", device="{device.device[1]}") as simulation:
    simulation.step_to(0.01)
    simulation.set_forces({{0: (simulation.particles()[0].mass, 0, 0)}})
    simulation.step_to(0.03)
    simulation.set_forces({{}})
    simulation.step_to(0.05)
    print(simulation.particles()[0].velocity[0])"""
    environment = {**device.environment, "PYTHONPATH": ROOT / "examples/python", "PATH": PATH}
    assert float(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)) == approx(0.02)
