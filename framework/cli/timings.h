/* `--profile`: where a run's time went. Phases are timed by the library. Plugins call each other a block at a time, so
 * their shares come from sampling. */
#ifndef TIMINGS_H
#define TIMINGS_H

#include <scree/scree.h>

void timings_start_sampling(void);
void timings_print(const scree_simulation *simulation);

#endif
