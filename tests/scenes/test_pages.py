"""The report, the preview, and the pages of a study and of a curve, in a browser."""
import base64
import json
import re

import numpy as np
import pytest
from pytest import approx
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from arranged import cubic, hoops
from bonded import bonded, grid
from browser import Browser
from runner import ROOT, SHAPES, TEMPLATE_PLUGINS, poured

AWKWARD = '=1+1</script><!--<img src=x onerror="document.title=1">Ø&amp;'
FLOW = {"type": "bed", "flow": {"density": 1.2, "viscosity": 1.8e-5, "velocity": 1}}


@pytest.fixture(scope="module")
def chromium():
    with Browser() as opened:
        yield opened


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.errors() == []
    assert chromium.execute_script("return performance.getEntriesByType('resource').length") == 0


def is_blue(pixels):
    return (pixels[..., 2] > pixels[..., 0] + 40) & (pixels[..., 3] == 255)


def differ(a, b):
    return np.mean(np.abs(a - b).max(-1) > 20)


def data_of(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text())[1])


@pytest.mark.long
def test_the_report_draws_the_bed_and_its_controls_work(scree, browser):
    end = scree.run(
        poured(SHAPES["ring"], 45, time={"duration": 0.9}, outputs=[{"type": "report", "every": 0.1}, FLOW, "log"])
    )
    browser.show(end.folder / "report.html")
    first = browser.pixels()
    assert 0.1 < is_blue(first).mean() < 0.6 and first[is_blue(first)][:, 2].std() > 15
    assert re.search(rf"Voidage\s+{end.summary['bed']['voidage']:.4f}\s", browser.at("#figures").text)
    assert re.search(r"Bulk density\s+[\d.]+ kg/m³", browser.at("#figures").text)
    assert (
        "Ergun's correlation is outside" in browser.at("#warnings").text and "bore: 0.006" in browser.at("#scene").text
    )
    plots = browser.plots()
    assert {"Radial voidage", "Radial velocity", "Ageing: pressure drop", "Kinetic energy"} < plots.keys()
    assert (
        plots["Pellet axis to the bed's axis"] == ["pellets", "isotropic"] and "Thinned" not in browser.at(".note").text
    )

    ActionChains(browser).drag_and_drop_by_offset(browser.at("#stage canvas"), 90, 40).perform()
    assert differ(first, browser.pixels()) > 0.1
    browser.at("#reset").click()
    assert differ(first, browser.pixels()) == 0
    browser.at("#equipment").click()
    assert (browser.pixels()[..., 3] > 0).mean() < (first[..., 3] > 0).mean() - 0.01
    browser.at("#equipment").click()
    browser.at("#cut").send_keys(*[Keys.PAGE_UP] * 5)
    assert differ(first, browser.pixels()) > 0.1 and is_blue(browser.pixels()).mean() > 0.05
    browser.at("#cut").send_keys(Keys.END)
    assert is_blue(browser.pixels()).mean() == 0
    browser.at("#cut").send_keys(Keys.HOME)
    for quantity, unit in ("speed", "m/s"), ("force", "N"):
        before = browser.pixels()
        Select(browser.at("#colour")).select_by_visible_text(quantity)
        assert differ(before, browser.pixels()) > 0.05 and browser.at("#legend").text.endswith(unit)
    Select(browser.at("#colour")).select_by_visible_text("species")
    browser.at("#frame").send_keys(Keys.HOME)
    assert browser.at("#time").text == "0 s" and differ(first, browser.pixels()) > 0.1
    browser.at("#play").click()
    WebDriverWait(browser, 60).until(lambda _: browser.at("#time").text.startswith("900"))
    assert differ(first, browser.pixels()) == 0 and browser.at("#play").text == "Play"


def test_the_view_shows_a_ring_as_it_lies(scree, browser):
    seen = []
    for turn in [1, 0, 0, 0], [1, 1, 0, 0]:
        described = {**cubic("ring", ["report"], counts=(1, 1, 1), turns=[turn]), "boundaries": []}
        browser.show(scree.run(described).folder / "report.html")
        seen.append(is_blue(browser.pixels()))
    assert seen[0][64, 64] and not seen[1][64, 64] and seen[1].mean() > 0.1


def test_forces_and_speeds_are_those_of_the_run(scree):
    described = {**cubic(outputs=["report", "contacts"], counts=(1, 1, 3)), "time": {"duration": 0.2}}
    described["boundaries"] = ["plane"]
    end = scree.run(described)
    poses = np.frombuffer(base64.b64decode(data_of(end.folder / "report.html")["frames"][-1]["poses"]), "<f4").reshape(
        3, 8
    )
    assert poses[:, :3] == approx(end.position) and poses[:, 5] == approx(np.abs(end.velocity[:, 2]))
    assert poses[:, 6] == approx(np.array([5, 3, 1]) * 9.81 * end.final["mass"], rel=0.01)


def test_a_long_run_is_thinned_and_says_so(scree, browser):
    described = {**cubic(counts=(4, 4, 10), pitch=0.011), "time": {"steps": 400}}
    for megabytes, words in (0.1, "of the 401 frames"), (0.01, "80 of the 160 particles"):
        end = scree.run({**described, "outputs": [{"type": "report", "megabytes": megabytes, "every": 1e-9}]})
        frames = data_of(end.folder / "report.html")["frames"]
        assert 0.3e6 * megabytes < sum(len(frame["poses"]) for frame in frames) <= 1e6 * megabytes
        assert frames[-1]["time"] == approx(end.summary["time"]) and frames[0]["time"] == 0
        browser.show(end.folder / "report.html")
        assert words in browser.at("#thinning").text and (end.folder / "report.html").stat().st_size < 1.5e6


@pytest.mark.long
def test_names_stay_text(scree, browser):
    described = hoops(outputs=["report", "bed"], rod=0.005, layers=7)
    described["species"] = {AWKWARD: described["species"]["p"]}
    described["sources"][0]["species"] = described["boundaries"][1]["name"] = AWKWARD
    name = scree.write(described, "<b>it's & so.yaml")
    assert scree.call("run", name, "--out", "out").stderr.endswith("results: out\nreport: out/report.html\n")
    browser.show(scree.folder / "out/report.html")
    assert browser.title == "<b>it's & so" and browser.at("#legend").text == AWKWARD and is_blue(browser.pixels()).any()
    assert browser.plots()["Radial voidage"] == ["voidage", "bulk", "de Klerk"] and not browser.find_elements(
        "tag name", "img"
    )

    study = {
        "scene": name,
        "seeds": 2,
        "variants": {AWKWARD: {}, "light": {"materials.m.density": 750}, "bad": {"seeed": 1}},
    }
    assert scree.call("compare", scree.write(study, "study.yaml"), "--out", "study").returncode == 1
    browser.show(scree.folder / "study/compare.html")
    plots, table = browser.plots(), browser.at("#figures").text
    assert plots["Coordination"] == [AWKWARD, AWKWARD, "light", "light"] and "de Klerk" in plots["Radial voidage"]
    heavy, light = re.search(r"Bulk density\s+([\d.]+) kg/m³\s+([\d.]+) kg/m³\s+–", table).groups()
    assert float(heavy) == approx(1500 / (2.25 - 0.0625), rel=0.003) == 2 * float(light) and AWKWARD in table
    assert "seeed" in browser.at("#warnings").text and not browser.find_elements("tag name", "img")
    assert "\"'=1+1" in (scree.folder / "study/compare.csv").read_text()


def test_a_preview(scree, browser):
    assert scree.call("check", ROOT / "configs/reactor_fill.yaml", "--preview", "seen.html").returncode == 0
    browser.show(scree.folder / "seen.html")
    rows = np.flatnonzero((browser.pixels()[..., 3] > 0).any(1))
    assert "preview" in browser.at("#lead").text and is_blue(browser.pixels()).any() and np.ptp(rows) > 100
    assert not browser.at("#player").is_displayed() and [path.name for path in scree.folder.iterdir()] == ["seen.html"]

    funnel = ROOT / "sdk/templates/boundary/scene.yaml"
    assert scree.call("check", funnel, "--preview", "seen.html", "--plugin-dir", TEMPLATE_PLUGINS).returncode == 0
    browser.show(scree.folder / "seen.html")
    assert (browser.pixels()[..., 3] > 0).mean() > 0.05
    name = scree.write(cubic())
    before = (scree.folder / name).read_text()
    done = scree.call("check", name, "--preview", name)
    assert (
        done.returncode == 2
        and "not a page that Scree wrote" in done.stderr
        and (scree.folder / name).read_text() == before
    )


def test_the_page_of_a_curve(scree, browser):
    done = scree.call("plugin", "curve", ROOT / "configs/small_fill.yaml", "--beside", "hooke", "--out", "out")
    assert done.returncode == 0, done.stderr
    browser.show(scree.folder / "out/curve.html")
    assert browser.plots()["Normal force"] == ["hertz_mindlin", "hooke"]


def test_the_report_draws_bonds_by_their_force_and_particles_by_their_temperature(scree, browser):
    """A cantilever is stretched along its top and pressed along its bottom, and its hook is hot."""
    (scree.folder / "hooks.csv").write_text("x,y,z\n-0.012,0,0\n-0.012,0,0.012\n")
    hooks = {"type": "fixed_particles", "species": "p", "path": "hooks.csv", "temperature": 400}
    described = bonded(
        [{"position": at} for at in grid(5, 1, 2)],
        {"gap": 0.007},
        boundaries=[hooks],
        gravity=[0, 0, -10],
        time={"duration": 0.002},
        contact={"law": ["hertz_mindlin", "conduction"]},
        outputs=["report", "bonds"],
    )
    described["materials"]["m"].update(conductivity=1, heat_capacity=1)
    browser.show(scree.run(described).folder / "report.html")
    spheres = browser.pixels()
    Select(browser.at("#colour")).select_by_visible_text("bond force")
    lines = browser.pixels()
    red, blue = (np.nonzero(sign * (lines[..., 0] - lines[..., 2]) > 30)[0] for sign in (1, -1))
    assert red.mean() < blue.mean() - 5 and (lines[..., 3] > 0).sum() < (spheres[..., 3] > 0).sum()
    Select(browser.at("#colour")).select_by_visible_text("temperature")
    assert (
        re.search(r"Temperature\s+293.\d K\s+400 K", browser.at("#legend").text) and "Broken bonds" in browser.plots()
    )
