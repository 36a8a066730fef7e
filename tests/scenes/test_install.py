"""An installed tree that has been moved, used as an outside author would use it."""
import csv
import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest

from authoring import KINDS, template
from runner import BUILD, ROOT, cases


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True, capture_output=True)
    return (folder / "first").rename(folder / "moved to é")


@pytest.fixture
def shell(prefix, tmp_path):
    def run(script, tree=prefix):
        settings = {"PATH": f"{tree}/bin:{os.environ['PATH']}", "PKG_CONFIG_PATH": f"{tree}/lib/pkgconfig",
                    "CFLAGS": "-Wall -Werror", "PREFIX": str(tree)}
        done = subprocess.run(["bash", "-euo", "pipefail", "-c", script.replace(" && ", "; ")], cwd=tmp_path,
                              env={**os.environ, **settings}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout
    return run


def blocks(page):
    """The language, the name of the file if any, and the text of each block of code."""
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page, re.M | re.S)


def test_the_tree_is_whole_and_does_not_name_where_it_came_from(prefix):
    for name in ["include/scree/law.h", "share/man/man1/scree.1", "share/bash-completion/completions/scree",
                 "share/scree/scene.schema.json", "share/doc/scree/LICENSE", "share/doc/scree/CHANGELOG.md",
                 "share/scree/configs/studies/loading.yaml", "lib/libscree.so"]:
        assert (prefix / name).is_file(), name
    origins = b"|".join(re.escape(bytes(path)) for path in (ROOT, BUILD, prefix.parent / "first"))
    # Whole paths only, since a checkout at /scree is not named by lib/scree. One may follow -I or -L directly.
    origin = re.compile(rb"((?<![\w.}])|-[IL])(" + origins + rb")\b")
    for file in prefix.rglob("*"):
        assert prefix in file.resolve().parents
        if file.is_file():
            assert not origin.search(file.read_bytes()), file


@pytest.mark.parametrize("kind", cases(KINDS, lambda kind: kind not in ("law", "shape", "boundary", "output")))
def test_a_template_does_all_that_its_readme_says(shell, tmp_path, prefix, kind):
    shell(f"scree plugin new {kind} trial_{kind}")
    project, installed = tmp_path / f"trial_{kind}", prefix / f"lib/scree/plugins/trial_{kind}.so"
    assert not any("my_plugin" in file.name + file.read_text() for file in project.iterdir())
    (_, _, commands), = blocks((project / "README.md").read_text())
    assert "0 tests failed out of 2" in shell(f"cd trial_{kind}\n{commands}")
    try:
        shell(f"cd trial_{kind}; cmake --install build; rm -r build; scree run scene.yaml --out installed")
    finally:
        installed.unlink()
    assert json.loads((project / "installed/summary.json").read_text())["plugins"][kind][f"trial_{kind}"] == "0.1.0"


def test_the_law_and_the_ring_are_short():
    assert len(template("law").splitlines()) <= 40 and len(template("shape").splitlines()) <= 30


def test_the_build_folder_serves_as_a_tree_too(shell):
    shell("scree plugin new field mine; cd mine; cmake -S . -B build; cmake --build build; ctest --test-dir build",
          BUILD)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_pkg_config_builds_a_plugin(shell, compiler):
    shell(f"""scree plugin new law mine
        eval "{compiler} -shared mine/mine.c -o mine.so $(pkg-config --cflags --libs scree-plugin)"
        scree plugin test mine.so""")


def test_the_manuals_way_to_keep_a_laws_text_without_cmake(shell, tmp_path, prefix):
    script = blocks((ROOT / "docs/gpu.md").read_text())[-1][2]
    (tmp_path / "tree").symlink_to(prefix)  # the shell would split a path with spaces
    shell(f"scree plugin new law my_law; cp my_law/my_law.c .\n{script}\nscree plugin test my_law.so", "tree")
    assert b"contact -> overlap" in (tmp_path / "my_law.so").read_bytes()


def test_the_law_builds_as_cpp_and_under_a_librarys_name(shell):
    shell("""scree plugin new law m; cmake -S m -B build; cmake --build build
        eval "g++ -std=gnu++17 -shared -x c++ m/m.c -x none -o m.so $(pkg-config --cflags --libs scree-plugin)"
        scree plugin test m.so""")


def test_a_program_gets_the_plugin_that_is_there_now(shell, tmp_path):
    (tmp_path / "drive.py").write_text("""
import os, subprocess
from scree import Simulation
def drift(folder):
    os.chdir(folder)
    subprocess.run("cmake -S . -B build && cmake --build build", shell=True, check=True, capture_output=True)
    with Simulation("scene.yaml", plugin_folders=["build"]) as simulation:
        simulation.keep_results("out", overwrite=True)
        os.chdir("/")
        simulation.step_to(1)
        print(simulation.particles()[0].velocity[0])
def scale_flow(folder, factor):
    change = f"s/vec_sub(around->velocity,/vec_sub(vec_scale(around->velocity, {factor}),/"
    subprocess.run(["sed", "-i", change, folder + "/flow.c"], check=True)
first, second = os.path.abspath("flow"), os.path.abspath("other")
drift(first), scale_flow(first, 2), drift(first), scale_flow(second, 3), drift(second)
""")
    printed = shell("scree plugin new field flow; cp -r flow other\n"
                    "PYTHONPATH=$PREFIX/share/scree/examples/python python3 drive.py")
    assert list(map(float, printed.split())) == pytest.approx([0.02, 0.04, 0.06], rel=1e-4)
    assert (tmp_path / "other/out/summary.json").exists()


@pytest.mark.full
def test_the_tutorial(shell, tmp_path):
    script = "".join(f"cat > {name} <<'END'\n{text}END\n" if name else text
                     for _, name, text in blocks((ROOT / "docs/tutorial.md").read_text()))
    assert "law luding 1.0.0" in shell(script)
    with open(tmp_path / "luding/curve/curve.csv") as file:
        rows = [row for row in csv.DictReader(file) if row["law"] == "luding"]
    overlap, force, dent = (np.array([float(row[name]) for row in rows])
                            for name in ("overlap", "normal_force", "luding.dent"))
    assert force[-200:] == pytest.approx(np.maximum(2e4 / 0.36 * (overlap - 38.4e-6), -4e3 * overlap)[-200:], abs=1e-4)
    assert (force.max(), dent.max()) == pytest.approx((1.2, 38.4e-6), rel=1e-4)
    with open(tmp_path / "luding/study/compare.csv") as file:
        voidage = {row["variant"]: float(row["bed.voidage.mean"]) for row in csv.DictReader(file)}
    assert voidage["plastic"] == pytest.approx(voidage["hertz_mindlin"], abs=0.015)
    assert voidage["sticky"] > voidage["plastic"] + 0.02


@pytest.mark.parametrize("script", [
    "cmake -S examples/c -B build; cmake --build build; build/upflow examples/fluidised.yaml out",
    """eval "cc examples/c/upflow.c -o upflow $(pkg-config --cflags --libs scree)"
       ./upflow examples/fluidised.yaml out""",
    "examples/python/upflow.py examples/fluidised.yaml out",
], ids=["cmake", "pkg-config", "python"])
def test_the_examples_fluidise_a_bed_as_richardson_and_zaki_say(shell, tmp_path, prefix, script):
    shutil.copytree(prefix / "share/scree/examples", tmp_path / "examples")
    terminal = np.sqrt(4 / 3 * 0.003 * 9.81 * 1.5 / 0.44)
    assert float(shell(script).split()[-1]) == pytest.approx((0.2 / terminal) ** (1 / 2.39), abs=0.01)
    assert json.loads((tmp_path / "out/summary.json").read_text())["status"] == "finished"


def test_the_package_runs_and_depends_on_what_it_links(shell, tmp_path):
    shell(f"cpack --config '{BUILD}/CPackConfig.cmake' -B .; dpkg-deb -x scree_*.deb unpacked")
    depends = set(re.findall(r"(?:^|, )([^ ,\n]+)", shell("dpkg-deb -f scree_*.deb Depends")))
    needed = set(re.findall(r"NEEDED.*\[(.*)\]", shell(
        "readelf -d unpacked/usr/bin/scree $(find unpacked/usr/lib -name '*.so')")))
    found = shell("dpkg -S " + " ".join(f"'*/{name}'" for name in needed))
    owners = {line.split(":")[0] for line in found.splitlines()}
    assert owners - {name for name in owners if re.match("lib(c6-|x?32)", name)} == depends
    shell("scree run $PREFIX/share/scree/configs/reactor_fill.yaml --set sources.0.count=20 --set time.duration=0.3",
          tmp_path / "unpacked/usr")
