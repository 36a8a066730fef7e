/* Tells whether there is room for a new particle in a box. */
#ifndef VACANCY_H
#define VACANCY_H

#include <scree/host.h>

typedef struct vacancy {
    const scree_host *host;
    scree_box box;
    int size[3];
    int *first; /* of each bin's chain of occupants, or -1 */
    struct occupant {
        size_t particle;
        int next;
    } * occupants;
    int count, capacity;
} vacancy;

/* Close it even after a failure, which means that memory ran out. */
bool vacancy_open(vacancy *space, const scree_host *host, scree_box box, double reach);
void vacancy_close(vacancy *space);
/* Whether the solid, placed in the box, would be clear of the walls and of every particle's bounding sphere. */
bool vacancy_fits(const vacancy *space, const scree_placed *placed);
bool vacancy_occupy(vacancy *space, size_t particle);

#endif
