/* Writes the calls of calls.h for a scene's plugins, and has the whole program built. */
#include "state.h"

#include <scree/field.h>

#include <stdio.h>

/* In the order of the tasks. */
static const char *const ENTRIES[] = {"run_move", "run_bond",   "run_loads",  "run_detect", "run_pair",
                                      "run_ball", "run_finish", "run_select", "run_chore",  NULL};
_Static_assert(sizeof ENTRIES / sizeof *ENTRIES == FIRST_CHORE + 2, "each task up to the chores has an entry");

void program_open(device *own) {
    own->program.checks = "";
    linker_add(&own->program.texts, scree_module_text, "Scree");
}

static const char *name_of(const form *found) { return found ? found->name : ""; }

static void alias(device *own, const char *name, const form *found) {
    linker_alias(&own->program.texts, name, name_of(found));
}

static void alias_solver(device *own) {
    const scree_solver *solver = solver_of(own->sim);
    const scree_integrator *integrator = own->sim->world.integrator;
    alias(own, "call_move", FIND_FORM(own, &solver->plugin, solver, move));
    alias(own, "call_is_due", FIND_FORM(own, &solver->plugin, own->steps, is_due));
    alias(own, "call_detect", FIND_FORM(own, &solver->plugin, own->steps, detect));
    alias(own, "call_collide_pair", FIND_FORM(own, &solver->plugin, own->steps, collide_pair));
    alias(own, "call_collide_ball", FIND_FORM(own, &solver->plugin, own->steps, collide_ball));
    alias(own, "call_finish", FIND_FORM(own, &solver->plugin, own->steps, finish));
    alias(own, "call_before", FIND_FORM(own, &integrator->plugin, integrator, before));
    alias(own, "call_after", FIND_FORM(own, &integrator->plugin, integrator, after));
}

static void write_laws(device *own, FILE *to) {
    const scree_laws *laws = &own->sim->materials.laws;
    fprintf(
        to,
        INLINE_MARK
        " scree_laws scree_laws_of(const scree_world *world) {\n"
        "return (scree_laws){%d, %d, %d, .material_count = world->laws->material_count, world->laws->coefficients,\n"
        "                    .reach = %s, %d}; }\n",
        laws->count, laws->coefficient_count, laws->history_count, laws->reach > 0 ? "world->laws->reach" : "0",
        laws->quantity_count);
    fprintf(to,
            INLINE_MARK
            " void scree_apply_laws(scree_batch *batch, const scree_laws *laws) { scree_clear_batch(batch, %d);\n",
            laws->quantity_count);
    for (int k = 0; k < laws->count; k++) {
        const scree_law *law = laws->stack[k].law;
        const scree_law_place at = scree_place_of_law(laws, k);
        fprintf(to, "scree_turn_and_apply(batch, (scree_law_place){%d, %d, %d, %d, %d, %d}, %s);\n",
                at.first_coefficient, at.first_history, at.history_count, at.tangent_vectors, at.quantity,
                at.needs_overlap, name_of(FIND_FORM(own, &law->plugin, law, apply)));
    }
    fputs("}\n", to);
}

/* A switch over `list`, whose first has the number `first`, and in which NULL is not used. */
static void write_cases(FILE *to, const char *chooser, names list, size_t first, const char *before,
                        const char *after) {
    fprintf(to, "switch (%s) {\n", chooser);
    for (size_t k = 0; k < list.count; k++) {
        bool is_new = list.items[k] != NULL;
        for (size_t earlier = 0; earlier < k; earlier++) is_new &= list.items[earlier] != list.items[k];
        for (size_t same = k; is_new && same < list.count; same++)
            if (list.items[same] == list.items[k]) fprintf(to, "case %zu: ", first + same);
        if (is_new) fprintf(to, "%s%s%s; break;\n", before, list.items[k], after);
    }
    fputs("}\n", to);
}

static names room_for(device *own, size_t count) {
    return (names){arena_alloc(&own->program.texts.memory, count, sizeof(char *)), count};
}

static void write_detectors(device *own, FILE *to) {
    const simulation *sim = own->sim;
    const names used = room_for(own, sim->scene->detector_count);
    const char *of_balls = NULL;
    for (size_t k = 0; k < sim->scene->species_count * sim->detectors.columns; k++) {
        const scree_detector *detector = (const scree_detector *)sim->scene->detectors[sim->detectors.choice[k]].plugin;
        used.items[sim->detectors.choice[k]] = name_of(FIND_FORM(own, &detector->plugin, detector, detect));
        if (sim->world.ball_detector &&
            scree_find_ability(&detector->plugin, SCREE_BALL_PAIRS) == sim->world.ball_detector)
            of_balls = name_of(FIND_FORM(own, &detector->plugin, sim->world.ball_detector, detect));
    }
    fputs("void call_detector(size_t number, const void *self, scree_query *query) {\n", to);
    write_cases(to, "number", used, 0, own->program.has_sheets ? "contacts_ask(" : "",
                own->program.has_sheets ? ", self, query)" : "(self, query)");
    fprintf(to,
            "}\n" INLINE_MARK
            " void scree_detect_balls(const scree_world *world, scree_ball_block *block) { %s(block); }\n",
            of_balls ? of_balls : "(void)");
}

static void write_loads(device *own, FILE *to) {
    const scene *loaded = own->sim->scene;
    const names fields = room_for(own, loaded->field_count), joints = room_for(own, loaded->bond_count);
    for (size_t k = 0; k < fields.count; k++)
        fields.items[k] =
            name_of(FIND_FORM(own, loaded->fields[k].plugin, (const scree_field *)loaded->fields[k].plugin, apply));
    for (size_t k = 0; k < joints.count; k++)
        joints.items[k] = name_of(FIND_FORM(own, loaded->bonds[k].instance.plugin,
                                            (const scree_bond *)loaded->bonds[k].instance.plugin, apply));
    fputs(INLINE_MARK
          " void call_field(size_t number, const void *self, const scree_host *host, size_t begin, size_t end) {\n",
          to);
    write_cases(to, "number", fields, 0, "", "(self, host, begin, end)");
    fputs("}\n" INLINE_MARK
          " void call_bond(size_t number, const void *self, scree_link_block *block, scree_column *history) {\n",
          to);
    write_cases(to, "number", joints, 0, "", "(self, block, history)");
    fputs("}\n", to);
}

static void write_solids(const program *made, FILE *to) {
    fprintf(to, "enum { scree_node_room = %zu, scree_part_room = %zu };\n", made->node_room, made->part_room);
    fputs("void call_distances(size_t number, const void *self, size_t count, const double *x, const double *y,\n"
          "                    const double *z, double *distance) {\n",
          to);
    write_cases(to, "number", made->distances, 1, "", "(self, count, x, y, z, distance)");
    fputs("}\nint scree_solid_faces(const scree_solid *solid, scree_vec point, scree_face *faces) {\n", to);
    write_cases(to, "(size_t)solid->faces", made->faces, 1, "return ", "(solid->self, point, faces)");
    fprintf(to, "return %s; }\n", made->probes_faces ? "scree_probe_faces(solid, point, faces)" : "0");
}

static char *write_calls(device *own) {
    char *text = NULL;
    size_t length;
    FILE *to = open_memstream(&text, &length);
    if (!to) return NULL;
    alias_solver(own), write_laws(own, to), write_detectors(own, to), write_loads(own, to),
        write_solids(&own->program, to);
    fprintf(to, "void check_sizes(void) { %s }\n", own->program.checks);
    fprintf(to, "enum { frame_bytes = %zu, scree_all_balls = %d };\n", sizeof(frame), own->sim->world.all_balls);
    return fclose(to) == 0 ? text : (free(text), NULL);
}

void program_build(device *own) {
    program *made = &own->program;
    char *calls = write_calls(own);
    if (!calls) DEVICE_FAIL(own, "out of memory");
    else linker_add(&made->texts, calls, "Scree");
    char *whole = own->has_failed ? NULL : linker_write(&made->texts, ENTRIES, &own->error);
    own->has_failed = !whole || !own->found.backend->build(own->self, whole, ENTRIES, &own->error);
    made->is_built = true;
    free(calls), free(whole);
}
