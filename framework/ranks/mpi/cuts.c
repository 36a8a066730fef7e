#include "cuts.h"

#include <zoltan.h>

static const double FURTHEST = 1e30; /* a particle that has blown up must not upset the search for a cut */

static struct Zoltan_Struct *zoltan;

static struct points {
    size_t count;
    double *const *position;
    const float *weights;
} given;

static double bounded(double value) { return fmin(fmax(value, -FURTHEST), FURTHEST); }

/* NOLINTBEGIN(readability-non-const-parameter): these have Zoltan's types */
static int count_points(void *context, int *status) { return (void)context, *status = ZOLTAN_OK, (int)given.count; }

static int count_axes(void *context, int *status) { return (void)context, *status = ZOLTAN_OK, 3; }

/* Only the cuts are wanted, so the names need not differ between the ranks. */
static void list_points(void *context, int name_size, int local_size, ZOLTAN_ID_PTR names, ZOLTAN_ID_PTR locals,
                        int weight_size, float *weights, int *status) {
    (void)context, (void)name_size, (void)local_size, (void)weight_size, *status = ZOLTAN_OK;
    for (size_t i = 0; i < given.count; i++) names[i] = locals[i] = (ZOLTAN_ID_TYPE)i, weights[i] = given.weights[i];
}

static void place_points(void *context, int name_size, int local_size, int count, ZOLTAN_ID_PTR names,
                         ZOLTAN_ID_PTR locals, int axes, double *places, int *status) {
    (void)context, (void)name_size, (void)local_size, (void)names, *status = ZOLTAN_OK;
    for (int k = 0; k < count; k++)
        for (int axis = 0; axis < axes; axis++) *places++ = bounded(given.position[axis][locals[k]]);
}
/* NOLINTEND(readability-non-const-parameter) */

bool cuts_open(void) {
    /* Points on a cut go to one side, as cuts_owner sends them. How even the shares are is the caller's to judge. */
    static const char *const SETTINGS[][2] = {
        {"DEBUG_LEVEL", "0"}, {"LB_METHOD", "RCB"},      {"OBJ_WEIGHT_DIM", "1"}, {"RETURN_LISTS", "NONE"},
        {"KEEP_CUTS", "1"},   {"AVERAGE_CUTS", "1"},     {"REMAP", "0"},          {"RCB_RECTILINEAR_BLOCKS", "1"},
        {"CHECK_GEOM", "0"},  {"RCB_OUTPUT_LEVEL", "0"}, {"IMBALANCE_TOL", "1e9"}};
    bool ok = Zoltan_Initialize(0, NULL, &(float){0}) == ZOLTAN_OK && (zoltan = Zoltan_Create(MPI_COMM_WORLD));
    for (size_t k = 0; ok && k < sizeof SETTINGS / sizeof *SETTINGS; k++)
        ok = Zoltan_Set_Param(zoltan, SETTINGS[k][0], SETTINGS[k][1]) == ZOLTAN_OK;
    if (!ok) return false;
    Zoltan_Set_Num_Obj_Fn(zoltan, count_points, NULL), Zoltan_Set_Obj_List_Fn(zoltan, list_points, NULL);
    Zoltan_Set_Num_Geom_Fn(zoltan, count_axes, NULL), Zoltan_Set_Geom_Multi_Fn(zoltan, place_points, NULL);
    return true;
}

bool cuts_make(size_t count, double *const position[3], const float *weights) {
    given = (struct points){count, position, weights};
    int unused[5], *ranks[4];
    ZOLTAN_ID_PTR names[4];
    const int status =
        Zoltan_LB_Partition(zoltan, &unused[0], &unused[1], &unused[2], &unused[3], &names[0], &names[1], &ranks[0],
                            &ranks[1], &unused[4], &names[2], &names[3], &ranks[2], &ranks[3]);
    return status == ZOLTAN_OK || status == ZOLTAN_WARN;
}

int cuts_owner(scree_vec point) {
    int rank = 0;
    Zoltan_LB_Point_Assign(zoltan, (double[]){bounded(point.x), bounded(point.y), bounded(point.z)}, &rank);
    return rank;
}

void cuts_close(void) { Zoltan_Destroy(&zoltan); }
