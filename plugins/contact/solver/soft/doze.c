/* Most of a bed is at rest for most of a fill. A body that is held there dozes: its clock runs slow, with a drag that
 * stills the bed's ringing. It is never switched off, so it still comes to the balance of its forces. The manual's page
 * on solvers gives the reasoning.
 *
 * While it dozes, MEMORY has its velocity and momentum, and CALM the travel at which it began. While it is awake,
 * MEMORY has the place about which it has been calm, and CALM for how many rounds. */
#include "soft.h"

#include <string.h>

enum { HOLDERS = 3 }; /* with fewer partners, a body may be free to roll or topple */
static const double CALM_ENERGY = 0.01, ROUSED_ENERGY = 0.04; /* kinetic, over elastic */
static const double CALM_DRIFT = 0.3, ROUSED_TRAVEL = 1;      /* of its overlap */
static const double CALM_TIME = 0.05;                         /* of that in which it would fall half its width */
static const double ROUSING_PUSH = 0.25;                      /* its net load, over the root of its contacts' squares */
static const double DRAG = 0.1; /* a step, over the layers: about critical for the whole bed */

static bool is_driven(const scree_world *world) {
    const scree_host *host = world->host;
    for (size_t w = 0; w < host->wall_count; w++)
        if (host->walls[w].speed > 0) return true;
    return host->particles->applied_force[0] != NULL;
}

/* NULL if there is none. */
static const char *find_hindrance(const scree_world *world) {
    const scree_particles *p = world->host->particles;
    for (int k = 0; k < world->laws->count; k++)
        if (!world->laws->stack[k].law->is_plain) return "laws that only push, rebound and rub";
    for (size_t i = 0; world->host->applied.speed > 0 && i < p->count; i++)
        if (p->id[i] < 0) return "a scene with no fixed particles, or else no motion";
    if (world->all_balls) return "a shape other than a sphere";
    if (p->applied_force[0]) return "a scene with no fields, bonds or added forces";
    return vec_norm2(world->host->gravity) > 0 ? NULL : "gravity";
}

static bool is_lossy(const scree_world *world, int first, int second) {
    return world->mixed_property(world, "restitution", first, second) < 1 &&
           world->mixed_property(world, "friction", first, second) > 0;
}

/* Outside an upright container, a whole pile could be sliding off too slowly to be noticed. */
static bool is_plain_fill(const scree_world *world) {
    const scree_host *host = world->host;
    bool is_plain = host->find_container(host, NULL, &(scree_container){0}, &(scree_error){0});
    for (size_t s = 0; is_plain && s < host->species_count; s++) {
        for (size_t t = 0; t <= s; t++)
            is_plain &= is_lossy(world, host->species[s].material, host->species[t].material);
        for (size_t w = 0; w < host->wall_count; w++)
            is_plain &= is_lossy(world, host->species[s].material, host->walls[w].material);
    }
    return is_plain;
}

bool doze_plan(soft *solver, const scree_world *world, bool is_chosen, double step, double layers, scree_error *error) {
    const char *hindrance = find_hindrance(world);
    double width = INFINITY;
    for (size_t s = 0; s < world->host->species_count; s++)
        width = scree_min(width, world->host->species[s].smallest->facts.width);
    /* With a stiffness that is not the real one, the bed's ringing is of no interest. */
    if (solver->at_rest < 0) solver->at_rest = is_chosen && !hindrance && is_plain_fill(world) ? DOZE : STAY_AWAKE;
    if (solver->at_rest == STAY_AWAKE) return true;
    if (hindrance)
        return scree_fail(error, "for bodies to doze, the solver needs %s; set contact.solver.at_rest=awake",
                          hindrance);
    solver->doze.calm_rounds = CALM_TIME * sqrt(width / vec_norm(world->host->gravity)) / (DOZE_STRIDE * step);
    solver->doze.drag = DRAG / scree_max(layers, 4);
    return (solver->doze.first_state = world->add_state(world, DOZE_STATE)) >= 0 ||
           scree_fail(error, "there is no room for the state of dozing bodies");
}

void doze_count(soft *solver, const scree_world *world, double step) {
    if (solver->at_rest != DOZE) return;
    const bool goes_on = step > 0 && !is_driven(world);
    solver->doze.wakes_all = solver->doze.is_active && !goes_on;
    solver->doze.is_active = goes_on, solver->doze.steps = goes_on ? solver->doze.steps + 1 : 0;
}

void doze_forget(const soft *solver, const scree_particles *p, size_t begin, size_t end) {
    for (int k = 0; solver->doze.wakes_all && k < DOZE_STATE; k++)
        memset(p->state[solver->doze.first_state + k] + begin, 0, (end - begin) * sizeof(double));
}

void doze_thaw(const soft *solver, const scree_particles *p, size_t begin, size_t end) {
    double *const *own = p->state + solver->doze.first_state;
    for (size_t i = begin; i < end; i++)
        if (own[IS_DOZING][i] != 0 && p->id[i] >= 0)
            scree_set(p->velocity, i, scree_get(own + MEMORY, i)),
                scree_set(p->momentum, i, scree_get(own + MEMORY + 3, i));
}

static bool is_loose(const scree_world *world, size_t i) {
    const scree_particles *p = world->host->particles;
    const scree_pairs *near = world->pairs;
    double squares = 0;
    int holders = 0;
    for (const scree_slot *slot = near->slots + near->first_slot[i]; slot < near->slots + near->first_slot[i + 1];
         slot++)
        squares += vec_norm2(slot->force), holders += slot->overlap > 0;
    return holders < HOLDERS || !(vec_norm2(scree_get(p->force, i)) +
                                      vec_norm2(scree_get(p->torque, i)) / (p->equal_radius[i] * p->equal_radius[i]) <
                                  ROUSING_PUSH * ROUSING_PUSH * squares);
}

static void rouse(double *const *own, const scree_particles *p, size_t i) {
    own[IS_DOZING][i] = own[CALM][i] = 0;
    scree_set(own + MEMORY, i, scree_get(p->position, i));
}

void doze_wake_if_loose(const soft *solver, const scree_world *world, size_t i) {
    const scree_particles *p = world->host->particles;
    if (p->id[i] >= 0 && is_loose(world, i)) rouse(p->state + solver->doze.first_state, p, i);
}

static void freeze(const soft *solver, double *const *own, const scree_particles *p, size_t i) {
    scree_set(own + MEMORY, i, vec_scale(scree_get(p->velocity, i), 1 - solver->doze.drag));
    scree_set(own + MEMORY + 3, i, vec_scale(scree_get(p->momentum, i), 1 - solver->doze.drag));
    scree_set(p->velocity, i, vec(0, 0, 0)), scree_set(p->momentum, i, vec(0, 0, 0)),
        scree_set(p->spin, i, vec(0, 0, 0));
}

void doze_judge(const soft *solver, const scree_world *world, size_t begin, size_t end) {
    const scree_particles *p = world->host->particles;
    double *const *own = p->state + solver->doze.first_state;
    for (size_t i = begin; i < end; i++) {
        if (p->solid[i]->is_ball && p->id[i] >= 0) continue; /* a tile keeps no forces from step to step */
        const double kinetic = scree_kinetic_energy(p, i);
        if (p->id[i] < 0) {
            own[IS_DOZING][i] = 1;
        } else if (own[IS_DOZING][i] != 0) {
            if (kinetic < ROUSED_ENERGY * p->elastic_energy[i] &&
                p->travel[i] - own[CALM][i] < ROUSED_TRAVEL * p->overlap[i] && !is_loose(world, i))
                freeze(solver, own, p, i);
            else rouse(own, p, i);
        } else if (!(kinetic < CALM_ENERGY * p->elastic_energy[i] &&
                     vec_distance(scree_get(own + MEMORY, i), scree_get(p->position, i)) <
                         CALM_DRIFT * p->overlap[i])) {
            rouse(own, p, i);
        } else if (++own[CALM][i] >= solver->doze.calm_rounds && !is_loose(world, i)) {
            own[IS_DOZING][i] = 1, own[CALM][i] = p->travel[i];
            freeze(solver, own, p, i);
        }
    }
}
