/* A number that each particle carries, and that flows through its contacts, as a temperature or a moisture does. A law
 * declares it. The host stores it, reads its values from the scene, and advances it by the flux. */
#ifndef SCREE_QUANTITY_H
#define SCREE_QUANTITY_H

#include "plugin.h"

SCREE_BEGIN

#define SCREE_MAX_QUANTITIES 4

typedef struct scree_quantity {
    /* Opened by SCREE_PROPERTY. It is a key of each species, where it is the value at the start and needs a default; a
     * key of each boundary, which is held at that value; and a column of the particle tables. */
    scree_param param;
    /* One of the law's properties. The value rises at the flux over the particle's mass and this. */
    const char *capacity;
    const char *flux_unit;
} scree_quantity;

SCREE_END
#endif
