/* Saves the heaviest bonded body as a species that another scene can include. Its materials and its bonds' keys are
 * taken from the resolved scene, whose document gets a new root. */
#include "pieces.h"

#include <scree/file.h>

#include <string.h>
#include <yaml.h>

typedef struct settings {
    const char *name;
} settings;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(settings, name), SCREE_TEXT, .fallback = "agglomerate", .help = "of the species that it becomes"},
    {0}};

/* Nodes go by their numbers, since adding one moves the rest. The number 0 is none. */
typedef struct saving {
    yaml_document_t scene;
    const scree_snapshot *now;
    pieces found;
    uint32_t *numbers; /* of each particle in the agglomerate */
    size_t cut_count;
    bool failed;
} saving;

static int checked(saving *job, int result) { return job->failed |= !result, result; }
static yaml_node_t *node_at(saving *job, int node) { return yaml_document_get_node(&job->scene, node); }
static const char *text_at(saving *job, int node) { return (const char *)node_at(job, node)->data.scalar.value; }

static int text(saving *job, const char *value) {
    return checked(job, yaml_document_add_scalar(&job->scene, NULL, (yaml_char_t *)value, -1, YAML_ANY_SCALAR_STYLE));
}

static int number(saving *job, double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.17g", value);
    return text(job, digits);
}

static int new_map(saving *job, bool is_inline) {
    return checked(job, yaml_document_add_mapping(&job->scene, NULL,
                                                  is_inline ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE));
}

static int new_list(saving *job, bool is_inline) {
    return checked(job, yaml_document_add_sequence(&job->scene, NULL,
                                                   is_inline ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE));
}

static int put(saving *job, int map, const char *key, int value) {
    const int name = text(job, key);
    if (!job->failed) checked(job, yaml_document_append_mapping_pair(&job->scene, map, name, value));
    return value;
}

static int append(saving *job, int list, int item) {
    if (!job->failed) checked(job, yaml_document_append_sequence_item(&job->scene, list, item));
    return item;
}

static int numbers(saving *job, size_t count, const double *values) {
    const int list = new_list(job, true);
    for (size_t k = 0; k < count; k++) append(job, list, number(job, values[k]));
    return list;
}

static yaml_node_pair_t *pairs_of(saving *job, int map) { return node_at(job, map)->data.mapping.pairs.start; }
static long size_of(saving *job, int map) { return node_at(job, map)->data.mapping.pairs.top - pairs_of(job, map); }

static int get(saving *job, int map, const char *key) {
    for (long k = 0; map && k < size_of(job, map); k++)
        if (strcmp(text_at(job, pairs_of(job, map)[k].key), key) == 0) return pairs_of(job, map)[k].value;
    return 0;
}

/* `left_out` ends with NULL. */
static int copy_map(saving *job, int map, const char *const *left_out) {
    const int copy = new_map(job, false);
    for (long k = 0; k < size_of(job, map); k++) {
        const yaml_node_pair_t pair = pairs_of(job, map)[k];
        const char *const *key = left_out;
        while (*key && strcmp(*key, text_at(job, pair.key)) != 0) key++;
        if (!*key) put(job, copy, text_at(job, pair.key), pair.value);
    }
    return copy;
}

enum { ROOT = 1 };

static int described_species(saving *job, int species) {
    return get(job, get(job, ROOT, "species"), job->now->host->species[species].name);
}

static bool is_member(const saving *job, uint32_t i) { return job->found.root[i] == job->found.items->root; }

/* A species is written with one size, since each sphere has its own. */
static void add_sphere(saving *job, uint32_t i, int species_map, int spheres) {
    const scree_particles *p = job->now->host->particles;
    const scree_species *species = &job->now->host->species[p->species[i]];
    if (!get(job, species_map, species->name)) {
        const int own = put(job, species_map, species->name, new_map(job, true)), shape = new_map(job, true);
        put(job, own, "material", text(job, text_at(job, get(job, described_species(job, p->species[i]), "material"))));
        put(job, put(job, own, "shape", shape), "type", text(job, species->solid->plugin->name));
        put(job, shape, "diameter", number(job, 2 * species->solid->facts.reach));
    }
    const int sphere = append(job, spheres, new_map(job, true));
    const scree_vec at = vec_sub(vec_add(scree_get(p->position, job->found.items->root), job->found.offset[i]),
                                 job->found.items->centre);
    put(job, sphere, "species", text(job, species->name));
    put(job, sphere, "position", numbers(job, 3, (double[]){at.x, at.y, at.z}));
    put(job, sphere, "diameter", number(job, 2 * p->reach[i]));
}

/* One entry of a list of bonds, with the pairs that it still joins. */
static void add_bonds(saving *job, int species, int entry, int described, int list) {
    static const char *const LEFT_OUT[] = {"species", "gap", "min_gap", "during", "pairs", NULL};
    int pairs = 0;
    for (size_t k = 0; k < job->found.joints.count; k++) {
        const scree_joint *own = (const scree_joint *)job->found.joints.items + k;
        if (own->species != species || own->entry != entry || !is_member(job, own->first)) continue;
        /* An endless body is cut open where it meets its own image. */
        if (vec_distance(job->found.offset[own->first], job->found.offset[own->second]) >
            (1 + own->strain) * own->rest_length * (1 + 1e-6)) {
            job->cut_count++;
            continue;
        }
        if (!pairs)
            pairs = put(job, append(job, list, copy_map(job, described, LEFT_OUT)), "pairs", new_list(job, true));
        append(job, pairs,
               numbers(job, 3, (double[]){job->numbers[own->first], job->numbers[own->second], own->slack_length}));
    }
}

static void add_all_bonds(saving *job, int list) {
    for (int species = -1; species < (int)job->now->host->species_count; species++) {
        const int described =
            get(job, species < 0 ? ROOT : get(job, described_species(job, species), "agglomerate"), "bonds");
        for (int k = 0; described && node_at(job, described)->data.sequence.items.start + k <
                                         node_at(job, described)->data.sequence.items.top;
             k++)
            add_bonds(job, species, k, node_at(job, described)->data.sequence.items.start[k], list);
    }
}

static void compose(saving *job, const char *name) {
    const int species = new_map(job, false), whole = new_map(job, false),
              spheres = put(job, whole, "spheres", new_list(job, false));
    const int materials = get(job, ROOT, "materials"), pairs = get(job, ROOT, "pairs");
    uint32_t count = 0;
    for (const uint32_t *i = job->now->order; i < job->now->order + job->now->free_count && !job->failed; i++)
        if (is_member(job, *i)) job->numbers[*i] = count++, add_sphere(job, *i, species, spheres);
    add_all_bonds(job, put(job, whole, "bonds", new_list(job, false)));
    put(job, put(job, species, name, new_map(job, false)), "agglomerate", whole);
    node_at(job, ROOT)->data.mapping.pairs.top = pairs_of(job, ROOT);
    put(job, ROOT, "materials", materials), put(job, ROOT, "pairs", pairs), put(job, ROOT, "species", species);
}

/* yaml_emitter_dump would leak the nodes that the new root does not reach. */
static bool emit(saving *job, yaml_emitter_t *emitter, int number) {
    const yaml_node_t *node = node_at(job, number);
    yaml_event_t event;
    if (node->type == YAML_SCALAR_NODE)
        return yaml_scalar_event_initialize(&event, NULL, NULL, node->data.scalar.value, -1, 1, 1,
                                            node->data.scalar.style) &&
               yaml_emitter_emit(emitter, &event);
    if (node->type == YAML_SEQUENCE_NODE) {
        bool ok = yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, node->data.sequence.style) &&
                  yaml_emitter_emit(emitter, &event);
        for (const int *item = node->data.sequence.items.start; ok && item < node->data.sequence.items.top; item++)
            ok = emit(job, emitter, *item);
        return ok && yaml_sequence_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
    }
    bool ok = yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, node->data.mapping.style) &&
              yaml_emitter_emit(emitter, &event);
    for (long k = 0; ok && k < size_of(job, number); k++)
        ok = emit(job, emitter, pairs_of(job, number)[k].key) && emit(job, emitter, pairs_of(job, number)[k].value);
    return ok && yaml_mapping_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool write_document(saving *job, const char *path, scree_error *error) {
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    yaml_emitter_t emitter;
    yaml_event_t event;
    bool ok = yaml_emitter_initialize(&emitter);
    if (ok)
        yaml_emitter_set_output_file(&emitter, file), yaml_emitter_set_unicode(&emitter, 1),
            yaml_emitter_set_width(&emitter, 160);
    ok = ok && yaml_emitter_open(&emitter) && yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
         yaml_emitter_emit(&emitter, &event) && emit(job, &emitter, ROOT) &&
         yaml_document_end_event_initialize(&event, 1) && yaml_emitter_emit(&emitter, &event) &&
         yaml_emitter_close(&emitter);
    yaml_emitter_delete(&emitter);
    return scree_close_file(file, path, error) && (ok || scree_fail_at(error, path, 0, "cannot write it"));
}

static bool save(saving *job, const char *name, const char *path, scree_error *error) {
    yaml_parser_t parser;
    if (!job->found.count || job->found.items->count < 2)
        return scree_fail(error, "no two free spheres are bonded, so there is no agglomerate to save");
    if (!job->numbers || !yaml_parser_initialize(&parser)) return scree_fail(error, "out of memory");
    yaml_parser_set_input_string(&parser, (const unsigned char *)job->now->scene, strlen(job->now->scene));
    if (checked(job, yaml_parser_load(&parser, &job->scene))) compose(job, name);
    const bool ok = job->failed ? scree_fail(error, "out of memory") : write_document(job, path, error);
    yaml_document_delete(&job->scene), yaml_parser_delete(&parser);
    return ok;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    saving job = {.now = now, .numbers = calloc(now->host->particles->count + 1, sizeof *job.numbers)};
    const bool ok =
        pieces_find(&job.found, results, now, error) && save(&job, ((const settings *)self)->name, path, error);
    if (ok) results->report(results, (scree_figure){"agglomerate", "spheres", (double)job.found.items->count});
    if (ok && job.found.count > 1)
        results->warn(results, "it is the heaviest of %zu pieces; the rest are left out", job.found.count);
    if (ok && job.cut_count)
        results->warn(results, "%zu bonds joined it to its own periodic image, and are left out", job.cut_count);
    pieces_release(&job.found), free(job.numbers);
    return ok;
}

static bool prepare(void *self, const scree_host *host, scree_error *error) {
    for (const scree_species *species = host->species; species < host->species + host->species_count; species++)
        if (!species->is_agglomerate && strcmp(species->name, ((const settings *)self)->name) == 0)
            return scree_fail(error, "'%s' names a species already; give the agglomerate a 'name' of its own",
                              species->name);
    return needs_bonds(self, host, error);
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "agglomerate", SCREE_VERSION,
                                     "agglomerate.yaml: the heaviest bonded body, as a species to include and pour",
                                     PARAMS, sizeof(settings)},
                                    "agglomerate.yaml",
                                    .close = finish,
                                    .prepare = prepare,
                                    .needs_the_run = true};

SCREE_EXPORT(&OUTPUT.plugin);
