#include <scree/file.h>
#include <scree/output.h>
#include <scree/table.h>

#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VARYING = 64, PAGE_ROWS = 128, PAGES = 128 };

typedef struct columns {
    const char *names[MAX_VARYING];
    size_t count;
} columns;

static void add_column(columns *varying, const char *name) {
    for (size_t k = 0; k < varying->count; k++)
        if (strcmp(varying->names[k], name) == 0) return;
    if (varying->count < MAX_VARYING) varying->names[varying->count++] = name;
}

static columns find_varying(const scree_host *host, const uint32_t *order, size_t count) {
    columns varying = {0};
    for (size_t k = 0; k < count; k++) {
        const scree_solid *solid = host->particles->solid[order[k]],
                          *nominal = host->species[host->particles->species[order[k]]].solid;
        for (const scree_param *param = solid->plugin->params; solid != nominal && param && param->name; param++)
            if (param->type == SCREE_NUMBER && !isnan(scree_solid_number(solid, param)) &&
                scree_solid_number(solid, param) != scree_solid_number(nominal, param))
                add_column(&varying, param->name);
    }
    return varying;
}

static void write_row(FILE *file, const scree_host *host, size_t i, const columns *varying) {
    const scree_particles *p = host->particles;
    fprintf(file, "%ld,", (long)p->id[i]);
    scree_write_text_field(file, host->species[p->species[i]].name);
    const double *const values[] = {
        p->position[0],    p->position[1],    p->position[2], p->orientation[0], p->orientation[1],
        p->orientation[2], p->orientation[3], p->velocity[0], p->velocity[1],    p->velocity[2],
        p->spin[0],        p->spin[1],        p->spin[2],     p->reach,          p->mass};
    for (size_t k = 0; k < sizeof values / sizeof *values; k++) fprintf(file, ",%.17g", values[k][i]);
    for (size_t k = 0; k < varying->count; k++) {
        double factor;
        const scree_param *param = scree_find_number(p->solid[i]->plugin->params, varying->names[k], &factor);
        fputc(',', file);
        if (param && !isnan(scree_solid_number(p->solid[i], param)))
            fprintf(file, "%.17g", scree_solid_number(p->solid[i], param) / factor);
    }
    for (int q = 0; q < host->quantity_count; q++)
        fprintf(file, isnan(p->carried[q][i]) ? "," : ",%.17g", p->carried[q][i]);
    fputc('\n', file);
}

/* Printing numbers is slow, so the threads print a page each into memory. */
typedef struct printing {
    const scree_host *host;
    const columns *varying;
    const uint32_t *order;
    locale_t locale;
    struct page {
        char *text;
        size_t length;
        bool is_whole;
    } pages[PAGES];
} printing;

static void print_page(void *context, size_t begin, size_t end) {
    printing *job = context;
    struct page *page = &job->pages[begin / PAGE_ROWS];
    FILE *file = open_memstream(&page->text, &page->length);
    if (!file) return;
    locale_t own = uselocale(job->locale);
    for (size_t k = begin; k < end; k++) write_row(file, job->host, job->order[k], job->varying);
    uselocale(own);
    page->is_whole = !ferror(file);
    page->is_whole &= fclose(file) == 0;
}

static bool write_rows(FILE *file, const scree_host *host, const uint32_t *order, size_t count,
                       const columns *varying) {
    bool ok = true;
    for (size_t first = 0, rows; ok && first < count; first += rows) {
        printing job = {host, varying, order + first, uselocale((locale_t)0)};
        rows = count - first < (size_t)PAGES * PAGE_ROWS ? count - first : (size_t)PAGES * PAGE_ROWS;
        host->parallel(rows, PAGE_ROWS, print_page, &job);
        for (size_t k = 0; k * PAGE_ROWS < rows; k++) {
            if ((ok &= job.pages[k].is_whole)) fwrite(job.pages[k].text, 1, job.pages[k].length, file);
            free(job.pages[k].text);
        }
    }
    return ok;
}

static bool write_table(const char *path, const scree_host *host, const uint32_t *order, size_t count,
                        scree_error *error) {
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    columns varying = find_varying(host, order, count);
    fputs("id,species,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,bounding_radius,mass", file);
    for (size_t k = 0; k < varying.count; k++) fprintf(file, ",%s", varying.names[k]);
    for (int q = 0; q < host->quantity_count; q++) fprintf(file, ",%s", host->quantities[q]->param.name);
    fputc('\n', file);
    const bool printed = write_rows(file, host, order, count, &varying);
    return scree_close_file(file, path, error) && (printed || scree_fail(error, "out of memory for %s", path));
}

/* Fixed particles have a table of their own, so that a scene which starts from final.csv does not set them free. */
static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)self;
    size_t fixed = now->host->particles->count - now->free_count;
    return write_table(path, now->host, now->order, now->free_count, error) &&
           (fixed == 0 || ((path = results->claim(results, "fixed.csv", error)) &&
                           write_table(path, now->host, now->order + now->free_count, fixed, error)));
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "final", SCREE_VERSION, "final.csv: every particle at the end; always written"},
    "final.csv",
    .close = finish};

SCREE_EXPORT(&OUTPUT.plugin);
