#include <scree/file.h>
#include <scree/output.h>

#include <jansson.h>

static json_t *number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

static json_t *triple(scree_vec v) { return json_pack("[ooo]", number(v.x), number(v.y), number(v.z)); }

static json_t *describe_species(const scree_snapshot *now) {
    const scree_host *host = now->host;
    json_t *all = json_object();
    for (size_t s = 0; s < host->species_count; s++) {
        const scree_species *species = &host->species[s];
        const scree_shape_facts *facts = &species->solid->facts;
        json_int_t count = 0;
        for (size_t k = 0; k < now->free_count; k++) count += (size_t)host->particles->species[now->order[k]] == s;
        json_object_set_new(all, species->name,
                            json_pack("{sI so so so}", "count", count, "volume", number(facts->volume), "mass",
                                      number(species->density * facts->volume), "inertia",
                                      triple(vec_scale(sym_eigenvalues(facts->inertia), species->density))));
    }
    return all;
}

static json_t *describe_boundaries(const scree_snapshot *now) {
    json_t *all = json_object();
    for (const scree_boundary_load *load = now->boundaries; load < now->boundaries + now->boundary_count; load++)
        json_object_set_new(all, load->name,
                            json_pack("{so so}", "force", triple(load->force), "torque", triple(load->torque)));
    return all;
}

static json_t *describe_plugins(const scree_host *host) {
    json_t *all = json_object();
    for (size_t k = 0; k < host->plugin_count; k++) {
        const scree_plugin *plugin = host->plugins[k];
        const char *kind = scree_kind_name(plugin->kind);
        if (!json_object_get(all, kind)) json_object_set_new(all, kind, json_object());
        json_object_set_new(json_object_get(all, kind), plugin->name, json_string(plugin->version));
    }
    return all;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)self, (void)results;
    json_t *summary = json_pack("{ss so sI so so sI sI so so so so so}", "status", now->status, "time",
                                number(now->host->time), "steps", (json_int_t)now->steps, "step", number(now->step),
                                "seconds", number(now->seconds), "particles", (json_int_t)now->free_count, "escaped",
                                (json_int_t)now->escaped, "max_overlap", number(now->max_overlap), "peak_overlap",
                                number(now->peak_overlap), "kinetic_energy", number(now->kinetic_energy), "species",
                                describe_species(now), "boundaries", describe_boundaries(now));
    for (const scree_figure *figure = now->figures; now->figure_count && figure < now->figures + now->figure_count;
         figure++) {
        if (!json_object_get(summary, figure->section)) json_object_set_new(summary, figure->section, json_object());
        json_object_set_new(json_object_get(summary, figure->section), figure->name, number(figure->value));
    }
    json_object_set_new(summary, "version", json_string(now->host->version));
    json_object_set_new(summary, "plugins", describe_plugins(now->host));
    FILE *file = scree_create_file(path, error);
    bool dumped = file && json_dumpf(summary, file, JSON_INDENT(2)) == 0 && fputc('\n', file) != EOF;
    json_decref(summary);
    return file && scree_close_file(file, path, error) && (dumped || scree_fail_at(error, path, 0, "cannot write it"));
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "summary", SCREE_VERSION, "summary.json: the run's figures; always written"},
    "summary.json",
    .close = finish};

SCREE_EXPORT(&OUTPUT.plugin);
