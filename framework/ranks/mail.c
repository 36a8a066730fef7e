#include "../engine/parallel.h"
#include "state.h"

/* A piece grows until it is worth a round of messages. */
enum { FEWEST_KEYS = 1 << 12, MOST_KEYS_AT_ONCE = 1 << 17, BYTES_A_PIECE = 1 << 21 };

static bool make_room(team *crew, parcel *own, size_t bytes) {
    if (bytes <= own->room) return true;
    const size_t room = bytes > 2 * own->room ? bytes : 2 * own->room;
    char *grown = own->is_bulk ? bulk_resize(own->data, own->bytes, room) : realloc(own->data, room);
    if (!grown) return run_out_of_memory(crew), false;
    return own->data = grown, own->room = room, true;
}

void *parcel_add(team *crew, parcel *into, letter_kind kind, int64_t id, size_t bytes) {
    const letter heading = {ball_name(id), (uint16_t)((bytes + 7) / 8), (uint16_t)kind};
    if (!make_room(crew, into, into->bytes + letter_bytes(&heading))) return NULL;
    letter *made = memcpy(into->data + into->bytes, &heading, sizeof heading);
    into->bytes += letter_bytes(made);
    return made + 1;
}

void parcel_put(team *crew, parcel *into, letter_kind kind, int64_t id, const void *content, size_t bytes) {
    void *room = parcel_add(crew, into, kind, id, bytes);
    if (room) memcpy(room, content, bytes);
}

void parcel_copy(team *crew, parcel *into, const letter *own) {
    if (make_room(crew, into, into->bytes + letter_bytes(own)))
        memcpy(into->data + into->bytes, own, letter_bytes(own)), into->bytes += letter_bytes(own);
}

void parcel_release(parcel *own) { bulk_free(own->data), *own = (parcel){.is_bulk = own->is_bulk}; }

bool mail_exchange(team *crew) {
    post_office *post = &crew->post;
    const int size = crew->link->size;
    size_t total = 0, sends = 0, receipts = 0;
    for (int rank = 0; rank < size; rank++) post->out_bytes[rank] = post->out[rank].bytes;
    crew->link->transpose(post->out_bytes, post->in_bytes);
    for (int rank = 0; rank < size; rank++) total += post->in_bytes[rank];
    parcel_release(&post->in), make_room(crew, &post->in, total);
    const bool ok = all_are_well(crew);
    for (int rank = 0; ok && rank < size; post->in.bytes += post->in_bytes[rank++]) {
        if (post->out_bytes[rank]) post->sends[sends++] = (message){rank, post->out[rank].data, post->out_bytes[rank]};
        if (post->in_bytes[rank])
            post->receipts[receipts++] = (message){rank, post->in.data + post->in.bytes, post->in_bytes[rank]};
    }
    crew->link->trade(post->sends, sends, post->receipts, receipts);
    for (int rank = 0; rank < size; rank++) parcel_release(&post->out[rank]);
    return ok;
}

/* Letters with one key stay in their order. */
typedef struct sorted_letters {
    keyed *memory, *items; /* each index counts words */
    size_t count;
} sorted_letters;

static sorted_letters sort_letters(team *crew, const parcel *own) {
    sorted_letters all = {0};
    EACH_LETTER(next, own) all.count++;
    if ((all.memory = malloc((2 * all.count + 1) * sizeof(keyed)))) {
        size_t k = 0;
        EACH_LETTER(next, own) all.memory[k++] = (keyed){next->key, (uint32_t)(((const char *)next - own->data) / 8)};
        all.items = parallel_sort(all.memory, all.memory + all.count, all.count);
    }
    if (!all.items) run_out_of_memory(crew), all.count = 0;
    return all;
}

static const letter *sorted_at(const parcel *own, const sorted_letters *all, size_t k) {
    return letter_at(own, (size_t)all->items[k].index * 8);
}

bool mail_collect(team *crew, parcel *own, take_letter *take) {
    const sorted_letters mine = sort_letters(crew, own);
    int64_t sent = BYTES_A_PIECE;
    for (size_t next = 0, span = FEWEST_KEYS;
         combine(crew, (tally){{sent}, .highest = next < mine.count ? ~mine.items[next].key : 0}) &&
         crew->answer.highest;) {
        span = crew->answer.counts[0] >= 2 * (int64_t)BYTES_A_PIECE && span > FEWEST_KEYS ? span / 2
               : crew->answer.counts[0] < BYTES_A_PIECE && span < MOST_KEYS_AT_ONCE       ? 2 * span
                                                                                          : span;
        for (const uint64_t end = ~crew->answer.highest + span; next < mine.count && mine.items[next].key < end;)
            parcel_copy(crew, &crew->post.out[0], sorted_at(own, &mine, next++));
        sent = (int64_t)crew->post.out[0].bytes;
        if (!mail_exchange(crew)) break;
        const sorted_letters piece = sort_letters(crew, &crew->post.in);
        for (size_t k = 0; k < piece.count && !crew->is_faulty; k++) take(crew, sorted_at(&crew->post.in, &piece, k));
        free(piece.memory);
    }
    free(mine.memory), parcel_release(own), parcel_release(&crew->post.in);
    return !crew->has_failed;
}
