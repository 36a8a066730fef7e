/* For sources: tells whether there is room for a new particle in a box. */
#ifndef SCREE_VACANCY_H
#define SCREE_VACANCY_H

#include "host.h"

SCREE_BEGIN

typedef struct scree_vacancy {
    const scree_host *host;
    scree_box box;
    int size[3];
    int *first; /* of each bin's chain of occupants, or -1 */
    struct scree_occupant {
        size_t particle;
        int next;
    } * occupants;
    int count, capacity;
} scree_vacancy;

/* Close it even after a failure, which means that memory ran out. */
bool scree_vacancy_open(scree_vacancy *space, const scree_host *host, scree_box box, double reach);
void scree_vacancy_close(scree_vacancy *space);
/* Whether the solid, placed in the box, would be clear of the walls and of every particle's bounding sphere. */
bool scree_vacancy_fits(const scree_vacancy *space, const scree_placed *placed);
bool scree_vacancy_occupy(scree_vacancy *space, size_t particle);

SCREE_END
#endif
