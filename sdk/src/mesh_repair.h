#ifndef SCREE_MESH_REPAIR_H
#define SCREE_MESH_REPAIR_H

#include <scree/mesh.h>

/* Winds every shell so that its normals point out of the solid. Returns false if memory ran out. */
bool scree_mesh_orient(scree_mesh *mesh);

#endif
