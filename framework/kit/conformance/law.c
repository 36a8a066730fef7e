/* Checks for laws and bonds. */
#include "checks.h"

#include <scree/random.h>

#include <string.h>

enum { WALK_LEGS = 12, LEG_STEPS = 25, WALK_STEPS = WALK_LEGS * LEG_STEPS, FINE_STEPS = 1000 };
enum {
    INPUT_COLUMNS = offsetof(scree_contact_block, force) / sizeof(scree_column),
    ALL_COLUMNS = offsetof(scree_contact_block, count) / sizeof(scree_column)
};
static const double DEPTH = PROBE_DEPTH, ROUNDING = 1e-7;

static contact_pose corner(uint64_t walk, int number) {
    if (number == 0) return (contact_pose){0};
    scree_random random = scree_random_stream(walk, (uint64_t)number);
    /* Some walks stick, and some slide. */
    const double reach = DEPTH * pow(10, -(double)(walk % 3));
    scree_vec side = scree_random_in_box(&random, (scree_box){vec(-reach, -reach, -reach), vec(reach, reach, reach)});
    return (contact_pose){DEPTH * (0.2 + 1.8 * scree_random_uniform(&random)), side.x, side.y / PROBE_RADIUS,
                          side.z / PROBE_RADIUS};
}

/* A point of a random path that stays in touch. Steps count from 1. */
static contact_pose along(uint64_t walk, int step) {
    int leg = (step - 1) / LEG_STEPS;
    return pose_between(corner(walk, leg), corner(walk, leg + 1), (double)(step - leg * LEG_STEPS) / LEG_STEPS);
}

static double step_of(uint64_t walk) { return walk % 2 ? 10 * FAST_STEP : 1e3 * FAST_STEP; }

static void open_walker(const probe *held, contact_rig *rig, uint64_t walk, bool is_swapped) {
    probe_open_rig(held, rig, is_swapped);
    rig->footprint = walk % 4 < 2 ? 0 : 2 * sqrt(PROBE_RADIUS * DEPTH);
}

static bool is_finite(const contact_rig *rig) {
    double sum = vec_norm(rig->force) + vec_norm(rig->torque) + rig->energy + rig->flux;
    for (int h = 0; h < rig->laws->history_count; h++) sum += rig->batch.history[h][0];
    return isfinite(sum);
}

static bool finite_values(probe *held, scree_error *error) {
    const struct {
        const char *when;
        contact_pose first, second;
        double step;
    } CASES[] = {{"on the first call, when the step is 0", {DEPTH}, {DEPTH}, 0},
                 {"at rest", {DEPTH}, {DEPTH}, FAST_STEP},
                 {"with no sliding", {DEPTH}, {2 * DEPTH}, FAST_STEP},
                 {"at a grazing touch", {SCREE_TINY}, {SCREE_TINY, DEPTH}, FAST_STEP},
                 {"in a fast release", {DEPTH}, {1e-9 * DEPTH, DEPTH}, 1e-3 * FAST_STEP},
                 {"at a deep overlap", {DEPTH}, {2 * PROBE_RADIUS, DEPTH, 1, 1}, FAST_STEP}};
    contact_rig rig;
    for (size_t k = 0; k < sizeof CASES / sizeof *CASES; k++) {
        probe_open_rig(held, &rig, false);
        for (int call = 0; call < 2; call++) {
            contact_move(&rig, call ? CASES[k].second : CASES[k].first, CASES[k].step);
            if (!is_finite(&rig))
                return scree_fail(error, "a force, an energy or the history is not finite %s", CASES[k].when);
        }
    }
    for (uint64_t walk = 0; walk < 12; walk++) {
        open_walker(held, &rig, walk, false);
        for (int step = 1; step <= WALK_STEPS; step++) {
            contact_move(&rig, along(walk, step), step_of(walk));
            if (!is_finite(&rig))
                return scree_fail(error, "a force, an energy or the history is not finite at an overlap of %.3g m",
                                  rig.pose.overlap);
        }
    }
    return true;
}

static double size_of(scree_vec force, scree_vec torque, double energy) {
    return vec_norm(force) + vec_norm(torque) / PROBE_RADIUS + fabs(energy) / DEPTH;
}

/* Turns the contact and the vectors that it declares, as the host does. */
static void turn_contact(contact_rig *rig, const scree_law *law, scree_quat turn) {
    rig->turn = quat_mul(turn, rig->turn);
    for (size_t v = 0; v < (size_t)law->tangent_vectors; v++)
        scree_set_column_vec(rig->batch.history + 3 * v, 0,
                             quat_rotate(turn, scree_column_vec(rig->batch.history + 3 * v, 0)));
}

/* The greatest difference, over the greatest force, that it makes to swap the bodies or to turn them at some step. */
static double mismatch(const probe *held, bool is_swapped, int turning_step) {
    double worst = 0;
    for (uint64_t walk = 0; walk < 12; walk++) {
        contact_rig plain, other;
        scree_random random = scree_random_stream(walk, 0);
        double most = SCREE_TINY, gap = 0;
        open_walker(held, &plain, walk, false), open_walker(held, &other, walk, is_swapped);
        for (int step = 1; step <= WALK_STEPS; step++) {
            if (step == turning_step) turn_contact(&other, held->law, scree_random_orientation(&random));
            contact_move(&plain, along(walk, step), step_of(walk)),
                contact_move(&other, along(walk, step), step_of(walk));
            most = scree_max(most, size_of(plain.force, plain.torque, plain.energy));
            gap = fmax(gap, size_of(vec_sub(plain.force, other.force), vec_sub(plain.torque, other.torque),
                                    plain.energy - other.energy));
        }
        worst = fmax(worst, gap / most);
    }
    return worst;
}

static bool symmetry(probe *held, scree_error *error) {
    double off = mismatch(held, true, 0);
    return off < ROUNDING ||
           scree_fail(error, "swapping the two bodies and their materials changes the result by %.2g%%", 100 * off);
}

static bool frame(probe *held, scree_error *error) {
    double off = mismatch(held, false, 1);
    return off < ROUNDING ||
           scree_fail(error,
                      "turning the axes changes the result by %.2g%%; work with vectors, not with their components",
                      100 * off);
}

static double *column(scree_contact_block *block, int number) {
    return (double *)((char *)block + (size_t)number * sizeof(scree_column));
}

static void copy_lane(scree_batch *to, size_t lane, scree_batch *from) {
    for (int c = 0; c < ALL_COLUMNS; c++) column(&to->contacts, c)[lane] = column(&from->contacts, c)[0];
    for (int c = 0; c < SCREE_MAX_HISTORY; c++)
        to->history[c][lane] = from->history[c][0], to->coefficients[c][lane] = from->coefficients[c][0];
}

static bool is_same(double a, double b) { return a == b || (isnan(a) && isnan(b)); }

static bool lane_matches(scree_batch *block, size_t lane, scree_batch *alone) {
    bool same = true;
    for (int c = 0; c < ALL_COLUMNS; c++)
        same &= is_same(column(&block->contacts, c)[lane], column(&alone->contacts, c)[0]);
    for (int c = 0; c < SCREE_MAX_HISTORY; c++) same &= is_same(block->history[c][lane], alone->history[c][0]);
    return same;
}

static bool walk_together(const probe *held, contact_rig *rigs, scree_error *error) {
    scree_batch block;
    for (size_t lane = 0; lane < SCREE_BLOCK; lane++) open_walker(held, &rigs[lane], lane, lane % 3 == 1);
    for (int step = 1; step <= 2 * SCREE_BLOCK; step++) {
        block = (scree_batch){.contacts = {.count = (size_t)step % SCREE_BLOCK + 1, .step = step_of(1)}};
        for (size_t lane = 0; lane < SCREE_BLOCK; lane++) {
            contact_stage(&rigs[lane], along(lane, step), step_of(1));
            copy_lane(&block, lane, &rigs[lane].batch);
            contact_resolve(&rigs[lane], along(lane, step));
        }
        held->law->apply(&block.contacts, block.coefficients, block.history);
        for (size_t lane = 0; lane < block.contacts.count; lane++)
            if (!lane_matches(&block, lane, &rigs[lane].batch))
                return scree_fail(error, "contact %zu of a block of %zu gets other bits than it does alone", lane,
                                  block.contacts.count);
    }
    return true;
}

static bool batch_size(probe *held, scree_error *error) {
    contact_rig *rigs = aligned_alloc(_Alignof(contact_rig), SCREE_BLOCK * sizeof *rigs);
    bool ok = rigs ? walk_together(held, rigs, error) : scree_fail(error, "out of memory");
    free(rigs);
    return ok;
}

static bool keeps_to_its_own(const probe *held, contact_rig *rig, contact_pose to, scree_error *error) {
    const double MARK = 0.123456789;
    scree_batch *batch = &rig->batch;
    for (int h = held->law->history_count; h < SCREE_MAX_HISTORY; h++) batch->history[h][0] = MARK;
    contact_stage(rig, to, step_of(0));
    scree_batch before = *batch;
    contact_resolve(rig, to);
    bool overran = batch->contacts.overran;
    for (int h = held->law->history_count; h < SCREE_MAX_HISTORY; h++) overran |= batch->history[h][0] != MARK;
    if (overran)
        return scree_fail(error, "it writes more history than the %d values that it declares",
                          held->law->history_count);
    for (int c = 0; c < INPUT_COLUMNS; c++)
        if (column(&batch->contacts, c)[0] != column(&before.contacts, c)[0])
            return scree_fail(error, "it changes its input, which later laws read");
    for (size_t v = 0; v < (size_t)held->law->tangent_vectors; v++)
        if (fabs(batch->history[3 * v + 2][0]) > ROUNDING * vec_norm(scree_column_vec(batch->history + 3 * v, 0)))
            return scree_fail(error,
                              "history %zu to %zu is declared as a tangent vector, but leaves the contact's plane",
                              3 * v, 3 * v + 2);

    /* Each is far too small to change what the law adds. */
    const scree_contact_block *alone = &batch->contacts;
    const double nudge = 1e-6 * size_of(rig->force, rig->torque, rig->energy);
    before.contacts.force[1][0] += nudge, before.contacts.torque[1][0] += nudge * PROBE_RADIUS,
        before.contacts.energy[0] += nudge * DEPTH;
    held->law->apply(&before.contacts, before.coefficients, before.history);
    const char *lost = before.contacts.force[1][0] == alone->force[1][0]     ? "force"
                       : before.contacts.torque[1][0] == alone->torque[1][0] ? "torque"
                       : before.contacts.energy[0] == alone->energy[0]       ? "energy"
                                                                             : NULL;
    return !lost || nudge == 0 ||
           scree_fail(error, "it sets the %s, and so drops that of the laws before it; add to it", lost);
}

static bool state(probe *held, scree_error *error) {
    if (held->materials && held->materials->has_overrun)
        return scree_fail(error, "`mix` writes more than the %d coefficients that it declares",
                          held->law->coefficient_count);
    contact_rig rig;
    open_walker(held, &rig, 2, false);
    for (int step = 1; step <= WALK_STEPS; step++)
        if (!keeps_to_its_own(held, &rig, along(2, step), error)) return false;
    /* A bond's frame turns with it. */
    return !held->materials || mismatch(held, false, 1) >= ROUNDING ||
           mismatch(held, false, WALK_STEPS / 2) < ROUNDING ||
           scree_fail(
               error,
               "its history does not turn with the contact; put vectors first, and count them in `tangent_vectors`");
}

/* Adds to `error_bound` what the sum of the work may be off by: more for increments than for a spring's smooth force.
 */
static void glide(contact_rig *rig, contact_pose to, double step, double *error_bound) {
    const contact_pose from = rig->pose;
    for (int k = 1; k <= FINE_STEPS; k++) {
        const double before = rig->work;
        contact_move(rig, pose_between(from, to, (double)k / FINE_STEPS), step);
        *error_bound += fabs(rig->work - before) * (from.overlap == to.overlap ? 3.0 : 0.01) / FINE_STEPS;
    }
}

/* Moves aside at one depth and back at another, twice over. */
static bool go_round(const probe *held, contact_pose aside, double out, double back, double step, scree_error *error) {
    contact_rig rig;
    double error_bound = 0;
    probe_open_rig(held, &rig, false);
    rig.footprint = aside.shear == 0 ? 2 * sqrt(PROBE_RADIUS * DEPTH) : 0;
    for (int k = 0; k < 8; k++) {
        contact_pose to = k % 4 == 1 || k % 4 == 2 ? aside : (contact_pose){0};
        to.overlap = k % 4 < 2 ? out : back;
        glide(&rig, to, step, &error_bound);
    }
    glide(&rig, (contact_pose){0}, step, &error_bound);
    return !(rig.work < -error_bound) ||
           scree_fail(error, "it gives %.3g J over a %s closed path: %s at an overlap of %.3g m, and back at %.3g m%s",
                      -rig.work, step == SLOW_STEP ? "slow" : "fast",
                      aside.shear != 0  ? "shear"
                      : aside.roll != 0 ? "roll"
                                        : "twist",
                      out, back, step == SLOW_STEP && aside.shear != 0 ? "; see scree_ease_grip" : "");
}

static bool closed_paths(probe *held, scree_error *error) {
    for (int k = 0; k < 36; k++) {
        const double reach = DEPTH * pow(10, -(k % 3) - 0.5), angle = reach / PROBE_RADIUS;
        const contact_pose asides[] = {{.shear = reach}, {.roll = angle}, {.twist = angle}};
        const bool presses = k / 9 % 2;
        if (!go_round(held, asides[k / 3 % 3], presses ? DEPTH / 2 : 2 * DEPTH, presses ? 2 * DEPTH : DEPTH / 2,
                      k < 18 ? SLOW_STEP : FAST_STEP, error))
            return false;
    }
    return true;
}

/* What a spring gives back on release is what it must report as stored. An open stiffness is chosen from that. */
static bool stored_energy(probe *held, scree_error *error) {
    contact_rig rig;
    probe_open_rig(held, &rig, false);
    /* A law that pulls across a gap has some at the touch already. */
    if (held->law->reach) contact_move(&rig, (contact_pose){0}, SLOW_STEP);
    const double at_touch = rig.energy;
    glide(&rig, (contact_pose){DEPTH}, SLOW_STEP, &(double){0});
    const double reported = rig.energy - at_touch, given = rig.work;
    double returned = 0, pulled = 0;
    for (int k = FINE_STEPS; k-- > 0;) {
        const double before = rig.work;
        contact_move(&rig, (contact_pose){DEPTH * k / FINE_STEPS}, SLOW_STEP);
        returned += scree_max(before - rig.work, 0), pulled += scree_max(rig.work - before, 0);
    }
    const double slack = 0.02 * (fabs(given) + returned);
    return (reported >= returned - pulled - slack && reported <= scree_max(given, returned) + slack) ||
           scree_fail(error, "it reports %.3g J as stored, but took %.3g J to press, and gave %.3g J back", reported,
                      given, returned);
}

static bool within(const char *what, double seen, double declared, double overlap, scree_error *error) {
    return !(seen > 1.01 * declared + 1e-9 * (fabs(seen) + 1)) ||
           scree_fail(
               error,
               "its %s is %.4g at an overlap of %.3g m, but its bounds say %.4g; the time step would be too long", what,
               seen, overlap, declared);
}

/* What it takes to move on from here: slowly for a spring, and the more that it takes quickly for a damper. */
static void resist(const contact_rig *rig, contact_pose to, double *spring, double *damper) {
    contact_rig slow = *rig, fast = *rig;
    contact_move(&slow, to, SLOW_STEP), contact_move(&fast, to, FAST_STEP);
    const contact_pose from = rig->pose;
    const double way = to.overlap - from.overlap + to.shear + to.roll + to.twist;
    /* The work is the way times the mean of the loads at its ends. */
    *spring = 2 * (slow.work - rig->work - rig->force.z * (to.overlap - from.overlap)) / (way * way);
    *damper = 2 * (fast.work - slow.work) / (way * way) * FAST_STEP;
}

static bool small_moves(const contact_rig *rig, scree_law_bounds most, scree_error *error) {
    const double at = rig->pose.overlap, nudge = DEPTH * 1e-6;
    const double critical =
        2 * sqrt(PROBE_MASS * scree_max(most.normal_stiffness + rig->preload, most.tangential_stiffness));
    most.turning_stiffness += most.turning_area * (most.normal_stiffness + rig->preload);
    const struct {
        const char *name;
        contact_pose to;
        double most;
    } MOVES[] = {{"normal stiffness", {at + nudge}, INFINITY},
                 {"tangential stiffness", {at, .shear = nudge}, most.tangential_stiffness},
                 {"turning stiffness in rolling", {at, .roll = nudge / PROBE_RADIUS}, most.turning_stiffness},
                 {"turning stiffness in twisting", {at, .twist = nudge / PROBE_RADIUS}, most.turning_stiffness}};
    contact_rig still = *rig;
    still.work = 0;
    for (int k = 0; k < 4; k++) {
        double spring, damper, twice;
        resist(&still, MOVES[k].to, &spring, &damper);
        if (k < 2 &&
            !within("damping ratio", damper / critical, most.damping_ratio + most.viscosity / critical, at, error))
            return false;
        if (k == 0) continue;
        if (spring < 0) return scree_fail(error, "its %s is negative: it helps the motion along", MOVES[k].name);
        /* Friction with no spring in it has no stiffness to declare. */
        resist(&still, pose_between(rig->pose, MOVES[k].to, 2), &twice, &damper);
        const double slight = 1e-4 * (most.normal_stiffness + rig->preload) * (k > 1 ? PROBE_RADIUS * PROBE_RADIUS : 1);
        if (twice > 0.9 * spring && !within(MOVES[k].name, spring - slight, MOVES[k].most, at, error)) return false;
    }
    return true;
}

static bool bounds(probe *held, scree_error *error) {
    const double TURNING_POINTS[] = {DEPTH / 100, DEPTH, DEPTH / 10, 10 * DEPTH, DEPTH};
    contact_rig rig;
    probe_open_rig(held, &rig, false);
    contact_move(&rig, (contact_pose){TURNING_POINTS[0]}, SLOW_STEP);
    double deepest = 0;
    for (int k = FINE_STEPS + 1; k <= 5 * FINE_STEPS; k++) {
        const int leg = (k - 1) / FINE_STEPS;
        const contact_pose from = rig.pose, to = pose_between((contact_pose){TURNING_POINTS[leg - 1]},
                                                              (contact_pose){TURNING_POINTS[leg]},
                                                              (double)(k - leg * FINE_STEPS) / FINE_STEPS);
        const double before = rig.force.z;
        contact_move(&rig, to, SLOW_STEP);
        deepest = scree_max(deepest, to.overlap);
        const scree_law_bounds most = held->law->bounds(held->coefficients[0], PROBE_RADIUS, deepest);
        if (!isfinite(most.normal_stiffness + most.tangential_stiffness + most.damping_ratio + most.friction))
            return scree_fail(error, "its bounds are not finite");
        if (!within("normal stiffness", (rig.force.z - before) / (to.overlap - from.overlap),
                    most.normal_stiffness + rig.preload, to.overlap, error))
            return false;
        if (k % 100 == 0 && !small_moves(&rig, most, error)) return false;
    }
    return true;
}

static bool holds(probe *held, scree_error *error) {
    contact_rig rig;
    probe_open_rig(held, &rig, false);
    for (int k = 1; k <= 10; k++) contact_move(&rig, (contact_pose){1e-4 * k * DEPTH}, SLOW_STEP);
    return !probe_has_broken(&rig) || scree_fail(error, "it breaks at a strain of under 1e-5");
}

static bool proportion(probe *held, scree_error *error) {
    double forces[2];
    if (!held->materials->stiffness_name) return true;
    for (int k = 0; k < 2; k++) {
        contact_rig rig;
        probe_set_stiffness(held, k ? 4 * held->materials->chosen_stiffness : held->materials->chosen_stiffness);
        probe_open_rig(held, &rig, false);
        contact_move(&rig, (contact_pose){DEPTH}, 0);
        forces[k] = rig.force.z;
    }
    return fabs(forces[1] - 4 * forces[0]) < ROUNDING * forces[1] ||
           scree_fail(error, "four times its '%s' gives %.4g times the force, so it cannot be its `stiffness`",
                      held->law->stiffness, forces[1] / forces[0]);
}

static bool plain(probe *held, scree_error *error) {
    if (held->law->parts & ~(unsigned)(SCREE_NORMAL_PART | SCREE_TANGENTIAL_PART))
        return scree_fail(error, "it sets `is_plain`, but gives more than a normal and a tangential force");
    contact_rig rig;
    probe_open_rig(held, &rig, false);
    for (int k = 1; k < 2 * FINE_STEPS; k++) {
        const double share = 1 - fabs((double)k / FINE_STEPS - 1);
        contact_move(&rig, (contact_pose){DEPTH * share * share}, SLOW_STEP);
        /* A damper that may pull does so by far less at this speed. */
        if (rig.force.z <
            -1e-6 * DEPTH * held->law->bounds(held->coefficients[0], PROBE_RADIUS, DEPTH).normal_stiffness)
            return scree_fail(error,
                              "it sets `is_plain`, but pulls at an overlap of %.3g m; impulses would ignore that",
                              rig.pose.overlap);
    }
    return true;
}

static bool flux(probe *held, scree_error *error) {
    contact_rig rig;
    probe_open_rig(held, &rig, false);
    for (int step = 1; step <= WALK_STEPS; step++) {
        contact_move(&rig, along(0, step), step_of(0));
        const double conductance = rig.flux / (rig.batch.contacts.carried[1][0] - rig.batch.contacts.carried[0][0]);
        if (conductance < 0) return scree_fail(error, "its flux runs from the lower value to the higher");
        if (!within("conductance", conductance,
                    held->law->bounds(held->coefficients[0], PROBE_RADIUS, rig.pose.overlap).conductance,
                    rig.pose.overlap, error))
            return false;
    }
    contact_rig swapped;
    probe_open_rig(held, &rig, false), probe_open_rig(held, &swapped, true);
    contact_move(&rig, (contact_pose){DEPTH}, 0), contact_move(&swapped, (contact_pose){DEPTH}, 0);
    return fabs(rig.flux + swapped.flux) <= ROUNDING * fabs(rig.flux) ||
           scree_fail(error, "swapping the two bodies does not just reverse its flux");
}

static bool carries(const scree_plugin *plugin) { return scree_quantity_of(plugin) != NULL; }
static bool is_bond(const scree_plugin *plugin) { return plugin->kind == SCREE_BOND; }
static bool says_plain(const scree_plugin *plugin) {
    return plugin->kind == SCREE_LAW && ((const scree_law *)plugin)->is_plain;
}
static bool is_normal(const scree_plugin *plugin) {
    return plugin->kind == SCREE_BOND || ((const scree_law *)plugin)->parts & SCREE_NORMAL_PART;
}
static bool names_stiffness(const scree_plugin *plugin) {
    return plugin->kind == SCREE_LAW && is_normal(plugin) && ((const scree_law *)plugin)->stiffness;
}

const check LAW_CHECKS[] = {{"finite", .on_probe = finite_values},
                            {"symmetry", .on_probe = symmetry},
                            {"frame", .on_probe = frame},
                            {"batch", .on_probe = batch_size},
                            {"state", .on_probe = state},
                            {"closed_path", .on_probe = closed_paths},
                            {"stored_energy", .on_probe = stored_energy, .applies = is_normal},
                            {"bounds", .on_probe = bounds},
                            {"stiffness", .on_probe = proportion, .applies = names_stiffness},
                            {"plain", .on_probe = plain, .applies = says_plain},
                            {"flux", .on_probe = flux, .applies = carries},
                            {"holds", .on_probe = holds, .applies = is_bond},
                            {0}};
