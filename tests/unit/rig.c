#include "rig.h"

#include <unistd.h>

rig *rig_open(const char *format, ...) {
    char path[] = "/tmp/scree-rig-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fclose(file);

    rig *held = calloc(1, sizeof *held);
    if (!held) abort();
    scree_error error = {0};
    bool ok = registry_load(&held->plugins, (const char *[]){TEST_PLUGINS, NULL}, &error) &&
              scene_load(&held->scene, &held->plugins, arena_format(&held->plugins.memory, "%s", path),
                         &(node){NODE_MAP}, &error) &&
              simulation_prepare(&held->sim, &held->scene, &error);
    unlink(path);
    if (!ok) fail_msg("%s", error.message);
    return held;
}

rig *rig_pair(const char *first_shape, const char *second_shape, const char *material, const char *more) {
    return rig_open("gravity: [0, 0, 0]\ntime: {steps: 1}\nmaterials: {m: {density: 1000, youngs_modulus: 1e7, %s}}\n"
                    "species: {a: {material: m, shape: %s}, b: {material: m, shape: %s}}\n"
                    "sources: [{type: list, species: a, particles: [{position: [0, 0, 50]}]},\n"
                    "          {type: list, species: b, particles: [{position: [0, 0, 100]}]}]\n%s\n",
                    material, first_shape, second_shape, more);
}

void rig_close(rig *held) {
    simulation_release(&held->sim);
    scene_release(&held->scene);
    registry_release(&held->plugins);
    free(held);
}

size_t rig_index(const rig *held, int64_t id) {
    size_t i = 0;
    while (held->sim.store.particles.id[i] != id) i++;
    return i;
}

void rig_place(rig *held, int64_t id, scree_vec position, scree_quat orientation) {
    const scree_particles *p = &held->sim.store.particles;
    size_t i = rig_index(held, id);
    p->travel[i] += vec_distance(position, scree_get(p->position, i)) +
                    p->reach[i] * quat_chord(orientation, scree_orientation(p, i));
    scree_set(p->position, i, position);
    scree_set_orientation(p, i, orientation);
}

void rig_interact(rig *held) {
    scree_error error = {0};
    if (!simulation_start(&held->sim, &error)) fail_msg("%s", error.message);
}

static int by_gap(const void *a, const void *b) {
    double x = ((const scree_point *)a)->gap, y = ((const scree_point *)b)->gap;
    return (x > y) - (x < y);
}

touch rig_follow(rig *held, const int species[2], const scree_placed *path, int length, scree_placed second,
                 double tolerance) {
    simulation *sim = &held->sim;
    scree_query query = {.second = second, .tolerance = tolerance};
    scree_manifold manifold = {
        .detector = sim->detectors.choice[(size_t)species[0] * sim->detectors.columns + (size_t)species[1]]};
    query.second.solid = sim->species[species[1]].solid;
    for (int k = 0; k < length; k++) {
        query.first = path[k], query.first.solid = sim->species[species[0]].solid;
        contacts_detect(&sim->world, &manifold, &query);
    }
    scree_frame frames[2] = {frame_of(query.first.orientation), frame_of(second.orientation)};
    touch found = {0};
    for (int k = 0, last_patch = -1; k < manifold.point_count; k++) {
        const scree_anchor *anchor = &manifold.anchors[k];
        scree_point point =
            scree_place_anchor(anchor, &frames[0], &frames[1], vec_sub(second.position, query.first.position));
        if (point.gap >= 0 && tolerance == 0) continue;
        point.position = vec_add(point.position, query.first.position);
        found.points[found.count++] = point, found.feature[0] = anchor->feature[0],
        found.feature[1] = anchor->feature[1];
        found.patches += anchor->patch != last_patch, last_patch = anchor->patch;
    }
    contacts_forget(&manifold);
    qsort(found.points, (size_t)found.count, sizeof *found.points, by_gap);
    return found;
}

touch rig_detect(rig *held, int first_species, scree_placed first, int second_species, scree_placed second) {
    return rig_follow(held, (int[]){first_species, second_species}, &first, 1, second, 0);
}
