/* Any two solids, from their distance functions. */
#include "sdf.h"

enum { PATCHES };
static const char *const METHODS[] = {"patches", "centroid", NULL};
static const scree_param PARAMS[] = {
    {SCREE_PARAM(sdf, method), SCREE_CHOICE, .fallback = "patches", .choices = METHODS,
     .help = "centroid gives a pair one point, from its vertices; it is for comparison"},
    {SCREE_BLUNTNESS(sdf)},
    {0}};

static int rank(const scree_solid *first, const scree_solid *second, scree_error *why_not) {
    (void)first, (void)second, (void)why_not;
    return 10;
}

static void detect_by_patches(const void *self, scree_query *query) {
    scree_detect_by_parts(detect_patches, self, query);
}

static void detect(const void *self, scree_query *query) {
    const sdf *settings = self;
    if (settings->method == PATCHES) detect_by_patches(self, query);
    else detect_centroid(query);
}
SCREE_STAND_IN(detect, detect_by_patches, sdf)

static bool carry(void *copy, scree_carrier *carrier, scree_error *error) {
    (void)carrier;
    return ((const sdf *)copy)->method == PATCHES || scree_fail(error, "its method 'centroid' runs only on the CPU");
}

static const scree_carries_table CARRIES = {carry};
static const scree_ability ABILITIES[] = {{SCREE_CARRIES, &CARRIES}, {0}};
static const scree_detector DETECTOR = {{sizeof DETECTOR, SCREE_DETECTOR, "sdf", SCREE_VERSION,
                                         "any two shapes, from their signed distances", PARAMS, sizeof(sdf), ABILITIES},
                                        rank,
                                        detect};

SCREE_EXPORT(&DETECTOR.plugin);
