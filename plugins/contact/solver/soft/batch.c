#include "soft.h"

/* Twists each vector with the pair, lays it back in the contact plane, and restores its length. */
SCREE_VECTORISED static void turn(batch *block, scree_column *vectors) {
    const size_t count = block->contacts.count;
    const double step = block->contacts.step;
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        scree_vec old = scree_column_vec(vectors, i), normal = scree_column_vec(block->contacts.normal, i);
        scree_vec turned = vec_step(vec_across(old, normal), block->twist[i] * step, vec_cross(normal, old));
        double stretch = sqrt(vec_norm2(old) / scree_max(vec_norm2(turned), SCREE_TINY));
        scree_set_column_vec(vectors, i, vec_scale(turned, scree_min(stretch, 2)));
    }
}

SCREE_VECTORISED static void clear(scree_contact_block *contacts) {
    const size_t count = contacts->count;
    for (size_t i = 0; i < count; i++) {
        scree_set_column_vec(contacts->force, i, vec(0, 0, 0));
        scree_set_column_vec(contacts->torque, i, vec(0, 0, 0));
        contacts->energy[i] = 0;
    }
}

void batch_apply(batch *block, const scree_laws *laws) {
    clear(&block->contacts);
    for (int k = 0; k < laws->count; k++) {
        const scree_law *law = laws->stack[k].law;
        scree_column *history = block->history + laws->stack[k].first_history;
        for (size_t v = 0; v < (size_t)law->tangent_vectors; v++) turn(block, history + 3 * v);
        law->apply(&block->contacts, block->coefficients + laws->stack[k].first_coefficient, history);
    }
}
