/* An active-set method for the small quadratic programme in each step of the descent. */
#include "sdf.h"

enum { MAX_ACTIVE = 5, MAX_ROUNDS = 24 };

/* The best weights on the active vectors alone, whatever their sign. A fifth vector, or one that repeats another, has
 * a pivot near zero. Its weight then comes out huge, which drives out the vector that it should replace. */
static void solve_active(int count, const int *active, const scree_vec *vectors, const double *heights, double *best) {
    scree_vec base = vectors[active[0]], edges[MAX_ACTIVE];
    double lower[MAX_ACTIVE][MAX_ACTIVE], inverse_pivot[MAX_ACTIVE];
    for (int i = 1; i < count; i++) {
        edges[i] = vec_sub(vectors[active[i]], base);
        best[i] = heights[active[i]] - heights[active[0]] - vec_dot(edges[i], base);
        double pivot = vec_norm2(edges[i]), least = 1e-13 * (pivot + vec_norm2(base)), scaled[MAX_ACTIVE];
        for (int j = 1; j < i; j++) {
            scaled[j] = vec_dot(edges[i], edges[j]);
            for (int k = 1; k < j; k++) scaled[j] -= scaled[k] * lower[j][k];
            lower[i][j] = scaled[j] * inverse_pivot[j];
            pivot -= lower[i][j] * scaled[j];
            best[i] -= lower[i][j] * best[j];
        }
        inverse_pivot[i] = 1 / scree_max(pivot, least + SCREE_TINY);
    }
    best[0] = 1;
    for (int i = count - 1; i > 0; i--) {
        best[i] *= inverse_pivot[i];
        for (int j = i + 1; j < count; j++) best[i] -= lower[j][i] * best[j];
        best[0] -= best[i];
    }
}

/* Moves the weights towards the best until one reaches zero, and drops that one. Returns whether they got there. */
static bool approach(int *count, int *active, const double *best, double *weights) {
    double share = 1;
    int blocking = -1;
    for (int i = 0; i < *count; i++) {
        double now = weights[active[i]];
        if (best[i] < 0 && now < share * (now - best[i])) share = now / (now - best[i]), blocking = i;
    }
    for (int i = 0; i < *count; i++)
        weights[active[i]] = scree_max(weights[active[i]] + share * (best[i] - weights[active[i]]), 0);
    if (blocking < 0) return true;
    weights[active[blocking]] = 0;
    for (int i = blocking; i + 1 < *count; i++) active[i] = active[i + 1];
    --*count;
    return false;
}

scree_vec solve_simplex(int count, const scree_vec *vectors, const double *heights, double *weights) {
    int active[MAX_ACTIVE] = {0}, active_count = 0;
    for (int k = 0; k < count; k++)
        if (weights[k] > 0 && active_count < MAX_ACTIVE) active[active_count++] = k;
    scree_vec sum = {0};
    for (int round = 0; round < MAX_ROUNDS && active_count > 0; round++) {
        double best[MAX_ACTIVE];
        solve_active(active_count, active, vectors, heights, best);
        if (!approach(&active_count, active, best, weights)) continue;
        sum = vec(0, 0, 0);
        for (int i = 0; i < active_count; i++) sum = vec_step(sum, weights[active[i]], vectors[active[i]]);
        double highest = -INFINITY;
        for (int i = 0; i < active_count; i++)
            highest = scree_max(highest, heights[active[i]] - vec_dot(vectors[active[i]], sum));
        int entering = -1;
        for (int k = 0; k < count; k++) {
            double height = heights[k] - vec_dot(vectors[k], sum) - 1e-13 * vec_norm2(vectors[k]);
            if (weights[k] == 0 && height > highest) highest = height, entering = k;
        }
        if (entering < 0 || active_count == MAX_ACTIVE) break;
        active[active_count++] = entering;
    }
    return sum;
}
