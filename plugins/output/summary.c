#include <scree/page.h>

typedef struct summary_files {
    const char *findings;
} summary_files;

static json_t *describe_species(const scree_snapshot *now) {
    const scree_host *host = now->host;
    json_t *all = json_object();
    for (size_t s = 0; s < host->species_count; s++) {
        const scree_species *species = &host->species[s];
        const scree_shape_facts *facts = &species->solid->facts;
        json_int_t count = 0;
        for (size_t k = 0; k < now->free_count; k++) count += (size_t)host->particles->species[now->order[k]] == s;
        json_object_set_new(all, species->name,
                            json_pack("{sI so so so}", "count", count, "volume", scree_json_number(facts->volume),
                                      "mass", scree_json_number(species->density * facts->volume), "inertia",
                                      scree_json_vector(vec_scale(sym_eigenvalues(facts->inertia), species->density))));
    }
    return all;
}

static json_t *describe_boundaries(const scree_snapshot *now) {
    json_t *all = json_object();
    for (const scree_boundary_load *load = now->boundaries; load < now->boundaries + now->boundary_count; load++) {
        json_t *own =
            json_pack("{so so}", "force", scree_json_vector(load->force), "torque", scree_json_vector(load->torque));
        if (load->moves)
            json_object_update_new(own, json_pack("{so s[ffff]}", "shift", scree_json_vector(load->shift), "turn",
                                                  load->turn.w, load->turn.x, load->turn.y, load->turn.z));
        json_object_set_new(all, load->name, own);
    }
    return all;
}

static json_t *describe_plugins(const scree_host *host) {
    json_t *all = json_object();
    for (size_t k = 0; k < host->plugin_count; k++) {
        const scree_plugin *plugin = host->plugins[k];
        json_object_set_new(scree_json_section(all, scree_kind_name(plugin->kind)), plugin->name,
                            json_string(plugin->version));
    }
    return all;
}

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)path, (void)now;
    return (((summary_files *)self)->findings = results->claim(results, "findings.json", error)) != NULL;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)results;
    json_t *summary = json_pack(
        "{ss so sI so so sI sI so so so so so}", "status", now->status, "time", scree_json_number(now->host->time),
        "steps", (json_int_t)now->steps, "step", scree_json_number(now->step), "seconds",
        scree_json_number(now->seconds), "particles", (json_int_t)now->free_count, "escaped", (json_int_t)now->escaped,
        "max_overlap", scree_json_number(now->max_overlap), "peak_overlap", scree_json_number(now->peak_overlap),
        "kinetic_energy", scree_json_number(now->kinetic_energy), "species", describe_species(now), "boundaries",
        describe_boundaries(now));
    scree_add_figures(summary, &now->findings);
    json_object_set_new(summary, "version", json_string(now->host->version));
    json_object_set_new(summary, "plugins", describe_plugins(now->host));
    json_t *findings = scree_json_findings(&now->findings);
    bool ok = scree_write_json(((summary_files *)self)->findings, findings, JSON_COMPACT, error) &&
              scree_write_json(path, summary, JSON_INDENT(2), error);
    json_decref(summary), json_decref(findings);
    return ok;
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "summary", SCREE_VERSION,
     "summary.json and findings.json: the run's figures, plots and warnings; always written", NULL,
     sizeof(summary_files)},
    "summary.json",
    start,
    .close = finish,
    .closes_last = true,
    .keep = scree_keep_nothing};

SCREE_EXPORT(&OUTPUT.plugin);
