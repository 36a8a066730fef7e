#include "../carve.h"
#include "hybrid.h"

#include <string.h>

enum { TILE = 1024, COLUMNS = 41 };

typedef struct census {
    size_t particles, tiles, balls, others;
} census;

/* The arrays that the lists lend as constant. */
typedef struct room {
    scree_tile *tiles;
    scree_pair *pairs;
    uint32_t (*ball_pairs)[2], *guests, *first_slot, *local;
    double *history, *due;
    bool *touching;
} room;

static void *outer_scratch(const scree_world *world, size_t bytes) {
    const scree_world *outer = ((const crowd *)world)->outer->world;
    return outer->scratch(outer, bytes);
}

static void outer_detect(const scree_world *world, scree_manifold *manifold, scree_query *query) {
    const scree_world *outer = ((const crowd *)world)->outer->world;
    outer->detect(outer, manifold, query);
}

/* Returns how many there are. */
static size_t list_columns(const crowd *made, scree_particles *p, double **columns[COLUMNS]) {
    const size_t applied = made->outer->world->host->particles->applied_force[0] ? 3 : 0;
    const struct {
        double **first;
        size_t count;
    } groups[] = {{p->position, 3},
                  {p->orientation, 4},
                  {p->velocity, 3},
                  {p->spin, 3},
                  {p->momentum, 3},
                  {p->force, 3},
                  {p->torque, 3},
                  {p->inverse_inertia, 6},
                  {&p->mass, 1},
                  {&p->inverse_mass, 1},
                  {&p->reach, 1},
                  {&p->equal_radius, 1},
                  {&p->travel, 1},
                  {&p->overlap, 1},
                  {&p->elastic_energy, 1},
                  {p->applied_force, applied},
                  {p->applied_torque, applied}};
    size_t count = 0;
    for (size_t g = 0; g < sizeof groups / sizeof *groups; g++)
        for (size_t k = 0; k < groups[g].count; k++) columns[count++] = groups[g].first + k;
    return count;
}

static size_t lay_out(char *block, crowd *made, room *lists, census size) {
    scree_particles *p = &made->particles;
    double **columns[COLUMNS];
    size_t used = 0;
    /* The spare cache line keeps one particle's values from crowding into the same few sets of the cache. */
    for (size_t k = 0, count = list_columns(made, p, columns); k < count; k++)
        *columns[k] = carve(block, &used, (size.particles + 7) / 8 * 8 | 8, sizeof(double));
    p->material = carve(block, &used, size.particles, sizeof *p->material);
    p->solid = carve(block, &used, size.particles, sizeof(const scree_solid *));
    made->walls = carve(block, &used, made->host.wall_count, sizeof *made->walls);
    made->members = carve(block, &used, size.particles, sizeof *made->members);
    made->origins = carve(block, &used, size.others, sizeof *made->origins);
    made->ball_origins = carve(block, &used, size.balls, sizeof *made->ball_origins);
    made->pairs.manifolds = carve(block, &used, size.others, sizeof *made->pairs.manifolds);
    made->pairs.slots = carve(block, &used, 2 * size.others, sizeof *made->pairs.slots);
    lists->tiles = carve(block, &used, size.tiles, sizeof *lists->tiles);
    lists->pairs = carve(block, &used, size.others, sizeof *lists->pairs);
    lists->ball_pairs = carve(block, &used, size.balls, sizeof *lists->ball_pairs);
    lists->guests = carve(block, &used, size.balls, sizeof *lists->guests);
    lists->first_slot = carve(block, &used, size.particles + 2, sizeof *lists->first_slot);
    lists->local = carve(block, &used, size.particles, sizeof *lists->local);
    lists->history = carve(block, &used, size.balls * made->pairs.history_stride, sizeof *lists->history);
    lists->due = carve(block, &used, size.balls, sizeof *lists->due);
    lists->touching = carve(block, &used, size.balls, sizeof *lists->touching);
    return used;
}

/* The pair with its particles numbered as in the crowd. */
static scree_pair renumbered(const crowd *made, uint32_t index) {
    const scree_pairs *outer = made->outer->world->pairs;
    const scree_pair *pair = &outer->pairs[index];
    return (scree_pair){made->numbers[pair->first],
                        outer->manifolds[index].is_wall ? pair->second : made->numbers[pair->second]};
}

/* The members keep the outer order, which follows a space-filling curve. */
static census take_census(crowd *made) {
    const stepping *outer = made->outer;
    const scree_pairs *lists = outer->world->pairs;
    const size_t count = outer->world->host->particles->count;
    census size = {0};
    memset(made->numbers, 0xff, count * sizeof *made->numbers);
    for (const contact *own = outer->contacts; own < outer->contacts + outer->contact_count; own++) {
        const scree_pair *pair = &lists->pairs[own->pair];
        if (own->is_taken_out)
            made->numbers[pair->first] =
                made->numbers[lists->manifolds[own->pair].is_wall ? pair->first : pair->second] = 0;
    }
    for (size_t i = 0; i < count; i++)
        if (made->numbers[i] != NO_MEMBER) made->numbers[i] = (uint32_t)size.particles++;
    for (const contact *own = outer->contacts; own < outer->contacts + outer->contact_count; own++) {
        if (!own->is_taken_out) continue;
        scree_pair pair = renumbered(made, own->pair);
        if (is_pair_of_balls(outer->world, own->pair)) size.balls += pair.first / TILE != pair.second / TILE ? 2 : 1;
        else size.others++;
    }
    size.tiles = (size.particles + TILE - 1) / TILE;
    return size;
}

static void copy_particles(crowd *made) {
    scree_particles from = *made->outer->world->host->particles, *to = &made->particles;
    for (uint32_t i = 0; i < from.count; i++)
        if (made->numbers[i] != NO_MEMBER) made->members[made->numbers[i]] = i;
    double **sources[COLUMNS], **targets[COLUMNS];
    list_columns(made, &from, sources);
    for (size_t k = 0, count = list_columns(made, to, targets); k < count; k++)
        for (size_t i = 0; i < to->count; i++) (*targets[k])[i] = (*sources[k])[made->members[i]];
    for (size_t i = 0; i < to->count; i++)
        to->material[i] = from.material[made->members[i]], to->solid[i] = from.solid[made->members[i]],
        made->fixed_count += to->inverse_mass[i] == 0;
}

/* Going through the contacts in the order of ids gives each particle its partners in order. The first pass counts. */
static void deal_out(crowd *made, room *lists, bool is_counting) {
    const stepping *outer = made->outer;
    for (size_t rank = 0; rank < outer->contact_count; rank++) {
        const contact *own = &outer->contacts[outer->by_rank[rank]];
        if (!own->is_taken_out) continue;
        scree_pair pair = renumbered(made, own->pair);
        if (is_pair_of_balls(outer->world, own->pair)) {
            for (int end = 0; end <= (pair.first / TILE != pair.second / TILE); end++) {
                scree_tile *tile = &lists->tiles[(end ? pair.second : pair.first) / TILE];
                if (!is_counting)
                    made->ball_origins[(size_t)(tile->touching - lists->touching) + tile->pair_count] = own->pair;
                tile->pair_count++;
            }
            continue;
        }
        const scree_manifold *manifold = &outer->world->pairs->manifolds[own->pair];
        uint32_t *next_slot = lists->first_slot + 1 + is_counting;
        pair.slot[0] = next_slot[pair.first]++,
        pair.slot[1] = manifold->is_wall ? pair.slot[0] : next_slot[pair.second]++;
        if (is_counting) continue;
        size_t k = made->pairs.count++;
        lists->pairs[k] = pair, made->origins[k] = own->pair, made->pairs.manifolds[k] = *manifold;
        made->pairs.manifolds[k].touching = false; /* its slots here start at zero */
    }
}

/* A guest's `local` number holds only if this tile's list of guests bears it out. */
static void fill_tile(const crowd *made, const room *lists, scree_tile *tile) {
    const size_t first = (size_t)(tile->touching - lists->touching), own = tile->end - tile->begin,
                 stride = made->pairs.history_stride;
    uint32_t *guests = lists->guests + first;
    for (size_t k = 0; k < tile->pair_count; k++) {
        const scree_manifold *manifold = &made->outer->world->pairs->manifolds[made->ball_origins[first + k]];
        const scree_pair pair = renumbered(made, made->ball_origins[first + k]);
        for (int end = 0; end < 2; end++) {
            uint32_t i = end ? pair.second : pair.first, *local = &lists->local[i];
            bool is_guest = i < tile->begin || i >= tile->end;
            if (is_guest && (*local >= tile->guest_count || guests[*local] != i))
                guests[ *local = (uint32_t)tile->guest_count++] = i;
            lists->ball_pairs[first + k][end] = (uint32_t)(is_guest ? own + *local : i - tile->begin);
        }
        tile->touching[k] = manifold->is_marked, tile->due[k] = 0;
        for (size_t h = 0; h < stride; h++)
            tile->history[k * stride + h] = manifold->is_marked && h < (size_t)made->world.laws->history_count
                                                ? scree_point_history(manifold)[h]
                                                : 0;
    }
}

static void build_lists(crowd *made, room *lists, census size) {
    memset(lists->tiles, 0, size.tiles * sizeof *lists->tiles);
    memset(lists->first_slot, 0, (size.particles + 2) * sizeof *lists->first_slot);
    memset(lists->local, 0, size.particles * sizeof *lists->local);
    memset(made->pairs.slots, 0, 2 * size.others * sizeof *made->pairs.slots);
    deal_out(made, lists, true);
    for (size_t i = 0; i <= size.particles; i++) lists->first_slot[i + 1] += lists->first_slot[i];
    for (size_t t = 0, first = 0; t < size.tiles; t++) {
        size_t count = lists->tiles[t].pair_count;
        lists->tiles[t] = (scree_tile){t * TILE,
                                       t + 1 < size.tiles ? (t + 1) * TILE : size.particles,
                                       0,
                                       lists->guests + first,
                                       0,
                                       (const uint32_t(*)[2])lists->ball_pairs + first,
                                       lists->history + first * made->pairs.history_stride,
                                       lists->touching + first,
                                       lists->due + first};
        first += count;
    }
    deal_out(made, lists, false);
    for (size_t t = 0; t < size.tiles; t++) fill_tile(made, lists, &lists->tiles[t]);
    made->pairs.tile_count = size.tiles, made->pairs.tiles = lists->tiles, made->pairs.pairs = lists->pairs,
    made->pairs.first_slot = lists->first_slot;
}

bool crowd_gather(crowd *made, const stepping *outer) {
    const scree_world *world = outer->world;
    *made = (crowd){*world, outer, *world->host,
                    .pairs = {.history_stride = ((size_t)world->laws->history_count + 3) / 4 * 4,
                              .history_count = world->pairs->history_count}};
    /* The scratch memory is not used again until the crowd steps. */
    if (!(made->numbers = world->scratch(world, world->host->particles->count * sizeof *made->numbers))) return false;
    const census size = take_census(made);
    room lists;
    char *block = world->workspace(world, 1, lay_out(NULL, made, &lists, size));
    if (!block) return false;
    lay_out(block, made, &lists, size);
    made->particles.count = size.particles, made->host.particles = &made->particles;
    made->world.host = &made->host, made->world.pairs = &made->pairs, made->world.scratch = outer_scratch,
    made->world.detect = outer_detect;
    for (size_t w = 0; w < made->host.wall_count; w++) made->walls[w] = world->host->walls[w];
    made->host.walls = made->walls;
    copy_particles(made);
    build_lists(made, &lists, size);
    made->numbers = NULL;
    return true;
}

void crowd_move_boundaries(const crowd *made, double step) {
    for (scree_wall *wall = made->walls; wall < made->walls + made->host.wall_count; wall++) {
        if (wall->speed == 0) continue;
        wall->placed.position = vec_step(wall->placed.position, step, wall->velocity);
        wall->placed.orientation =
            quat_mul(quat_about(wall->spin, step * vec_norm(wall->spin)), wall->placed.orientation);
        wall->travel += step * wall->speed;
    }
    const scree_particles *own = &made->particles, *outer = made->outer->world->host->particles;
    for (size_t i = 0; made->fixed_count && i < own->count; i++)
        if (own->inverse_mass[i] == 0) scree_set(own->spin, i, scree_get(outer->spin, made->members[i]));
}

void crowd_return_pairs(const crowd *done) {
    scree_manifold *outer = done->outer->world->pairs->manifolds;
    for (size_t k = 0; k < done->pairs.count; k++) {
        scree_manifold *manifold = &outer[done->origins[k]];
        *manifold = done->pairs.manifolds[k];
        manifold->is_marked = manifold->touching, manifold->touching = true; /* its outer slots are in use */
    }
    const uint32_t *origin = done->ball_origins;
    for (const scree_tile *tile = done->pairs.tiles; tile < done->pairs.tiles + done->pairs.tile_count; tile++)
        for (size_t k = 0; k < tile->pair_count; k++, origin++) {
            outer[*origin].is_marked = tile->touching[k];
            memcpy(scree_point_history(&outer[*origin]), tile->history + k * done->pairs.history_stride,
                   (size_t)done->world.laws->history_count * sizeof(double));
        }
}
