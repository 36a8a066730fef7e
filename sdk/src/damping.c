#include <scree/spring.h>

static const double LEAST_RESTITUTION = 0.005;

/* The impact of a unit mass at unit speed on the spring x^n. The damper's impulse depends on position alone, so with
 * u = v + its integral, only the spring is left to integrate, and the damper's infinite slope at x = 0 does no harm. */
typedef struct impact {
    double exponent, ratio;
} impact;

static double speed(impact hit, double x, double u) {
    double power = (hit.exponent + 1) / 2;
    return u - 2 * hit.ratio * sqrt(hit.exponent) * pow(scree_max(x, 0), power) / power;
}

static double rebound(impact hit) {
    double x = 0, u = 1, step = 0.004 / (1 + hit.ratio), fastest = 0;
    for (;;) {
        double half_x = x + step / 2 * speed(hit, x, u), half_u = u - step / 2 * pow(x, hit.exponent);
        x += step * speed(hit, half_x, half_u);
        u -= step * pow(scree_max(half_x, 0), hit.exponent);
        /* Once the outward speed stops growing, the damper would pull, and the bodies part. */
        double outward = -speed(hit, x, u);
        if (x <= 0 || (fastest > 0 && outward < fastest)) return scree_max(outward, fastest);
        fastest = scree_max(outward, 0);
    }
}

static double search(double restitution, double exponent) {
    double wanted = scree_max(restitution, LEAST_RESTITUTION), low = 0, high = 1 / sqrt(wanted);
    for (int halving = 0; halving < 24; halving++) {
        double middle = (low + high) / 2;
        if (rebound((impact){exponent, middle}) > wanted) low = middle;
        else high = middle;
    }
    return (low + high) / 2;
}

/* A search takes milliseconds, and most pairs of materials ask the same. */
double scree_damping_ratio(double restitution, double exponent) {
    static _Thread_local struct { double restitution, exponent, ratio; } last;
    if (restitution >= 1) return 0;
    if (restitution != last.restitution || exponent != last.exponent)
        last.restitution = restitution, last.exponent = exponent, last.ratio = search(restitution, exponent);
    return last.ratio;
}
