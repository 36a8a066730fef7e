#include <scree/output.h>
#include <scree/table.h>

/* For a detector that does not class its contacts: the angle within which a face counts as touching, and the distance,
 * beyond the depth and in widths, within which it counts as present. */
static const double ANGLE = SCREE_PI / 180, RANGE = 0.005;

typedef struct contact_table {
    FILE *file;
} contact_table;

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)now;
    contact_table *table = self;
    table->file = results->stream(results, path, error);
    if (table->file) fputs("time,first,second,boundary,patch,type,x,y,z,nx,ny,nz,depth,fx,fy,fz\n", table->file);
    return table->file != NULL;
}

/* A particle is taken at its image beside the point. */
static scree_placed body(const scree_host *host, const scree_touch *touch, int side) {
    if (side && touch->is_wall) return host->walls[touch->second].placed;
    const scree_particles *p = host->particles;
    size_t i = side ? touch->second : touch->first;
    scree_vec arm = scree_nearest_image(&host->cell, vec_sub(scree_get(p->position, i), touch->position));
    return (scree_placed){p->solid[i], vec_add(touch->position, arm), scree_orientation(p, i)};
}

static const char *feature_name(const scree_host *host, const scree_touch *touch, int side) {
    if (touch->feature[side] != SCREE_UNCLASSED) return scree_feature_name(touch->feature[side]);
    scree_placed own = body(host, touch, side);
    double width = scree_min(own.solid->facts.width, body(host, touch, !side).solid->facts.width);
    scree_vec outward = vec_scale(touch->normal, side ? 1 : -1),
              point = vec_step(touch->position, touch->depth / 2, outward);
    return scree_feature_name(scree_solid_feature_at(own.solid, scree_to_solid(&own, point),
                                                     quat_unrotate(own.orientation, outward), RANGE * width,
                                                     ANGLE + touch->depth / width));
}

static void write_row(FILE *file, const scree_snapshot *now, const scree_touch *touch) {
    const scree_host *host = now->host;
    const scree_particles *p = host->particles;
    int boundary = touch->is_wall ? host->walls[touch->second].boundary : p->boundary[touch->first];
    fprintf(file, "%.17g,%ld,", host->time, (long)p->id[touch->first]);
    if (!touch->is_wall) fprintf(file, "%ld", (long)p->id[touch->second]);
    fputc(',', file);
    if (boundary >= 0) scree_write_text_field(file, now->boundaries[boundary].name);
    fprintf(file, ",%d,%s-%s", touch->patch, feature_name(host, touch, 0), feature_name(host, touch, 1));
    const double values[] = {touch->position.x, touch->position.y, touch->position.z, touch->normal.x, touch->normal.y,
                             touch->normal.z,   touch->depth,      touch->force.x,    touch->force.y,  touch->force.z};
    for (size_t k = 0; k < sizeof values / sizeof *values; k++) fprintf(file, ",%.17g", values[k]);
    fputc('\n', file);
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    const contact_table *table = self;
    scree_list touches;
    if (!results->touches(results, &touches, error)) return false;
    for (size_t k = 0; k < touches.count; k++) write_row(table->file, now, (const scree_touch *)touches.items + k);
    return true;
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "contacts", SCREE_VERSION,
                                     "contacts.csv: every contact point, with its type, normal, depth and force", NULL,
                                     sizeof(contact_table)},
                                    "contacts.csv",
                                    start,
                                    record,
                                    .by_default_at_end = true,
                                    .keep = scree_keep_nothing};

SCREE_EXPORT(&OUTPUT.plugin);
