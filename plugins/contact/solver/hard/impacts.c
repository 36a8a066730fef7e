/* An island's impacts, one pair at a time: the earliest first, and of those at one time, that with the lowest ids. */
#include "hard.h"

static const double PASSED_ON = 0.05; /* for a lasting contact: this share of the fastest approach in the island */
/* Of a pair in a step, times the root of the mass ratio: a light body between a heavy one and a wall needs that many.
 */
static const double MOST_IMPACTS = 16;
enum { ROUNDS = 40 };
static const double CONVERGED = 1e-4; /* of the speed of approach */

typedef struct queue {
    const stepping *now;
    contact *contacts;
    uint32_t *winners; /* a tournament: the leaves are the second half, and the earliest is at 1 */
    size_t count;
    double slowest, slowest_lasting, most_impacts;
} queue;

static double speed_apart(const contact *own, const contact_point *point) {
    return vec_dot(relative(point, &own->bodies[0]->velocity, &own->bodies[1]->velocity), point->normal);
}

static double gap_at(const contact *own, const contact_point *point, double time) {
    return point->gap + vec_dot(relative(point, &own->bodies[0]->shift, &own->bodies[1]->shift), point->normal) +
           time * speed_apart(own, point);
}

static double time_for_balls(const contact *own, double after, double slowest) {
    scree_vec apart = balls_apart(own, after),
              velocity = vec_sub(own->bodies[0]->velocity.linear, own->bodies[1]->velocity.linear);
    double reach = own->radii[0] + own->radii[1], closing = -vec_dot(apart, velocity),
           excess = scree_max(vec_norm2(apart) - reach * reach, 0);
    double square = closing * closing - vec_norm2(velocity) * excess;
    return closing > 0 && square > slowest * slowest * reach * reach ? after + excess / (closing + sqrt(square))
                                                                     : INFINITY;
}

static double next_impact(const queue *waiting, const contact *own, double after) {
    const double slowest = own->is_lasting ? waiting->slowest_lasting : waiting->slowest;
    if (own->impacts >= waiting->most_impacts) return INFINITY;
    if (own->radii[0] > 0) return time_for_balls(own, after, slowest);
    double earliest = INFINITY;
    for (const contact_point *point = own->points; point < own->points + own->count; point++) {
        double closing = -speed_apart(own, point);
        if (closing > slowest)
            earliest = scree_min(earliest, after + scree_max(gap_at(own, point, after), 0) / closing);
    }
    return earliest;
}

static void play_off(const queue *waiting, size_t at) {
    const uint32_t left = waiting->winners[2 * at], right = waiting->winners[2 * at + 1];
    const contact *a = &waiting->contacts[left], *b = &waiting->contacts[right];
    waiting->winners[at] = a->time < b->time || (a->time == b->time && a->rank < b->rank) ? left : right;
}

typedef struct blow {
    contact_point *point;
    scree_vec before; /* its relative velocity */
    double push;
    scree_vec grip;
} blow;

/* Poisson's rule: the points are stopped, and then each gets the restitution's share of that push again. Friction acts
 * throughout, up to its share of the whole push. */
static void compress_and_rebound(const contact *own, blow *blows, int count, motion pair[2]) {
    double enough = 0, change = INFINITY;
    for (int k = 0; k < count; k++)
        enough = scree_max(enough, -CONVERGED * vec_dot(blows[k].before, blows[k].point->normal));
    for (int round = 0; round < ROUNDS && change > enough * enough; round++) {
        change = 0;
        for (blow *one = blows; one < blows + count; one++) change += adjust_push(own, one->point, pair, 0, &one->push);
        for (blow *one = blows; one < blows + count; one++)
            change += adjust_grip(own, one->point, pair, one->push, &one->grip);
    }
    for (blow *one = blows; one < blows + count; one++) {
        kick_both(own, one->point, pair, vec_scale(one->point->normal, own->material.restitution * one->push));
        one->push *= 1 + own->material.restitution;
    }
    change = INFINITY;
    for (int round = 0; round < ROUNDS && change > enough * enough; round++) {
        change = 0;
        for (blow *one = blows; one < blows + count; one++)
            change += adjust_grip(own, one->point, pair, one->push, &one->grip);
    }
}

/* With friction, that rule can give energy. The impulses are then scaled to give none, as are those of a lossless pair.
 */
static double scale_for_energy(const contact *own, const blow *blows, int count, const motion after[2]) {
    double linear = 0, square = 0;
    for (const blow *one = blows; one < blows + count; one++) {
        scree_vec impulse = vec_step(one->grip, one->push, one->point->normal);
        linear += vec_dot(impulse, one->before),
            square += vec_dot(impulse, vec_sub(relative(one->point, &after[0], &after[1]), one->before));
    }
    bool is_lossless = own->material.restitution == 1 && own->material.friction == 0;
    return square > 0 && (is_lossless || linear + square / 2 > 0) ? scree_max(-2 * linear / square, 0) : 1;
}

static void strike(const stepping *now, contact *own) {
    const double time = own->time;
    if (own->radii[0] > 0) face_balls(own, time);
    motion pair[2], change[2] = {0};
    for (int b = 0; b < 2; b++) {
        pair[b] = own->bodies[b]->velocity;
        if (own->bodies[b]->inverse_mass > 0)
            pair[b].linear = vec_step(pair[b].linear, time - now->step / 2,
                                      falling(now->world->host, (size_t)(own->bodies[b] - now->bodies)));
    }
    blow blows[SCREE_MAX_POINTS];
    int count = 0;
    for (contact_point *point = own->points; point < own->points + own->count; point++)
        if (own->radii[0] > 0 || gap_at(own, point, time) <= own->slop)
            blows[count++] = (blow){point, relative(point, &pair[0], &pair[1])};
    compress_and_rebound(own, blows, count, pair);
    double scale = scale_for_energy(own, blows, count, pair);
    for (const blow *one = blows; one < blows + count; one++) {
        scree_vec impulse = vec_scale(vec_step(one->grip, one->push, one->point->normal), scale);
        kick_both(own, one->point, change, impulse);
        one->point->impact = vec_add(one->point->impact, impulse);
        for (int b = 0; b < 2; b++)
            own->impact_torque[b] = vec_step(own->impact_torque[b], b ? -1 : 1, vec_cross(one->point->arm[b], impulse));
    }
    for (int b = 0; b < 2; b++) {
        rigid_body *body = own->bodies[b];
        if (body->inverse_mass == 0) continue;
        body->velocity = (motion){vec_add(body->velocity.linear, change[b].linear),
                                  vec_add(body->velocity.angular, change[b].angular)};
        body->shift = (motion){vec_step(body->shift.linear, -time, change[b].linear),
                               vec_step(body->shift.angular, -time, change[b].angular)};
    }
    own->impacts++;
}

static void reschedule(const queue *waiting, const rigid_body *body, double after) {
    const stepping *now = waiting->now;
    const size_t i = (size_t)(body - now->bodies);
    for (uint32_t link = now->first_link[i]; link < now->first_link[i + 1]; link++) {
        contact *other = &now->contacts[now->links[link]];
        double time = next_impact(waiting, other, after), old = other->time;
        other->time = time < now->step ? time : INFINITY;
        for (size_t at = (waiting->count + (size_t)(other - waiting->contacts)) / 2; at > 0 && other->time != old;
             at /= 2)
            play_off(waiting, at);
    }
}

static double mass_ratio(const contact *contacts, size_t count) {
    double least = INFINITY, most = 0;
    for (size_t k = 0; k < 2 * count; k++) {
        double inverse = contacts[k / 2].bodies[k % 2]->inverse_mass;
        if (inverse > 0) least = scree_min(least, inverse), most = scree_max(most, inverse);
    }
    return most / least;
}

void resolve_impacts(const stepping *now, island *own) {
    queue waiting = {now, now->contacts + own->begin, now->tournament + 2 * own->begin, own->count};
    own->mass_ratio = mass_ratio(waiting.contacts, own->count),
    waiting.most_impacts = MOST_IMPACTS * sqrt(own->mass_ratio);
    double fastest = 0;
    for (const contact *one = waiting.contacts; one < waiting.contacts + own->count; one++)
        for (const contact_point *point = one->points; point < one->points + one->count; point++)
            if (point->gap < -speed_apart(one, point) * now->step)
                fastest = scree_max(fastest, -speed_apart(one, point));
    waiting.slowest = slowest_impact(now) + 1e-12 * fastest;
    waiting.slowest_lasting = scree_max(waiting.slowest, PASSED_ON * fastest);
    if (fastest <= waiting.slowest) return;
    for (uint32_t k = 0; k < own->count; k++) {
        double time = next_impact(&waiting, &waiting.contacts[k], 0);
        waiting.contacts[k].time = time < now->step ? time : INFINITY, waiting.winners[own->count + k] = k;
    }
    for (size_t at = own->count - 1; at > 0; at--) play_off(&waiting, at);
    for (contact *next; (next = &waiting.contacts[waiting.winners[1]])->time < now->step;) {
        const double time = next->time;
        strike(now, next);
        for (int b = 0; b < 2; b++)
            if (next->bodies[b]->inverse_mass > 0) reschedule(&waiting, next->bodies[b], time);
    }
}
