#include <scree/batch.h>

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

/* A function that is compiled for several vector widths must stay static, or it would be exported. */
void scree_turn_tangents(scree_column *vectors, scree_column *normals, const double *twist, size_t count, double step) {
    turn(vectors, normals, twist, count, step);
}

SCREE_VECTORISED static void clear(scree_contact_block *contacts) {
    const size_t count = contacts->count;
    for (size_t i = 0; i < count; i++) {
        scree_set_column_vec(contacts->force, i, vec(0, 0, 0));
        scree_set_column_vec(contacts->torque, i, vec(0, 0, 0));
        contacts->energy[i] = 0;
    }
}

void scree_apply_laws(scree_batch *batch, const scree_laws *laws) {
    scree_contact_block *contacts = &batch->contacts;
    clear(contacts);
    for (int k = 0; k < laws->count; k++) {
        const scree_law *law = laws->stack[k].law;
        scree_column *history = batch->history + laws->stack[k].first_history;
        for (size_t v = 0; v < (size_t)law->tangent_vectors; v++)
            turn(history + 3 * v, contacts->normal, batch->twist, contacts->count, contacts->step);
        law->apply(contacts, batch->coefficients + laws->stack[k].first_coefficient, history);
    }
}
