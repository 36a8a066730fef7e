/* Cuts preprocessed C into tokens. */
#ifndef TOKENS_H
#define TOKENS_H

#include "../arena.h"

#include <stdbool.h>
#include <string.h>

typedef enum token_origin { OWN_FILE, OWN_HEADER, SDK_HEADER, SYSTEM_HEADER } token_origin;

typedef struct token {
    const char *text;
    token_origin origin;
    int unit;       /* of the files that were preprocessed into the text, counted from 0 */
    bool is_member; /* it names a member of a struct; see declarations.h */
} token;

typedef struct tokens {
    token *items;
    size_t count;
} tokens;

/* Leaves out all that the line markers give to a system header. A name may hold a $. */
tokens tokens_read(arena *memory, const char *text);

/* An index past the end is no token. */
static inline bool token_is(tokens list, size_t at, const char *text) {
    return at < list.count && list.items[at].text[0] == text[0] && strcmp(list.items[at].text, text) == 0;
}
/* `words` are parted by single spaces. */
bool token_is_any(tokens list, size_t at, const char *words);
/* An identifier that is no keyword. */
bool token_is_name(tokens list, size_t at);
/* The index after the token at `at` or, if that opens brackets, after their end. */
size_t token_after(tokens list, size_t at);

#endif
