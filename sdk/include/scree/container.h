/* What is inside a container, and how much room it has. Fittings take nothing from it. Any thread. */
#ifndef SCREE_CONTAINER_H
#define SCREE_CONTAINER_H

#include "host.h"

SCREE_BEGIN

/* A sheet of another boundary is a fitting too, as a mixer's blade is. */
static inline bool scree_is_fitting(const scree_container *container, const scree_wall *wall) {
    return wall->is_fitting ||
           (wall->placed.solid->sheet && container->boundary >= 0 && wall->boundary != container->boundary);
}

/* How far a ray of unit direction goes before it meets one of the container's walls; `limit` if it meets none sooner.
 */
double scree_container_cast(const scree_host *host, const scree_container *container, scree_vec from,
                            scree_vec direction, double limit);
/* Whether a point can be seen from the container's centre. */
bool scree_container_holds(const scree_host *host, const scree_container *container, scree_vec point);
/* Whether a point is inside a fitting that is a closed sheet. */
bool scree_fitting_encloses(const scree_host *host, const scree_container *container, scree_vec point);

#define SCREE_LEVELS 256

/* The room under each of a row of even heights, from the container's floor to its top. */
typedef struct scree_capacity {
    double floor, top;
    double volume[SCREE_LEVELS + 1];
} scree_capacity;

/* The container must have a top. */
void scree_measure_capacity(const scree_host *host, const scree_container *container, scree_capacity *capacity);
double scree_volume_under(const scree_capacity *capacity, double height);
double scree_height_holding(const scree_capacity *capacity, double volume);

SCREE_END
#endif
