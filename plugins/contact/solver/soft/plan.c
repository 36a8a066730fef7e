/* Chooses the stiffness, where it is open, and the time step. The manual's theory page gives the reasoning. */
#include "soft.h"

#include <scree/speeds.h>

#include <stdlib.h>

static const double IMPACT_DEPTH = 0.2;     /* of the thinnest wall */
static const double LOSSLESS_DEPTH = 0.005; /* the same, where no loss hides the energy that a deep patch can gain */
static const double FORCE_CHAIN = 6;        /* the strongest contact in a bed, over the mean load on one particle */
static const double LIGHT_OVERLAP = 0.05; /* of the strongest contact's; beds begin to chatter at 1.4 times its step */
static const double WEDGED_LAYERS = 4;    /* impacts wedge this many layers' load into a bed, however shallow */
static const double HEAP_DEPTH = 0.35;    /* layers that press under a heap, over the cube root of its count */
static const double SOLID_FRACTION = 0.6; /* of a bed, counting each particle's holes as solid */
static const double WALL_SUPPORT = 0.25;  /* Janssen's ratio of side to vertical stress, with friction half mobilised */
static const double LANDING_LOAD = 1.5;   /* times the weight, with no help from the walls */
static const double STEP_ANGLE = 0.25; /* radians of a head-on impact's oscillation a step: 13 to 16 steps a contact */
/* In a lossy crowd whose stiffness is not the real one, the very fastest impact may take as few as 9. */
static const double CROWD = 100, CROWD_ANGLE = 0.35;
static const double CROWDING = 3.2;        /* a packed body's highest squared frequency, over one contact's */
static const double SAFETY = 0.7;          /* of the stability limit */
static const double LEAST_OVERLAP = 0.005; /* of the width: the step allows for this much, however gentle the scene */
static const double LOOSEST_TOLERANCE = 3e-3;
/* Over the step that inertia needs. The second is divided by the particles across the body, which must all be moved. */
static const double LEAST_VISCOUS_STEP = 1e-5, USUAL_VISCOUS_STEP = 0.1;

/* One species, by its extremes. */
typedef struct group {
    const scree_solid *smallest, *largest;
    double density, speed;
    int material;
} group;

typedef struct survey {
    const scree_world *world;
    group *groups;
    double count, mass, bulk; /* of the free particles; `bulk` is the volume of their bounding boxes' ellipsoids */
    double heaviest, impact_energy; /* the greatest of any one */
    double height;                  /* from the lowest starting particle to the highest */
    double layers;                  /* whose weight the bottom of the bed carries */
    double per_layer;               /* one over the count of particles across the bed */
    double limit;                   /* the step at which even one undamped, head-on impact blows up */
    double viscous_step;            /* that contacts which flow need */
    bool is_open;                   /* the stiffness is left to the solver */
} survey;

static void include(survey *scene, int species, const scree_solid *solid, double count, double speed) {
    group *kind = &scene->groups[species];
    const scree_species *described = &scene->world->host->species[species];
    if (!kind->smallest || solid->facts.volume < kind->smallest->facts.volume) kind->smallest = solid;
    if (!kind->largest || solid->facts.volume > kind->largest->facts.volume) kind->largest = solid;
    kind->density = described->density, kind->material = described->material,
    kind->speed = scree_max(kind->speed, speed);
    double mass = kind->density * solid->facts.volume;
    scree_vec size = vec_sub(solid->facts.box.max, solid->facts.box.min);
    scene->count += count, scene->mass += count * mass;
    scene->bulk += count * scree_max(SCREE_PI / 6 * size.x * size.y * size.z, solid->facts.volume);
    scene->heaviest = scree_max(scene->heaviest, mass);
    scene->impact_energy = scree_max(scene->impact_energy, mass * speed * speed / 2);
}

static void include_present(survey *scene, double floor) {
    const scree_host *host = scene->world->host;
    const scree_particles *p = host->particles;
    const scree_start_heights start = scree_survey_heights(host, floor);
    scene->height = start.span;
    for (size_t i = 0; i < p->count; i++)
        if (p->id[i] >= 0) include(scene, p->species[i], p->solid[i], 1, scree_landing_speed(host, &start, i));
}

static scree_law_bounds bounds(const scree_laws *laws, const double *coefficients, double radius, double overlap) {
    scree_law_bounds sum = {0};
    for (int k = 0; k < laws->count; k++) {
        scree_law_bounds one =
            laws->stack[k].law->bounds(coefficients + laws->stack[k].first_coefficient, radius, overlap);
        sum.normal_stiffness += one.normal_stiffness, sum.tangential_stiffness += one.tangential_stiffness;
        sum.turning_stiffness += one.turning_stiffness, sum.turning_area += one.turning_area;
        sum.viscosity += one.viscosity;
        sum.damping_ratio = scree_max(sum.damping_ratio, one.damping_ratio),
        sum.friction = scree_max(sum.friction, one.friction);
    }
    sum.turning_stiffness += sum.turning_area * sum.normal_stiffness;
    return sum;
}

static double least_wall_friction(const survey *scene) {
    const scree_host *host = scene->world->host;
    double friction = host->wall_count && vec_norm2(host->cell.length) == 0 ? INFINITY : 0;
    for (size_t s = 0; s < host->species_count; s++)
        for (size_t w = 0; scene->groups[s].smallest && w < host->wall_count; w++) {
            const double *coefficients =
                scree_coefficients(scene->world->laws, scene->groups[s].material, host->walls[w].material);
            double size = scene->groups[s].smallest->facts.width;
            friction =
                scree_min(friction, bounds(scene->world->laws, coefficients, size, LEAST_OVERLAP * size).friction);
        }
    return friction;
}

static double count_layers(const survey *scene) {
    const scree_host *host = scene->world->host;
    double pitch = cbrt(scene->bulk / scene->count / SOLID_FRACTION),
           column = scree_min(scene->count, scene->height / pitch + 1);
    scree_container container;
    scree_error ignored;
    if (!host->find_container(host, NULL, &container, &ignored)) return scree_max(cbrt(scene->count), column);
    double depth = scree_min(scene->count, scene->count * pitch * pitch / container.area);
    double screening = sqrt(container.area) / (4 * WALL_SUPPORT * scree_max(least_wall_friction(scene), 1e-9)) / pitch;
    /* A cloud that lands all at once is stopped by the bed alone, and wedges lock that load in. */
    double landing = depth * (double)host->particles->count / scene->count;
    if (scene->height > 1.5 * landing * pitch && landing > 1)
        return scree_max(LANDING_LOAD * landing, -screening * expm1(-depth / screening));
    /* A few particles may be a stack, whatever the container. */
    return scree_max(-screening * expm1(-depth / screening), scree_min(column, 2 * cbrt(scene->count)));
}

static double share_of_layer(const survey *scene) {
    scree_container container;
    const double pitch = cbrt(scene->bulk / scene->count / SOLID_FRACTION), of_cube = pow(scene->count, -2.0 / 3);
    return scene->world->host->wall_load > 0 &&
                   scene->world->host->find_container(scene->world->host, NULL, &container, &(scree_error){0})
               ? scree_max(pitch * pitch / container.area, of_cube)
               : of_cube;
}

/* The greatest force that a resting particle of this size has to bear. */
static double load(const survey *scene, const scree_solid *solid) {
    double mean_bulk = scene->bulk / scene->count, g = scree_greatest_acceleration(scene->world->host);
    double share = scree_max(pow(solid->facts.volume / mean_bulk, 2.0 / 3), 1);
    const double pressed = scene->world->host->wall_load * scree_min(FORCE_CHAIN * share * scene->per_layer, 1);
    return pressed +
           g * scree_max(scree_min(FORCE_CHAIN * (scene->layers + WEDGED_LAYERS) * share * scene->mass / scene->count,
                                   2 * scene->mass),
                         FORCE_CHAIN * scene->heaviest);
}

typedef struct spring {
    const scree_laws *laws;
    const double *coefficients;
    double radius;
} spring;

/* The force, or the energy, of a contact held still at this overlap. */
static double press(spring contact, double overlap, bool want_energy) {
    scree_batch block = {
        .contacts = {.count = 1, .normal = {{1}}, .overlap = {overlap}, .radius = {contact.radius}, .mass = {1}}};
    for (int k = 0; k < contact.laws->coefficient_count; k++) block.coefficients[k][0] = contact.coefficients[k];
    scree_apply_laws(&block, contact.laws);
    return want_energy ? block.contacts.energy[0] : block.contacts.force[0][0];
}

static double overlap_at(spring contact, double wanted, bool is_energy, double width) {
    double low = LEAST_OVERLAP * width, high = width;
    for (int halving = 0; halving < 16; halving++) {
        double middle = sqrt(low * high);
        if (press(contact, middle, is_energy) < wanted) low = middle;
        else high = middle;
    }
    return high;
}

/* From 0 to 1: how much of an error in the geometry a pair's friction and damping will hide. */
static double lossiness(const scree_laws *laws, const double *coefficients, double size) {
    scree_law_bounds law = bounds(laws, coefficients, size, LEAST_OVERLAP * size);
    return scree_min(5 * law.friction + law.damping_ratio / 4, 1);
}

/* A ball that is part of a body touches with its own radius. */
static double least_radius(const scree_solid *solid) {
    double radius = solid->equal_radius;
    for (size_t k = 0; k < solid->parts.count; k++)
        if (solid->parts.items[k].solid->is_ball) radius = scree_min(radius, solid->parts.items[k].solid->equal_radius);
    return radius;
}

/* The laws are at unit stiffness, and their force is proportional to it. */
static double softest(const survey *scene, double overlap) {
    const scree_world *world = scene->world;
    double needed = 0;
    for (size_t s = 0; s < world->host->species_count; s++) {
        const group *kind = &scene->groups[s];
        for (int end = 0; kind->smallest && end < 2; end++) {
            const scree_solid *solid = end ? kind->largest : kind->smallest;
            int other = kind->material;
            for (int m = 0; !world->laws->stiffness_open[other]; m++) other = m; /* any open one will do */
            spring contact = {world->laws, scree_coefficients(world->laws, other, other), least_radius(solid) / 2};
            needed = scree_max(needed, load(scene, solid) / press(contact, overlap * solid->facts.width, false));
            double depth =
                solid->is_ball
                    ? IMPACT_DEPTH
                    : scree_max(IMPACT_DEPTH * lossiness(world->laws, contact.coefficients, solid->facts.width),
                                LOSSLESS_DEPTH);
            needed = scree_max(needed, scene->impact_energy / press(contact, depth * solid->facts.thickness, true));
        }
    }
    return needed;
}

/* How much lighter than its mass a body can seem to a push at its surface. */
static double leverage(const scree_solid *solid) {
    const scree_shape_facts *facts = &solid->facts;
    scree_vec moments = sym_eigenvalues(facts->inertia);
    /* A long body's far ends lie near the axis of its least moment. */
    double about_axis = scree_min(facts->reach, facts->width);
    return 1 +
           facts->volume * scree_max(facts->reach * facts->reach / moments.y, about_axis * about_axis / 2 / moments.x);
}

/* For a mode whose stiffness and damping are these multiples of a single head-on contact's. */
static double stable_step(scree_law_bounds law, double mass, double stiffer, double more_damped) {
    double ratio = law.damping_ratio * more_damped / sqrt(stiffer);
    return SAFETY * 2 * (sqrt(1 + ratio * ratio) - ratio) /
           sqrt(stiffer * scree_max(law.normal_stiffness, law.tangential_stiffness) / mass);
}

/* A spring against turning acts on the least moment, as a tangential one would on the mass. */
static scree_law_bounds bounds_at(spring contact, const scree_solid *solid, double overlap) {
    scree_law_bounds law = bounds(contact.laws, contact.coefficients, contact.radius, overlap);
    law.tangential_stiffness +=
        law.turning_stiffness * (solid->facts.volume / sym_eigenvalues(solid->facts.inertia).x) / leverage(solid);
    return law;
}

/* For one contact, anywhere on the body. A ball's dampers are made for its whole mass, and a shaped body's for the
 * lighter one that the patch meets. */
static double lone_step(scree_law_bounds law, const scree_solid *solid, double mass) {
    const double lever = leverage(solid);
    return stable_step(law, mass, lever, solid->is_ball ? lever : sqrt(lever));
}

/* A shaped body bears the greatest load at one patch, and has its many at light loads. Under a linear law those are as
 * stiff as any. */
static double packed_step(spring contact, const scree_solid *solid, double mass, double load) {
    const double gain = CROWDING * leverage(solid), deepest = overlap_at(contact, load, false, solid->facts.width);
    const double usual = solid->is_ball ? deepest : LIGHT_OVERLAP * deepest;
    return scree_min(lone_step(bounds_at(contact, solid, deepest), solid, mass),
                     stable_step(bounds_at(contact, solid, usual), mass, gain, gain));
}

/* Against another body of the group `other`, or against a wall if that is NULL. */
static double step_for(survey *scene, const group *kind, const group *other, int other_material) {
    const scree_solid *solid = kind->smallest;
    double mass = kind->density * solid->facts.volume, radius = solid->equal_radius, speed = kind->speed;
    if (other) {
        const scree_solid *partner = other == kind ? solid : other->largest;
        mass = 1 / (1 / mass + 1 / (other->density * partner->facts.volume));
        radius = 1 / (1 / radius + 1 / partner->equal_radius);
        speed = sqrt(2) * scree_max(speed, other->speed);
    }
    const scree_laws *laws = scene->world->laws;
    spring contact = {laws, scree_coefficients(laws, kind->material, other_material), radius};
    const double lever = leverage(solid);
    const scree_law_bounds hit =
        bounds_at(contact, solid, overlap_at(contact, mass * speed * speed / 2, true, solid->facts.width));
    scene->viscous_step = scree_min(scene->viscous_step, SAFETY * 2 * mass / (CROWDING * lever * hit.viscosity));
    if (!other || scene->world->host->particles->count > 1 || scene->count > 1)
        scene->limit = scree_min(scene->limit, 2 / sqrt(hit.normal_stiffness / mass));
    const double haste =
        scene->is_open && scene->count >= CROWD ? lossiness(laws, contact.coefficients, solid->facts.width) : 0;
    return scree_min((STEP_ANGLE + haste * (CROWD_ANGLE - STEP_ANGLE)) / sqrt(hit.normal_stiffness / mass),
                     scree_min(lone_step(hit, solid, mass), packed_step(contact, solid, mass, load(scene, solid))));
}

static double choose_step(survey *scene) {
    const scree_host *host = scene->world->host;
    const scree_particles *p = host->particles;
    double step = INFINITY;
    for (size_t s = 0; s < host->species_count; s++) {
        const group *kind = &scene->groups[s];
        if (!kind->smallest) continue;
        for (size_t t = 0; t < host->species_count; t++)
            if (scene->groups[t].smallest)
                step = scree_min(step, step_for(scene, kind, &scene->groups[t], scene->groups[t].material));
        for (size_t w = 0; w < host->wall_count; w++)
            step = scree_min(step, step_for(scene, kind, NULL, host->walls[w].material));
        /* A fixed particle is no harder to meet than a wall of its material. */
        for (size_t i = 0; i < p->count; i++)
            if (p->id[i] < 0 && (i == 0 || p->material[i] != p->material[i - 1]))
                step = scree_min(step, step_for(scene, kind, NULL, p->material[i]));
    }
    return step;
}

/* Geometry may be as loose as the pair's friction and damping will hide. A pair that loses nothing gets it exact. */
static bool choose_tolerances(soft *solver, const scree_laws *laws, double size) {
    int count = laws->material_count;
    solver->tolerance_count = (size_t)count * (size_t)count;
    solver->tolerances = calloc(solver->tolerance_count, sizeof *solver->tolerances);
    for (int pair = 0; solver->tolerances && pair < count * count; pair++)
        solver->tolerances[pair] =
            LOOSEST_TOLERANCE * lossiness(laws, scree_coefficients(laws, pair / count, pair % count), size);
    return solver->tolerances != NULL;
}

static double push_at(const survey *scene, const group *kind, double stiffness) {
    const scree_laws *laws = scene->world->laws;
    scene->world->set_stiffness(scene->world, stiffness);
    spring contact = {laws, scree_coefficients(laws, kind->material, kind->material), kind->smallest->equal_radius / 2};
    return press(contact, LEAST_OVERLAP * kind->smallest->facts.width, false);
}

/* Adhesion, for one, breaks this. */
static bool is_proportional(const survey *scene) {
    for (const group *kind = scene->groups; kind < scene->groups + scene->world->host->species_count; kind++)
        if (kind->smallest && scene->world->laws->stiffness_open[kind->material] &&
            !(fabs(push_at(scene, kind, 4) / push_at(scene, kind, 1) - 4) < 1e-9))
            return false;
    return true;
}

static bool holds_apart(const survey *scene, scree_error *error) {
    const scree_laws *laws = scene->world->laws;
    for (size_t s = 0; s < scene->world->host->species_count; s++) {
        const group *kind = &scene->groups[s];
        if (!kind->smallest) continue;
        const spring contact = {laws, scree_coefficients(laws, kind->material, kind->material),
                                kind->smallest->equal_radius / 2};
        const double depth = IMPACT_DEPTH * kind->smallest->facts.width;
        const bool flows = bounds(laws, contact.coefficients, contact.radius, depth).viscosity > 0;
        const double pull = -press(contact, depth / 1000, false),
                     weight = scene->heaviest * vec_norm(scene->world->host->gravity);
        if (flows && pull > 0 && weight > 1000 * pull)
            return scree_fail(error,
                              "a particle's weight is %.2g times the pull of a contact; with a scaled density, give "
                              "`gravity: [0, 0, 0]`",
                              weight / pull);
        if (!flows && press(contact, depth, false) < 0)
            return scree_fail(error,
                              "the attraction between two of '%s' would pull them over %g%% into each other; stiffen "
                              "the contact, or weaken the attraction",
                              scene->world->host->species[s].name, 100 * IMPACT_DEPTH);
    }
    return true;
}

/* Under real masses, a contact that flows would need a step far too short for it to move. */
static bool check_masses(const survey *scene, const scree_plan *plan, scree_error *error) {
    const double ratio = scene->viscous_step / plan->step;
    return ratio > LEAST_VISCOUS_STEP || !isnan(plan->given_step) ||
           scree_fail(error,
                      "the contacts are so viscous that they need a step of %.2g s; inertia plays no part in such "
                      "flow, so multiply each 'density' by about %.0e",
                      scene->viscous_step, pow(USUAL_VISCOUS_STEP / cbrt(scene->count) / ratio, 2));
}

static bool plan_with(soft *solver, survey *scene, scree_plan *plan, scree_error *error) {
    const scree_world *world = scene->world;
    include_present(scene, plan->floor);
    double heaped = 0;
    for (size_t f = 0; f < world->host->forecast_count; f++) {
        const scree_forecast *forecast = &world->host->forecasts[f];
        heaped += forecast->makes_heap ? (double)forecast->count : 0;
        const scree_species *species = &world->host->species[forecast->species];
        if (forecast->solid)
            include(scene, forecast->species, forecast->solid, (double)forecast->count, forecast->speed);
        for (size_t k = 0; !forecast->solid && forecast->count && k < species->class_count; k++)
            include(scene, forecast->species, species->classes[k].solid,
                    (double)forecast->count * (species->classes[k].up_to - (k ? species->classes[k - 1].up_to : 0)),
                    forecast->speed);
    }
    bool open = false;
    for (int m = 0; m < world->laws->material_count; m++) open |= world->laws->stiffness_open[m];
    scene->is_open = open;
    const bool can_choose = is_proportional(scene);
    if (open) world->set_stiffness(world, 1);
    scene->layers = scree_max(count_layers(scene), HEAP_DEPTH * cbrt(heaped)), scene->per_layer = share_of_layer(scene);
    if (open) {
        double stiffness = plan->stiffness > 0 ? plan->stiffness : softest(scene, plan->overlap);
        const char *name = "stiffness";
        for (int k = 0; k < world->laws->count; k++)
            name = world->laws->stack[k].law->stiffness ? world->laws->stack[k].law->stiffness : name;
        if (!can_choose)
            return scree_fail(error, "give '%s': it cannot be chosen, since the laws' force is not proportional to it",
                              name);
        if (!(stiffness > 0) || isinf(stiffness))
            return scree_fail(error, "give '%s': with no gravity and no motion, there is no load to choose it from",
                              name);
        world->set_stiffness(world, stiffness);
    }
    if (!holds_apart(scene, error)) return false;
    scene->limit = scene->viscous_step = INFINITY;
    plan->step = choose_step(scene);
    if (!check_masses(scene, plan, error)) return false;
    plan->step = scree_min(plan->step, scene->viscous_step),
    plan->limit = scree_min(scene->limit, scene->viscous_step * CROWDING / SAFETY);
    return (choose_tolerances(solver, world->laws, cbrt(scene->bulk / scene->count)) ||
            scree_fail(error, "out of memory")) &&
           doze_plan(solver, world, open, plan->step, scene->layers, error);
}

bool soft_plan(void *self, const scree_world *world, scree_plan *plan, scree_error *error) {
    survey scene = {world, calloc(world->host->species_count, sizeof(group))};
    bool ok = scene.groups ? plan_with(self, &scene, plan, error) : scree_fail(error, "out of memory");
    free(scene.groups);
    return ok;
}
