/* A scene file, checked and turned into plugin instances. Nothing here is prepared or run. */
#ifndef SCENE_H
#define SCENE_H

#include "bind.h"
#include "motion.h"
#include "sizes.h"

#include <scree/solver.h>

enum { MAX_SPECIES = 1000, MAX_BOUNDARIES = 1000, MAX_ITEMS = 1000 /* in any other list of plugins */ };

/* In a results folder: the state in which the run ended. */
#define END_FILE "final.h5"

/* One sphere of an agglomerate. */
typedef struct scene_member {
    int species;
    scree_vec position;
    double diameter; /* NaN for the species' own */
} scene_member;

typedef struct scene_agglomerate {
    scree_list spheres;
    node *bond_list;
} scene_agglomerate;

typedef struct scene_species {
    const char *name;
    int material;
    instance shape;
    size_spread *spreads; /* of those of the shape's numbers that vary */
    size_t spread_count;
    double carried[SCREE_MAX_QUANTITIES];
    node *agglomerate_place; /* NULL if it is none. Otherwise its shape is made when it is prepared. */
    scene_agglomerate agglomerate;
} scene_species;

typedef struct scene_boundary {
    instance instance;
    const char *name;
    node *material_name;
    int material; /* that of a rigid wall if none is named */
    scree_turn rotate;
    scree_quat orientation; /* the same */
    scree_vec translate;
    scree_placed start; /* from those two, or where an earlier run left it */
    node *during, *motion_list;
    stage_set stages;
    scene_motion *motions;
    size_t motion_count;
    double held[SCREE_MAX_QUANTITIES];
} scene_boundary;

/* One with `during` has an instance for each of those stages. */
typedef struct scene_source {
    instance instance;
    node *during;
    int stage; /* or WHOLE_RUN */
} scene_source;

typedef struct scene_bond {
    instance instance;
    node *species_names; /* NULL for any two */
    int species[2];
    double gap, min_gap; /* NaN if not given */
    node *pairs;         /* of spheres, in place of those */
    node *during;
    stage_set stages; /* at whose start it acts */
    int owner, entry; /* the agglomerate that lists it, or -1, and its place in the list */
} scene_bond;

typedef struct scene_output {
    instance instance;
    double every; /* NaN if not given */
    node *during;
    int stage; /* as of a source */
} scene_output;

enum { UNTIL_SETTLED, UNTIL_POURED };

/* A stage, or the whole of a run that has none. */
typedef struct scene_time {
    const char *name; /* NULL for the latter */
    node *place;
    double duration, revolutions, step; /* NaN if not given */
    long steps;                         /* -1 if not given */
    int until;                          /* likewise */
    double patience;
    long broken_bonds; /* -1 if not given */
} scene_time;

typedef struct scene_contact {
    node *solver, *detector, *law;
    double overlap, skin;
} scene_contact;

enum { GUARD_STOPS, GUARD_IGNORES };

typedef struct scene_guards {
    int energy_growth, wall_crossing;
    double start_overlap;
} scene_guards;

typedef struct scene {
    binder reader;
    const char *path;
    const char **included; /* the paths of the files that it includes */
    size_t included_count;
    node *root;

    scree_vec gravity;
    long seed;
    scene_time *stages; /* at least one */
    size_t stage_count;
    node *time, *stage_list, *stage_names, *includes;
    scene_contact contact;
    scene_guards guards;
    node *checkpoint, *start_from;
    double checkpoint_every;       /* of the clock; infinite for never */
    const char *origin_path;       /* the file that `start_from` means */
    struct profile *profile;       /* set before it is prepared, or NULL */
    const struct rank_link *link;  /* likewise */
    double shared_stiffness;       /* that a study gives to what is left open; 0 if there is none */
    scree_load_bounds added_loads; /* of what a driving program will add */
    node *requirements, *field_list, *bond_list;
    node *materials, *pairs, *species_map, *boundary_list, *source_list, *output_list, *integrator_name;

    instance solver, integrator;
    scene_source *sources;
    instance *laws, *detectors; /* the detectors are any named one, and then every installed one */
    size_t law_count, detector_count, source_count;
    const scree_quantity *quantities[SCREE_MAX_QUANTITIES];
    int quantity_count;
    bool names_detector;
    bool shares_detection; /* a named detector leaves the pairs that it cannot serve to the others */
    instance *fields;
    scene_bond *bonds;
    size_t field_count, bond_count;
    scene_species *species;
    scene_boundary *boundaries;
    scene_output *outputs;
    size_t species_count, boundary_count, output_count;
} scene;

/* Release the scene even after a failure. */
bool scene_load(scene *loaded, const registry *plugins, const char *path, const node *changes, scree_error *error);
void scene_release(scene *loaded);
bool scene_add_output(scene *loaded, node *item, scree_error *error);
/* stages.c */
bool scene_read_stages(scene *loaded, scree_error *error);
/* Without `during`, all of them. */
bool scene_read_during(const scene *loaded, const node *during, stage_set *stages, scree_error *error);
/* bonds.c. Reads the scene's, and the agglomerates with theirs. */
bool scene_read_bonds(scene *loaded, scree_error *error);
/* quantities.c. The first gathers those of the laws. The second gives `params` with a key for each after them. */
bool scene_find_quantities(scene *loaded, scree_error *error);
const scree_param *scene_with_quantities(scene *loaded, const scree_param *params, size_t offset, bool has_defaults);
/* Its place among them, or their count. */
int scene_quantity_number(const scene *loaded, const char *name);
/* continuity.c. Reads `checkpoint` and `start_from`. */
bool scene_read_continuity(scene *loaded, scree_error *error);
/* motion.c */
bool scene_read_motions(scene *loaded, scene_boundary *boundary, scree_error *error);
/* include.c. Adds what the included files hold to the tree. */
bool scene_include(scene *loaded, scree_error *error);

/* Whether every run writes this output. */
bool scene_is_standing(const char *output);

/* The keys of a scene. */
const scree_param *scene_params(void);
const scree_param *scene_stage_params(void);
const scree_param *scene_agglomerate_params(void);
/* Those that the host reads for a bond of an agglomerate. */
const scree_param *scene_member_bond_params(void);
/* The keys that the host reads for every plugin of a kind, or NULL. */
const scree_param *scene_shared_params(scree_kind kind);

#endif
