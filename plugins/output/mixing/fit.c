#include "mixing.h"

/* In e-folds over the whole record: the slowest and the fastest rates that are tried. */
static const double SLOWEST = 0.01, FASTEST_PER_RECORD = 5;
enum { FEWEST_POINTS = 5, TRIALS = 40, ROUNDS = 6 };

/* For one rate the fit is linear. Returns the sum of squares that it explains. */
static double fit_at(const double *time, const double *index, size_t count, mixing_fit *fit) {
    double n = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (size_t k = 0; k < count; k++) {
        const double decay = exp(-fit->rate * (time[k] - fit->start));
        if (!isnan(index[k])) n++, x += decay, y += index[k], xx += decay * decay, xy += decay * index[k];
    }
    const double slope = (n * xy - x * y) / (n * xx - x * x);
    fit->shortfall = -slope, fit->limit = (y - slope * x) / n;
    return slope * (xy - x * y / n);
}

mixing_fit fit_mixing(const double *time, const double *index, size_t count) {
    const mixing_fit none = {NAN, NAN, NAN, NAN};
    while (count && isnan(*index)) time++, index++, count--;
    if (count < FEWEST_POINTS) return none;
    const double span = time[count - 1] - time[0], slowest = SLOWEST / span,
                 fastest = FASTEST_PER_RECORD * (double)count / span;
    mixing_fit best = none;
    double low = slowest, high = fastest, most = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double ratio = pow(high / low, 1.0 / TRIALS);
        for (int k = 0; k <= TRIALS; k++) {
            mixing_fit trial = {.rate = low * pow(ratio, k), .start = time[0]};
            const double explained = fit_at(time, index, count, &trial);
            if (explained > most) most = explained, best = trial;
        }
        low = best.rate / ratio, high = best.rate * ratio;
    }
    return best.shortfall > 0 && best.rate > slowest && best.rate < fastest ? best : none;
}
