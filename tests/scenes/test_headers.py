"""The SDK's headers stand alone, and keep the layout that was released."""
import shutil
import subprocess
import sys

import pytest

from runner import ROOT, cases

INCLUDE = ROOT / "sdk/include"
HEADERS = sorted(INCLUDE.glob("scree/*.h"))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", "-I", INCLUDE]
COMPILERS = [("gcc", "c11"), ("clang", "c11"), ("g++", "c++17"), ("clang++", "c++17")]
USES = """#include <scree/bond.h>
#include <scree/field.h>
#include <scree/integrator.h>
#include <scree/spring.h>
SCREE_KERNEL void law(scree_contact *c, const double *k, double *h) { scree_grip(c, h, k[0], 0, 1); }
SCREE_KERNEL double shape(const double *r, scree_vec p) { return vec_norm(p) - *r; }
SCREE_KERNEL void field(const double *f, scree_field_body *b) { b->force.z += *f; }
SCREE_KERNEL void bond(const double *k, scree_link *l, double *h) { h[0] = l->energy = *k; }
SCREE_KERNEL void step(scree_body *b, double *s, double t) { s[0] = t, scree_drift(b, t); }
SCREE_LAW_LOOP(a, law, 1, 3)
SCREE_DISTANCE_LOOP(d, double, shape)
SCREE_FIELD_LOOP(f, double, field)
SCREE_BOND_LOOP(j, double, bond, 1)
SCREE_INTEGRATOR_LOOP(n, step, 1, true)
static scree_law LAW;
SCREE_EXPORT(&LAW.plugin);
int main(void) { return (void)a, (void)d, (void)f, (void)j, (void)n, 0; }
"""


@pytest.mark.parametrize("compiler, standard", cases(COMPILERS, lambda case: case[0] == "clang++"))
def test_each_header_compiles_alone_and_so_do_the_macros(tmp_path, compiler, standard):
    texts = {header.stem: f"#include <scree/{header.name}>\nint main(void) {{ return 0; }}\n" for header in HEADERS}
    files = []
    for name, text in {**texts, "uses": USES}.items():
        files.append(tmp_path / (name + (".c" if standard == "c11" else ".cpp")))
        files[-1].write_text(text)
    # A kernel sets only some members of what its loop hands it.
    done = subprocess.run([compiler, f"-std={standard}", *STRICT, "-Wno-missing-field-initializers", *files],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def check_layout(include):
    return subprocess.run([sys.executable, ROOT / "scripts/abi.py", "--include", include],
                          capture_output=True, text=True)


def test_the_released_layout_holds():
    done = check_layout(INCLUDE)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("header, old, new, words", [
    ("law.h", "int coefficient_count, history_count;", "int history_count, coefficient_count;",
     "scree_law.history_count"),
    ("host.h", "uint64_t seed;", "double seed;", "scree_host.seed"),
    ("law.h", "double turning_stiffness;", "double turning_stiffness, reach;", "scree_law_bounds size"),
    ("plugin.h", "    SCREE_SHAPE,", "    SCREE_FIRST,\n    SCREE_SHAPE,", "SCREE_SHAPE"),
    ("source.h", "(*prepare)(void *self,", "(*prepare)(void *self, int more,", "scree_source.prepare"),
    ("compiler.h", "SCREE_BLOCK 64", "SCREE_BLOCK 128", "scree_contact_block"),
    ("scree.h", "long steps, scree_error", "int steps, scree_error", "scree_step "),
    ("source.h", "} scree_source;", "    int more;\n} scree_source;", "SCREE_REVISION"),
    ("scree.h", "int threads;", "int threads, more;", "padding"),
    ("shape.h", "scree.support/1", "scree.support/2", "scree.support/1"),
])
def test_a_change_of_layout_is_caught(tmp_path, header, old, new, words):
    shutil.copytree(INCLUDE, tmp_path, dirs_exist_ok=True)
    file = tmp_path / "scree" / header
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    done = check_layout(tmp_path)
    assert done.returncode == 1 and words in done.stderr


def test_a_descriptor_may_grow_in_a_later_revision(tmp_path):
    shutil.copytree(INCLUDE, tmp_path, dirs_exist_ok=True)
    for header, old, new in [("source.h", "} scree_source;", "    int more;\n} scree_source;"),
                             ("plugin.h", "#define SCREE_REVISION ", "#define SCREE_REVISION 1 + ")]:
        file = tmp_path / "scree" / header
        file.write_text(file.read_text().replace(old, new))
    assert check_layout(tmp_path).returncode == 0
