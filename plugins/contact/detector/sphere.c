/* Balls against balls and walls, in closed form. */
#include <scree/detector.h>

SCREE_VECTORISED static void detect_block(scree_ball_block *block) {
    const size_t count = block->count;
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

/* The ball rolls on the other's tangent plane. On a wall that is one plane, that holds for good; on any other
 * surface it is cheap to find anew at each step. */
static void detect(const void *self, scree_query *query) {
    (void)self;
    const scree_solid *ball = query->first.solid, *other = query->second.solid;
    scree_vec centre = scree_to_solid(&query->second, query->first.position);
    scree_face part = scree_solid_nearest_part(other, centre), faces[SCREE_MAX_FACES];
    scree_vec foot = vec_sub(vec_step(centre, -part.distance, part.normal), other->facts.centre);
    query->anchors[0] = (scree_anchor){{{0}, foot}, part.normal, ball->facts.reach, 1, .flatter = 1};
    query->anchor_count = 1;
    bool is_plane = other->is_wall && other->facts.convex && sym_trace(part.curvature) == 0 &&
                    scree_solid_faces(other, centre, faces) == 1;
    query->slack = is_plane ? INFINITY : 0;
}

static int rank(const scree_solid *first, const scree_solid *second, scree_error *why_not) {
    if (first->is_ball && (second->is_ball || second->is_wall)) return 100;
    scree_describe(why_not, "'sphere' needs spheres, and a %s is not one",
                   (first->is_ball ? second : first)->plugin->name);
    return 0;
}

static const scree_ball_pairs_table BALL_PAIRS = {detect_block};
static const scree_ability ABILITIES[] = {{SCREE_BALL_PAIRS, &BALL_PAIRS}, {0}};
static const scree_detector DETECTOR = {{sizeof DETECTOR, SCREE_DETECTOR, "sphere", SCREE_VERSION,
                                         "spheres against spheres and walls", .abilities = ABILITIES},
                                        rank,
                                        detect};

SCREE_EXPORT(&DETECTOR.plugin);
