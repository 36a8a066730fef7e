#include <scree/batch.h>

#include <string.h>

/* Twists vectors with their pairs over a step, lays them back across the normals, and restores their lengths. */
SCREE_VECTORISED static void turn(scree_column *vectors, scree_column *normals, const double *twist, size_t count,
                                  double step) {
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        scree_vec old = scree_column_vec(vectors, i), normal = scree_column_vec(normals, i);
        scree_vec turned = vec_step(vec_across(old, normal), twist[i] * step, vec_cross(normal, old));
        double stretch = sqrt(vec_norm2(old) / scree_max(vec_norm2(turned), SCREE_TINY));
        scree_set_column_vec(vectors, i, vec_scale(turned, scree_min(stretch, 2)));
    }
}

SCREE_VECTORISED static void clear(scree_contact_block *contacts) {
    const size_t count = contacts->count;
    for (size_t i = 0; i < count; i++) {
        scree_set_column_vec(contacts->force, i, vec(0, 0, 0));
        scree_set_column_vec(contacts->torque, i, vec(0, 0, 0));
        contacts->energy[i] = contacts->load[i] = contacts->secant[i] = 0;
    }
}

enum {
    RESULT_COLUMNS =
        (offsetof(scree_contact_block, count) - offsetof(scree_contact_block, force)) / sizeof(scree_column)
};

/* The law is promised a positive overlap, so a gap gets a stand-in, and what it gives there is undone. */
SCREE_VECTORISED static void apply_where_touching(const scree_law *law, scree_contact_block *contacts,
                                                  scree_column *coefficients, scree_column *history) {
    const size_t count = contacts->count;
    scree_column overlap, before[RESULT_COLUMNS],
        *results = (scree_column *)((char *)contacts + offsetof(scree_contact_block, force));
    memcpy(overlap, contacts->overlap, count * sizeof(double));
    for (int c = 0; c < RESULT_COLUMNS; c++) memcpy(before[c], results[c], count * sizeof(double));
    for (size_t i = 0; i < count; i++) contacts->overlap[i] = scree_max(fabs(overlap[i]), SCREE_TINY);
    law->apply(contacts, coefficients, history);
    memcpy(contacts->overlap, overlap, count * sizeof(double));
    for (int c = 0; c < RESULT_COLUMNS; c++)
        for (size_t i = 0; i < count; i++) results[c][i] = overlap[i] > 0 ? results[c][i] : before[c][i];
    for (int h = 0; h < law->history_count; h++)
        for (size_t i = 0; i < count; i++) history[h][i] = overlap[i] > 0 ? history[h][i] : 0;
}

SCREE_VECTORISED static void show_carried(scree_contact_block *contacts, scree_column *carried) {
    const size_t count = contacts->count;
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        const double first = carried[0][i], second = carried[1][i];
        contacts->carried[0][i] = isnan(first) ? second : first,
        contacts->carried[1][i] = isnan(second) ? first : second;
        contacts->flux[i] = 0;
    }
}

void scree_apply_law(scree_batch *batch, const scree_laws *laws, int number) {
    const scree_law *law = laws->stack[number].law;
    scree_column *coefficients = batch->coefficients + laws->stack[number].first_coefficient;
    scree_column *history = batch->history + laws->stack[number].first_history;
    const int quantity = laws->stack[number].quantity;
    if (law->quantity) show_carried(&batch->contacts, batch->carried[quantity]);
    if (laws->reach > 0 && !law->reach) apply_where_touching(law, &batch->contacts, coefficients, history);
    else law->apply(&batch->contacts, coefficients, history);
    for (size_t i = 0; law->quantity && i < batch->contacts.count; i++)
        batch->flux[quantity][i] += batch->contacts.flux[i];
}

void scree_apply_laws(scree_batch *batch, const scree_laws *laws) {
    scree_contact_block *contacts = &batch->contacts;
    clear(contacts);
    for (int q = 0; q < laws->quantity_count; q++) memset(batch->flux[q], 0, contacts->count * sizeof(double));
    for (int k = 0; k < laws->count; k++) {
        const scree_law *law = laws->stack[k].law;
        scree_column *history = batch->history + laws->stack[k].first_history;
        for (size_t v = 0; v < (size_t)law->tangent_vectors; v++)
            turn(history + 3 * v, contacts->normal, batch->twist, contacts->count, contacts->step);
        scree_apply_law(batch, laws, k);
    }
}
