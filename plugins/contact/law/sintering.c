/* Parhami and McMeeking's law for sintering by diffusion along the grain boundary, with Coble's growth of the neck. */
#include <scree/spring.h>

typedef struct settings {
    double sliding, gap;
} settings;

enum { SURFACE_ENERGY, DIFFUSION, DIHEDRAL_ANGLE };
enum { TENSION, DRAG, WIDEST_NECK, SLIDING, GAP, COEFFICIENTS };
/* The step resolves a free approach over this share of R*. */
static const double FINEST_APPROACH = 0.01;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(settings, sliding), SCREE_NUMBER, NULL, SCREE_BETWEEN, 0, 1, .fallback = "0.01",
     .help = "a neck's viscosity against sliding, as a pure number"},
    {SCREE_PARAM(settings, gap), SCREE_NUMBER, NULL, SCREE_BETWEEN, 0, 0.5, .fallback = "0.1%",
     .help = "the widest across which a neck forms, as a share of the diameter"},
    {0}};

static const scree_property PROPERTIES[] = {
    {{SCREE_PROPERTY("surface_energy"), "J/m2", SCREE_NOT_NEGATIVE, .help = "of the free surface", .example = "1.1"},
     SCREE_GEOMETRIC_MEAN,
     NAN},
    {{SCREE_PROPERTY("boundary_diffusion"), "m5/(N s)", SCREE_POSITIVE,
      .help = "the atomic volume, times the grain boundary's width and diffusivity, over kT", .example = "1e-9"},
     SCREE_GEOMETRIC_MEAN,
     NAN},
    {{SCREE_PROPERTY("dihedral_angle"), "rad", SCREE_BETWEEN, 0.1, 3.1416, "146 deg", "at which a neck stops growing"},
     SCREE_GEOMETRIC_MEAN,
     NAN},
    {{0}}};

static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    const settings *law = self;
    coefficients[TENSION] = 9 * SCREE_PI / 8 * materials->mixed[SURFACE_ENERGY];
    coefficients[DRAG] = SCREE_PI / (8 * materials->mixed[DIFFUSION]);
    coefficients[WIDEST_NECK] = pow(sin(materials->mixed[DIHEDRAL_ANGLE] / 2), 2);
    coefficients[SLIDING] = law->sliding, coefficients[GAP] = law->gap;
}

static double reach(const double *coefficients, double radius) { return 4 * radius * coefficients[GAP]; }

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    (void)overlap;
    const double neck = coefficients[WIDEST_NECK];
    return (scree_law_bounds){2 * coefficients[TENSION] / FINEST_APPROACH,
                              .viscosity =
                                  coefficients[DRAG] * pow(2 * radius, 4) * neck * (neck + 2 * coefficients[SLIDING])};
}

/* For two equal spheres of the radius 2 R*. `neck` is the square of the neck's radius. */
SCREE_KERNEL void sinter(scree_contact *contact, const double *coefficients, const double *history) {
    (void)history;
    const double radius = 2 * contact->radius, widest = coefficients[WIDEST_NECK] * radius * radius,
                 last_overlap = widest / (2 * radius);
    const double neck = scree_clamp(2 * radius * contact->overlap, 0, widest), gap = 2 * radius * coefficients[GAP];
    const double pull = contact->overlap > -gap && contact->overlap < last_overlap ? coefficients[TENSION] * radius : 0;
    const double drag = coefficients[DRAG] * neck;
    contact->force =
        vec_step(contact->force, -pull - drag * neck * vec_dot(contact->velocity, contact->normal), contact->normal);
    contact->force = vec_step(contact->force, -coefficients[SLIDING] * drag * radius * radius,
                              vec_across(contact->velocity, contact->normal));
    contact->energy -= coefficients[TENSION] * radius * scree_clamp(contact->overlap + gap, 0, last_overlap + gap);
}

SCREE_LAW_LOOP(apply, sinter, COEFFICIENTS, 0)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "sintering", SCREE_VERSION,
                               "necks that grow by diffusion, and pull spheres together", PARAMS, sizeof(settings)},
                              .parts = SCREE_NORMAL_PART | SCREE_TANGENTIAL_PART,
                              .properties = PROPERTIES,
                              .mix = mix,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply),
                              .reach = reach};

SCREE_EXPORT(&LAW.plugin);
