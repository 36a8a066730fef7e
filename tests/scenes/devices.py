"""Runners for PoCL, which stands in for a GPU."""
import os
import subprocess
from functools import cache

import pytest

from runner import BUILD, PROGRAM, Runner

# The first has one thread, and launches faster.
BASIC, THREADED = {"POCL_DEVICES": "basic"}, {"POCL_DEVICES": "pthread"}
# For the small programs of spheres, optimising takes longer than the run. On large ones PoCL is slower without it.
UNOPTIMISED = {"POCL_EXTRA_BUILD_FLAGS": "-cl-opt-disable"}


@cache
def find_pocl(kind):
    listed = subprocess.check_output([PROGRAM, "devices"], env={**os.environ, "POCL_DEVICES": kind}, text=True)
    return next((line.split()[0] for line in listed.splitlines() if line.split()[1].startswith(kind)), None)


def on_pocl(folder, settings=BASIC | UNOPTIMISED):
    name = find_pocl(settings["POCL_DEVICES"])
    if not name:
        pytest.skip("needs OpenCL, and PoCL's devices")
    return Runner(folder, name, {"POCL_CACHE_DIR": str(BUILD / "pocl"), **settings})
