#ifndef POUR_H
#define POUR_H

#include <scree/blend.h>
#include <scree/container.h>

/* Lengths are in bounding diameters. */
static const double BAND = 3;

/* What is poured in one go. */
typedef struct layer {
    scree_blend blend;
    long count;
    double mass, level, fill;
} layer;

typedef struct pour {
    scree_blend blend;
    long count;
    double mass, level, fill;
    scree_list layers; /* once it is prepared, at least one */
    double rate, mass_rate, duration, start, drop;
    scree_box region;
    scree_vec inside, velocity;
    scree_quat orientation;

    layer only;
    bool follows_bed;
    double diameter, width, gravity; /* the first two are the greatest */
    double expected_count;
} pour;

typedef struct progress {
    bool has_begun, is_landing;
    size_t layer;
    long poured, target, top_ups; /* of this layer */
    long paced;                   /* how many of it had been poured when the clock below was set */
    double paced_since, last_success;
    uint64_t draws;
    int64_t first_id;  /* of this layer */
    double room_below; /* that what lay there before it takes up */
    scree_container container;
    scree_capacity capacity;
    scree_vec anchor; /* where the container's first wall stood when those two were last brought up to date */
    int waits;        /* for earlier particles to land */
} progress;

static inline const layer *layer_at(const pour *source, size_t number) {
    return (const layer *)source->layers.items + number;
}
static inline bool has_level(const layer *own) { return !isnan(own->level) || !isnan(own->fill); }

static inline double time_to_fall(const pour *source, double distance) {
    double speed = vec_norm(source->velocity);
    return 2 * distance / (speed + sqrt(speed * speed + 2 * source->gravity * distance));
}

/* zone.c: where the particles are released */
bool find_container(const pour *source, const scree_host *host, scree_container *container, scree_error *error);
/* Moves the container and its capacity with its wall. */
void follow_container(const scree_host *host, progress *state, bool is_first);
scree_box release_zone(const pour *source, const scree_host *host, const scree_container *container);
double fall_height(const pour *source, const scree_host *host, const scree_container *container);
/* Particles a second that can leave the zone. */
double zone_capacity(const pour *source, const scree_host *host, const scree_container *container,
                     double bounding_volume);

/* amount.c: how many */
bool check_layer(const pour *source, const layer *own, scree_error *error);
scree_new_particle draw_particle(const pour *source, const scree_host *host, size_t number, long index);
/* To a level, it is an estimate, and `*room_below` rises to that level. Returns -1 on an error. */
long count_layer(const pour *source, const scree_host *host, size_t number, const scree_capacity *capacity,
                 double *room_below, scree_error *error);
/* The room that a level bed would take up, were it made of the particles from an id on, over `room_below`. */
double room_filled(const pour *source, const scree_host *host, const progress *state, int64_t first_id,
                   double room_below);
/* How many more a layer needs to reach its level, once all have landed; -1 on an error. */
long top_up(const pour *source, const scree_host *host, const progress *state, scree_error *error);

#endif
