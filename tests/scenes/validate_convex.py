"""The convex detectors at full size. They take too long for every test run: scripts/validate runs them."""
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from runner import BUILD, ROOT, Runner
from test_beds import check_settled

SEEDS = range(1, 6)
METHODS = {
    "common plane": "common_plane",
    "plain GJK-EPA": "{type: gjk_epa, points: single}",
    "GJK-EPA with types": "gjk_epa",
}


def test_100000_pairs_agree_with_the_oracle():
    subprocess.run([BUILD / "bin" / "test_convex", "100000"], check=True)


def run_seeds(folder, config, *settings):
    """Two at a time, each on one thread."""

    def run(seed):
        (folder / str(seed)).mkdir(parents=True)
        options = [word for setting in (f"seed={seed}", "outputs=[heap]", *settings) for word in ("--set", setting)]
        return Runner(folder / str(seed)).run(ROOT / f"configs/{config}.yaml", "--threads", 1, *options)

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(run, SEEDS))


def print_row(name, ends):
    figures = {
        "overlap at the end, mm": [1e3 * end.summary["max_overlap"] for end in ends],
        "overlap ever, mm": [1e3 * end.summary["peak_overlap"] for end in ends],
        "height, cm": [100 * end.summary["heap"]["height"] for end in ends],
        "left": [end.summary["heap"]["left_slope_deg"] for end in ends],
        "right": [end.summary["heap"]["right_slope_deg"] for end in ends],
        "kinetic energy, uJ": [1e6 * end.summary["kinetic_energy"] for end in ends],
        "seconds": [end.summary["seconds"] for end in ends],
    }
    print(
        f"\n{name}:",
        "; ".join(f"{key} {np.mean(seen):.3g} ± {np.std(seen, ddof=1):.2g}" for key, seen in figures.items()),
    )


def test_the_cubes_and_cylinders_settle(tmp_path):
    ends = run_seeds(tmp_path, "cubes_and_cylinders")
    print_row("cubes and cylinders", ends)
    for end in ends:
        check_settled(end, 64)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("config", ["heap_of_polyhedra", "heap_of_cylinders"])
def test_three_methods_make_a_heap(tmp_path, config, method):
    """One point a pair never comes to rest, so all run for the same time."""
    ends = run_seeds(tmp_path, config, f"contact.detector={METHODS[method]}", "time.duration=14")
    print_row(f"{config}, {method}", ends)
    for end in ends:
        assert (end.summary["particles"], end.summary["escaped"]) == (300, 0)
        assert end.summary["max_overlap"] < 0.01 * 0.04 and 10 < end.summary["heap"]["angle_of_repose_deg"] < 45
