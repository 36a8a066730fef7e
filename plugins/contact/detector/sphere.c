/* Balls, and unions of balls, against each other and walls, in closed form. */
#include <scree/detector.h>

SCREE_VECTORISED static void detect_block(scree_ball_block *block) {
    const size_t count = SCREE_LANES(block->count);
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        scree_vec offset = vec(block->offset[0][i], block->offset[1][i], block->offset[2][i]);
        offset.z = vec_norm2(offset) > 0 ? offset.z : SCREE_TINY; /* balls with one centre part along z */
        double distance = vec_norm(offset), gap = distance - (block->radius[0][i] + block->radius[1][i]),
               inverse = 1 / distance;
        block->offset[0][i] = offset.x * inverse, block->offset[1][i] = offset.y * inverse,
        block->offset[2][i] = offset.z * inverse;
        block->gap[i] = gap;
        block->arm[0][i] = block->radius[0][i] + gap / 2, block->arm[1][i] = block->radius[1][i] + gap / 2;
    }
}
SCREE_ON_DEVICE(detect_block, char)

/* The ball rolls on the other's tangent plane. Returns the gap. */
static double anchor_ball(scree_query *query) {
    const scree_solid *ball = query->first.solid, *other = query->second.solid;
    scree_vec centre = scree_to_solid(&query->second, query->first.position);
    scree_face part = scree_solid_nearest_part(other, centre);
    scree_vec foot = vec_sub(vec_step(centre, -part.distance, part.normal), other->facts.centre);
    query->anchors[0] = (scree_anchor){{{0}, foot}, part.normal, ball->facts.reach, 1, .flatter = 1};
    return part.distance - ball->facts.reach;
}

static void detect_part(const void *self, scree_query *query) {
    (void)self;
    double gap = anchor_ball(query);
    double tolerance = query->tolerance * scree_min(query->first.solid->facts.width, query->second.solid->facts.width);
    query->anchor_count = gap <= tolerance + query->margin, query->slack = scree_max(gap, tolerance);
}

/* A lone ball's anchor holds for good on a plane. On any other surface it is cheap to find anew at each step. */
static void detect(const void *self, scree_query *query) {
    if (!query->first.solid->is_ball || query->second.solid->parts.count) {
        scree_detect_by_parts(detect_part, self, query);
        return;
    }
    anchor_ball(query);
    query->anchor_count = 1, query->slack = query->second.solid->is_plane ? INFINITY : 0;
}
SCREE_ON_DEVICE(detect, char)

static bool is_ball_or_wall(const scree_solid *part) { return part->is_ball || part->is_wall; }

static int rank(const scree_solid *first, const scree_solid *second, scree_error *why_not) {
    const scree_solid *unfit = scree_find_unfit(first, is_ball_or_wall);
    if (!unfit && !(unfit = scree_find_unfit(second, is_ball_or_wall))) return 100;
    scree_describe(why_not, "'sphere' needs spheres, and a %s is not one", unfit->plugin->name);
    return 0;
}

static const scree_ball_pairs_table BALL_PAIRS = {detect_block};
static const scree_ability ABILITIES[] = {{SCREE_BALL_PAIRS, &BALL_PAIRS}, {0}};
static const scree_detector DETECTOR = {{sizeof DETECTOR, SCREE_DETECTOR, "sphere", SCREE_VERSION,
                                         "spheres and multi-spheres, against each other and walls",
                                         .abilities = ABILITIES},
                                        rank,
                                        detect};

SCREE_EXPORT(&DETECTOR.plugin);
