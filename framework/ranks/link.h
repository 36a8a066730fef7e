/* All that the core asks of MPI and Zoltan. It is a file of its own, which is opened only under a launcher, so nothing
 * else needs those libraries. Every rank makes the same calls in the same order, from its main thread. */
#ifndef LINK_H
#define LINK_H

#include <scree/error.h>
#include <scree/vector.h>

#include <stddef.h>
#include <stdint.h>

/* Of one rank, and then of all. */
typedef struct tally {
    int64_t counts[4];
    double sums[8], mosts[6];
    uint64_t highest;
    int faulty; /* 0, or the number of ranks less the lowest that has failed */
} tally;

typedef struct message {
    int rank;
    void *data;
    size_t bytes; /* a multiple of 8 */
} message;

typedef struct rank_link {
    int rank, size;
    int cores; /* this rank's share of those that it may run on */
    void (*broadcast)(void *data, size_t bytes, int root);
    void (*combine)(tally *all);
    void (*gather_all)(const void *own, void *all, size_t bytes);
    /* Each rank gets its own entry of each rank's table. */
    void (*transpose)(const uint64_t *out, uint64_t *in);
    /* Only the ranks that are named take part, with at most one message each way. */
    void (*trade)(const message *sends, size_t send_count, const message *receipts, size_t receipt_count);
    /* Waits for all, without keeping a core busy. */
    void (*rest)(void);
    /* Cuts space into a box for each rank, with equal shares of the weight. */
    bool (*cut)(size_t count, double *const position[3], const float *weights);
    /* By the last cuts. Only this rank takes part. */
    int (*owner)(scree_vec point);
    void (*close)(void);
} rank_link;

#define LINK_ENTRY "scree_open_link"
/* NULL on a failure. */
typedef const rank_link *link_opener(scree_error *error);

#endif
