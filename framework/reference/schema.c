/* It follows draft 7, which editors know best. It checks keys and types; units and names are left to `scree check`. */
#include "reference.h"

#include <scree/output.h>

#include <jansson.h>
#include <string.h>

/* To YAML 1.1, `1e7` is text too. */
static const char NUMBER_AND_UNIT[] = "^\\s*[-+]?\\.?[0-9]";

static json_t *typed(const char *type) { return json_pack("{ss}", "type", type); }
static json_t *refer(scree_kind kind) {
    return json_pack("{so}", "$ref", json_sprintf("#/definitions/%s", scree_kind_name(kind)));
}
static json_t *list_of(json_t *item) { return json_pack("{s[ss] so}", "type", "array", "null", "items", item); }
static json_t *map_of(json_t *item) { return json_pack("{ss so}", "type", "object", "additionalProperties", item); }
static json_t *either(json_t *a, json_t *b) { return json_pack("{s[oo]}", "anyOf", a, b); }
static json_t *any_name(void) { return json_pack("{s[sss]}", "type", "string", "number", "boolean"); }
static json_t *tuple(json_t *item, int count) {
    return json_pack("{ss so si si}", "type", "array", "items", item, "minItems", count, "maxItems", count);
}

static json_t *number(const scree_param *param, double factor) {
    json_t *made = json_pack("{s[ss] ss}", "type", param->type == SCREE_INTEGER ? "integer" : "number", "string",
                             "pattern", NUMBER_AND_UNIT);
    if (param->range == SCREE_POSITIVE) json_object_set_new(made, "exclusiveMinimum", json_integer(0));
    if (param->range == SCREE_NOT_NEGATIVE) json_object_set_new(made, "minimum", json_integer(0));
    if (param->range == SCREE_BETWEEN)
        json_object_set_new(made, "minimum", json_real(param->min / factor)),
            json_object_set_new(made, "maximum", json_real(param->max / factor));
    return made;
}

static json_t *choice(const scree_param *param) {
    json_t *names = json_array();
    for (const char *const *name = param->choices; *name; name++) json_array_append_new(names, json_string(*name));
    return json_pack("{so}", "enum", names);
}

static json_t *record(const scree_param *params);

static json_t *value(const scree_param *param) {
    switch (param->type) {
    case SCREE_NUMBER:
    case SCREE_INTEGER: return number(param, 1);
    case SCREE_VECTOR: return tuple(number(param, 1), 3);
    case SCREE_SIZE: return either(number(param, 1), tuple(number(param, 1), 3));
    case SCREE_VECTORS: return list_of(tuple(number(param, 1), 3));
    case SCREE_QUATERNION: return tuple(number(param, 1), 4);
    case SCREE_CHOICE: return choice(param);
    case SCREE_CHOICES: return list_of(choice(param));
    case SCREE_SOLID: return json_pack("{s[o]}", "allOf", refer(SCREE_SHAPE));
    case SCREE_RECORD: return record(param->fields);
    case SCREE_LIST: return list_of(record(param->fields));
    case SCREE_SPECIES_LIST: return either(any_name(), list_of(any_name()));
    case SCREE_DEFERRED: return json_object();
    default: return any_name();
    }
}

static json_t *described(json_t *made, const scree_param *param) {
    const bool has_default = param->fallback && param->fallback[0];
    json_object_set_new(made, "description",
                        json_sprintf("%s%s%s%s%s", param->help, param->unit ? "; in " : "",
                                     param->unit ? param->unit : "", has_default ? "; default " : "",
                                     has_default ? param->fallback : ""));
    return made;
}

static json_t *needing(const char *key) { return json_pack("{s[s]}", "required", key); }

static void add_key(json_t *map, const scree_param *param) {
    json_t *keys = json_object_get(map, "properties"), *needed = needing(param->name);
    json_object_set_new(keys, param->name, described(value(param), param));
    char radius[128];
    double factor;
    snprintf(radius, sizeof radius, "%.*sradius", (int)strlen(param->name) - (int)strlen("diameter"), param->name);
    if (scree_find_number((scree_param[]){*param, {0}}, radius, &factor) && factor == 2) {
        json_object_set_new(keys, radius, number(param, factor));
        needed = either(needed, needing(radius));
    }
    if (!param->fallback && !json_object_get(map, "allOf")) json_object_set_new(map, "allOf", json_array());
    if (!param->fallback) json_array_append(json_object_get(map, "allOf"), needed);
    json_decref(needed);
}

static json_t *add_keys(json_t *map, const scree_param *params) {
    for (const scree_param *param = params; param && param->name; param++) add_key(map, param);
    return map;
}

static json_t *record(const scree_param *params) {
    return add_keys(json_pack("{ss s{} sb}", "type", "object", "properties", "additionalProperties", 0), params);
}

static void set_key(json_t *map, const char *key, json_t *made) {
    json_t *keys = json_object_get(map, "properties"), *old = json_object_get(keys, key);
    if (old) json_object_update_new(old, made);
    else json_object_set_new(keys, key, made);
}

static json_t *defined(const char *name) { return json_pack("{so}", "$ref", json_sprintf("#/definitions/%s", name)); }

static void allow_distributions(json_t *map, const scree_param *params) {
    const char *key;
    json_t *own;
    double factor;
    json_object_foreach(json_object_get(map, "properties"), key, own) {
        if (scree_find_number(params, key, &factor))
            json_object_update_new(own, json_pack("{s[sss] so so}", "type", "number", "string", "object", "if",
                                                  typed("object"), "then", defined("distribution")));
    }
}

static json_t *add_quantities(json_t *map, const registry *plugins) {
    for (const registry_entry *entry = plugins->entries; entry < plugins->entries + plugins->count; entry++)
        if (scree_quantity_of(entry->plugin)) add_key(map, &scree_quantity_of(entry->plugin)->param);
    return map;
}

/* `name`, or `{type: name, ...}`. Each plugin's keys apply once its type is written, so errors point at the key. */
static json_t *plugin_of_kind(const registry *plugins, scree_kind kind) {
    json_t *names = json_array(), *bare = json_array(), *cases = json_array();
    for (const registry_entry *entry = plugins->entries; entry < plugins->entries + plugins->count; entry++) {
        const scree_plugin *plugin = entry->plugin;
        if (plugin->kind != kind) continue;
        json_t *keys = record(plugin->params);
        add_keys(keys, reference_shared(plugin));
        if (kind == SCREE_SHAPE) allow_distributions(keys, plugin->params);
        if (kind == SCREE_BOND) add_keys(keys, scene_member_bond_params());
        if (kind == SCREE_BOUNDARY) add_quantities(keys, plugins);
        if (kind == SCREE_BOUNDARY) set_key(keys, "motion", either(defined("motion"), list_of(defined("motion"))));
        set_key(keys, "type", json_pack("{ss}", "description", plugin->help));
        json_array_append_new(names, json_string(plugin->name));
        if (!json_object_get(keys, "allOf")) json_array_append_new(bare, json_string(plugin->name));
        json_array_append_new(cases, json_pack("{s{s{s{ss}} s[s]} so}", "if", "properties", "type", "const",
                                               plugin->name, "required", "type", "then", keys));
    }
    json_array_append_new(cases, needing("type"));
    json_t *known = json_array_size(names) ? json_pack("{sO}", "enum", names) : json_false();
    json_t *short_form = json_array_size(bare) ? json_pack("{sO}", "enum", bare) : json_false();
    json_decref(names), json_decref(bare);
    return json_pack("{so s{s{so} so} so}", "if", typed("object"), "then", "properties", "type", known, "allOf", cases,
                     "else", short_form);
}

static json_t *material(const registry *plugins, bool is_pair) {
    json_t *made = record(NULL);
    const scree_param density = {SCREE_PROPERTY("density"), "kg/m3", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
                                 .help = "of the whole pellet, pores included"};
    if (is_pair) set_key(made, "materials", tuple(any_name(), 2)), json_object_update_new(made, needing("materials"));
    else add_key(made, &density);
    for (const registry_entry *entry = plugins->entries; entry < plugins->entries + plugins->count; entry++)
        for (const scree_property *property =
                 entry->plugin->kind == SCREE_LAW ? ((const scree_law *)entry->plugin)->properties : NULL;
             property && property->param.name; property++) {
            scree_param optional = property->param;
            optional.fallback = optional.fallback ? optional.fallback : SCREE_OPTIONAL;
            if (!is_pair || property->mixing != SCREE_UNMIXED) add_key(made, &optional);
        }
    return made;
}

static json_t *one(scree_kind kind) { return json_pack("{s[o]}", "allOf", refer(kind)); }

void reference_schema(const registry *plugins, FILE *to) {
    json_t *root = record(scene_params()), *definitions = json_object(), *species = record(NULL);
    json_t *contact = json_object_get(json_object_get(root, "properties"), "contact");
    set_key(species, "material", any_name()), set_key(species, "shape", refer(SCREE_SHAPE));
    json_t *whole = record(scene_agglomerate_params());
    set_key(whole, "bonds", list_of(refer(SCREE_BOND))),
        set_key(add_quantities(species, plugins), "agglomerate", whole);
    json_object_update_new(species,
                           either(json_pack("{s[ss]}", "required", "material", "shape"), needing("agglomerate")));
    set_key(root, "time", record(scene_stage_params() + 1)),
        set_key(root, "stages", list_of(record(scene_stage_params())));
    set_key(root, "include", either(any_name(), list_of(any_name())));
    /* Included files may hold the materials and the species. */
    json_object_set_new(
        root, "allOf",
        json_pack("[ooo]", either(needing("sources"), needing("start_from")),
                  either(needing("time"), needing("stages")),
                  either(needing("include"), json_pack("{s[ss]}", "required", "materials", "species"))));
    json_object_set_new(definitions, "motion", record(scene_motion_params()));
    json_object_set_new(definitions, "distribution", record(spreads_params()));
    set_key(root, "requires", map_of(any_name()));
    set_key(root, "materials", map_of(material(plugins, false))),
        set_key(root, "pairs", list_of(material(plugins, true)));
    set_key(root, "species", map_of(species)), set_key(root, "integrator", one(SCREE_INTEGRATOR));
    set_key(root, "boundaries", list_of(refer(SCREE_BOUNDARY))), set_key(root, "sources", list_of(refer(SCREE_SOURCE)));
    set_key(root, "fields", list_of(refer(SCREE_FIELD))), set_key(root, "bonds", list_of(refer(SCREE_BOND)));
    set_key(root, "outputs", list_of(refer(SCREE_OUTPUT)));
    set_key(contact, "solver", one(SCREE_SOLVER));
    set_key(contact, "detector", either(json_pack("{ss}", "const", "auto"), refer(SCREE_DETECTOR)));
    set_key(contact, "law", either(refer(SCREE_LAW), list_of(refer(SCREE_LAW))));
    for (scree_kind kind = 0; kind < SCREE_KIND_COUNT; kind++)
        if (kind != SCREE_BACKEND)
            json_object_set_new(definitions, scree_kind_name(kind), plugin_of_kind(plugins, kind));
    json_object_update_new(root, json_pack("{ss ss so}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                                           "A scene for Scree " SCREE_VERSION, "definitions", definitions));
    json_dumpf(root, to, JSON_INDENT(1)), fputc('\n', to);
    json_decref(root);
}
