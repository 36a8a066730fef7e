/* The keys that the host itself reads. */
#include "../defaults.h"
#include "scene.h"

static const char *const UNTIL[] = {[UNTIL_SETTLED] = "settled", [UNTIL_POURED] = "poured", NULL};
/* Those of `time` are the same, less the first. */
static const scree_param STAGE[] = {
    {SCREE_PARAM(scene_time, name), SCREE_TEXT, .help = "for 'during', and in the results"},
    {SCREE_PARAM(scene_time, duration), SCREE_NUMBER, "s", SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL,
     .help = "how long it lasts"},
    {SCREE_PARAM(scene_time, revolutions), SCREE_NUMBER, NULL, SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "or the turns of the boundary that spins"},
    {SCREE_PARAM(scene_time, steps), SCREE_INTEGER, NULL, SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL,
     .help = "or the number of steps"},
    {SCREE_PARAM(scene_time, until), SCREE_CHOICE, .fallback = SCREE_OPTIONAL, .choices = UNTIL,
     .help = "or the state to stop in"},
    {SCREE_PARAM(scene_time, step), SCREE_NUMBER, "s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "by default the solver chooses it"},
    {SCREE_PARAM(scene_time, patience), SCREE_NUMBER, "s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "how long to wait for it to settle, once the sources have finished"},
    {SCREE_PARAM(scene_time, broken_bonds), SCREE_INTEGER, NULL, SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "ends it early, once so many have broken in it"},
    {0}};

static const scree_param CONTACT[] = {
    {SCREE_PARAM(scene_contact, solver), SCREE_DEFERRED, .fallback = DEFAULT_SOLVER,
     .help = "how contacts move bodies"},
    {SCREE_PARAM(scene_contact, detector), SCREE_DEFERRED, .fallback = "auto",
     .help = "auto takes the best for each pair of shapes"},
    {SCREE_PARAM(scene_contact, law), SCREE_DEFERRED, .fallback = DEFAULT_LAW,
     .help = "one, or a list that stacks them"},
    {SCREE_PARAM(scene_contact, overlap), SCREE_NUMBER, NULL, SCREE_BETWEEN, 1e-7, 0.1, .fallback = "0.5%",
     .help = "the deepest tolerated at rest, as a share of the least width"},
    {SCREE_PARAM(scene_contact, skin), SCREE_NUMBER, NULL, SCREE_BETWEEN, 0.001, 2, .fallback = SCREE_OPTIONAL,
     .help = "of the neighbour lists, as a share of the mean bounding radius; by default it tunes itself"},
    {0}};

static const char *const GUARD[] = {[GUARD_STOPS] = "stop", [GUARD_IGNORES] = "ignore", NULL};
static const scree_param GUARDS[] = {
    {SCREE_PARAM(scene_guards, energy_growth), SCREE_CHOICE, .fallback = "stop", .choices = GUARD,
     .help = "if the energy doubles with nothing to supply it"},
    {SCREE_PARAM(scene_guards, wall_crossing), SCREE_CHOICE, .fallback = "stop", .choices = GUARD,
     .help = "if a particle passes into a wall, or through one"},
    {SCREE_PARAM(scene_guards, start_overlap), SCREE_NUMBER, NULL, SCREE_BETWEEN, 0, 1, .fallback = "25%",
     .help = "the deepest allowed at the start, as a share of the thinner body's thickness; 100% allows any"},
    {0}};

static const scree_param TOP[] = {
    {SCREE_KEY("requires", scene, requirements), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,
     .help = "a map of plugins' names, and scree, to the versions needed"},
    {SCREE_KEY("include", scene, includes), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,
     .help = "files of materials, species, pairs or boundaries"},
    {SCREE_PARAM(scene, gravity), SCREE_VECTOR, "m/s2", .fallback = "[0, 0, -9.81]", .help = "its acceleration"},
    {SCREE_PARAM(scene, seed), SCREE_INTEGER, .fallback = "1", .help = "for random places and turns"},
    {SCREE_PARAM(scene, materials), SCREE_DEFERRED, .help = "a map of names to properties"},
    {SCREE_PARAM(scene, pairs), SCREE_DEFERRED, .fallback = "[]", .help = "properties between two materials"},
    {SCREE_KEY("species", scene, species_map), SCREE_DEFERRED, .help = "a map of names to a material and a shape"},
    {SCREE_KEY("boundaries", scene, boundary_list), SCREE_DEFERRED, .fallback = "[]",
     .help = "a list of walls and periodic faces"},
    {SCREE_KEY("sources", scene, source_list), SCREE_DEFERRED, .fallback = "[]",
     .help = "a list of where the particles come from"},
    {SCREE_PARAM(scene, start_from), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,
     .help = "the folder of a run whose final state this one begins in, or a checkpoint"},
    {SCREE_KEY("fields", scene, field_list), SCREE_DEFERRED, .fallback = "[]",
     .help = "a list of forces on each particle by itself"},
    {SCREE_KEY("bonds", scene, bond_list), SCREE_DEFERRED, .fallback = "[]", .help = "a list of ways to join spheres"},
    {SCREE_PARAM(scene, contact), SCREE_RECORD, .fallback = "{}", .fields = CONTACT,
     .help = "the solver, the detector and the law"},
    {SCREE_KEY("integrator", scene, integrator_name), SCREE_DEFERRED, .fallback = DEFAULT_INTEGRATOR,
     .help = "how a step advances a body"},
    {SCREE_PARAM(scene, time), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,
     .help = "one of duration, steps, revolutions and `until: settled`"},
    {SCREE_KEY("stages", scene, stage_list), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,
     .help = "or a list of such times, each with a name"},
    {SCREE_KEY("outputs", scene, output_list), SCREE_DEFERRED, .fallback = "[]",
     .help = "a list of what to write, beside the summary and the final table"},
    {SCREE_PARAM(scene, checkpoint), SCREE_DEFERRED, .fallback = "5 min",
     .help = "the time of the clock between checkpoints; or never"},
    {SCREE_PARAM(scene, guards), SCREE_RECORD, .fallback = "{}", .fields = GUARDS,
     .help = "what stops a run that has gone wrong"},
    {0}};

#define DURING(type)                                                       \
    SCREE_PARAM(type, during), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL, \
                                               .help = "the stages in which it acts; by default all"

static const scree_param SOURCE[] = {{DURING(scene_source)}, {0}};

static const scree_param BOUNDARY[] = {{SCREE_PARAM(scene_boundary, name), SCREE_TEXT, .fallback = SCREE_OPTIONAL,
                                        .help = "in the results; by default the type"},
                                       {SCREE_KEY("material", scene_boundary, material_name), SCREE_DEFERRED,
                                        .fallback = SCREE_OPTIONAL,
                                        .help = "by default rigid, with the particle's friction and restitution"},
                                       {SCREE_TURN(scene_boundary, rotate), .help = "turns it"},
                                       {SCREE_PARAM(scene_boundary, translate), SCREE_VECTOR, "m",
                                        .fallback = "[0, 0, 0]", .help = "moves it, after turning"},
                                       {SCREE_KEY("motion", scene_boundary, motion_list), SCREE_DEFERRED,
                                        .fallback = SCREE_OPTIONAL, .help = "how it moves, or a list of motions"},
                                       {DURING(scene_boundary)},
                                       {0}};

#define BOND_KEYS                                                                                                  \
    {SCREE_KEY("species", scene_bond, species_names), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,                  \
     .help = "the two that it joins, as [a, b]; by default any"},                                                  \
        {SCREE_PARAM(scene_bond, gap), SCREE_NUMBER, "m", .fallback = SCREE_OPTIONAL,                              \
         .help = "the widest that it bridges; by default 1% of the smaller diameter"},                             \
    {                                                                                                              \
        SCREE_PARAM(scene_bond, min_gap), SCREE_NUMBER, "m", .fallback = SCREE_OPTIONAL,                           \
                                                             .help = "the narrowest; an overlap is a negative gap" \
    }

static const scree_param BOND[] = {BOND_KEYS,
                                   {SCREE_PARAM(scene_bond, during), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,
                                    .help = "the stages at whose start it joins them; by default the first"},
                                   {0}};

static const scree_param MEMBER_BOND[] = {BOND_KEYS,
                                          {SCREE_PARAM(scene_bond, pairs), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,
                                           .help = "in place of those three: the spheres that it joins, as [[0, 1], "
                                                   "[1, 2]], perhaps each with its length at rest"},
                                          {0}};

static const scree_param MEMBER[] = {
    {SCREE_PARAM(scene_member, species), SCREE_SPECIES, .help = "one whose shape is a sphere"},
    {SCREE_PARAM(scene_member, position), SCREE_VECTOR, "m", .help = "of its centre"},
    {SCREE_LENGTH(scene_member, diameter), .fallback = SCREE_OPTIONAL, .help = "by default that of its species"},
    {0}};

static const scree_param AGGLOMERATE[] = {
    {SCREE_PARAM(scene_agglomerate, spheres), SCREE_LIST, .fields = MEMBER, .item_size = sizeof(scene_member),
     .help = "a list of {species, position}"},
    {SCREE_KEY("bonds", scene_agglomerate, bond_list), SCREE_DEFERRED, .help = "a list of ways to join them"},
    {0}};

static const scree_param OUTPUT[] = {{SCREE_PARAM(scene_output, every), SCREE_NUMBER, "s", SCREE_POSITIVE,
                                      .fallback = SCREE_OPTIONAL, .help = "the interval between records"},
                                     {DURING(scene_output)},
                                     {0}};

const scree_param *scene_params(void) { return TOP; }
const scree_param *scene_stage_params(void) { return STAGE; }
const scree_param *scene_agglomerate_params(void) { return AGGLOMERATE; }
const scree_param *scene_member_bond_params(void) { return MEMBER_BOND; }

const scree_param *scene_shared_params(scree_kind kind) {
    return kind == SCREE_BOUNDARY ? BOUNDARY
           : kind == SCREE_BOND   ? BOND
           : kind == SCREE_OUTPUT ? OUTPUT
           : kind == SCREE_SOURCE ? SOURCE
                                  : NULL;
}
