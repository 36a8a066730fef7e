"""Other people's laws, stacked on the built-in ones."""
import numpy as np
import pytest

from authoring import changed, compile_plugin, template
from runner import SHAPES, material, scene

ADD_ON = """#include <scree/spring.h>
static const scree_property PROPERTIES[] = {%(property)s {{0}}};
static void mix(const void *self, const scree_material_pair *materials, double *c) {}
static scree_law_bounds bounds(const double *c, double radius, double overlap) {
    return (scree_law_bounds){.turning_stiffness = %(turning)g};
}
SCREE_KERNEL void add(scree_contact *contact, const double *c, double *h) { %(kernel)s }
SCREE_LAW_LOOP(apply, add, 0, %(history)d)
static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "add_on", "1", "for tests"}, %(parts)s, PROPERTIES,
                              .tangent_vectors = %(history)d / 3, .mix = mix, .bounds = bounds, SCREE_APPLY_LAW(apply)};
SCREE_EXPORT(&LAW.plugin);
"""
COHESION = {
    "property": "",
    "turning": 0,
    "history": 0,
    "parts": "0",
    "kernel": "contact->force = vec_step(contact->force, -0.01, contact->normal);",
}
ROLLING = {
    "property": "",
    "turning": 100,
    "history": 3,
    "parts": "SCREE_ROLLING_PART",
    "kernel": """
    scree_vec held = vec_step(vec(h[0], h[1], h[2]), -100 * contact->step, vec_across(contact->spin, contact->normal));
    held = vec_scale(held, scree_min(1e-3 * vec_dot(contact->force, contact->normal) / (vec_norm(held) + 1e-99), 1));
    h[0] = held.x, h[1] = held.y, h[2] = held.z;
    contact->torque = vec_add(contact->torque, held);""",
}
OWN_LAW = {"contact": {"law": {"type": "my_plugin", "stiffness": 1e4}}}
MINE = ("--plugin-dir", "mine")


def rolling_ball(scree, add_on, laws, **stuff):
    compile_plugin(ADD_ON % add_on, scree.folder / "mine/add_on.so")
    ball = [{"position": [0, 0, 0.005], "velocity": [0.1, 0, 0], "spin": [0, 20, 0]}]
    return scene(
        SHAPES["sphere"], ball, material(**stuff), boundaries=["plane"], contact={"law": laws}, time={"duration": 0.2}
    )


def test_a_stiff_rolling_spring_shortens_the_step_and_stops_a_ball(scree):
    end = scree.run(rolling_ball(scree, ROLLING, ["hertz_mindlin", "add_on"], youngs_modulus=1e8), *MINE)
    assert end.position[0, 0] == pytest.approx(0.1**2 / (2 * 1e-3 * 9.81 / (1.4 * 0.005)), rel=0.03)
    assert end.summary["step"] < 2 * np.sqrt(0.4 * end.final["mass"][0] * 0.005**2 / 100)
    assert scree.call("plugin", "test", "mine/add_on.so").returncode == 0
    assert scree.call("plugin", "curve", "scene.yaml", "--out", "curve", *MINE).returncode == 0
    assert np.genfromtxt(scree.folder / "curve/curve.csv", delimiter=",", names=True)["rolling_torque"].max() > 0


def test_the_normal_law_comes_first(scree):
    backwards = rolling_ball(scree, ROLLING, ["add_on", "hertz_mindlin"])
    assert "list 'hertz_mindlin' first" in scree.refuse(backwards, *MINE)


def test_adhesion_needs_a_modulus(scree):
    laws = ["hertz_mindlin", "add_on"]
    assert "give 'youngs_modulus'" in scree.refuse(rolling_ball(scree, COHESION, laws), *MINE)
    end = scree.run(rolling_ball(scree, COHESION, laws, youngs_modulus=1e7), *MINE)
    load = end.final["mass"][0] * 9.81 + 0.01
    assert end.summary["max_overlap"] == pytest.approx(
        (load / (4 / 3 * 1e7 / 0.91 * 0.005**0.5)) ** (2 / 3), rel=0.01
    )
    assert scree.call("plugin", "test", "mine/add_on.so").returncode == 0


def test_laws_that_mean_different_things_by_one_property_do_not_stack(scree):
    own = {**COHESION, "property": '{{SCREE_PROPERTY("friction"), "N", .help = "a force"}},'}
    assert "cannot stack" in scree.refuse(rolling_ball(scree, own, ["hooke", "add_on"]), *MINE)


@pytest.mark.parametrize(
    "kind, mistake, keys",
    [
        ("law", ("COEFFICIENTS, 3)", "COEFFICIENTS, 2)", ".tangent_vectors = 1,", ""), OWN_LAW),
        ("law", ("dashpot, COEFFICIENTS", "dashpot, 2"), OWN_LAW),
        (
            "bond",
            (
                "pull, 0)",
                "pull, 1)",
                "(void)history;",
                "*(double *)history = 1;",
                "SCREE_APPLY_BOND(apply)",
                ".apply = apply",
            ),
            {"bonds": [{"type": "my_plugin", "stiffness": 1, "strength": 1}]},
        ),
    ],
)
def test_a_plugin_that_keeps_more_than_it_declares_does_not_run(scree, kind, mistake, keys):
    compile_plugin(changed(template(kind), *mistake), scree.folder / "mine/faulty.so")
    pair = [{"position": [x, 0, 0], "velocity": [0, x, 0]} for x in (0, 0.01)]
    assert "is faulty" in scree.refuse(
        scene(SHAPES["sphere"], pair, material(youngs_modulus=1e7), time={"steps": 1}, **keys), *MINE
    )
