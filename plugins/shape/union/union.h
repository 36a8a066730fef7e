/* Shapes that are unions of parts: the multi-sphere and the compound. */
#ifndef UNION_H
#define UNION_H

#include <scree/solid.h>

/* Each one's instance begins with this. */
typedef struct assembly {
    size_t count;
    scree_placed *parts;
    scree_solid *solids;     /* one for each part */
    void *shapes;            /* the instances behind them */
    scree_shape_facts drawn; /* at a scale of 1 */
} assembly;

/* union.c */
bool assembly_open(assembly *whole, size_t count, size_t shape_size, scree_error *error);
/* Call once the parts are placed, at `scale`. Works out the facts, or scales those of `nominal`. */
void assembly_measure(assembly *whole, const assembly *nominal, double scale, scree_shape_facts *facts);
void assembly_release(void *self);
scree_distances assembly_distances;
extern const scree_ability ASSEMBLY_ABILITIES[];

typedef struct ball {
    scree_vec position;
    double diameter;
} ball;

/* inscribe.c. Balls along a solid's medial axis, and points spread through it. Free both even after a failure. */
typedef struct inscribed {
    ball *balls;
    scree_vec *samples;
    size_t ball_count, sample_count;
} inscribed;
bool inscribe(inscribed *found, const scree_solid *solid, scree_error *error);

/* fit.c. Makes at most `count` balls whose union has the solid's volume; if that is negative, as many as the shape
 * needs. Free them even after a failure. */
bool fit_balls(const scree_solid *solid, long count, ball **balls, size_t *made, scree_error *error);

/* scaled.c. A solid at another size. It leans on the original, which must outlive it. */
typedef struct scaled {
    const scree_solid *original;
    double factor;
    scree_shape kind;
    scree_ability abilities[4];
    scree_support_table support;
} scaled;
bool scaled_make(scree_solid *made, scaled *shape, const scree_solid *original, double factor, scree_error *error);

extern const scree_shape MULTI_SPHERE, COMPOUND;

#endif
