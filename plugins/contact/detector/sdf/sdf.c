/* Any two solids, from their distance functions. */
#include "sdf.h"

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

static void detect(const void *self, scree_query *query) {
    const sdf *settings = self;
    if (settings->method == 0) scree_detect_by_parts(detect_patches, self, query);
    else detect_centroid(query);
}

static const scree_detector DETECTOR = {{sizeof DETECTOR, SCREE_DETECTOR, "sdf", SCREE_VERSION,
                                         "any two shapes, from their signed distances", PARAMS, sizeof(sdf)},
                                        rank,
                                        detect};

SCREE_EXPORT(&DETECTOR.plugin);
