/* For sources: one species or a mixture, drawn with their distributions of size. */
#ifndef SCREE_BLEND_H
#define SCREE_BLEND_H

#include "host.h"

SCREE_BEGIN

typedef struct scree_ingredient {
    int species;
    double share;
} scree_ingredient;

/* Keep it as the member `blend` of an instance, and declare its keys with SCREE_BLEND_KEYS. */
typedef struct scree_blend {
    int species;
    scree_list mix; /* of scree_ingredient */
    int by;
} scree_blend;

extern const scree_param scree_ingredient_fields[];
extern const char *const scree_blend_bases[];

#define SCREE_BLEND_KEYS(type)                                                                                         \
    {SCREE_KEY("species", type, blend.species), SCREE_SPECIES, .fallback = SCREE_OPTIONAL, .help = "of the particles", \
     .example = "grain"},                                                                                              \
        {SCREE_KEY("mix", type, blend.mix),                                                                            \
         SCREE_LIST,                                                                                                   \
         .fallback = SCREE_OPTIONAL,                                                                                   \
         .fields = scree_ingredient_fields,                                                                            \
         .item_size = sizeof(scree_ingredient),                                                                        \
         .help = "or several"},                                                                                        \
    {                                                                                                                  \
        SCREE_KEY("by", type, blend.by), SCREE_CHOICE, .fallback = SCREE_OPTIONAL, .choices = scree_blend_bases,       \
                                                       .help = "what the shares of 'mix' are of"                       \
    }

/* Call it before the rest. */
bool scree_check_blend(const scree_blend *blend, scree_error *error);

static inline size_t scree_blend_count(const scree_blend *blend) { return blend->species < 0 ? blend->mix.count : 1; }
/* One of its species, with its share by number. */
scree_ingredient scree_blend_part(const scree_blend *blend, const scree_host *host, size_t number);
/* The species and the solid for a draw from 0 up to 1. */
scree_new_particle scree_draw_from(const scree_blend *blend, const scree_host *host, double draw);

typedef struct scree_blend_facts {
    double volume, mass, bounding_volume; /* means */
    double most_reach, most_width;
} scree_blend_facts;

scree_blend_facts scree_describe_blend(const scree_blend *blend, const scree_host *host);

SCREE_END
#endif
