#include "declarations.h"

static const char IDLE_WORDS[] =
    "inline __inline __inline__ restrict __restrict __restrict__ register __extension__ _Atomic _Noreturn";

typedef struct tidying {
    arena *memory;
    tokens from;
    declaration *made;
} tidying;

static void emit(tidying *job, token next) {
    ARENA_APPEND(job->memory, job->made->text.items, job->made->text.count, next);
}

static void emit_as(tidying *job, size_t like, const char *text) {
    token next = job->from.items[like];
    next.text = text, emit(job, next);
}

/* The index of the name in `( * name ) (` within a statement, or 0. */
static size_t find_function_pointer(tokens text, size_t at, size_t end) {
    for (; at < end && !token_is(text, at, ";"); at = token_after(text, at))
        if (token_is(text, at, "(") && token_is(text, at + 1, "*") && token_is(text, at + 3, ")") &&
            token_is(text, at + 4, "("))
            return at + 2;
    return 0;
}

static size_t end_of_statement(tokens text, size_t at) {
    while (at < text.count && !token_is(text, at, ";")) at = token_after(text, at);
    return at;
}

static bool opens_record(tokens text, size_t at) {
    return token_is(text, at, "{") && (token_is_any(text, at - 1, "struct union") ||
                                       (token_is_name(text, at - 1) && token_is_any(text, at - 2, "struct union")));
}

/* Returns the index after a word that is to be dropped, with its arguments; or `at`. */
static size_t skip_idle(tidying *job, size_t at, bool is_top) {
    const tokens text = job->from;
    if (token_is_any(text, at, "__attribute__ _Alignas")) {
        for (size_t k = at, end = token_after(text, at + 1); is_top && k < end; k++)
            job->made->is_inlined |= token_is(text, k, "always_inline");
        return token_after(text, at + 1);
    }
    if (token_is(text, at, "_Static_assert")) return end_of_statement(text, at) + 1;
    job->made->is_inlined |= token_is(text, at, INLINE_MARK),
        job->made->is_static |= is_top && token_is(text, at, "static");
    return at + (token_is_any(text, at, IDLE_WORDS) || token_is(text, at, INLINE_MARK) ||
                 (token_is(text, at, "static") && (is_top || token_is(text, at + 1, "const"))));
}

typedef enum place { AT_TOP, IN_RECORD, ELSEWHERE } place;

static void tidy(tidying *job, size_t at, size_t end, place where) {
    const tokens text = job->from;
    while (at < end) {
        const bool begins = where == IN_RECORD ? token_is_any(text, at - 1, "{ ;") : token_is(text, at - 1, "typedef");
        const size_t pointer = begins ? find_function_pointer(text, at, end) : 0,
                     kept = skip_idle(job, at, where == AT_TOP), next = token_after(text, at);
        if (pointer) emit_as(job, at, "void"), emit_as(job, at, "*"), emit(job, text.items[pointer]);
        if (pointer) job->made->text.items[job->made->text.count - 1].is_member = where == IN_RECORD;
        if (pointer || kept > at) {
            at = pointer ? end_of_statement(text, at) : kept;
            continue;
        }
        token own = text.items[at];
        own.is_member |= token_is_any(text, at - 1, ". ->") ||
                         (where == IN_RECORD && token_is_any(text, at + 1, "; , [ __attribute__"));
        emit(job, own);
        if (where == IN_RECORD && token_is(text, at, "(") && token_is(text, at + 1, "*") && next == at + 4)
            text.items[at + 2].is_member = true;
        if (next > at + 1)
            tidy(job, at + 1, next - 1, opens_record(text, at) ? IN_RECORD : ELSEWHERE),
                emit(job, text.items[next - 1]);
        at = next;
    }
}

static void add_name(arena *memory, declaration *own, size_t at) {
    ARENA_APPEND(memory, own->names, own->name_count, own->text.items[at].text);
}

static void name_tags_and_enumerators(arena *memory, declaration *own) {
    const tokens text = own->text;
    for (size_t at = 0; at < text.count; at++) {
        if (!token_is_any(text, at, "struct union enum")) continue;
        const size_t body = at + 1 + token_is_name(text, at + 1), end = token_after(text, body);
        if (!token_is(text, body, "{")) continue;
        if (body > at + 1) add_name(memory, own, at + 1);
        for (size_t k = body + 1; token_is(text, at, "enum") && k + 1 < end; k = token_after(text, k))
            if (token_is_any(text, k - 1, "{ ,")) add_name(memory, own, k);
    }
}

static void classify(arena *memory, declaration *own) {
    const tokens text = own->text;
    bool is_type = false, is_extern = false, is_constant = false, is_value = false;
    for (size_t at = 0; at < text.count && !own->parameters; at = token_after(text, at)) {
        is_type |= token_is(text, at, "typedef"), is_extern |= token_is(text, at, "extern");
        is_constant |= !own->name_count && token_is(text, at, "const");
        is_value = token_is(text, at, "=") || (is_value && !token_is(text, at, ","));
        if (is_value || !token_is_name(text, at) || token_is_any(text, at - 1, "struct union enum")) continue;
        if (token_is(text, at + 1, "(") && !token_is(text, at + 2, "*")) own->parameters = at + 1;
        if (own->parameters || token_is_any(text, at + 1, "= [ , ;")) add_name(memory, own, at);
    }
    if (own->parameters)
        own->kind = is_type ? FUNCTION_TYPE : token_is(text, text.count - 1, "}") ? FUNCTION : PROTOTYPE;
    else own->kind = is_extern ? PROTOTYPE : is_type || !own->name_count ? TYPE : is_constant ? CONSTANT : VARIABLE;
    if (!own->parameters) name_tags_and_enumerators(memory, own);
}

static size_t end_of_declaration(tokens text, size_t at) {
    for (bool has_value = false; at < text.count && !token_is(text, at, ";"); at = token_after(text, at)) {
        has_value |= token_is_any(text, at, "= typedef");
        if (!has_value && token_is(text, at, "{") && token_is(text, at - 1, ")")) return token_after(text, at);
    }
    return at < text.count ? at + 1 : at;
}

declarations declarations_read(arena *memory, const char *text) {
    const tokens all = tokens_read(memory, text);
    declarations found = {0};
    for (size_t at = 0, end; at < all.count; at = end) {
        declaration made = {FORM};
        end = end_of_declaration(all, at);
        tidy(&(tidying){memory, all, &made}, at, end, AT_TOP);
        if (!token_is(made.text, 0, "scree_form_of")) classify(memory, &made);
        if (made.text.count > 1) ARENA_APPEND(memory, found.items, found.count, made);
    }
    return found;
}

bool declares(const declaration *own, const char *name) {
    for (size_t k = 0; k < own->name_count; k++)
        if (own->names[k][0] == name[0] && strcmp(own->names[k], name) == 0) return true;
    return false;
}
