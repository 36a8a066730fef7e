#ifndef SCREE_MESH_REPAIR_H
#define SCREE_MESH_REPAIR_H

#include <scree/mesh.h>

/* Both return false only if memory ran out. */

/* Welds the vertices, drops triangles that have no area or are repeated, closes seams, and fills `across`. */
bool scree_mesh_connect(scree_mesh *mesh);
/* Winds every shell so that its normals point out of the solid. */
bool scree_mesh_orient(scree_mesh *mesh);

#endif
