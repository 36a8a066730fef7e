#include "materials.h"

#include <string.h>

static const scree_law *law_at(const materials *table, size_t index) {
    return (const scree_law *)table->scene->laws[index].plugin;
}

static size_t property_index(const materials *table, const char *name) {
    size_t index = 0;
    while (index < table->property_count && strcmp(table->properties[index].name, name) != 0) index++;
    return index;
}

static double *row(const materials *table, double *rows, int index) {
    return rows + (size_t)index * table->property_count;
}

double materials_density(const materials *table, int material) { return row(table, table->values, material)[0]; }

double materials_value(const materials *table, int material, const char *name) {
    return row(table, table->values, material)[property_index(table, name)];
}

static void declare(materials *table, scree_param param, bool keep_default) {
    if (property_index(table, param.name) < table->property_count) return;
    param.offset = table->property_count * sizeof(double);
    if (!param.fallback || !keep_default) param.fallback = SCREE_OPTIONAL;
    ARENA_APPEND(&table->scene->reader.memory, table->properties, table->property_count, param);
}

static void declare_law(materials *table, const scree_law *law, bool in_use) {
    for (const scree_property *property = law->properties; property && property->param.name; property++)
        declare(table, property->param, in_use);
}

static void declare_properties(materials *table) {
    declare(table, (scree_param){SCREE_PROPERTY("density"), "kg/m3", SCREE_POSITIVE}, false);
    for (size_t i = 0; i < table->scene->law_count; i++) declare_law(table, law_at(table, i), true);
    const registry *plugins = table->scene->reader.plugins;
    for (size_t i = 0; i < plugins->count; i++)
        if (plugins->entries[i].plugin->kind == SCREE_LAW)
            declare_law(table, (const scree_law *)plugins->entries[i].plugin, false);
    size_t with_end = table->property_count;
    ARENA_APPEND(&table->scene->reader.memory, table->properties, with_end, (scree_param){0});
}

static const scree_property *find_property(const scree_law *law, const char *name) {
    for (const scree_property *property = law->properties; property && property->param.name; property++)
        if (strcmp(property->param.name, name) == 0) return property;
    return NULL;
}

static const char *unit_of(const scree_property *property) { return property->param.unit ? property->param.unit : "1"; }

static bool check_units_agree(const materials *table, size_t index, scree_error *error) {
    const scree_law *law = law_at(table, index);
    for (const scree_property *own = law->properties; own && own->param.name; own++)
        for (size_t k = 0; k < index; k++) {
            const scree_property *other = find_property(law_at(table, k), own->param.name);
            double factor;
            if (other && strcmp(unit_of(own), unit_of(other)) != 0 &&
                !units_read(arena_format(&table->scene->reader.memory, "1 %s", unit_of(own)), other->param.unit,
                            &factor, error))
                return node_fail(error, table->scene->laws[index].place,
                                 "'%s' takes '%s' in %s, and '%s' in %s, so they cannot stack", law->plugin.name,
                                 own->param.name, unit_of(own), law_at(table, k)->plugin.name, unit_of(other));
        }
    return true;
}

static bool stack_laws(materials *table, scree_error *error) {
    scree_laws *laws = &table->laws;
    unsigned parts = 0;
    for (size_t i = 0; i < table->scene->law_count; i++) {
        const scree_law *law = law_at(table, i);
        const node *place = table->scene->laws[i].place;
        if (law->parts & parts)
            return node_fail(error, place,
                             "'%s' gives a part of the force that an earlier law in the list gives already",
                             law->plugin.name);
        if (law->parts & SCREE_NORMAL_PART && i > 0)
            return node_fail(error, place, "list '%s' first: the other laws need the normal force that it gives",
                             law->plugin.name);
        if (!check_units_agree(table, i, error)) return false;
        if (i == SCREE_MAX_LAWS || laws->coefficient_count + law->coefficient_count > SCREE_MAX_COEFFICIENTS ||
            laws->history_count + law->history_count > SCREE_MAX_HISTORY)
            return node_fail(error, place, "with '%s', the laws pass a limit of scree/law.h", law->plugin.name);
        laws->stack[i].law = law;
        laws->stack[i].first_coefficient = laws->coefficient_count;
        laws->stack[i].first_history = laws->history_count;
        if (law->quantity) laws->stack[i].quantity = scene_quantity_number(table->scene, law->quantity->param.name);
        laws->count++;
        laws->coefficient_count += law->coefficient_count;
        laws->history_count += law->history_count;
        parts |= law->parts;
    }
    return true;
}

/* The law's own parameter for its stiffness, if it is not a property of materials. */
static double *stiffness_parameter(const materials *table, size_t index) {
    const scree_law *law = law_at(table, index);
    double factor;
    const scree_param *param = law->stiffness ? scree_find_number(law->plugin.params, law->stiffness, &factor) : NULL;
    return param ? (double *)((char *)table->scene->laws[index].self + param->offset) : NULL;
}

/* The value is written into the resolved scene, like a default. */
static void take_instead(materials *table, const scree_property *property, int material) {
    double *values = row(table, table->values, material), *own = &values[property_index(table, property->param.name)];
    const size_t other = property_index(table, property->instead);
    if (!isnan(*own) || other == table->property_count || isnan(values[other])) return;
    node_put_number(&table->scene->reader.memory, table->scene->materials->entries[material].value,
                    property->param.name, *own = values[other]);
}

static bool check_material(materials *table, int material, scree_error *error) {
    node_entry entry = table->scene->materials->entries[material];
    const double *values = row(table, table->values, material);
    for (size_t i = 0; i < table->scene->law_count; i++) {
        const scree_law *law = law_at(table, i);
        const double *own = stiffness_parameter(table, i);
        if (law->stiffness && table->of_species[material] &&
            isnan(own ? *own : values[property_index(table, law->stiffness)]))
            table->stiffness_open[material] = true, table->stiffness_name = law->stiffness;
        for (const scree_property *property = law->properties; property && property->param.name; property++)
            if (property->instead) take_instead(table, property, material);
        for (const scree_property *property = law->properties; property && property->param.name; property++)
            /* A wall's material may leave out what a rigid wall has a value for. */
            if (!property->param.fallback && (table->of_species[material] || isnan(property->rigid)) &&
                isnan(values[property_index(table, property->param.name)]))
                return node_fail(error, entry.key, "the material '%s' needs '%s' for the law '%s': %s", entry.key->text,
                                 property->param.name, law->plugin.name, property->param.help);
    }
    return true;
}

static bool read_materials(materials *table, scree_error *error) {
    scene *loaded = table->scene;
    for (size_t i = 0; i < loaded->materials->count; i++) {
        node_entry entry = loaded->materials->entries[i];
        binding to = {table->properties, row(table, table->values, (int)i)};
        if (!bind_map(&loaded->reader, entry.value,
                      arena_format(&loaded->reader.memory, "the material '%s'", entry.key->text), &to, 1, error))
            return false;
    }
    for (size_t i = 0; i < loaded->species_count; i++) {
        int material = loaded->species[i].material;
        const node *key = loaded->materials->entries[material].key;
        if (isnan(materials_density(table, material)))
            return node_fail(error, key, "the material '%s' needs 'density'", key->text);
        table->used[material] = table->of_species[material] = true;
    }
    for (size_t i = 0; i < loaded->boundary_count; i++) table->used[loaded->boundaries[i].material] = true;
    for (size_t i = 0; i < loaded->materials->count; i++) {
        const node *key = loaded->materials->entries[i].key;
        if (table->used[i] && !check_material(table, (int)i, error)) return false;
        if (!table->used[i] && key->is_change)
            return node_fail(error, key, "this makes a new material '%s', which nothing uses", key->text);
    }
    return true;
}

static bool is_mixed(const registry *plugins, const char *name) {
    for (size_t i = 0; i < plugins->count; i++) {
        if (plugins->entries[i].plugin->kind != SCREE_LAW) continue;
        for (const scree_property *p = ((const scree_law *)plugins->entries[i].plugin)->properties; p && p->param.name;
             p++)
            if (p->mixing != SCREE_UNMIXED && strcmp(p->param.name, name) == 0) return true;
    }
    return false;
}

static bool read_pairs(materials *table, scree_error *error) {
    static const scree_param NAMES[] = {
        {"materials", 0, sizeof(void *), SCREE_DEFERRED, .help = "the two materials, as [a, b]"}, {0}};
    scene *loaded = table->scene;
    int count = table->laws.material_count;
    scree_param *mixed = arena_alloc(&loaded->reader.memory, table->property_count + 1, sizeof *mixed), *end = mixed;
    for (size_t k = 0; k < table->property_count; k++)
        if (is_mixed(loaded->reader.plugins, table->properties[k].name))
            *end = table->properties[k], end++->fallback = SCREE_OPTIONAL;
    bool *seen = arena_alloc(&loaded->reader.memory, (size_t)count * (size_t)count, sizeof *seen);
    double *values = arena_alloc(&loaded->reader.memory, table->property_count, sizeof *values);

    for (size_t i = 0; i < loaded->pairs->count; i++) {
        node *item = loaded->pairs->entries[i].value, *names = NULL;
        int a, b;
        if (!bind_map(&loaded->reader, item, "a pair", (binding[]){{NAMES, &names}, {mixed, values}}, 2, error))
            return false;
        if (names->kind != NODE_LIST || names->count != 2)
            return node_fail(error, names, "'materials' must name two, as [a, b]");
        if (!bind_name(loaded->materials, names->entries[0].value, "material", &a, error) ||
            !bind_name(loaded->materials, names->entries[1].value, "material", &b, error))
            return false;
        if (seen[a * count + b]) return node_fail(error, item, "this pair of materials is listed twice");
        seen[a * count + b] = seen[b * count + a] = true;
        memcpy(row(table, table->pair_values, a * count + b), values, table->property_count * sizeof *values);
        memcpy(row(table, table->pair_values, b * count + a), values, table->property_count * sizeof *values);
    }
    return true;
}

/* Sets each material's value too. */
static double mix_property(const materials *table, const scree_property *property, int a, int b, double *first,
                           double *second) {
    int count = table->laws.material_count;
    size_t column = property_index(table, property->param.name);
    *first = row(table, table->values, a)[column];
    *second = b < count - 1 ? row(table, table->values, b)[column] : isnan(property->rigid) ? *first : property->rigid;
    /* A wall whose material gives no stiffness is rigid. */
    *first = isnan(*first) ? property->rigid : *first, *second = isnan(*second) ? property->rigid : *second;
    double given = row(table, table->pair_values, a * count + b)[column];
    if (!isnan(given) || property->mixing == SCREE_UNMIXED) return given;
    return property->mixing == SCREE_LESSER ? fmin(*first, *second) : sqrt(*first * *second);
}

double materials_mixed(const materials *table, const char *name, int a, int b) {
    double first, second;
    for (size_t i = 0; i < table->scene->law_count; i++) {
        const scree_property *property = find_property(law_at(table, i), name);
        if (property) return mix_property(table, property, a, b, &first, &second);
    }
    return NAN;
}

static void mix_pair(materials *table, size_t index, int a, int b) {
    const scree_law *law = law_at(table, index);
    int count = table->laws.material_count;
    double first[SCREE_MAX_PROPERTIES], second[SCREE_MAX_PROPERTIES], mixed[SCREE_MAX_PROPERTIES];
    for (int k = 0; law->properties && law->properties[k].param.name; k++)
        mixed[k] = mix_property(table, &law->properties[k], a, b, &first[k], &second[k]);
    size_t at = (size_t)(a * count + b) * (size_t)table->laws.coefficient_count +
                (size_t)table->laws.stack[index].first_coefficient;
    double coefficients[2 * SCREE_MAX_COEFFICIENTS];
    for (int k = 0; k < 2 * SCREE_MAX_COEFFICIENTS; k++) coefficients[k] = k < law->coefficient_count ? 0 : NAN;
    law->mix(table->scene->laws[index].self, &(scree_material_pair){first, second, mixed}, coefficients);
    memcpy(table->coefficients + at, coefficients, (size_t)law->coefficient_count * sizeof *coefficients);
    for (int k = law->coefficient_count; k < 2 * SCREE_MAX_COEFFICIENTS; k++)
        table->has_overrun |= !isnan(coefficients[k]);
}

static void mix_all(materials *table) {
    int rigid = table->laws.material_count - 1;
    for (size_t i = 0; i < table->scene->law_count; i++)
        for (int a = 0; a < rigid; a++)
            for (int b = 0; b <= rigid; b++)
                if (table->used[a] && (b == rigid || table->used[b])) mix_pair(table, i, a, b);
}

double materials_reach(const materials *table, double radius) {
    const scree_laws *laws = &table->laws;
    double reach = 0;
    for (int k = 0; k < laws->count; k++)
        for (int a = 0; laws->stack[k].law->reach && a < laws->material_count - 1; a++)
            for (int b = 0; table->used[a] && b < laws->material_count; b++)
                if (table->used[b])
                    reach = scree_max(reach,
                                      laws->stack[k].law->reach(
                                          scree_coefficients(laws, a, b) + laws->stack[k].first_coefficient, radius));
    return reach;
}

double materials_stiffness(const materials *table, const char **name) {
    double least = NAN, most = NAN;
    *name = "";
    for (size_t i = 0; i < table->scene->law_count && !**name; i++) {
        const double *own = stiffness_parameter(table, i);
        if (law_at(table, i)->stiffness) *name = law_at(table, i)->stiffness;
        for (int m = 0; **name && m < (int)table->scene->materials->count; m++) {
            const double value = !table->of_species[m] ? NAN : own ? *own : materials_value(table, m, *name);
            least = fmin(least, value), most = fmax(most, value);
        }
    }
    return isnan(least) ? 0 : least == most ? least : NAN;
}

void materials_set_stiffness(materials *table, double value) {
    scene *loaded = table->scene;
    table->chosen_stiffness = value;
    for (size_t i = 0; i < loaded->law_count; i++) {
        const char *name = law_at(table, i)->stiffness;
        double *own = stiffness_parameter(table, i);
        for (size_t m = 0; name && m < loaded->materials->count; m++) {
            if (!table->stiffness_open[m]) continue;
            *(own ? own : &row(table, table->values, (int)m)[property_index(table, name)]) = value;
            node_put_number(&loaded->reader.memory, own ? loaded->laws[i].place : loaded->materials->entries[m].value,
                            name, value);
        }
    }
    mix_all(table);
}

static double *rows_of_nan(materials *table, size_t count) {
    double *rows = arena_alloc(&table->scene->reader.memory, count * table->property_count, sizeof *rows);
    for (size_t i = 0; i < count * table->property_count; i++) rows[i] = NAN;
    return rows;
}

bool materials_read(materials *table, scene *loaded, scree_error *error) {
    size_t count = loaded->materials->count + 1;
    arena *memory = &loaded->reader.memory;
    *table =
        (materials){.scene = loaded, .laws = {.material_count = (int)count, .quantity_count = loaded->quantity_count}};
    if (!stack_laws(table, error)) return false;
    declare_properties(table);
    table->values = rows_of_nan(table, count);
    table->pair_values = rows_of_nan(table, count * count);
    table->used = arena_alloc(memory, count, sizeof(bool));
    table->of_species = arena_alloc(memory, count, sizeof(bool));
    table->laws.stiffness_open = table->stiffness_open = arena_alloc(memory, count, sizeof(bool));
    table->laws.coefficients = table->coefficients =
        arena_alloc(memory, count * count * (size_t)table->laws.coefficient_count, sizeof(double));
    if (!read_materials(table, error) || !read_pairs(table, error)) return false;
    if (!table->stiffness_name) mix_all(table);
    return true;
}
