/* A sheet is a wall of triangles with no thickness, solid from both sides. It may be open or closed, and wound any way.
 */
#ifndef SCREE_SHEET_H
#define SCREE_SHEET_H

#include "boundary.h"
#include "mesh.h"

SCREE_BEGIN

/* Keep one, zeroed, in the boundary's instance. */
typedef struct scree_sheet {
    scree_mesh mesh;
    scree_bvh *bvh;
    double range; /* beyond this, its distance is only a bound */
    size_t room;
    bool has_failed;
} scree_sheet;

/* Fill the mesh with this, which is a scree_take_triangle whose context is the sheet, or with scree_mesh_read. */
void scree_sheet_add(void *context, scree_vec a, scree_vec b, scree_vec c);
/* Adds the sheet to the layout as its next wall, and its box to the extent. */
bool scree_sheet_wall(scree_sheet *sheet, const scree_host *host, scree_layout *layout, scree_error *error);
void scree_sheet_release(scree_sheet *sheet);

/* Answers a query whose second solid is a sheet. `detect` is asked only about scree_plane, so every detector that
 * serves a plane serves a sheet. The host calls it. */
void scree_detect_on_sheet(scree_detect *detect, const void *self, scree_query *query);
/* The wall below z = 0. */
extern const scree_solid scree_plane;

/* What the host gives a sheet's solid as its `self` on a device. */
typedef struct scree_carried_sheet {
    scree_sheet sheet;
    const scree_solid *plane;
} scree_carried_sheet;

/* The functions of those two solids. */
void scree_sheet_distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                           double *distance);
int scree_sheet_faces(const void *self, scree_vec point, scree_face *faces);
void scree_plane_distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                           double *distance);
int scree_plane_faces(const void *self, scree_vec point, scree_face *faces);

SCREE_END
#endif
