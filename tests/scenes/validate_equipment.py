"""Drums, silos and a graded bed at full size."""
import csv

import numpy as np
import pytest
import yaml
from scipy.optimize import curve_fit

from runner import G, ROOT, shared

SOFTENING = 100


def test_the_drum_of_dosta_et_al(scree):
    folder = shared("data/drum")
    materials = yaml.safe_load((ROOT / "library/materials.yaml").read_text())["materials"]
    moduli = {"dosta_m1": 1e9, "dosta_m2": 5e8, "steel": 2.1e11}
    assert set(moduli) <= set(materials)
    described = {
        "include": "materials",
        "materials": {name: {"youngs_modulus": modulus / SOFTENING} for name, modulus in moduli.items()},
        "species": {
            "M1": {"material": "dosta_m1", "shape": {"type": "sphere", "radius": 0.001}},
            "M2": {"material": "dosta_m2", "shape": {"type": "sphere", "radius": 0.002}},
        },
        "boundaries": [
            {"type": "mesh", "path": folder / "drum.stl", "material": "steel", "motion": {"spin": [0, -2, 0]}}
        ],
        "sources": [
            {"type": "file", "path": folder / "small.csv", "species": "M1"},
            {"type": "file", "path": folder / "large.csv", "species": "M2"},
        ],
        "stages": [{"name": name, "duration": 0.5} for name in "abc"],
    }
    result = scree.run(described)
    with open(folder / "reference.csv", newline="") as file:
        reference = {(row["code"], float(row["t_s"])): row for row in csv.DictReader(file)}
    print(f"{result.summary['steps']} steps in {result.summary['seconds']:.0f} s")
    worst = 0
    for time, stage in zip((0.5, 1.0, 1.5), "abc"):
        rows = result.rows(f"stages/{stage}/final.csv")
        for species in ("M1", "M2"):
            x, z = np.array([(float(row["x"]), float(row["z"])) for row in rows if row["species"] == species]).T
            for zone, count in (("zone1", np.sum((x > 0) & (z > 0))), ("zone2", np.sum((x < 0) & (z < 0)))):
                expected = [int(reference[code, time][f"{zone}_{species}"]) for code in ("liggghts", "musen")]
                off = [100 * (count - value) / len(x) for value in expected]
                print(f"{time} s {zone} {species}: {count}; LIGGGHTS, MUSEN {expected}; off by {np.round(off, 2)}%")
                worst = max(worst, *np.abs(off))
    assert result.summary["particles"] == 38000 and worst < 2


def test_a_silo_discharges_by_beverloos_law(scree):
    diameter, orifices, rates = 0.004, np.array([0.024, 0.032, 0.040]), []
    for orifice in orifices:
        result = scree.run(
            ROOT / "configs/silo.yaml",
            *("--set", "boundaries.0.diameter=0.1", "--set", f"boundaries.0.orifice={orifice}"),
            *("--set", "boundaries.0.height=0.2", "--set", "sources.0.level=0.12", "--set", "outputs=[]"),
            *("--set", f"stages.1.duration={1.6 * (0.018 / (orifice - 0.006)) ** 1.4}"),
        )
        rates.append(result.summary["outflow"]["outlet"]["mass_rate"])
        bed = result.table("stages/fill/final.csv")
        density = bed["mass"][(bed["z"] > 0.02) & (bed["z"] < 0.09)].sum() / (np.pi * 0.05**2 * 0.07)
    (c, k), _ = curve_fit(
        lambda d, c, k: c * density * G**0.5 * (d - k * diameter) ** 2.5, orifices, rates, (0.58, 1.5), rates
    )
    fitted = c * density * G**0.5 * (orifices - k * diameter) ** 2.5
    print(f"bulk density {density:.0f}, rates {np.round(rates, 4)}, fitted {fitted.round(4)}, C {c:.3f}, k {k:.2f}")
    assert 0.5 < c < 0.65 and 1 < k < 2 and fitted == pytest.approx(rates, rel=0.05)


def test_a_graded_bed_is_loaded_two_ways_and_tapped(scree):
    done = scree.call("compare", ROOT / "configs/studies/graded_bed.yaml", "--out", "study")
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    with open(scree.folder / "study/compare.csv", newline="") as file:
        rows = {row["variant"]: row for row in csv.DictReader(file)}
    figure = lambda variant, stage, name: float(rows[variant][f"stages.{stage}.bed.{name}.mean"])  # noqa: E731
    for variant in ("fast", "slow"):
        for stage in ("load", "tap"):
            assert figure(variant, stage, "bulk_density") == pytest.approx(
                1300 * (1 - figure(variant, stage, "voidage"))
            )
            assert figure(variant, stage, "pressure_drop_ergun") > 0
    assert figure("fast", "tap", "voidage") < figure("fast", "load", "voidage")
