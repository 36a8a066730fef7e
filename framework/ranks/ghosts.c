/* The copies that a rank has of the particles near its own. They are chosen at each build, and refreshed at each step.
 */
#include "state.h"

enum { MOST_VALUES = 15 + SCREE_MAX_PARTICLE_STATE + SCREE_MAX_QUANTITIES };

/* By where the particles are, and not by the cuts: so it is right wherever those lie. */
static territory own_territory(const scree_particles *p) {
    territory own = {box_of_nothing()};
    for (size_t i = 0; i < p->count; i++)
        own = (territory){box_joined(own.box, box_around(scree_get(p->position, i), 0)),
                          scree_max(own.most_reach, p->reach[i])};
    return own;
}

static bool are_within(const scree_cell *cell, scree_box a, scree_box b, double range) {
    const scree_vec apart = scree_nearest_image(cell, vec_sub(vec_middle(a.min, a.max), vec_middle(b.min, b.max))),
                    halves = vec_middle(box_size(a), box_size(b));
    /* Rounding here must not lose a pair that the lists would have, however far off one particle has flown. */
    const scree_vec gap = vec_step(vec(fabs(apart.x), fabs(apart.y), fabs(apart.z)), -1 - 1e-9, halves);
    return !(vec_norm2(vec_max(gap, vec(0, 0, 0))) > range * range * (1 + 1e-6));
}

static void show(team *crew, border *to, double bond_range) {
    const simulation *part = &crew->part;
    const scree_particles *p = &part->store.particles;
    const territory *own = &crew->territories[crew->link->rank], *other = &crew->territories[to->rank];
    const double beyond = other->most_reach + part->lists.skin + part->lists.lookahead;
    if (!p->count || other->most_reach == 0 ||
        !are_within(&part->host.cell, own->box, other->box, scree_max(own->most_reach + beyond, bond_range)))
        return;
    for (uint32_t i = 0; i < p->count; i++) {
        const scree_vec at = scree_get(p->position, i);
        if (!are_within(&part->host.cell, (scree_box){at, at}, other->box, scree_max(p->reach[i] + beyond, bond_range)))
            continue;
        if (!ARRAY_APPEND(to->shown, to->shown_count, i)) run_out_of_memory(crew);
        pack_particle(crew, &crew->post.out[to->rank], part, i);
    }
}

/* One that was in the last lists, as a ghost or as this rank's own, keeps its pairs. */
static void take_ghosts(team *crew, border *from, size_t *offset) {
    store *all = &crew->part.store;
    for (const size_t end = *offset + crew->post.in_bytes[from->rank]; *offset < end; from->ghost_count++) {
        const letter *sent = letter_at(&crew->post.in, *offset);
        const size_t i = all->particles.count;
        if (unpack_particle(crew, &crew->part, sent))
            all->listed_index[i] = id_map_find(&crew->places, all->particles.id[i]);
        *offset += letter_bytes(sent);
    }
}

void release_ghosts(team *crew) {
    while (crew->border_count) free(crew->borders[--crew->border_count].shown);
    crew->ghost_count = 0;
}

bool find_ghosts(team *crew, double bond_range) {
    const territory own = own_territory(&crew->part.store.particles);
    const int size = crew->link->size;
    release_ghosts(crew);
    crew->link->gather_all(&own, crew->territories, sizeof own);
    for (int rank = 0; rank < size; rank++) {
        crew->borders[rank] = (border){rank};
        if (rank != crew->link->rank) show(crew, &crew->borders[rank], bond_range);
    }
    const bool ok = mail_exchange(crew);
    size_t offset = 0, shown = 0;
    for (int rank = 0; rank < size; rank++) {
        border *next = &crew->borders[rank];
        if (ok) take_ghosts(crew, next, &offset);
        shown += next->shown_count, crew->ghost_count += next->ghost_count;
        if (next->shown_count || next->ghost_count) crew->borders[crew->border_count++] = *next;
    }
    parcel_release(&crew->post.in);
    if (!buffer_fit(&crew->shown_values, shown * MOST_VALUES, sizeof(double)) ||
        !buffer_fit(&crew->ghost_values, crew->ghost_count * MOST_VALUES, sizeof(double)))
        run_out_of_memory(crew);
    return ok;
}

/* See scree_across_ranks_table. */
static size_t list_columns(const simulation *part, bool is_whole, double **columns) {
    const scree_particles *p = &part->store.particles;
    size_t count = 0;
    for (int axis = 0; axis < 3; axis++)
        columns[count++] = p->position[axis], columns[count++] = p->velocity[axis], columns[count++] = p->spin[axis];
    for (int q = 0; q < part->host.quantity_count; q++) columns[count++] = p->carried[q];
    for (int k = part->world.integrator->state_count; k < part->store.state_count; k++) columns[count++] = p->state[k];
    if (!is_whole && part->world.all_balls && part->detectors.has_ball_path && !part->host.has_bonds) return count;
    for (int k = 0; k < 4; k++) columns[count++] = p->orientation[k];
    return columns[count] = p->travel, count + 1;
}

size_t bytes_per_ghost(team *crew) {
    return list_columns(&crew->part, false, (double *[MOST_VALUES]){0}) * sizeof(double);
}

void refresh_ghosts(team *crew, bool is_whole) {
    double *columns[MOST_VALUES], *out = crew->shown_values.data, *in = crew->ghost_values.data;
    const size_t width = list_columns(&crew->part, is_whole, columns);
    const border *const end = crew->borders + crew->border_count;
    size_t sends = 0, receipts = 0;
    for (const border *own = crew->borders; own < end; in += width * own++->ghost_count) {
        if (own->shown_count)
            crew->post.sends[sends++] = (message){own->rank, out, width * own->shown_count * sizeof *out};
        if (own->ghost_count)
            crew->post.receipts[receipts++] = (message){own->rank, in, width * own->ghost_count * sizeof *in};
        for (size_t c = 0; c < width; c++)
            for (size_t k = 0; k < own->shown_count; k++) *out++ = columns[c][own->shown[k]];
    }
    crew->link->trade(crew->post.sends, sends, crew->post.receipts, receipts);
    in = crew->ghost_values.data;
    size_t first = crew->part.store.particles.count;
    for (const border *own = crew->borders; own < end; first += own++->ghost_count)
        for (size_t c = 0; c < width; c++, in += own->ghost_count)
            memcpy(columns[c] + first, in, own->ghost_count * sizeof *in);
}
