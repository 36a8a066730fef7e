/* Material properties, and the table of coefficients that the scene's laws make of each pair of materials. */
#ifndef MATERIALS_H
#define MATERIALS_H

#include "scene.h"

typedef struct materials {
    scene *scene;
    scree_laws laws;
    /* Every property that an installed law declares, after the density. A row of values follows this order. */
    scree_param *properties;
    size_t property_count;
    double *values;      /* a row for each material, and one of NaN for a rigid wall */
    double *pair_values; /* a row for each pair of them */
    bool *used, *of_species, *stiffness_open;
    double *coefficients;
    const char *stiffness_name; /* of what is open, if anything is */
    double chosen_stiffness;
    bool has_overrun; /* a law gave more coefficients than it declares */
} materials;

bool materials_read(materials *table, scene *loaded, scree_error *error);
double materials_density(const materials *table, int material);
/* Of a property that a law declares. */
double materials_value(const materials *table, int material, const char *name);
double materials_mixed(const materials *table, const char *name, int a, int b);
/* The widest gap across which a law acts, for contacts up to this R*. */
double materials_reach(const materials *table, double radius);
/* That of the particles, whether given or chosen: 0 if they have none, and NaN if they differ. */
double materials_stiffness(const materials *table, const char **name);
/* Fills in every open stiffness, in the coefficients and in the resolved scene. */
void materials_set_stiffness(materials *table, double value);

#endif
