#include "scene.h"

#define OPTIONAL_VECTOR(member, unit) SCREE_PARAM(scene_motion, member), SCREE_VECTOR, unit, .fallback = SCREE_OPTIONAL
#define OPTIONAL_RECORD(member) SCREE_PARAM(scene_motion, member), SCREE_RECORD, .fallback = SCREE_OPTIONAL

static const scree_param VIBRATION[] = {
    {SCREE_PARAM(oscillation, amplitude), SCREE_VECTOR, "m", .help = "the furthest that it goes to either side"},
    {SCREE_PARAM(oscillation, frequency), SCREE_NUMBER, "Hz", SCREE_POSITIVE, .help = "cycles a second"},
    {0}};

static const scree_param TAPS[] = {
    {SCREE_PARAM(oscillation, amplitude), SCREE_VECTOR, "m", .help = "how far a tap takes it, before it comes back"},
    {SCREE_PARAM(oscillation, frequency), SCREE_NUMBER, "Hz", SCREE_POSITIVE, .help = "one over the length of a tap"},
    {SCREE_PARAM(oscillation, interval), SCREE_NUMBER, "s", SCREE_POSITIVE,
     .help = "from the start of one to that of the next"},
    {SCREE_PARAM(oscillation, count), SCREE_INTEGER, NULL, SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "by default they go on"},
    {0}};

static const scree_param WAYPOINT[] = {
    {SCREE_PARAM(waypoint, time), SCREE_NUMBER, "s", SCREE_NOT_NEGATIVE, .help = "later than the row before"},
    {SCREE_PARAM(waypoint, shift), SCREE_VECTOR, "m", .fallback = SCREE_OPTIONAL,
     .help = "from where it began; by default as in the row before"},
    {SCREE_PARAM(waypoint, angle), SCREE_NUMBER, "rad", .fallback = SCREE_OPTIONAL, .help = "about 'axis'; likewise"},
    {0}};

static const scree_param FREE[] = {
    {SCREE_PARAM(free_travel, along), SCREE_VECTOR, .help = "the way that the load pushes"},
    {SCREE_PARAM(free_travel, load), SCREE_NUMBER, "N", SCREE_NOT_NEGATIVE,
     .help = "the whole force, its weight included"},
    {SCREE_PARAM(free_travel, mass), SCREE_NUMBER, "kg", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "by default that of all the particles"},
    {SCREE_PARAM(free_travel, speed), SCREE_NUMBER, "m/s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "the most that it may reach"},
    {0}};

static const scree_param MOTION[] = {
    {OPTIONAL_VECTOR(velocity, "m/s"), .help = "a steady one"},
    {OPTIONAL_VECTOR(spin, "rad/s"), .help = "a steady one, by the right-hand rule"},
    {SCREE_PARAM(scene_motion, froude), SCREE_NUMBER, NULL, SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "or the spin squared, times its radius, over gravity"},
    {OPTIONAL_VECTOR(axis, NULL), .help = "of 'froude', or of a table's angles; by default the boundary's own"},
    {OPTIONAL_VECTOR(centre, "m"), .help = "a point on the axis; by default the boundary's origin"},
    {OPTIONAL_RECORD(vibration), .fields = VIBRATION, .help = "a sine wave"},
    {OPTIONAL_RECORD(taps), .fields = TAPS, .help = "single waves, with rests between them"},
    {SCREE_PARAM(scene_motion, table), SCREE_LIST, .fallback = SCREE_OPTIONAL, .fields = WAYPOINT,
     .item_size = sizeof(waypoint), .help = "it goes steadily from row to row, and then stays"},
    {OPTIONAL_RECORD(free), .fields = FREE, .help = "the particles and a load move it along one line"},
    {SCREE_PARAM(scene_motion, during), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,
     .help = "the stages in which it moves so"},
    {0}};

const scree_param *scene_motion_params(void) { return MOTION; }

/* Fills in what each row leaves out. */
static bool complete_table(scene_motion *motion, bool *turns, scree_error *error) {
    waypoint before = {0}, *rows = (waypoint *)motion->table.items;
    for (size_t k = 0; k < motion->table.count; before = rows[k++]) {
        const node *place = node_get(motion->place, "table")->entries[k].value;
        if (isnan(rows[k].angle)) rows[k].angle = before.angle;
        if (isnan(rows[k].shift.x)) rows[k].shift = before.shift;
        *turns |= rows[k].angle != 0;
        if (k && rows[k].time <= before.time)
            return node_fail(error, place, "the times of a table must rise from row to row");
        if (rows[k].time == 0 && (*turns || vec_norm2(rows[k].shift) > 0))
            return node_fail(
                error, place,
                "at time 0 the shift and the angle must be 0; place the boundary with 'translate' and 'rotate'");
    }
    return true;
}

static bool check_motion(scene_motion *motion, scree_error *error) {
    const node *place = motion->place;
    bool has_angles = false;
    if (!complete_table(motion, &has_angles, error)) return false;
    const bool spins = !isnan(motion->spin.x) || !isnan(motion->froude), is_free = !isnan(motion->free.load);
    if (!spins && !is_free && !motion->table.count && isnan(motion->velocity.x) && isnan(motion->vibration.frequency) &&
        isnan(motion->taps.frequency))
        return node_fail(error, place, "a motion needs one of velocity, spin, froude, vibration, taps, table and free");
    if (spins && has_angles)
        return node_fail(error, place, "give a spin and a table of angles as two motions in a list");
    if (!isnan(motion->axis.x) && isnan(motion->froude) && !has_angles)
        return node_fail(error, place,
                         "'axis' goes with 'froude', or with a table of angles; 'spin' is a vector along its own axis");
    if (!isnan(motion->centre.x) && !spins && !has_angles)
        return node_fail(error, place, "'centre' goes with a motion that turns");
    if (vec_norm2(motion->axis) == 0 || vec_norm2(motion->free.along) == 0)
        return node_fail(error, place, "'%s' must not be zero", vec_norm2(motion->axis) == 0 ? "axis" : "along");
    if (motion->taps.interval * motion->taps.frequency < 1 - 1e-12)
        return node_fail(error, place, "a tap lasts %g s, which is longer than the 'interval'",
                         1 / motion->taps.frequency);
    motion->free.along = vec_unit(motion->free.along);
    return true;
}

static bool read_motion(scene *loaded, scene_boundary *boundary, node *item, scree_error *error) {
    scene_motion motion = {item};
    if ((item->kind == NODE_MAP && !bind_exclusive(item, "spin", "froude", error)) ||
        !bind_map(&loaded->reader, item, "a motion", &(binding){MOTION, &motion}, 1, error) ||
        !scene_read_during(loaded, motion.during, &motion.stages, error) || !check_motion(&motion, error))
        return false;
    /* Like all else in a boundary with `during`, it then runs on each stage's clock. */
    if (!motion.during) motion.during = boundary->during, motion.stages = boundary->stages;
    for (size_t k = 0; !isnan(motion.free.load) && k < boundary->motion_count; k++)
        if (!isnan(boundary->motions[k].free.load) && boundary->motions[k].stages & motion.stages)
            return node_fail(error, item, "a boundary can be free along only one line at a time");
    ARENA_APPEND(&loaded->reader.memory, boundary->motions, boundary->motion_count, motion);
    return true;
}

bool scene_read_motions(scene *loaded, scene_boundary *boundary, scree_error *error) {
    node *given = boundary->motion_list;
    if (given && given->kind != NODE_LIST) return read_motion(loaded, boundary, given, error);
    for (size_t k = 0; given && k < given->count; k++)
        if (!read_motion(loaded, boundary, given->entries[k].value, error)) return false;
    return true;
}
