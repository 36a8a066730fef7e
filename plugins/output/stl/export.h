/* What the parts of the export share. */
#ifndef EXPORT_H
#define EXPORT_H

#include <scree/container.h>
#include <scree/region.h>
#include <scree/stl.h>
#include <scree/surface.h>

/* Short cylinders, one across each contact. */
typedef struct bridges {
    double radius, half_length;
    scree_solid solid;
    scree_placed *items;
    size_t count, room;
    bool is_out_of_memory;
} bridges;

/* bridges.c. Returns false if memory ran out. Free the items. */
bool bridges_build(bridges *made, const scree_snapshot *now, const scree_region *region, const scree_bins *particles,
                   double diameter, double gap);

/* The container as a closed prism, drawn out past both ends of the bed. */
typedef struct duct {
    const scree_host *host;
    const scree_container *container;
    scree_box box;
    bool is_rectangular;
    size_t count;
    scree_vec corners[SCREE_OUTLINE_RAYS]; /* by the right-hand rule about the axis */
} duct;

/* duct.c */
void duct_build(duct *made, const scree_region *region, scree_box pellets, double clearance, double tolerance);
bool duct_contains(const duct *prism, scree_vec point);
/* A point under the bed, and clear of the obstacles. */
scree_vec duct_fluid_point(const duct *prism, double clearance);
void duct_write(const duct *prism, bool inlet_is_top, scree_stl *file);

#endif
