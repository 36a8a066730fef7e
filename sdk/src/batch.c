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
    const size_t count = SCREE_LANES(contacts->count);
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
SCREE_VECTORISED static void apply_where_touching(scree_apply *apply, scree_contact_block *contacts,
                                                  scree_column *coefficients, scree_column *history,
                                                  int history_count) {
    const size_t count = SCREE_LANES(contacts->count);
    scree_column overlap, before[RESULT_COLUMNS],
        *results = (scree_column *)((char *)contacts + offsetof(scree_contact_block, force));
    memcpy(overlap, contacts->overlap, count * sizeof(double));
    for (int c = 0; c < RESULT_COLUMNS; c++) memcpy(before[c], results[c], count * sizeof(double));
    for (size_t i = 0; i < count; i++) contacts->overlap[i] = scree_max(fabs(overlap[i]), SCREE_TINY);
    apply(contacts, coefficients, history);
    memcpy(contacts->overlap, overlap, count * sizeof(double));
    for (int c = 0; c < RESULT_COLUMNS; c++)
        for (size_t i = 0; i < count; i++) results[c][i] = overlap[i] > 0 ? results[c][i] : before[c][i];
    for (int h = 0; h < history_count; h++)
        for (size_t i = 0; i < count; i++) history[h][i] = overlap[i] > 0 ? history[h][i] : 0;
}

SCREE_VECTORISED static void show_carried(scree_contact_block *contacts, scree_column *carried) {
    const size_t count = SCREE_LANES(contacts->count);
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        const double first = carried[0][i], second = carried[1][i];
        contacts->carried[0][i] = isnan(first) ? second : first,
        contacts->carried[1][i] = isnan(second) ? first : second;
        contacts->flux[i] = 0;
    }
}

SCREE_KERNEL void apply_at(scree_batch *batch, scree_law_place at, scree_apply *apply) {
    scree_column *coefficients = batch->coefficients + at.first_coefficient,
                 *history = batch->history + at.first_history;
    if (at.quantity >= 0) show_carried(&batch->contacts, batch->carried[at.quantity]);
    if (at.needs_overlap) apply_where_touching(apply, &batch->contacts, coefficients, history, at.history_count);
    else apply(&batch->contacts, coefficients, history);
    for (size_t i = 0; at.quantity >= 0 && i < SCREE_LANES(batch->contacts.count); i++)
        batch->flux[at.quantity][i] += batch->contacts.flux[i];
}

void scree_apply_law(scree_batch *batch, const scree_laws *laws, int number) {
    apply_at(batch, scree_place_of_law(laws, number), laws->stack[number].law->apply);
}

SCREE_DEVICE_INLINE void scree_clear_batch(scree_batch *batch, int quantity_count) {
    clear(&batch->contacts);
    for (int q = 0; q < quantity_count; q++)
        memset(batch->flux[q], 0, SCREE_LANES(batch->contacts.count) * sizeof(double));
}

SCREE_DEVICE_INLINE void scree_turn_and_apply(scree_batch *batch, scree_law_place at, scree_apply *apply) {
    scree_contact_block *contacts = &batch->contacts;
    for (size_t v = 0; v < (size_t)at.tangent_vectors; v++)
        turn(batch->history + at.first_history + 3 * v, contacts->normal, batch->twist, SCREE_LANES(contacts->count),
             contacts->step);
    apply_at(batch, at, apply);
}

/* For a device, the host writes it out for the scene's laws. */
#ifndef SCREE_DEVICE
void scree_apply_laws(scree_batch *batch, const scree_laws *laws) {
    scree_clear_batch(batch, laws->quantity_count);
    for (int k = 0; k < laws->count; k++)
        scree_turn_and_apply(batch, scree_place_of_law(laws, k), laws->stack[k].law->apply);
}
#endif
