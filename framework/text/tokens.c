#include "tokens.h"

#include <stdlib.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"
#define DIGITS "0123456789"

static const char KEYWORDS[] =
    "auto break case char const continue default do double else enum extern float for goto if inline int long "
    "return short signed sizeof static struct switch typedef union unsigned void volatile while _Alignof _Generic "
    "__typeof__ __builtin_offsetof";
static const char OPERATORS[] = "<<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^=";
enum { MOST_NESTING = 256 };

typedef struct reading {
    token_origin origins[MOST_NESTING];
    int depth, unit;
    bool has_read; /* since the unit began */
} reading;

static bool is_among(const char *text, size_t length, const char *words) {
    for (const char *word = words; *word; word += strcspn(word, " "), word += *word == ' ')
        if (*word == *text && strcspn(word, " ") == length && strncmp(word, text, length) == 0) return true;
    return false;
}

/* As in `# 12 "file" 1 3`, where 1 enters a file, 2 returns to one, and 3 marks a system header. */
static void take_marker(reading *now, const char *line) {
    const char *flags = strrchr(line, '"');
    if (!flags || !strchr(DIGITS, line[strspn(line, "# ")])) return;
    if (strstr(line, "<built-in>") && now->has_read) now->unit++, now->has_read = false;
    const long first = strtol(flags + 1, NULL, 10);
    if (first == 2 && now->depth > 0) now->depth--;
    if (first == 1 && now->depth + 1 < MOST_NESTING)
        now->origins[++now->depth] = strstr(line, "include/scree/") ? SDK_HEADER
                                     : strchr(flags, '3')           ? SYSTEM_HEADER
                                                                    : OWN_HEADER;
}

static size_t measure_token(const char *text) {
    size_t length = 1;
    if (strchr(LETTERS, *text)) return strspn(text, LETTERS DIGITS);
    if (strchr(DIGITS, *text) || (*text == '.' && text[1] && strchr(DIGITS, text[1]))) {
        while (text[length] && (strchr(LETTERS DIGITS ".", text[length]) ||
                                (strchr("+-", text[length]) && strchr("eEpP", text[length - 1]))))
            length++;
        return length;
    }
    if (*text == '"' || *text == '\'') {
        while (text[length] && text[length] != *text) length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        return length + (text[length] != 0);
    }
    for (length = 3; length > 1 && !is_among(text, length, OPERATORS);) length--;
    return length;
}

static char *copy_of(arena *memory, const char *text, size_t length) {
    return memcpy(arena_alloc(memory, length + 1, 1), text, length);
}

tokens tokens_read(arena *memory, const char *text) {
    tokens found = {0};
    reading now = {{OWN_FILE}};
    while (*(text += strspn(text, " \t\r\n\f\v"))) {
        const token_origin origin = now.origins[now.depth];
        const size_t length = *text == '#' || origin == SYSTEM_HEADER ? strcspn(text, "\n") : measure_token(text);
        if (*text == '#') take_marker(&now, copy_of(memory, text, length));
        else if (origin != SYSTEM_HEADER)
            ARENA_APPEND(memory, found.items, found.count, (token){copy_of(memory, text, length), origin, now.unit}),
                now.has_read = true;
        text += length;
    }
    return found;
}

bool token_is_any(tokens list, size_t at, const char *words) {
    return at < list.count && is_among(list.items[at].text, strlen(list.items[at].text), words);
}

bool token_is_name(tokens list, size_t at) {
    return at < list.count && strspn(list.items[at].text, LETTERS) > 0 && !token_is_any(list, at, KEYWORDS);
}

size_t token_after(tokens list, size_t at) {
    for (int depth = 0; at < list.count;) {
        const char first = list.items[at++].text[0];
        depth += (first == '(' || first == '[' || first == '{') - (first == ')' || first == ']' || first == '}');
        if (depth <= 0) break;
    }
    return at;
}
