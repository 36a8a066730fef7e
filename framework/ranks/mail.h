/* Sends items of any size between the ranks. A want of memory marks the rank, and the next exchange fails on all. */
#ifndef MAIL_H
#define MAIL_H

#include "link.h"

typedef struct team team;

typedef enum letter_kind { PLAIN, PARTICLE, SIZED_PARTICLE, BALL_PAIR, MANIFOLD_PAIR, BOND, LOAD } letter_kind;

typedef struct letter {
    uint32_t key;   /* the ball_name of the particle that it is sorted by */
    uint16_t words; /* of its content */
    uint16_t kind;
} letter;

/* Letters, end to end. */
typedef struct parcel {
    char *data;
    size_t bytes, room;
    bool is_bulk;
} parcel;

typedef struct post_office {
    parcel *out; /* for each rank */
    parcel in;   /* from all, in their order */
    uint64_t *out_bytes, *in_bytes;
    message *sends, *receipts;
} post_office;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name cannot stand in them */
#define EACH_LETTER(name, from) for (const letter *name = letter_at(from, 0); name; name = letter_after(from, name))

static inline const void *content_of(const letter *own) { return own + 1; }

static inline size_t letter_bytes(const letter *own) { return sizeof *own + (size_t)own->words * 8; }

static inline const letter *letter_at(const parcel *from, size_t offset) {
    return offset < from->bytes ? (const letter *)(from->data + offset) : NULL;
}

static inline const letter *letter_after(const parcel *from, const letter *own) {
    return letter_at(from, (size_t)((const char *)own - from->data) + letter_bytes(own));
}

/* Returns room for the content, or NULL. */
void *parcel_add(team *crew, parcel *into, letter_kind kind, int64_t id, size_t bytes);
void parcel_put(team *crew, parcel *into, letter_kind kind, int64_t id, const void *content, size_t bytes);
void parcel_copy(team *crew, parcel *into, const letter *own);
void parcel_release(parcel *own);

/* Empties `out`, and replaces `in`. */
bool mail_exchange(team *crew);

typedef void take_letter(team *crew, const letter *sent);
/* Hands every rank's letters to the lead, in the order of their keys and a few at a time. It releases `own`. */
bool mail_collect(team *crew, parcel *own, take_letter *take);

#endif
