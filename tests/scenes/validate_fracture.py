"""The bending and crush tests at full size."""
import numpy as np
from pytest import approx

from runner import ROOT

OUTPUTS = ("--set", "outputs=[force_displacement, bonds, fragments, log]")


def energy_balance(end, boundaries):
    """What contacts dissipate is not counted, so it must be within the margin."""
    work = sum(end.summary["force_displacement"][name]["work"] for name in boundaries)
    parts = [end.log["elastic_energy"][-1], end.summary["kinetic_energy"]]
    parts += [end.summary["bonds"][f"{part}_energy"] for part in ("lost", "released")]
    print(
        f"work {work:.4g} J; stored, kinetic, lost, released {np.round(parts, 7)}; their share {sum(parts) / work:.4f}"
    )
    return sum(parts) / work


def test_a_bent_beam_cracks_from_below_between_the_punches(scree):
    end = scree.run(ROOT / "configs/bending.yaml", *OUTPUTS)
    breaks = end.table("breakages.csv")
    first, crack = breaks[0], breaks[-80:]
    print(f"first at x {first['x']:.3g}, z {first['z']:.3g}; the crack at x {np.median(crack['x']):.3g}")
    assert abs(first["x"]) < 0.0045 and first["z"] < 0.001 and first["tension"] > 0
    assert abs(np.median(crack["x"])) < 0.0045 and np.corrcoef(crack["time"], crack["z"])[0, 1] > 0.5
    assert energy_balance(end, ("left_punch", "right_punch")) == approx(1, abs=0.05)


def test_a_crushed_ring_splits_from_its_bore_along_the_load(scree):
    end = scree.run(ROOT / "configs/crushing.yaml", *OUTPUTS, "--set", "time.broken_bonds=200")
    breaks = end.table("breakages.csv")
    print(
        end.summary["force_displacement"],
        f"median distance from the plane of the load {np.median(np.abs(breaks['y'])):.3g}",
    )
    assert np.median(np.abs(breaks["y"])) < 0.001 and np.median(np.abs(breaks["x"][:30])) < 0.0028
    assert energy_balance(end, ["platen"]) == approx(1, abs=0.05)
