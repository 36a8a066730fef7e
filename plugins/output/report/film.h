/* The frames that a report plays. They are thinned as they come, so that they stay within a number of bytes. */
#ifndef FILM_H
#define FILM_H

#include <scree/output.h>

/* One particle in one frame, as the page reads it. */
typedef struct pose {
    float position[3];
    int16_t orientation[4];
    float speed, force;
    uint32_t body;
} pose;

/* One bond, likewise. */
typedef struct strut {
    uint32_t ends[2]; /* among the poses */
    float tension, strain;
} strut;

typedef struct film_frame {
    double time;
    size_t count, particles; /* those that are drawn, and all */
    pose *poses;
    scree_placed *walls; /* the solid is NULL for one that is absent */
    float *carried;      /* for each pose, one for each quantity */
    strut *struts;
    size_t carried_count, strut_count, bonds; /* the last is of all; none is drawn unless every particle is */
} film_frame;

/* What a particle looks like. The first are the species as the scene gives them. */
typedef struct body {
    const scree_solid *solid;
    int species;
} body;

typedef struct film {
    double budget; /* set this, and zero the rest */
    const scree_host *host;
    film_frame *frames;
    size_t count, offered, stride;
    body *bodies;
    size_t body_count, body_room;
    uint32_t *body_of_id; /* 0 until a particle with a size of its own is seen */
    size_t id_room;
    scree_wall *walls; /* each as it was first seen; until then it has no solid */
} film;

bool film_open(film *reel, const scree_host *host, scree_error *error);
/* The last frame is always kept. */
bool film_offer(film *reel, scree_results *results, const scree_snapshot *now, bool is_last, scree_error *error);
bool film_keep(film *reel, scree_archive *archive, scree_error *error);
void film_release(film *reel);

#endif
