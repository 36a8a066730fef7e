"""`scree run --profile`, and what the vector code must not contain."""
import re
import subprocess

import pytest

from runner import BUILT_IN, PROGRAM, SHAPES, material, scene


def test_the_profile_names_phases_and_plugins_and_changes_nothing(scree):
    lattice = {"type": "lattice", "species": "p", "region": {"min": [0, 0, 0], "max": [0.1, 0.1, 0.1]}}
    described = scene(SHAPES["sphere"], None, material(youngs_modulus=1e6), boundaries=[{"type": "plane"}],
                      sources=[lattice], time={"steps": 600})
    plain, profiled = scree.run(described), scree.run(described, "--profile")
    assert plain.final_bytes == profiled.final_bytes and not plain.stderr
    phases = {name: float(share) for name, share in re.findall(r"^(\D+?) +[\d.]+ +([\d.]+)% ", profiled.stderr, re.M)}
    assert {"moving", "neighbour lists", "contacts", "outputs", "checkpoints"} < phases.keys()
    assert phases.pop("all") == 100 == pytest.approx(sum(phases.values()), abs=1)
    assert re.search(r"^solver_soft\.so +[\d.]+%", profiled.stderr, re.M)


@pytest.mark.long
def test_no_vector_width_fuses_a_multiply_with_an_add():
    """The AVX-512 loops could, and would then give other bits. Few machines can run them to find out."""
    code = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", PROGRAM, *BUILT_IN.rglob("*.so")], text=True)
    assert "solver_soft.so" in code and not re.search(r"\tvfn?m(add|sub)", code)
