"""`scree plugin test`: every built-in passes, and each check fails a plugin that has its mistake."""
import re

import pytest

from authoring import KINDS, changed, compile_plugin, template
from runner import BUILT_IN, ROOT, TEMPLATE_PLUGINS, cases

PUSH = "double push = scree_push(contact, k * contact->overlap, dashpot);"
STORE = "contact->energy += k * contact->overlap * contact->overlap / 2;"
GRIP = "scree_grip(contact, history, k * (2.0 / 7), dashpot * sqrt(2.0 / 7), c[FRICTION] * push);"
BOX = "facts->box = (scree_box){vec_scale(half, -1), half};"
MASS = """facts->volume = SCREE_PI * 1.6e-7;
    facts->inertia = sym_scale(sym_diagonal(8.5e-6 + 1e-4 / 12, 8.5e-6 + 1e-4 / 12, 1.7e-5), facts->volume);"""
PULL = "link->energy = tension * stretch / 2;"
LOADS = "scree_add_body_loads(world->host, begin, end);"
ROLL = """scree_vec held = vec_step(vec(history[3], history[4], history[5]), -10 * contact->step,
                                    vec_across(contact->spin, contact->normal));
    history[3] = held.x, history[4] = held.y, history[5] = held.z;
    contact->torque = vec_add(contact->torque, held);"""
VERTICES = """
static scree_vertices drawn(const void *self) {
    static const scree_vec POINTS[] = {{%s, 0, 0}}, NORMALS[] = {{%s, 0, 0}};
    return (scree_vertices){1, POINTS, NORMALS, 1};
}
static const scree_vertices_table TABLE = {drawn};
static const scree_ability ABILITIES[] = {{SCREE_VERTICES, &TABLE}, {0}};
static const scree_shape SHAPE"""


def after(piece, more):
    return piece, piece + more


def with_vertex(x, normal):
    return "static const scree_shape SHAPE", VERTICES % (x, normal), "sizeof(ring)}", "sizeof(ring), ABILITIES}"


# The source, the check that must fail, words of its message, and the mistake.
FAULTS = [
    ("field", "declarations", "UDUNITS", ('"Pa s"', '"Pas"')),
    ("bond", "declarations", "from 0 to 1", ('.fallback = "0.05"', '.fallback = "5"')),
    ("shape", "declarations", "example", (', .example = "6 mm"', "")),
    ("law", "finite", "step is 0", after(PUSH, "push += 0 * contact->overlap / contact->step;"
                                         "contact->energy += push - push;")),
    ("law", "symmetry", "swapping", ("materials->mixed[1]", "materials->first[1]")),
    ("law", "frame", "axes", after(STORE, "contact->force.x -= dashpot * contact->velocity.x;")),
    ("law", "batch", "alone", after(STORE, "static double last; contact->energy += 1e-9 * last; last = push;")),
    ("law", "state", "more history", after(STORE, "history[3] = contact->overlap;")),
    ("law", "state", "tangent_vectors", (".tangent_vectors = 1,", "")),
    ("law", "state", "coefficients", after("c[FRICTION] = materials->mixed[1];", "c[COEFFICIENTS] = 1;")),
    ("law", "state", "sets the force", (PUSH, "contact->force = vec(0, 0, 0);" + PUSH)),
    # The textbook's shear force: the present stiffness times the whole displacement.
    ("law", "closed_path", "slow closed path: shear", (GRIP, """
        scree_vec slip = vec_step(vec(history[0], history[1], history[2]), contact->step,
                                  vec_across(contact->velocity, contact->normal));
        history[0] = slip.x, history[1] = slip.y, history[2] = slip.z;
        contact->force = vec_step(contact->force, -0.2 * k * sqrt(contact->overlap / 1e-3), slip);""")),
    ("law", "closed_path", "fast", ("contact->overlap, dashpot)", "contact->overlap, -dashpot / 10)")),
    ("law", "stored_energy", "stored", ("contact->overlap / 2;", "contact->overlap;")),
    ("law", "bounds", "normal stiffness", ("{c[STIFFNESS],", "{c[STIFFNESS] / 2,")),
    ("law", "bounds", "tangential stiffness", ("c[STIFFNESS] * 2 / 7", "0")),
    ("law", "bounds", "damping ratio", ("c[DAMPING_RATIO], c[FRICTION]}", "0, c[FRICTION]}")),
    ("law", "stiffness", "four times", ("((const settings *)self)->stiffness", "1e3 + ((settings *)self)->stiffness")),
    ("law", "state", "sets the energy", (STORE, STORE.replace("+=", "="))),
    ("law", "state", "sets the torque", after(STORE, "contact->torque = vec_scale(contact->spin, -1e-9);")),
    ("law", "bounds", "damping ratio", ("dashpot * sqrt(2.0 / 7)", "dashpot * 30")),
    ("law", "bounds", "in rolling", (*after(STORE, ROLL), "COEFFICIENTS, 3)", "COEFFICIENTS, 6)")),
    ("law", "plain", "pulls", after(STORE, "contact->force = vec_step(contact->force, -1e-3, contact->normal);")),
    ("law", "runs", "through the floor|inside a wall", (
        "k * contact->overlap, dashpot)", "1e-9 * k * contact->overlap, 0)", '.stiffness = "stiffness",', "",
        "((const settings *)self)->stiffness", "1e4")),
    ("law", "repeats", "other bits", ("c[FRICTION] = materials->mixed[1];",
                                      "static int calls; c[FRICTION] = 0.3 + 1e-3 * calls++;")),
    ("shape", "extent", "outside its `box`", ("shape->length / 2);", "shape->length / 2.5);")),
    ("shape", "extent", "convex", after(BOX, "facts->convex = true;")),
    ("shape", "extent", "width", after(BOX, "facts->width = 1;")),
    ("shape", "extent", "reach", after(BOX, "facts->reach = half.x;")),
    ("shape", "distance", "a metre", ("return scree_corner_distance(", "return 2 * scree_corner_distance(")),
    ("shape", "distance", "missed", ("double to_wall =", "double to_wall = r > 0.01 ? 1 :")),
    ("shape", "batch", "alone", ("SCREE_DISTANCE_LOOP(distances, ring, distance)", """
        static void distances(const void *self, size_t n, const double *x, const double *y, const double *z,
                              double *d) {
            for (size_t i = 0; i < n; i++) d[i] = distance(self, vec(x[i], y[i], z[i])) + 1e-12 * (double)i;
        }""")),
    ("shape", "mass", "its volume is", after(BOX, MASS + "facts->volume *= 1.02;")),
    ("shape", "area", "its surface has", after(BOX, "facts->area = 1e-4;")),
    ("shape", "mass", "centre", after(BOX, MASS + "facts->centre.z = half.z / 50;")),
    ("shape", "mass", "inertia is .*%", after(BOX, MASS + "facts->inertia.zz *= 1.05;")),
    ("shape", "mass", "inertia is not positive", after(BOX, MASS + "facts->inertia = (scree_sym){0};")),
    ("shape", "mesh", "off the surface", with_vertex(0.01, 1)),
    ("shape", "mesh", "inward", with_vertex(0.005, -1)),
    ("shape/capsule.c", "gradient", "gradient", ("return 1;", "faces[0].normal = vec(0, 0, 1); return 1;")),
    ("shape/capsule.c", "gradient", "curvature", ("return 1;", "faces[0].curvature = (scree_sym){0}; return 1;")),
    ("shape/capsule.c", "support", "beyond|off the surface", (".rounding = r", ".rounding = 0.9 * r")),
    ("integrator", "order", "falls at order [01]", (
        "vec_scale(now, 4), earlier", "vec_scale(now, 7), earlier",
        "vec_step(recall(state), 2, body->acceleration)", "vec(0, 0, 0)")),
    ("integrator", "order", "brick's", ("scree_drift(body, step);",
                                        "body->is_ball = true; scree_drift(body, step);")),
    ("integrator", "velocity", "carried", after("scree_drift(body, step);",
                                                "body->position = vec_step(body->position, step * step * step, now);")),
    ("detector", "contacts", "but it finds", ("query->anchor_count = 1;", "query->anchor_count = ball_is_first;")),
    ("detector", "depth", "half its depth", ("ball_is_first ? 1 : -1", "1")),
    ("solver", "flight", "parabola", (LOADS, "")),
    ("solver", "collision", "momentum", ("vec_scale(sum.force, -1),", "vec_scale(sum.force, -0.9),")),
    ("solver", "weight", "slot", (LOADS, LOADS + """for (size_t s = world->pairs->first_slot[begin];
        s < world->pairs->first_slot[end]; s++) world->pairs->slots[s] = (scree_slot){0};""")),
    ("solver", "loads", "takes_loads", (
        LOADS, "for (size_t i = begin; i < end; i++) p->force[2][i] -= 9.81 * p->mass[i];")),
    ("boundary", "walls", "gradient", ("vec_scale(ball.normal, -1)", "ball.normal")),
    ("source", "forecast", "forecasts 1", ("(size_t)source->count,", "1,")),
    ("source", "room", "overlap", ("(double)done->fired * source->interval", "(double)done->fired * 1e-3",
                                   "return false;", "return true;")),
    ("output", "writes", "missing or empty", ('fputs("time,x,y,z\\n", own->file)', "(void)0",
                                              "fprintf(own->file,", "printf(")),
    ("output", "reads", "only read", after("scree_vec centre = centre_of_mass(now);",
                                           "now->host->particles->velocity[0][0] = 0;")),
    ("output", "resumes", "findings.json differs", ("SCREE_KEEP(archive, ((tracker *)self)->highest);", "")),
    ("output", "resumes", "no `keep`", (".keep = keep", ".keep = NULL")),
    ("field", "bounds", "rate", ("on_speed * 10 / 3", "0")),
    ("field", "bounds", "rate", ("on_speed * 10 / 3", "on_speed")),
    ("field", "bounds", "at rest", (
        "body->torque = vec_step", "body->force.z += sin(body->time); body->torque = vec_step")),
    ("contact/law/conduction.c", "flux", "lower value", (
        "carried[1] - contact->carried[0]", "carried[0] - contact->carried[1]")),
    ("bond", "holds", "breaks", ("tension > bond->strength", "tension < bond->strength")),
    ("bond", "bounds", "negative", after(PULL, "link->torque = vec_scale(link->spin, 1e-3);")),
    ("bond", "declarations", "in SI", ('"N/m"', '"N/mm"')),
    ("bond", "declarations", "itself reads the key 'gap'", (
        "SCREE_PARAM(spring, strength)", 'SCREE_KEY("gap", spring, strength)')),
    ("field", "adds", "sets the force", ("vec_step(body->force,", "vec_step(vec(0, 0, 0),")),
    ("bond", "finite", "not finite", after(PULL, "link->energy += 0 / link->step;")),
    ("bond", "symmetry", "swapping", after(PULL, "link->force.z += tension / 10;")),
    ("bond", "frame", "axes", after(PULL, "link->force.x *= 2;")),
    ("bond", "batch", "alone", after(PULL, "static double last; link->energy += last; last = tension;")),
    ("bond", "state", "more history", after(PULL, "((double *)history)[0] = stretch;")),
    ("bond", "closed_path", "fast", ("-tension - damper", "-tension + damper")),
    ("bond", "stored_energy", "stored", (PULL, "")),
    ("bond", "bounds", "when stretched", ("tension = bond->stiffness * stretch;",
                                          "tension = bond->stiffness * stretch * (stretch > 0 ? 2 : 1);")),
]
SLOWEST = ("shape_mesh", "source_packing", "output_trajectory", "output_report", "output_stl", "output_voxels",
           "output_continuum", "output_bed", "shape_union", "shape_superquadric")
COMMON = {"declarations", "runs", "repeats"}


def source(name):
    return (ROOT / "plugins" / name).read_text() if "/" in name else template(name)


def verdicts(done):
    return {name: (word, message) for word, name, message in re.findall(r"^  (ok|FAIL) +(\w+)(.*)", done.stdout, re.M)}


@pytest.mark.long
@pytest.mark.parametrize("name", cases(sorted(file.stem for file in BUILT_IN.glob("*.so")), SLOWEST.__contains__))
def test_every_built_in_passes(scree, name):
    done = scree.call("plugin", "test", BUILT_IN / f"{name}.so")
    expected = {"computes"} if name.startswith("backend") else COMMON
    assert done.returncode == 0 and expected <= set(verdicts(done)), done.stdout + done.stderr
    assert not list(scree.folder.iterdir())


@pytest.mark.parametrize("kind", KINDS)
def test_each_check_of_a_template_passes_and_has_a_fault_here(scree, kind):
    done = scree.call("plugin", "test", TEMPLATE_PLUGINS / f"template_{kind}.so")
    assert done.returncode == 0, done.stdout + done.stderr
    # One piece of code checks that any kind resumes, and the outputs' faults try it.
    assert set(verdicts(done)) - {"resumes"} <= COMMON | {check for name, check, *_ in FAULTS if name.startswith(kind)}


@pytest.mark.long
@pytest.mark.parametrize("name, check, words, mistake", FAULTS, ids=[f"{f[0]}-{f[1]}-{f[2]}" for f in FAULTS])
def test_a_mistake_fails_its_check(scree, name, check, words, mistake):
    done = scree.call("plugin", "test", compile_plugin(changed(source(name), *mistake), scree.folder / "faulty.so"))
    word, message = verdicts(done)[check]
    assert done.returncode == 1 and word == "FAIL" and re.search(words, message), done.stdout


@pytest.mark.parametrize("code, words", [("raise(SIGKILL);", "signal: Killed"), ("_Exit(0);", "without a message")])
def test_the_command_survives_a_crash(scree, code, words):
    text = changed(template("field"), "#include", "#include <signal.h>\n#include <stdlib.h>\n#include",
                   *after("double scale = SCREE_PI * around->viscosity * body->radius;", code))
    done = scree.call("plugin", "test", compile_plugin(text, scree.folder / "crash.so"))
    seen = verdicts(done)
    assert done.returncode == 1 and seen["declarations"][0] == "ok" and words in seen["repeats"][1]


@pytest.mark.parametrize("part, runs", [("SCREE_ROLLING_PART", True), ("SCREE_TANGENTIAL_PART", False)])
def test_a_law_with_no_normal_force_is_checked_under_one(scree, part, runs):
    force = "contact->torque = vec_step(contact->torque, -1e-9, contact->spin);" if runs else GRIP
    text = changed(template("law"), "SCREE_NORMAL_PART | SCREE_TANGENTIAL_PART", part, STORE, "", GRIP, force, PUSH,
                   "double push = vec_dot(contact->force, contact->normal);", '.stiffness = "stiffness",', "",
                   ".is_plain = true,", "")
    done = scree.call("plugin", "test", compile_plugin(text, scree.folder / "part.so"))
    assert done.returncode == 0 and ("runs" in verdicts(done)) == runs, done.stdout


def test_set_gives_parameters(scree):
    ring = TEMPLATE_PLUGINS / "template_shape.so"
    assert "bore must be under" in scree.call("plugin", "test", ring, "--set", "bore=20 mm").stdout
    done = scree.call("plugin", "test", ring, "--set", "diameter=2", "--set", "bore=1", "--set", "length=1.5")
    assert done.returncode == 0, done.stdout
