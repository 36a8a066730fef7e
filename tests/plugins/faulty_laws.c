/* Springs that go wrong as two bodies part, which is after the host has tried them. */
#include <scree/spring.h>

static const double STIFFNESS = 1e4;

static void mix(const void *self, const scree_material_pair *materials, double *c) {
    (void)self, (void)materials, c[0] = STIFFNESS;
}

static scree_law_bounds bounds(const double *c, double radius, double overlap) {
    (void)radius, (void)overlap;
    return (scree_law_bounds){c[0]};
}

SCREE_KERNEL bool is_parting(const scree_contact *contact) {
    return contact->step < 1e-3 && vec_dot(contact->velocity, contact->normal) > 0;
}

SCREE_KERNEL void kick(scree_contact *contact, const double *c, double *history) {
    (void)history;
    scree_push(contact, (is_parting(contact) ? 1.5 : 1) * c[0] * contact->overlap, 0);
    contact->energy += c[0] * contact->overlap * contact->overlap / 2;
}
SCREE_LAW_LOOP(apply_kick, kick, 1, 0)

SCREE_KERNEL void spoil(scree_contact *contact, const double *c, double *history) {
    kick(contact, c, history);
    contact->torque.z += is_parting(contact) ? NAN : 0;
}
SCREE_LAW_LOOP(apply_spoil, spoil, 1, 0)

static const scree_law KICKING = {{sizeof KICKING, SCREE_LAW, "kicking", "1.0", "gives back half as much again"},
                                  .parts = SCREE_NORMAL_PART,
                                  .mix = mix,
                                  .bounds = bounds,
                                  SCREE_APPLY_LAW(apply_kick)};
static const scree_law SPOILING = {
    {sizeof SPOILING, SCREE_LAW, "spoiling", "1.0", "gives a torque that is not a number"},
    .parts = SCREE_NORMAL_PART,
    .mix = mix,
    .bounds = bounds,
    SCREE_APPLY_LAW(apply_spoil)};
SCREE_EXPORT(&KICKING.plugin, &SPOILING.plugin);
