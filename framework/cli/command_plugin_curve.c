/* Drives one contact of a scene's law, and of any others beside it, and writes curve.csv and curve.html. */
#include "../kit/contact_path.h"
#include "commands.h"

#include <scree/file.h>
#include <scree/page.h>
#include <scree/table.h>

#include <string.h>

enum { VALUES = 11, MAX_PLOTTED = 5000 };
static const char *const VALUE_NAMES[VALUES] = {
    "time",        "overlap",        "shear",           "roll",   "twist", "normal_force",
    "shear_force", "rolling_torque", "twisting_torque", "energy", "work"};

typedef struct curve {
    scree_simulation *session;
    contact_path path;
    const char *label;
    const char *history_names[SCREE_MAX_HISTORY];
} curve;

typedef struct curves {
    arena memory;
    curve *items;
    size_t count;
    json_t *history_names; /* its keys: those of all the curves */
} curves;

static void name_curve(curves *all, curve *own) {
    const scree_laws *laws = &own->session->sim.materials.laws;
    for (int k = 0; k < laws->count; k++) {
        const scree_law *law = laws->stack[k].law;
        own->label = arena_format(&all->memory, "%s%s%s", k ? own->label : "", k ? " + " : "", law->plugin.name);
        for (int h = 0; h < law->history_count; h++) {
            const char *name = law->history_names
                                   ? arena_format(&all->memory, "%s.%s", law->plugin.name, law->history_names[h])
                                   : arena_format(&all->memory, "%s.%d", law->plugin.name, h);
            json_object_set_new(all->history_names, own->history_names[laws->stack[k].first_history + h] = name,
                                json_null());
        }
    }
    for (const curve *earlier = all->items; earlier < own; earlier++)
        if (strcmp(earlier->label, own->label) == 0)
            own->label = arena_format(&all->memory, "%s (%td)", own->label, own - all->items + 1);
}

static bool open_curve(curves *all, const registry *plugins, const options *given, const char *law,
                       scree_error *error) {
    node *changes = node_copy(&all->memory, given->changes);
    if (law && !node_add_setting(&all->memory, changes, arena_format(&all->memory, "contact.law=%s", law), error))
        return false;
    /* The scene's outputs are not made, and its step is for its own law. */
    if (!node_add_setting(&all->memory, changes, "outputs=null", error) ||
        (law && !node_add_setting(&all->memory, changes, "time.step=null", error)))
        return false;
    curve *own = &all->items[all->count++];
    if (!(own->session = session_open(&(session_setup){plugins, given->subject, changes}, error))) return false;
    const simulation *sim = &own->session->sim;
    name_curve(all, own);
    if (!given->quiet && sim->materials.chosen_stiffness > 0)
        fprintf(stderr, "%s: %s is %.4g (chosen)\n", own->label, sim->materials.stiffness_name,
                sim->materials.chosen_stiffness);
    return true;
}

/* Forces and torques are those that must be applied, so that each rises with its own motion. */
static void record(const curves *all, const curve *own, const contact_rig *rig, double time, FILE *table,
                   json_t *rows) {
    const double values[VALUES] = {
        time,         rig->pose.overlap, rig->pose.shear,   rig->pose.roll,    rig->pose.twist,
        rig->force.z, 0 - rig->force.x,  0 - rig->torque.y, 0 - rig->torque.z, rig->energy,
        rig->work};
    json_t *row = json_object(), *unused;
    const char *name;
    scree_write_text_field(table, own->label);
    for (int k = 0; k < VALUES; k++)
        fprintf(table, ",%.17g", values[k]), json_object_set_new(row, VALUE_NAMES[k], json_real(values[k]));
    json_object_foreach(all->history_names, name, unused) {
        fputc(',', table);
        for (int h = 0; h < rig->laws->history_count; h++)
            if (strcmp(own->history_names[h], name) == 0)
                fprintf(table, "%.17g", rig->batch.history[h][0]),
                    json_object_set_new(row, name, json_real(rig->batch.history[h][0]));
    }
    fputc('\n', table);
    if (rows) json_array_append(rows, row);
    json_decref(row);
}

static json_t *drive(const curves *all, const curve *own, FILE *table) {
    const simulation *sim = &own->session->sim;
    const contact_path *path = &own->path;
    const long thinning = (long)path->leg_count * path->steps / MAX_PLOTTED + 1;
    json_t *rows = json_array();
    contact_rig rig;
    contact_open(&rig, &sim->materials.laws,
                 scree_coefficients(&sim->materials.laws, sim->species[path->species[0]].material,
                                    sim->species[path->species[1]].material),
                 path->radius, path->mass);
    double time = 0;
    record(all, own, &rig, time, table, rows);
    for (const path_leg *leg = path->legs; leg < path->legs + path->leg_count; time += leg++->time) {
        const contact_pose from = rig.pose;
        for (long step = 1; step <= path->steps; step++) {
            const double share = (double)step / (double)path->steps;
            contact_move(&rig, pose_between(from, leg->end, share), leg->time / (double)path->steps);
            record(all, own, &rig, time + share * leg->time, table,
                   step % thinning == 0 || step == path->steps ? rows : NULL);
        }
    }
    return json_pack("{ss ss si so}", "label", own->label, "made_by", sim->host.made_by, "thinning", (int)thinning,
                     "rows", rows);
}

static bool write_table(curves *all, folder *results, json_t *plotted, scree_error *error) {
    const char *path = folder_claim(results, "curve.csv", error), *name;
    FILE *table = path ? scree_create_file(path, error) : NULL;
    if (!table) return false;
    json_t *unused;
    fputs("law", table);
    for (int k = 0; k < VALUES; k++) fprintf(table, ",%s", VALUE_NAMES[k]);
    json_object_foreach(all->history_names, name, unused) fputc(',', table), scree_write_text_field(table, name);
    fputc('\n', table);
    for (size_t k = 0; k < all->count; k++) json_array_append_new(plotted, drive(all, &all->items[k], table));
    return scree_close_file(table, path, error);
}

static bool write_page(folder *results, const scree_host *host, json_t *plotted, scree_error *error) {
    const char *path = folder_claim(results, "curve.html", error);
    return path && scree_write_page(path, host->data_folder, "curve.html", plotted, error);
}

static int draw(curves *all, const registry *plugins, const options *given, scree_error *error) {
    size_t others = 0;
    while (given->beside[others]) others++;
    all->items = arena_alloc(&all->memory, others + 1, sizeof *all->items);
    for (size_t k = 0; k <= others; k++)
        if (!open_curve(all, plugins, given, k ? given->beside[k - 1] : NULL, error)) return EXIT_BAD_INPUT;
    bool turns = false;
    for (const curve *own = all->items; own < all->items + all->count; own++)
        for (int k = 0; k < own->session->sim.materials.laws.count; k++)
            turns |= (own->session->sim.materials.laws.stack[k].law->parts &
                      (SCREE_ROLLING_PART | SCREE_TWISTING_PART)) != 0;
    for (curve *own = all->items; own < all->items + all->count; own++)
        if (!path_read(&own->path, &own->session->sim, given->path, turns, error)) return EXIT_BAD_INPUT;
    scree_simulation *first = all->items[0].session;
    if (!scree_keep_results(first, given->out, given->overwrite, error)) return EXIT_BAD_INPUT;
    json_t *plotted = json_array();
    bool ok = folder_store_scene(&first->results, first->sim.host.made_by, error) &&
              write_table(all, &first->results, plotted, error) &&
              write_page(&first->results, &first->sim.host, plotted, error);
    json_decref(plotted);
    if (ok && !given->quiet) fprintf(stderr, "results: %s/curve.csv and curve.html\n", first->state.results);
    return ok ? EXIT_DONE : EXIT_RUN_FAILED;
}

int command_plugin_curve(registry *plugins, const options *given, scree_error *error) {
    curves all = {.history_names = json_object()};
    int status = draw(&all, plugins, given, error);
    for (size_t k = 0; k < all.count; k++) scree_close(all.items[k].session);
    json_decref(all.history_names);
    arena_release(&all.memory);
    return status;
}
