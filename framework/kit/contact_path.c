#include "contact_path.h"

enum { MAX_ROWS = 1000000 };

typedef struct given_path {
    int first, second;
    long steps;
    scree_list legs;
} given_path;

#define END(member) SCREE_KEY(#member, path_leg, end.member), SCREE_NUMBER

static const scree_param LEG[] = {{END(overlap), "m", .fallback = SCREE_OPTIONAL},
                                  {END(shear), "m", .fallback = SCREE_OPTIONAL},
                                  {END(roll), "rad", .fallback = SCREE_OPTIONAL},
                                  {END(twist), "rad", .fallback = SCREE_OPTIONAL},
                                  {SCREE_PARAM(path_leg, time), SCREE_NUMBER, "s", SCREE_POSITIVE, .fallback = "1"},
                                  {0}};

static const scree_param PATH[] = {
    {SCREE_PARAM(given_path, first), SCREE_SPECIES, .fallback = SCREE_OPTIONAL},
    {SCREE_PARAM(given_path, second), SCREE_SPECIES, .fallback = SCREE_OPTIONAL},
    {SCREE_PARAM(given_path, steps), SCREE_INTEGER, NULL, SCREE_BETWEEN, 1, MAX_ROWS, .fallback = "200"},
    {SCREE_PARAM(given_path, legs), SCREE_LIST, .fields = LEG, .item_size = sizeof(path_leg),
     .help = "a list such as [{overlap: 50 um}, {shear: 10 um}, {overlap: 0}]"},
    {0}};

/* Press, ease, press further, slide there and back, and release. */
static node *default_path(arena *memory, double depth, bool turns, scree_error *error) {
    const char *text = arena_format(
        memory, "legs: [{overlap: %g}, {overlap: %g}, {overlap: %g}, {shear: %g}, {shear: %g}, %s{overlap: 0}]", depth,
        depth / 4, 2 * depth, 2 * depth, -2 * depth,
        turns ? "{roll: 0.02}, {roll: -0.02}, {twist: 0.02}, {twist: -0.02}, " : "");
    return node_read_text(memory, text, &(node){.file = "the default path"}, error);
}

static double held(double given, double before) { return isnan(given) ? before : given; }

bool path_read(contact_path *path, const simulation *sim, const char *file, bool turns, scree_error *error) {
    binder *reader = &sim->scene->reader;
    node *root = file ? node_read_file(&reader->memory, file, error)
                      : default_path(&reader->memory, sim->scene->contact.overlap * sim->species[0].solid->facts.width,
                                     turns, error);
    given_path given = {0};
    if (!root || !bind_map(reader, root, "the path", &(binding){PATH, &given}, 1, error)) return false;
    if (!given.legs.count || given.legs.count * (size_t)given.steps > MAX_ROWS)
        return node_fail(error, root, "a path needs at least one leg, and has at most %d steps in all", MAX_ROWS);
    const int first = given.first < 0 ? 0 : given.first, second = given.second < 0 ? first : given.second;
    const scree_species *a = &sim->species[first], *b = &sim->species[second];
    *path = (contact_path){{first, second},
                           given.steps,
                           (path_leg *)given.legs.items,
                           given.legs.count,
                           1 / (1 / a->solid->equal_radius + 1 / b->solid->equal_radius),
                           1 / (1 / (a->density * a->solid->facts.volume) + 1 / (b->density * b->solid->facts.volume))};
    contact_pose at = {0};
    for (size_t k = 0; k < path->leg_count; k++) {
        const contact_pose to = path->legs[k].end;
        at = path->legs[k].end = (contact_pose){held(to.overlap, at.overlap), held(to.shear, at.shear),
                                                held(to.roll, at.roll), held(to.twist, at.twist)};
        if (at.overlap > scree_min(a->solid->facts.width, b->solid->facts.width))
            return node_fail(error, node_get(root, "legs")->entries[k].value,
                             "an overlap of %g m is more than the particles' width; a number with no unit is in metres",
                             at.overlap);
    }
    return true;
}
