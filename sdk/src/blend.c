#include <scree/blend.h>

enum { NUMBER, MASS, VOLUME };
const char *const scree_blend_bases[] = {"number", "mass", "volume", NULL};

const scree_param scree_ingredient_fields[] = {
    {SCREE_PARAM(scree_ingredient, species), SCREE_SPECIES, .help = "of these particles"},
    {SCREE_PARAM(scree_ingredient, share), SCREE_NUMBER, NULL, SCREE_POSITIVE, .fallback = "1",
     .help = "against the others'"},
    {0}};

bool scree_check_blend(const scree_blend *blend, scree_error *error) {
    if ((blend->species >= 0) == (blend->mix.count > 0))
        return scree_fail(error, "it needs 'species', or a 'mix' of several, but not both");
    if (blend->mix.count && blend->by < 0)
        return scree_fail(error, "say what the shares of 'mix' are of, with `by: number`, `mass` or `volume`");
    return blend->mix.count || blend->by < 0 || scree_fail(error, "'by' goes with 'mix'");
}

static double by_number(const scree_blend *blend, const scree_host *host, size_t number) {
    const scree_ingredient *own = (const scree_ingredient *)blend->mix.items + number;
    const scree_species *species = &host->species[own->species];
    return own->share / (blend->by == NUMBER ? 1
                                             : species->mean_volume *
                                                   (blend->by == MASS ? species->density : 1 - species->hollow_share));
}

scree_ingredient scree_blend_part(const scree_blend *blend, const scree_host *host, size_t number) {
    if (blend->species >= 0) return (scree_ingredient){blend->species, 1};
    double total = 0;
    for (size_t k = 0; k < blend->mix.count; k++) total += by_number(blend, host, k);
    return (scree_ingredient){((const scree_ingredient *)blend->mix.items)[number].species,
                              by_number(blend, host, number) / total};
}

/* What is left of the draw within the species' share chooses the size. */
scree_new_particle scree_draw_from(const scree_blend *blend, const scree_host *host, double draw) {
    scree_ingredient part = scree_blend_part(blend, host, 0);
    for (size_t k = 1; k < scree_blend_count(blend) && draw >= part.share; k++)
        draw -= part.share, part = scree_blend_part(blend, host, k);
    return (scree_new_particle){part.species, scree_draw_size(&host->species[part.species], draw / part.share),
                                .orientation = quat(1, 0, 0, 0)};
}

scree_blend_facts scree_describe_blend(const scree_blend *blend, const scree_host *host) {
    scree_blend_facts all = {0};
    for (size_t k = 0; k < scree_blend_count(blend); k++) {
        const scree_ingredient part = scree_blend_part(blend, host, k);
        const scree_species *species = &host->species[part.species];
        all.volume += part.share * species->mean_volume,
            all.mass += part.share * species->mean_volume * species->density;
        all.most_reach = scree_max(all.most_reach, species->most_reach);
        for (size_t n = 0; n < species->class_count; n++) {
            const scree_size_class *own = &species->classes[n];
            const double d = 2 * own->solid->facts.reach;
            all.bounding_volume += part.share * (own->up_to - (n ? own[-1].up_to : 0)) * (SCREE_PI / 6 * d * d * d);
            all.most_width = scree_max(all.most_width, own->solid->facts.width);
        }
    }
    return all;
}
