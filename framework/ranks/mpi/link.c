/* The link over MPI. A call that fails ends all the ranks, which is MPI's default. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "cuts.h"

#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static MPI_Datatype tally_type;
static MPI_Op tally_op;
static MPI_Request *requests;

static void broadcast(void *data, size_t bytes, int root) {
    enum { MOST_BYTES = 1 << 30 };
    for (size_t done = 0; done < bytes; done += MOST_BYTES)
        MPI_Bcast((char *)data + done, bytes - done < MOST_BYTES ? (int)(bytes - done) : MOST_BYTES, MPI_BYTE, root,
                  MPI_COMM_WORLD);
}

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* NOLINTNEXTLINE(readability-non-const-parameter): it has MPI's type */
static void add_tallies(void *given, void *result, int *count, MPI_Datatype *type) {
    (void)type;
    const tally *from = given;
    for (tally *to = result; to < (tally *)result + *count; to++, from++) {
        for (size_t k = 0; k < LENGTH(to->counts); k++) to->counts[k] += from->counts[k];
        for (size_t k = 0; k < LENGTH(to->sums); k++) to->sums[k] += from->sums[k];
        for (size_t k = 0; k < LENGTH(to->mosts); k++) to->mosts[k] = fmax(to->mosts[k], from->mosts[k]);
        if (from->highest > to->highest) to->highest = from->highest;
        if (from->faulty > to->faulty) to->faulty = from->faulty;
    }
}

static void combine(tally *all) { MPI_Allreduce(MPI_IN_PLACE, all, 1, tally_type, tally_op, MPI_COMM_WORLD); }

static void gather_all(const void *own, void *all, size_t bytes) {
    MPI_Allgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, MPI_COMM_WORLD);
}

static void transpose(const uint64_t *out, uint64_t *in) {
    MPI_Alltoall(out, 1, MPI_UINT64_T, in, 1, MPI_UINT64_T, MPI_COMM_WORLD);
}

static void trade(const message *sends, size_t send_count, const message *receipts, size_t receipt_count) {
    int count = 0;
    for (const message *own = receipts; own < receipts + receipt_count; own++)
        MPI_Irecv(own->data, (int)(own->bytes / 8), MPI_UINT64_T, own->rank, 0, MPI_COMM_WORLD, &requests[count++]);
    for (const message *own = sends; own < sends + send_count; own++)
        MPI_Isend(own->data, (int)(own->bytes / 8), MPI_UINT64_T, own->rank, 0, MPI_COMM_WORLD, &requests[count++]);
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

static void rest(void) {
    MPI_Request request;
    int is_over = 0;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    while (MPI_Test(&request, &is_over, MPI_STATUS_IGNORE), !is_over) nanosleep(&(struct timespec){0, 1000000}, NULL);
}

static void close_link(void) {
    cuts_close(), free(requests);
    MPI_Op_free(&tally_op), MPI_Type_free(&tally_type), MPI_Finalize();
}

/* A core that several ranks on a machine may use counts for each in part. */
static int share_of_cores(void) {
    cpu_set_t own;
    int users[CPU_SETSIZE];
    CPU_ZERO(&own);
    sched_getaffinity(0, sizeof own, &own);
    for (size_t core = 0; core < CPU_SETSIZE; core++) users[core] = CPU_ISSET(core, &own) != 0;
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine), MPI_Comm_free(&machine);
    double share = 1e-6;
    for (size_t core = 0; core < CPU_SETSIZE; core++) share += CPU_ISSET(core, &own) ? 1.0 / users[core] : 0;
    return share < 1 ? 1 : (int)share;
}

__attribute__((visibility("default"))) link_opener scree_open_link;

const rank_link *scree_open_link(scree_error *error) {
    static rank_link link = {
        .broadcast = broadcast, combine, gather_all, transpose, trade, rest, cuts_make, cuts_owner, close_link};
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &link.rank), MPI_Comm_size(MPI_COMM_WORLD, &link.size);
    MPI_Type_contiguous(sizeof(tally), MPI_BYTE, &tally_type), MPI_Type_commit(&tally_type);
    MPI_Op_create(add_tallies, true, &tally_op);
    link.cores = share_of_cores();
    if ((requests = calloc(2 * (size_t)link.size, sizeof(MPI_Request))) && cuts_open()) return &link;
    return scree_describe(error, "Zoltan could not be started"), NULL;
}
