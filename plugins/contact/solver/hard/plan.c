/* Checks that the scene can be rigid, and chooses the step. */
#include "hard.h"

#include <scree/speeds.h>

#include <stdlib.h>
#include <string.h>

/* In a step, the fastest particle moves no more than these shares of the least width and of the thinnest wall. */
static const double OF_WIDTH = 0.05, OF_WALL = 0.25;
static const double BALL_STRIDE = 2; /* times that, if all are balls, whose paths are followed exactly */
static const double FURTHEST = 0.3;  /* of its width: a body that moves further in a step can turn too far to follow */
static const double SAG = 1e-3;      /* of the least width: the most that gravity alone moves a body in a step */
static const double CLOSING = 2.5;   /* the fastest that a gap closes, over the fastest particle's speed */
static const double HEADROOM = 1.2;
static const double OF_OVERLAP = 0.04; /* the share of `contact.overlap` that is left alone */

typedef struct extremes {
    double speed, width, thickness;
    double lightest, heaviest; /* of the free particles */
    double turning_width;      /* the least of the free particles that are not balls */
} extremes;

/* A fixed particle is given no mass. */
static void include(extremes *seen, const scree_solid *solid, double speed, double mass) {
    seen->speed = scree_max(seen->speed, speed);
    seen->width = scree_min(seen->width, solid->facts.width),
    seen->thickness = scree_min(seen->thickness, solid->facts.thickness);
    if (mass == 0) return;
    seen->lightest = scree_min(seen->lightest, mass), seen->heaviest = scree_max(seen->heaviest, mass);
    if (!solid->is_ball) seen->turning_width = scree_min(seen->turning_width, solid->facts.width);
}

static extremes survey(const scree_host *host, double floor) {
    const scree_particles *p = host->particles;
    const scree_start_heights start = scree_survey_heights(host, floor);
    extremes seen = {0, INFINITY, INFINITY, INFINITY, 0, INFINITY};
    for (size_t i = 0; i < p->count; i++)
        include(&seen, p->solid[i], p->id[i] < 0 ? 0 : scree_landing_speed(host, &start, i),
                p->id[i] < 0 ? 0 : p->mass[i]);
    for (const scree_forecast *forecast = host->forecasts; forecast < host->forecasts + host->forecast_count;
         forecast++) {
        const scree_species *species = &host->species[forecast->species];
        for (size_t k = 0; forecast->count && k < species->class_count; k++)
            include(&seen, species->classes[k].solid, forecast->speed,
                    species->density * species->classes[k].solid->facts.volume);
    }
    return seen;
}

static bool can_be_rigid(const scree_world *world, scree_error *error) {
    for (int k = 0; k < world->laws->count; k++)
        if (!world->laws->stack[k].law->is_plain)
            return scree_fail(error,
                              "impulses have only restitution and friction, and cannot honour the law '%s', which does "
                              "not declare `is_plain`",
                              world->laws->stack[k].law->plugin.name);
    const char *integrator = world->integrator->plugin.name;
    return strcmp(integrator, "verlet") == 0 ||
           scree_fail(error, "this solver moves the bodies by itself, and cannot honour the integrator '%s'",
                      integrator);
}

static bool read_surfaces(hard *solver, const scree_world *world, scree_error *error) {
    const int count = world->laws->material_count;
    if (!(solver->surfaces = calloc((size_t)count * (size_t)count, sizeof *solver->surfaces)))
        return scree_fail(error, "out of memory");
    for (int pair = 0; pair < count * count; pair++)
        solver->surfaces[pair] = (surface){world->mixed_property(world, "friction", pair / count, pair % count),
                                           world->mixed_property(world, "restitution", pair / count, pair % count)};
    for (const scree_species *species = world->host->species;
         species < world->host->species + world->host->species_count; species++) {
        surface own = solver->surfaces[species->material * (count + 1)];
        if (isnan(own.friction + own.restitution))
            return scree_fail(error, "impulses need a law that takes 'restitution' and 'friction'");
    }
    return true;
}

bool hard_plan(void *self, const scree_world *world, scree_plan *plan, scree_error *error) {
    hard *solver = self;
    if (!can_be_rigid(world, error) || !read_surfaces(solver, world, error)) return false;
    extremes seen = survey(world->host, plan->floor);
    double g = scree_greatest_acceleration(world->host),
           stride = (world->all_balls ? BALL_STRIDE : 1) * scree_min(OF_WIDTH * seen.width, OF_WALL * seen.thickness);
    plan->step = scree_min(stride / seen.speed, sqrt(SAG * seen.width / g));
    plan->limit = scree_max(FURTHEST * seen.turning_width / seen.speed, plan->step);
    double step = isnan(plan->given_step) ? plan->step : plan->given_step;
    if (isinf(step))
        return scree_fail(error,
                          "give 'time.step': with no gravity and no motion, there is no speed to choose it from");
    /* A heavy body can strike a light one up to twice its own speed. */
    const double closing = CLOSING * 2 * seen.heaviest / (seen.heaviest + seen.lightest);
    solver->reach_per_speed = closing * step;
    plan->lookahead = solver->lookahead = closing * scree_max(seen.speed * step + g * step * step, stride);
    solver->slop = OF_OVERLAP * plan->overlap;
    return true;
}

void hard_look_further(hard *solver, const scree_world *world) {
    const scree_particles *p = world->host->particles;
    double square = 0;
    for (size_t i = 0; i < p->count; i++)
        square = scree_max(square, vec_norm2(vec_step(scree_get(p->velocity, i), world->next_step * p->inverse_mass[i],
                                                      scree_get(p->force, i))));
    double needed = solver->reach_per_speed * sqrt(square);
    if (needed > solver->lookahead) world->set_lookahead(world, solver->lookahead = HEADROOM * needed);
}
