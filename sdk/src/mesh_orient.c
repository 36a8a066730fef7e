#include "mesh_repair.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NESTED_SHELLS = 256, NESTING_SAMPLES = 32 };

/* Fills `order` with the triangles, group by group, each after a neighbour. */
static uint32_t flood(const scree_mesh *mesh, bool (*joins)(const scree_mesh *, uint32_t, uint32_t), uint32_t *group,
                      uint32_t *order) {
    memset(group, 0xff, mesh->triangle_count * sizeof *group);
    uint32_t count = 0;
    for (uint32_t start = 0, next = 0, end = 0; start < mesh->triangle_count; start++) {
        if (group[start] != UINT32_MAX) continue;
        for (order[end++] = start, group[start] = count; next < end; next++)
            for (int k = 0; k < 3; k++) {
                uint32_t beyond = mesh->across[order[next]][k];
                if (beyond != SCREE_NO_TRIANGLE && group[beyond] == UINT32_MAX &&
                    (!joins || joins(mesh, order[next], beyond)))
                    group[beyond] = count, order[end++] = beyond;
            }
        count++;
    }
    return count;
}

uint32_t scree_mesh_group(const scree_mesh *mesh, bool (*joins)(const scree_mesh *, uint32_t, uint32_t),
                          uint32_t *group) {
    uint32_t *order = malloc(mesh->triangle_count * sizeof *order),
             count = order ? flood(mesh, joins, group, order) : 0;
    free(order);
    return count;
}

static void swap(uint32_t *a, uint32_t *b) {
    uint32_t kept = *a;
    *a = *b, *b = kept;
}

static void flip(scree_mesh *mesh, uint32_t t) {
    swap(&mesh->triangles[t][1], &mesh->triangles[t][2]), swap(&mesh->across[t][0], &mesh->across[t][2]);
}

typedef struct shell {
    const uint32_t *triangles;
    size_t count;
    bool is_open, was_mixed, is_cavity;
} shell;

static void flip_shell(scree_mesh *mesh, const shell *piece) {
    for (size_t i = 0; i < piece->count; i++) flip(mesh, piece->triangles[i]);
}

/* Neighbours that agree run along their common edge in opposite directions. */
static void make_consistent(scree_mesh *mesh, shell *piece, bool *done) {
    done[piece->triangles[0]] = true;
    for (size_t i = 0; i < piece->count; i++)
        for (int k = 0; k < 3; k++) {
            uint32_t t = piece->triangles[i], beyond = mesh->across[t][k];
            piece->is_open |= beyond == SCREE_NO_TRIANGLE;
            if (beyond == SCREE_NO_TRIANGLE || done[beyond]) continue;
            done[beyond] = true;
            bool clashes = false;
            for (int j = 0; j < 3; j++)
                clashes |= mesh->triangles[beyond][j] == mesh->triangles[t][k] &&
                           mesh->triangles[beyond][(j + 1) % 3] == mesh->triangles[t][(k + 1) % 3];
            if (clashes) flip(mesh, beyond), piece->was_mixed = true;
        }
}

static double signed_volume(const scree_mesh *mesh, const shell *piece, scree_vec apex) {
    double volume = 0;
    for (size_t i = 0; i < piece->count; i++)
        volume += vec_dot(scree_mesh_area(mesh, piece->triangles[i]),
                          vec_sub(scree_mesh_middle(mesh, piece->triangles[i]), apex)) /
                  6;
    return volume;
}

static scree_vec centroid(const scree_mesh *mesh, const shell *piece) {
    scree_vec sum = {0};
    for (size_t i = 0; i < piece->count; i++) sum = vec_add(sum, scree_mesh_middle(mesh, piece->triangles[i]));
    return vec_scale(sum, 1 / (double)piece->count);
}

/* An open piece may be the wall of a bore, so its own volume says nothing. If the file wound it consistently, it is
 * trusted, and such pieces are turned only all together. */
static void face_outward(scree_mesh *mesh, const shell *shells, uint32_t count) {
    double trusted_volume = 0;
    for (uint32_t s = 0; s < count; s++) {
        if (shells[s].is_open && !shells[s].was_mixed)
            trusted_volume += signed_volume(mesh, &shells[s], vec_middle(mesh->box.min, mesh->box.max));
        else if (signed_volume(mesh, &shells[s], centroid(mesh, &shells[s])) < 0) flip_shell(mesh, &shells[s]);
    }
    for (uint32_t s = 0; trusted_volume < 0 && s < count; s++)
        if (shells[s].is_open && !shells[s].was_mixed) flip_shell(mesh, &shells[s]);
}

static bool encloses(const scree_mesh *mesh, const scree_bvh *outer, const shell *inner) {
    for (size_t i = 0; i < inner->count; i += inner->count / NESTING_SAMPLES + 1)
        if (scree_bvh_winding(outer, mesh->vertices[mesh->triangles[inner->triangles[i]][i % 3]]) < 0.75) return false;
    return true;
}

static bool hollow_out(scree_mesh *mesh, shell *shells, uint32_t count, const uint32_t *group) {
    for (uint32_t outer = 0; outer < count; outer++) {
        scree_bvh *bvh = scree_bvh_build(mesh, group, outer);
        if (!bvh) return false;
        for (uint32_t inner = 0; inner < count; inner++)
            if (inner != outer && !shells[inner].is_open && encloses(mesh, bvh, &shells[inner]))
                shells[inner].is_cavity ^= true;
        scree_bvh_release(bvh);
    }
    for (uint32_t s = 0; s < count; s++)
        if (shells[s].is_cavity) flip_shell(mesh, &shells[s]);
    return true;
}

bool scree_mesh_orient(scree_mesh *mesh) {
    uint32_t *group = malloc(mesh->triangle_count * sizeof *group),
             *order = calloc(mesh->triangle_count, sizeof *order);
    uint32_t count = group && order ? flood(mesh, NULL, group, order) : 0;
    bool *done = calloc(mesh->triangle_count, sizeof *done);
    shell *shells = calloc(count + 1, sizeof *shells);
    bool ok = count && done && shells;
    for (size_t i = 0; ok && i < mesh->triangle_count; i++)
        if (shells[group[order[i]]].count++ == 0) shells[group[order[i]]].triangles = order + i;
    for (uint32_t s = 0; ok && s < count; s++)
        if (shells[s].count) make_consistent(mesh, &shells[s], done);
    if (ok) face_outward(mesh, shells, count);
    if (ok && count > 1 && count <= MAX_NESTED_SHELLS) ok = hollow_out(mesh, shells, count, group);
    free(group), free(order), free(done), free(shells);
    return ok;
}
