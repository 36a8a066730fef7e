/* The scene, as boundaries, sources, solvers and outputs see it. The host owns it all. Its services are for the main
 * thread, unless they say otherwise. */
#ifndef SCREE_HOST_H
#define SCREE_HOST_H

#include "detector.h"
#include "particles.h"

SCREE_BEGIN

/* One size of a species whose shape has a distribution. */
typedef struct scree_size_class {
    const scree_solid *solid;
    double up_to; /* the share, by number, of this class and those before it */
} scree_size_class;

typedef struct scree_species {
    const char *name;
    int material;
    double density;
    const scree_solid *solid; /* with the parameters in the scene, or their means; single particles may differ */
    size_t class_count;       /* 1 if it has no distribution */
    const scree_size_class *classes;
    const scree_solid *smallest, *largest; /* of the classes, by volume */
    double mean_volume, most_reach;
    /* Its solid is only the ball around it, of the same mass. Adding one adds its spheres, which have other species. */
    bool is_agglomerate;
    double hollow_share; /* of that ball; 0 for any other species */
} scree_species;

/* The size for a draw from 0 up to 1. Keep it until the particle is placed, or small ones would be favoured. */
static inline const scree_solid *scree_draw_size(const scree_species *species, double draw) {
    size_t low = 0, high = species->class_count - 1;
    while (low < high)
        if (draw < species->classes[(low + high) / 2].up_to) high = (low + high) / 2;
        else low = (low + high) / 2 + 1;
    return species->classes[low].solid;
}

/* The corners run anticlockwise, seen from outside the solid. */
typedef void scree_take_triangle(void *context, scree_vec a, scree_vec b, scree_vec c);
/* Gives, in a wall's own frame, the triangles of the surface that particles meet. */
typedef void scree_draw(const void *self, scree_take_triangle *take, void *context);

typedef struct scree_wall {
    scree_placed placed;
    int boundary, material;
    scree_box extent; /* of its boundary, in the world; infinite where it has no end */
    scree_draw *draw; /* or NULL */
    bool is_fitting;  /* it stands among the particles, as a lifter or an obstacle does, and holds none */
    bool is_absent;   /* in this stage; its solid is then infinitely far from every point */
    /* Of `placed`: the means over the last step or, for a solver that works ahead, over the coming one. */
    scree_vec velocity, spin;
    double speed;  /* a bound on that of its surface, wherever a particle can meet it */
    double travel; /* a bound on how far that surface has moved */
} scree_wall;

/* An obstacle stands among the particles, as a thermowell does. Its solid is a shape, with all of a shape's facts. */
static inline bool scree_is_obstacle(const scree_wall *wall) { return !wall->placed.solid->is_wall; }

/* The periodic cell. `length` is 0 along an axis that does not repeat. */
typedef struct scree_cell {
    scree_vec min, length;
} scree_cell;

/* The nearest image of the offset between two points in the cell. */
SCREE_KERNEL double scree_fold(double offset, double length) {
    return offset > length / 2 ? offset - length : offset < -length / 2 ? offset + length : offset;
}
SCREE_KERNEL scree_vec scree_nearest_image(const scree_cell *cell, scree_vec offset) {
    return vec(scree_fold(offset.x, cell->length.x), scree_fold(offset.y, cell->length.y),
               scree_fold(offset.z, cell->length.z));
}

/* The box, with the cell's faces in place of its own along each axis that repeats. */
static inline scree_box scree_fit_to_cell(const scree_cell *cell, scree_box box) {
    for (int axis = 0; axis < 3; axis++) {
        if (vec_get(cell->length, axis) == 0) continue;
        box.min = vec_with(box.min, axis, vec_get(cell->min, axis));
        box.max = vec_with(box.max, axis, vec_get(vec_add(cell->min, cell->length), axis));
    }
    return box;
}

#define SCREE_OUTLINE_RAYS 1440

/* The space that holds a bed. Obstacles take nothing from it. */
typedef struct scree_container {
    scree_box box; /* infinite at the top if nothing marks it */
    int axis;      /* that gravity runs along; with none, z */
    double up;     /* 1 or -1 */
    double area;   /* of the cross-section */
    /* How far the cross-section reaches from `centre`, along each scree_outline_ray. */
    scree_vec centre;
    double outline[SCREE_OUTLINE_RAYS];
    double radius; /* 0 unless it is round */
    bool is_prism; /* it has that section all the way down */
    int boundary;  /* the one that holds the bed, or -1 if several do together */
} scree_container;

/* They turn by the right-hand rule about the axis. */
static inline scree_vec scree_outline_ray(const scree_container *container, int ray) {
    double angle = 2 * SCREE_PI * (ray + 0.5) / SCREE_OUTLINE_RAYS;
    return vec_with(vec_with(vec(0, 0, 0), (container->axis + 1) % 3, cos(angle)), (container->axis + 2) % 3,
                    sin(angle));
}

/* The rays are counted round and round. */
static inline scree_vec scree_outline_point(const scree_container *container, int ray) {
    ray %= SCREE_OUTLINE_RAYS;
    return vec_step(container->centre, container->outline[ray], scree_outline_ray(container, ray));
}

/* Heights are measured against gravity. */
static inline double scree_height(const scree_container *container, scree_vec point) {
    return container->up * vec_get(point, container->axis);
}
static inline double scree_bottom_height(const scree_container *container, scree_box box) {
    return scree_height(container, container->up > 0 ? box.min : box.max);
}
static inline double scree_top_height(const scree_container *container, scree_box box) {
    return scree_height(container, container->up > 0 ? box.max : box.min);
}
static inline scree_box scree_with_heights(const scree_container *container, scree_box box, double low, double high) {
    return box_between(vec_with(box.min, container->axis, container->up > 0 ? low : -high),
                       vec_with(box.max, container->axis, container->up > 0 ? high : -low));
}

typedef struct scree_new_particle {
    int species;
    const scree_solid *solid; /* from `vary`; NULL for the species' own */
    scree_vec position, velocity, spin;
    scree_quat orientation;
    unsigned carries; /* a bit for each of `carried` that is set; the rest are the species' */
    double carried[SCREE_MAX_QUANTITIES];
} scree_new_particle;

/* What a source has still to give. The stiffness and the step are chosen from it before the first step. */
typedef struct scree_forecast {
    int species;
    size_t count;
    double speed;             /* the greatest at which a particle will land */
    double duration;          /* roughly how long it will feed */
    bool is_unpaced;          /* it has no rate of its own, and `duration` is what it would take alone */
    bool makes_heap;          /* it feeds from one place, so its particles can pile up deeper than a level bed */
    int stage;                /* in which it begins; set by the host, also for `prepare` to read */
    bool fills_to_level;      /* its count is an estimate */
    const scree_solid *solid; /* NULL for the sizes of the species */
} scree_forecast;

/* What loads other than gravity and contacts can do to a particle. The stiffness and the step are chosen from it. */
typedef struct scree_load_bounds {
    double acceleration; /* the greatest that they give to a particle at rest */
    double speed;        /* the greatest to which they can bring it */
    /* How fast they respond to its motion, in 1/s: a drag's coefficient over the mass, or a spring's angular frequency.
     */
    double rate;
} scree_load_bounds;

typedef void scree_task(void *context, size_t begin, size_t end);

typedef struct scree_host scree_host;
struct scree_host {
    size_t size;
    scree_vec gravity;
    uint64_t seed;
    double time; /* for a source or an output with `during`, since its stage began */
    const scree_species *species;
    size_t species_count;
    const scree_wall *walls;
    size_t wall_count;
    scree_cell cell;
    const scree_particles *particles;
    const scree_forecast *forecasts; /* complete once all the sources are prepared */
    size_t forecast_count;
    /* From a source's `prepare`: one more forecast, beside its own, as for another species. */
    void (*foresee)(const scree_host *host, const scree_forecast *forecast);
    size_t source; /* during a call to a source, its number; its own forecast has the same */

    /* From a boundary, the particle is fixed; from a source, free. It moves the arrays of `particles`. */
    bool (*add_particle)(const scree_host *host, const scree_new_particle *particle, scree_error *error);
    /* The species' solid with some of its shape's number parameters changed, or NULL on an error. */
    const scree_solid *(*vary)(const scree_host *host, int species, size_t count, const scree_param *const *params,
                               const double *values, scree_error *error);
    /* The distance to the nearest wall or obstacle: negative inside one, infinite if there is none. Any thread. */
    double (*wall_distance)(const scree_host *host, scree_vec point);
    /* Finds the container around `inside` or, given NULL, the one that the boundaries suggest. */
    bool (*find_container)(const scree_host *host, const scree_vec *inside, scree_container *container,
                           scree_error *error);
    /* Runs the task over 0 to `count` in pieces of `grain`, on all threads, and returns when all are done. */
    void (*parallel)(size_t count, size_t grain, scree_task *task, void *context);
    const char *data_folder; /* holds the pages and the scripts that are installed with Scree */

    /* Asks the scene's detector afresh about a body of one species and one of another, or a wall. Set the query's two
     * solids and its margin; it gets the anchors within that. No contact is changed. Any thread. */
    void (*meet)(const scree_host *host, int species, size_t other, bool is_wall, scree_query *query);
    /* These are set once the sources are prepared. */
    scree_load_bounds applied;          /* also by moving boundaries */
    double wall_load;                   /* the greatest force with which a free boundary is pressed on the particles */
    const char *version;                /* of Scree */
    const scree_plugin *const *plugins; /* all that the run uses, by kind and then by name */
    size_t plugin_count;
    const char *made_by; /* the same as one line of text */

    /* What the scene's laws make each particle carry; set before the boundaries are built. */
    const scree_quantity *quantities[SCREE_MAX_QUANTITIES];
    int quantity_count;
    const double (*held)[SCREE_MAX_QUANTITIES]; /* their values at each boundary; NaN where it holds none */
    bool has_bonds;                             /* in any stage */

    /* For a source with SCREE_FEEDS_IN_PARTS: over all the ranks. Anywhere else they return what they are given. */
    double (*greatest)(const scree_host *host, double value);
    int64_t (*total)(const scree_host *host, int64_t value);
};

/* The greatest with which a particle at rest is pressed on its support. */
static inline double scree_greatest_acceleration(const scree_host *host) {
    return vec_norm(host->gravity) + host->applied.acceleration;
}

/* Adds the weight and the applied loads to the force and the torque of a range of particles. Any thread. */
void scree_add_body_loads(const scree_host *host, size_t begin, size_t end);

SCREE_END
#endif
