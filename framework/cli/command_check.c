#include "commands.h"

/* Of a dense bed: pairs for each particle, and values that a detector and a law keep for a pair of shaped bodies. */
enum { BALL_PAIRS = 5, SHAPE_PAIRS = 10, VALUES_PER_MANIFOLD = 48, GRID_BYTES = 80 };

static void list_instances(const char *title, const instance *instances, size_t count) {
    printf("%s:", title);
    for (size_t i = 0; i < count; i++) printf("%s %s", i ? "," : "", instances[i].plugin->name);
    putchar('\n');
}

static void list_staged(const scene *loaded, size_t number, const instance *own, int stage) {
    printf("%s %s", number ? "," : "", own->plugin->name);
    if (stage != WHOLE_RUN) printf(" (%s)", loaded->stages[stage].name);
}

static void describe_species(const scree_species *species) {
    const scree_solid *solid = species->solid;
    scree_vec size = vec_sub(solid->facts.box.max, solid->facts.box.min);
    printf("species %s: %s", species->name, solid->plugin->name);
    if (solid->parts.count) printf(" of %zu parts", solid->parts.count);
    printf(", %.3g x %.3g x %.3g m, %.4g kg", size.x, size.y, size.z, species->density * solid->facts.volume);
    if (species->class_count > 1)
        printf("; %zu sizes from %.4g to %.4g kg", species->class_count,
               species->density * species->smallest->facts.volume, species->density * species->largest->facts.volume);
    putchar('\n');
}

static void list_detectors(const simulation *sim) {
    const scene *loaded = sim->scene;
    for (size_t row = 0; row < loaded->species_count; row++) {
        const uint8_t *choice = sim->detectors.choice + row * sim->detectors.columns;
        for (size_t column = row; column < loaded->species_count; column++)
            printf("detector for %s and %s: %s\n", sim->species[row].name, sim->species[column].name,
                   loaded->detectors[choice[column]].plugin->name);
        choice += loaded->species_count;
        for (size_t w = 0; w < sim->host.wall_count; w++)
            if (w == 0 || sim->walls[w].boundary != sim->walls[w - 1].boundary || choice[w] != choice[w - 1])
                printf("detector for %s and %s: %s\n", sim->species[row].name,
                       loaded->boundaries[sim->walls[w].boundary].name, loaded->detectors[choice[w]].plugin->name);
    }
}

static double estimate_megabytes(const simulation *sim, size_t particles) {
    size_t history = (size_t)sim->lists.history_count * sizeof(double);
    size_t of_balls = 3 * (sizeof(uint64_t) + history) / 2 + 2 * sizeof(uint32_t);
    size_t of_shapes =
        2 * (sizeof(scree_pair) + sizeof(scree_manifold) + sizeof(scree_slot)) + VALUES_PER_MANIFOLD * sizeof(double);
    size_t each = store_bytes_per_particle(&sim->store) + GRID_BYTES +
                  (sim->world.all_balls ? BALL_PAIRS * of_balls : SHAPE_PAIRS * of_shapes);
    return ceil((double)particles * (double)each / 1e6);
}

static void describe_boundary(const equipment *own) {
    const scene_boundary *described = own->described;
    printf("boundary %s: %s", described->name, described->instance.plugin->name);
    for (int k = 0; k < own->layout.wall_count; k++)
        if (own->layout.walls[k].sheet && !own->layout.walls[k].is_fitting)
            printf(", from [%.4g, %.4g, %.4g] to [%.4g, %.4g, %.4g] m", own->extent.min.x, own->extent.min.y,
                   own->extent.min.z, own->extent.max.x, own->extent.max.y, own->extent.max.z);
    for (size_t k = 0; k < described->motion_count; k++)
        if (vec_norm2(described->motions[k].spin) > 0)
            printf(", at %.4g rpm", vec_norm(described->motions[k].spin) * 30 / SCREE_PI);
    putchar('\n');
}

static void describe_stages(const simulation *sim) {
    for (const scene_time *stage = sim->scene->stages;
         stage < sim->scene->stages + sim->scene->stage_count && stage->name; stage++)
        if (stage->until >= 0)
            printf("stage %s: until %s\n", stage->name, stage->until == UNTIL_SETTLED ? "settled" : "poured");
        else if (isnan(stage->duration)) printf("stage %s: %ld steps\n", stage->name, stage->steps);
        else printf("stage %s: %.4g s\n", stage->name, stage->duration);
}

static void describe_bonds(const simulation *sim) {
    const scene *loaded = sim->scene;
    bool has_later = false;
    for (size_t k = 0; k < loaded->bond_count; k++) has_later |= loaded->bonds[k].stages > 1;
    if (loaded->bond_count)
        printf("bonds: %zu at the start%s\n", sim->bonds.count,
               has_later ? "; those of a later stage will shorten the step" : "");
    for (size_t s = 0; s < loaded->species_count; s++)
        if (sim->species[s].is_agglomerate)
            printf("agglomerate %s: %zu spheres and %zu bonds, within a ball of %.4g m\n", sim->species[s].name,
                   sim->agglomerates[s].members.particles.count, sim->agglomerates[s].joined.count,
                   2 * sim->species[s].solid->facts.reach);
}

static void describe_scene(const scree_simulation *session, const options *given) {
    const simulation *sim = &session->sim;
    const scene *loaded = sim->scene;
    printf("%s is valid\n", given->subject);
    for (size_t i = 0; i < loaded->species_count; i++)
        if (!sim->species[i].is_agglomerate) describe_species(&sim->species[i]);
    for (size_t i = 0; i < loaded->boundary_count; i++) describe_boundary(&sim->equipment[i]);
    for (size_t w = 0; w < sim->host.wall_count; w++) {
        const scree_box box = sim->walls[w].extent;
        if (scree_is_obstacle(&sim->walls[w]))
            printf("obstacle %s: from [%.4g, %.4g, %.4g] to [%.4g, %.4g, %.4g] m\n",
                   loaded->boundaries[sim->walls[w].boundary].name, box.min.x, box.min.y, box.min.z, box.max.x,
                   box.max.y, box.max.z);
    }
    printf("sources:");
    for (size_t i = 0; i < loaded->source_count; i++)
        list_staged(loaded, i, &loaded->sources[i].instance, loaded->sources[i].stage);
    putchar('\n');
    describe_stages(sim);
    if (loaded->field_count) list_instances("fields", loaded->fields, loaded->field_count);
    describe_bonds(sim);
    list_instances("solver", &loaded->solver, 1);
    list_instances("law", loaded->laws, loaded->law_count);
    list_detectors(sim);
    list_instances("integrator", &loaded->integrator, 1);
    printf("outputs:");
    for (size_t i = 0; i < loaded->output_count; i++)
        list_staged(loaded, i, &loaded->outputs[i].instance, loaded->outputs[i].stage);
    putchar('\n');

    describe_plan(&session->state, stdout);
    if (run_total_steps(sim) >= 0) printf("steps: %ld\n", run_total_steps(sim));
    else printf("steps: until settled, about %.2g\n", run_expected_time(sim) / sim->step);
    size_t particles = (size_t)sim->free_made;
    for (size_t i = 0; i < sim->host.forecast_count; i++)
        particles += sim->species[sim->forecasts[i].species].is_agglomerate ? 0 : sim->forecasts[i].count;
    printf("particles: %zu\nmemory: about %.0f MB for particles and contacts\n", particles,
           estimate_megabytes(sim, particles + (size_t)sim->fixed_made) +
               1e-6 * (double)(sim->bonds.count * bonds_bytes_each(&sim->bonds)));
}

int command_check(registry *plugins, const options *given, scree_error *error) {
    scree_simulation *session =
        session_open(&(session_setup){plugins, given->subject, given->changes, .device = given->device}, error);
    if (!session) return EXIT_BAD_INPUT;
    describe_scene(session, given);
    bool ok = !given->preview || write_preview(session, given->preview, error);
    if (ok && given->preview) printf("preview: %s\n", given->preview);
    scree_close(session);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}
