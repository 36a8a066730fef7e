#include "linker.h"

#include <stdio.h>
#include <stdlib.h>

static int by_name(const void *left, const void *right) {
    return strcmp(((const struct symbol *)left)->name, ((const struct symbol *)right)->name);
}

/* Each text gets names of its own. */
static const char *with_module(arena *memory, const char *name, int module) {
    const char *mark = name[0] == '"' || name[0] == '\'' ? NULL : strchr(name, '$');
    return mark ? arena_format(memory, "%.*s_%d_%s", (int)(mark - name), name, module, mark + 1) : name;
}

int linker_add(linker *job, const char *text, const char *owner) {
    const declarations all = declarations_read(&job->memory, text);
    const int module = job->module_count++;
    for (declaration *own = all.items; all.count && own < all.items + all.count; own++) {
        if (own->kind == PROTOTYPE) continue;
        for (size_t k = 0; k < own->text.count; k++)
            own->text.items[k].text = with_module(&job->memory, own->text.items[k].text, module);
        for (size_t k = 0; k < own->name_count; k++)
            ARENA_APPEND(&job->memory, job->symbols, job->symbol_count,
                         (struct symbol){own->names[k] = with_module(&job->memory, own->names[k], module), job->count});
        ARENA_APPEND(&job->memory, job->items, job->count, (struct linked){*own, owner, module});
    }
    if (job->symbols) qsort(job->symbols, job->symbol_count, sizeof *job->symbols, by_name);
    return module;
}

static bool quotes(token string, const char *text) {
    return strlen(string.text) == strlen(text) + 2 && strncmp(string.text + 1, text, strlen(text)) == 0;
}

int linker_find_form(const linker *job, int module, const scree_form *record, const declaration **found) {
    int count = 0;
    for (const struct linked *item = job->items; item < job->items + job->count; item++) {
        const token *words = item->own.text.items;
        if (item->own.kind == FORM && item->module == module && quotes(words[FORM_NAME], record->name) &&
            quotes(words[FORM_FILE], record->file) && strtol(words[FORM_LINE].text, NULL, 10) == record->line)
            *found = &item->own, count++;
    }
    return count;
}

/* The first symbol with this name, or NULL. A struct and its typedef may both have it. */
static const struct symbol *find(const linker *job, const char *name) {
    const struct symbol key = {name}, *found = bsearch(&key, job->symbols, job->symbol_count, sizeof key, by_name);
    while (found && found > job->symbols && by_name(found - 1, &key) == 0) found--;
    return found;
}

static const struct symbol *next_alike(const linker *job, const struct symbol *last) {
    return last + 1 < job->symbols + job->symbol_count && by_name(last, last + 1) == 0 ? last + 1 : NULL;
}

static struct linked *find_kind(const linker *job, const char *name, declaration_kind kind) {
    const struct symbol *at = find(job, name);
    while (at && job->items[at->item].own.kind != kind) at = next_alike(job, at);
    return at ? &job->items[at->item] : NULL;
}

void linker_alias(linker *job, const char *alias, const char *function) {
    const struct linked *item = find_kind(job, function, FUNCTION);
    if (item)
        ARENA_APPEND(&job->memory, job->symbols, job->symbol_count,
                     (struct symbol){alias, (size_t)(item - job->items)});
    qsort(job->symbols, job->symbol_count, sizeof *job->symbols, by_name);
}

/* A type is made only of earlier ones, but for its pointers. */
static bool holds_pointer(const linker *job, const declaration *own, size_t from) {
    const tokens text = own->text;
    for (size_t k = from; k < text.count;
         k = token_is(text, k, "[") || token_is(text, k - 1, "enum") || token_is(text, k - 2, "enum")
                 ? token_after(text, k)
                 : k + 1) {
        if (token_is(text, k, "*")) return true;
        if (!is_reference(text, k) || declares(own, text.items[k].text)) continue;
        for (const struct symbol *at = find(job, text.items[k].text); at; at = next_alike(job, at))
            if (job->items[at->item].own.kind == TYPE && holds_pointer(job, &job->items[at->item].own, 0)) return true;
    }
    return false;
}

bool linker_holds_pointer(const linker *job, const declaration *form) { return holds_pointer(job, form, FORM_TYPE); }

typedef struct writer {
    linker *job;
    struct instance {
        const char *name;
        const struct linked *source;
        tokens text;
    } * functions; /* each after those that it calls */
    size_t count;
    scree_error *error;
} writer;

/* A function that is being written, with the functions that it was given, in the order of its parameters. */
enum { MOST_GIVEN = 8 };
typedef struct call {
    const struct linked *callee, *given[MOST_GIVEN];
    size_t given_count;
    const struct call *caller;
} call;

/* The length of a name as its author wrote it. */
static int written_length(const struct linked *item, const char *name) {
    char mark[16];
    snprintf(mark, sizeof mark, "_%d_", item->module);
    const char *found = strstr(name, mark);
    return (int)(found ? (size_t)(found - name) : strlen(name));
}

static bool refuse(writer *out, const struct linked *item, const char *fault, const char *name) {
    return scree_fail(out->error, "%s cannot run on a device: it %s '%.*s'", item->owner, fault,
                      written_length(item, name), name);
}

static bool need_data(writer *out, const struct linked *user, tokens text) {
    for (size_t k = 0; k < text.count; k++)
        for (const struct symbol *at = is_reference(text, k) ? find(out->job, text.items[k].text) : NULL; at;
             at = next_alike(out->job, at)) {
            struct linked *item = &out->job->items[at->item];
            if (item->own.kind == VARIABLE) return refuse(out, user, "uses the variable", at->name);
            if (item->is_needed || item->own.kind == FUNCTION) continue;
            item->is_needed = true;
            if (item->own.kind != FUNCTION_TYPE && !need_data(out, item, item->own.text)) return false;
        }
    return true;
}

static size_t end_of_argument(tokens text, size_t at) {
    while (at < text.count && !token_is_any(text, at, ", )")) at = token_after(text, at);
    return at;
}

static bool takes_function(const linker *job, tokens text, size_t parameter) {
    return is_reference(text, parameter) && find_kind(job, text.items[parameter].text, FUNCTION_TYPE);
}

static const char *write_function(writer *out, const call *now);

/* The call's name is at `at`. */
static bool write_call(writer *out, const call *now, tokens text, size_t at, const struct linked *callee) {
    const tokens head = callee->own.text;
    call next = {callee, .caller = now};
    for (size_t parameter = callee->own.parameters, argument = at + 1;
         !token_is(head, parameter, ")") && token_is_any(text, argument, "( ,");) {
        const size_t first = argument + 1, end = end_of_argument(text, first);
        if (takes_function(out->job, head, parameter + 1)) {
            const struct linked *given = find_kind(out->job, text.items[first].text, FUNCTION);
            if (!given || end != first + 1 || next.given_count == MOST_GIVEN)
                return refuse(out, now->callee, "passes a pointer to a function to", callee->own.names[0]);
            next.given[next.given_count++] = given, text.items[first].text = "";
        }
        parameter = end_of_argument(head, parameter + 1), argument = end;
    }
    return (text.items[at].text = write_function(out, &next)) != NULL;
}

/* Puts each given function in the place of its parameter. */
static void substitute(const linker *job, const call *now, tokens text) {
    const size_t body = token_after(text, now->callee->own.parameters);
    for (size_t at = now->callee->own.parameters + 1, number = 0; at < body;) {
        const size_t end = end_of_argument(text, at);
        if (takes_function(job, text, at) && number < now->given_count) {
            for (size_t k = body; k < text.count; k++)
                if (is_reference(text, k) && token_is(text, k, text.items[end - 1].text))
                    text.items[k].text = now->given[number]->own.names[0];
            while (at < end) text.items[at++].text = "";
            number++;
        }
        at = end + 1;
    }
}

/* Takes out the empty tokens that dropped arguments left, each with a comma. */
static tokens closed_up(tokens text) {
    tokens kept = {text.items};
    for (size_t k = 0; k < text.count; k++) {
        if (text.items[k].text[0]) kept.items[kept.count++] = text.items[k];
        else if (token_is(kept, kept.count - 1, ",") && token_is(text, k + 1, ")")) kept.count--;
        else k += token_is(text, k + 1, ",");
    }
    return kept;
}

static bool is_pointed_to(tokens text, size_t at, const declaration *constant) {
    int dimensions = 0;
    for (size_t k = 0; k < constant->text.count && !token_is(constant->text, k, "="); k++)
        dimensions += token_is(constant->text, k, "[");
    for (size_t k = at + 1; token_is(text, k, "["); k = token_after(text, k)) dimensions--;
    return dimensions > 0 || (token_is(text, at - 1, "&") && token_is_any(text, at - 2, "( , ="));
}

/* No plain pointer reaches a device's constants. So a function that takes the address of one gets a copy of its own,
 * unless it could return that address. */
static tokens with_local_constants(linker *job, const declaration *function, tokens text) {
    size_t body = 0;
    for (; !token_is(text, body++, "{");)
        if (body < function->parameters && token_is(text, body, "*")) return text;
    tokens made = {0};
    for (size_t k = 0; k < body; k++) ARENA_APPEND(&job->memory, made.items, made.count, text.items[k]);
    for (size_t at = body; at < text.count; at++) {
        const struct linked *item = is_reference(text, at) ? find_kind(job, text.items[at].text, CONSTANT) : NULL;
        bool is_wanted = item && is_pointed_to(text, at, &item->own);
        for (size_t k = 0; is_wanted && k < made.count; k++) is_wanted = !token_is(made, k, text.items[at].text);
        for (size_t k = 0; is_wanted && k < item->own.text.count; k++)
            ARENA_APPEND(&job->memory, made.items, made.count, item->own.text.items[k]);
    }
    for (size_t k = body; k < text.count; k++) ARENA_APPEND(&job->memory, made.items, made.count, text.items[k]);
    return made;
}

/* Returns its name in the program, or NULL. */
static const char *write_function(writer *out, const call *now) {
    arena *memory = &out->job->memory;
    const struct linked *source = now->callee;
    const char *name = source->own.names[0];
    for (size_t k = 0; k < now->given_count; k++)
        name = arena_format(memory, "%s_with_%s", name, now->given[k]->own.names[0]);
    for (size_t k = 0; k < out->count; k++)
        if (strcmp(out->functions[k].name, name) == 0) return name;
    for (const call *outer = now->caller; outer; outer = outer->caller)
        if (outer->callee == source && memcmp(outer->given, now->given, sizeof now->given) == 0)
            return refuse(out, source, "recurses through", name), NULL;

    tokens text = source->own.text;
    text.items = memcpy(arena_alloc(memory, text.count, sizeof(token)), text.items, text.count * sizeof(token));
    text.items[source->own.parameters - 1].text = name;
    substitute(out->job, now, text);
    for (size_t at = source->own.parameters; at < text.count; at++) {
        if (token_is(text, at, "static")) return refuse(out, source, "has a static variable in", name), NULL;
        if (!token_is_name(text, at) || !token_is(text, at + 1, "(")) continue;
        if (token_is_any(text, at - 1, ". ->"))
            return refuse(out, source, "calls through the pointer", text.items[at].text), NULL;
        const struct linked *callee = find_kind(out->job, text.items[at].text, FUNCTION);
        if (callee && !write_call(out, now, text, at, callee)) return NULL;
    }
    text = with_local_constants(out->job, &source->own, closed_up(text));
    ARENA_APPEND(memory, out->functions, out->count, (struct instance){name, source, text});
    return need_data(out, source, text) ? name : NULL;
}

static bool opens_addressed_literal(tokens text, size_t at) {
    const size_t after = token_is(text, at, "(") ? token_after(text, at) : at;
    return after > at && token_is(text, after, "{") &&
           (token_is(text, at - 1, "&") || (token_is(text, after - 2, "]") && !token_is_name(text, at - 1) &&
                                            !token_is_any(text, at - 1, "if for while switch")));
}

/* The line markers make a compiler's messages name the owner. */
static void print(FILE *to, const struct linked *source, const char *opening, tokens text) {
    const char *name = source->own.names[0];
    fprintf(to, "#line 1 \"%s, in %.*s\"\n%s", source->owner, written_length(source, name), name, opening);
    for (size_t k = 0; k < text.count; k++) {
        fprintf(to, "%s%s", text.items[k].text,
                token_is_name(text, k)         ? "_ "
                : token_is_any(text, k, "; {") ? "\n"
                                               : " ");
        if (opens_addressed_literal(text, k)) fputs("scree_local_ ", to);
    }
    fputc('\n', to);
}

static void print_all(const writer *out, FILE *to) {
    for (const struct linked *item = out->job->items; item < out->job->items + out->job->count; item++) {
        if (!item->is_needed) continue;
        if (item->own.kind == FUNCTION_TYPE) fprintf(to, "typedef void %s_;\n", item->own.names[0]);
        else print(to, item, item->own.kind == CONSTANT ? "scree_constant_ " : "", item->own.text);
    }
    for (const struct instance *own = out->functions; own < out->functions + out->count; own++)
        print(to, own->source, own->source->own.is_inlined ? INLINE_MARK "_ " : "scree_function_ ", own->text);
}

char *linker_write(linker *job, const char *const *entries, scree_error *error) {
    writer out = {job, .error = error};
    for (; *entries; entries++) {
        const call first = {find_kind(job, *entries, FUNCTION)};
        if (!first.callee) return scree_describe(error, "the text for devices lacks '%s'", *entries), NULL;
        if (!write_function(&out, &first)) return NULL;
    }
    char *program = NULL;
    size_t length;
    FILE *to = open_memstream(&program, &length);
    if (to) print_all(&out, to);
    if (to && fclose(to) == 0) return program;
    return free(program), scree_describe(error, "out of memory"), NULL;
}
