#include "vtkhdf.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, TOPOLOGY_COUNT = 4, STEP_CHUNK = 64 };

static const struct array {
    const char *name;
    size_t width;
    bool is_whole;
} ARRAYS[CARRIED] = {{"Points", 3},      {"id", 1, true}, {"species", 1, true}, {"bounding_radius", 1},
                     {"orientation", 4}, {"velocity", 3}, {"spin", 3},          {"force", 3}};

static const char *const TOPOLOGIES[TOPOLOGY_COUNT] = {"Vertices", "Lines", "Polygons", "Strips"};

static const char *const LINE_ARRAYS[LINE_ARRAY_COUNT] = {"bond_tension", "bond_force", "bond_strain", "bond_wraps"};

size_t frame_width(int array) { return array < CARRIED ? ARRAYS[array].width : 1; }
static int array_count(layout holds) { return CARRIED + holds.quantity_count; }
static int line_array_count(layout holds) { return holds.has_bonds ? LINE_ARRAY_COUNT : 0; }

static const char *array_name(const layout *holds, int array) {
    return array < CARRIED ? ARRAYS[array].name : holds->quantities[array - CARRIED];
}

bool frame_allocate(frame *made, frame_memory memory, layout holds, size_t count, size_t line_count) {
    *made = (frame){holds, .count = count, line_count, .ends = memory.allocate(2 * line_count + 1, sizeof(double)),
                    .memory = memory};
    for (int a = 0; a < array_count(holds); a++)
        if (!(made->arrays[a] = memory.allocate((count + 1) * frame_width(a), sizeof(double)))) return false;
    for (int a = 0; a < line_array_count(holds); a++)
        if (!(made->line_arrays[a] = memory.allocate(count + line_count + 1, sizeof(double)))) return false;
    return made->ends != NULL;
}

void frame_release(frame *made) {
    if (!made->memory.release) return;
    for (int a = 0; a < ARRAY_COUNT; a++) made->memory.release(made->arrays[a]);
    for (int a = 0; a < LINE_ARRAY_COUNT; a++) made->memory.release(made->line_arrays[a]);
    made->memory.release(made->ends);
}

typedef struct path {
    char text[160];
} path;

static path path_of(const char *group, const char *name) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "/VTKHDF/%s/%s", group, name);
    return joined;
}

static path array_path(layout holds, int array) {
    return path_of(array == POSITION ? "." : "PointData", array_name(&holds, array));
}

static bool create_table(hid_t file, path at, hid_t type, size_t width, size_t chunk_rows, bool compress) {
    int rank = width > 1 ? 2 : 1;
    hid_t space = H5Screate_simple(rank, (hsize_t[]){0, width}, (hsize_t[]){H5S_UNLIMITED, width});
    hid_t links = H5Pcreate(H5P_LINK_CREATE), storage = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    H5Pset_chunk(storage, rank, (hsize_t[]){chunk_rows, width});
    H5Pset_obj_track_times(storage, 0);
    if (compress) H5Pset_shuffle(storage), H5Pset_deflate(storage, 1);
    hid_t table = H5Dcreate2(file, at.text, type, space, links, storage, H5P_DEFAULT);
    H5Pclose(storage), H5Pclose(links), H5Sclose(space);
    return table >= 0 && H5Dclose(table) >= 0;
}

static bool set_attribute(hid_t file, const char *group, const char *name, hid_t type, hsize_t count,
                          const void *values) {
    if (H5Aexists_by_name(file, group, name, H5P_DEFAULT) > 0) H5Adelete_by_name(file, group, name, H5P_DEFAULT);
    hid_t space = count > 1 ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate_by_name(file, group, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    bool ok = H5Awrite(attribute, type, values) >= 0;
    H5Sclose(space);
    return H5Aclose(attribute) >= 0 && ok;
}

static bool set_text(hid_t file, const char *group, const char *name, const char *text, size_t length) {
    hid_t type = H5Tcopy(H5T_C_S1);
    bool ok = H5Tset_size(type, length) >= 0 && H5Tset_strpad(type, H5T_STR_NULLPAD) >= 0 &&
              set_attribute(file, group, name, type, 1, text);
    H5Tclose(type);
    return ok;
}

static bool create_counts(hid_t file, const char *group, const char *name, size_t width) {
    return create_table(file, path_of(group, name), H5T_STD_I64LE, width, STEP_CHUNK, false);
}

static hid_t make_access(void) {
    H5dont_atexit(); /* after a failed write, HDF5's own clean-up crashes on the file that it could not close */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true); /* many clusters have no locks, and no open file has its final name */
    return access;
}

hid_t vtkhdf_create(const char *name, layout holds, size_t chunk_rows, bool compress, const char *made_by) {
    static const char TYPE[] = "PolyData", WRITER[] = "Scree " SCREE_VERSION "; SI units";
    const hid_t access = make_access(), file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    bool ok = file >= 0 && create_counts(file, ".", "NumberOfPoints", 1) &&
              create_table(file, path_of("Steps", "Values"), H5T_IEEE_F64LE, 1, STEP_CHUNK, false) &&
              create_counts(file, "Steps", "PartOffsets", 1) && create_counts(file, "Steps", "NumberOfParts", 1) &&
              create_counts(file, "Steps", "PointOffsets", 1) &&
              create_counts(file, "Steps", "CellOffsets", TOPOLOGY_COUNT) &&
              create_counts(file, "Steps", "ConnectivityIdOffsets", TOPOLOGY_COUNT);
    for (int a = 0; ok && a < array_count(holds); a++)
        ok =
            create_table(file, array_path(holds, a), a < CARRIED && ARRAYS[a].is_whole ? H5T_STD_I64LE : H5T_IEEE_F64LE,
                         frame_width(a), chunk_rows, compress) &&
            (a == POSITION || create_counts(file, "Steps/PointDataOffsets", array_name(&holds, a), 1));
    for (int a = 0; ok && a < line_array_count(holds); a++)
        ok = create_table(file, path_of("CellData", LINE_ARRAYS[a]), H5T_IEEE_F32LE, 1, chunk_rows, compress) &&
             create_counts(file, "Steps/CellDataOffsets", LINE_ARRAYS[a], 1);
    for (int t = 0; ok && t < TOPOLOGY_COUNT; t++)
        ok = create_counts(file, TOPOLOGIES[t], "NumberOfCells", 1) &&
             create_counts(file, TOPOLOGIES[t], "NumberOfConnectivityIds", 1) &&
             create_table(file, path_of(TOPOLOGIES[t], "Offsets"), H5T_STD_I64LE, 1,
                          t > holds.has_bonds ? STEP_CHUNK : chunk_rows, compress) &&
             create_table(file, path_of(TOPOLOGIES[t], "Connectivity"), H5T_STD_I64LE, 1, chunk_rows, compress);
    ok = ok && set_attribute(file, "/VTKHDF", "Version", H5T_NATIVE_INT64, 2, (int64_t[]){2, 0}) &&
         set_text(file, "/VTKHDF", "Type", TYPE, sizeof TYPE - 1) &&
         set_attribute(file, "/", "scree_format", H5T_NATIVE_INT, 1, &(int){FORMAT_VERSION}) &&
         set_text(file, "/", "writer", WRITER, sizeof WRITER - 1) &&
         set_text(file, "/", "made_by", made_by, strlen(made_by));
    if (!ok && file >= 0) H5Fclose(file);
    return ok ? file : H5I_INVALID_HID;
}

static size_t count_rows(hid_t file, path at) {
    hsize_t size[2] = {0};
    hid_t table = H5Dopen2(file, at.text, H5P_DEFAULT), space = H5Dget_space(table);
    H5Sget_simple_extent_dims(space, size, NULL);
    H5Sclose(space), H5Dclose(table);
    return size[0];
}

static bool append_rows(hid_t file, path at, size_t rows, size_t width, const double *values) {
    if (rows == 0) return true;
    hsize_t before = count_rows(file, at), added[2] = {rows, width};
    hid_t table = H5Dopen2(file, at.text, H5P_DEFAULT);
    bool ok = H5Dset_extent(table, (hsize_t[]){before + rows, width}) >= 0;
    hid_t stored = H5Dget_space(table), given = H5Screate_simple(width > 1 ? 2 : 1, added, NULL);
    ok = ok && H5Sselect_hyperslab(stored, H5S_SELECT_SET, (hsize_t[]){before, 0}, NULL, added, NULL) >= 0 &&
         H5Dwrite(table, H5T_NATIVE_DOUBLE, given, stored, H5P_DEFAULT, values) >= 0;
    H5Sclose(given), H5Sclose(stored);
    return H5Dclose(table) >= 0 && ok;
}

static bool append_one(hid_t file, const char *group, const char *name, double value) {
    return append_rows(file, path_of(group, name), 1, 1, &value);
}

/* Without `points`, cell k has the point k. */
static bool append_cells(hid_t file, frame_memory memory, const char *topology, size_t count, size_t width,
                         const double *points) {
    double *offsets = memory.allocate(count + 1, sizeof *offsets);
    for (size_t i = 0; offsets && i <= count; i++) offsets[i] = (double)(i * width);
    const bool ok = offsets && append_one(file, topology, "NumberOfCells", (double)count) &&
                    append_one(file, topology, "NumberOfConnectivityIds", (double)(count * width)) &&
                    append_rows(file, path_of(topology, "Offsets"), count + 1, 1, offsets) &&
                    append_rows(file, path_of(topology, "Connectivity"), count * width, 1, points ? points : offsets);
    memory.release(offsets);
    return ok;
}

bool vtkhdf_append(hid_t file, const frame *added) {
    const layout holds = added->holds;
    const size_t steps = count_rows(file, path_of("Steps", "Values"));
    const double points = (double)count_rows(file, array_path(holds, POSITION)),
                 ends = (double)count_rows(file, path_of("Lines", "Connectivity"));
    bool ok = append_one(file, ".", "NumberOfPoints", (double)added->count) &&
              append_one(file, "Steps", "Values", added->time) &&
              append_one(file, "Steps", "PartOffsets", (double)steps) &&
              append_one(file, "Steps", "NumberOfParts", 1) && append_one(file, "Steps", "PointOffsets", points) &&
              append_rows(file, path_of("Steps", "CellOffsets"), 1, TOPOLOGY_COUNT,
                          (double[TOPOLOGY_COUNT]){points, ends / 2}) &&
              append_rows(file, path_of("Steps", "ConnectivityIdOffsets"), 1, TOPOLOGY_COUNT,
                          (double[TOPOLOGY_COUNT]){points, ends}) &&
              append_cells(file, added->memory, TOPOLOGIES[0], added->count, 1, NULL);
    for (int t = 1; ok && t < TOPOLOGY_COUNT; t++)
        ok = append_cells(file, added->memory, TOPOLOGIES[t], t == 1 ? added->line_count : 0, 2, added->ends);
    for (int a = 0; ok && a < array_count(holds); a++)
        ok = append_rows(file, array_path(holds, a), added->count, frame_width(a), added->arrays[a]) &&
             (a == POSITION || append_one(file, "Steps/PointDataOffsets", array_name(&holds, a), points));
    for (int a = 0; ok && a < line_array_count(holds); a++)
        ok = append_rows(file, path_of("CellData", LINE_ARRAYS[a]), added->count + added->line_count, 1,
                         added->line_arrays[a]) &&
             append_one(file, "Steps/CellDataOffsets", LINE_ARRAYS[a], points + ends / 2);
    return ok && set_attribute(file, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, 1, &(int64_t){(int64_t)steps + 1});
}

static bool read_rows(hid_t file, path at, size_t first, size_t rows, size_t width, double *values) {
    if (rows == 0) return true;
    const hsize_t wanted[2] = {rows, width};
    hid_t table = H5Dopen2(file, at.text, H5P_DEFAULT), stored = H5Dget_space(table),
          given = H5Screate_simple(width > 1 ? 2 : 1, wanted, NULL);
    bool ok = H5Sget_simple_extent_ndims(stored) == (width > 1 ? 2 : 1) &&
              H5Sselect_hyperslab(stored, H5S_SELECT_SET, (hsize_t[]){first, 0}, NULL, wanted, NULL) >= 0 &&
              H5Dread(table, H5T_NATIVE_DOUBLE, given, stored, H5P_DEFAULT, values) >= 0;
    H5Sclose(given), H5Sclose(stored);
    return H5Dclose(table) >= 0 && ok;
}

static bool get_attribute(hid_t file, const char *name, hid_t type, void *value) {
    const hid_t attribute = H5Aopen(file, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool ok = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space), H5Aclose(attribute);
    return ok;
}

static herr_t note_quantity(hid_t group, const char *name, const H5L_info_t *link, void *context) {
    (void)group, (void)link;
    layout *holds = context;
    for (int a = 0; a < CARRIED; a++)
        if (strcmp(name, ARRAYS[a].name) == 0) return 0;
    if (holds->quantity_count == SCREE_MAX_QUANTITIES || strlen(name) >= sizeof *holds->quantities) return -1;
    return snprintf(holds->quantities[holds->quantity_count++], sizeof *holds->quantities, "%s", name), 0;
}

bool vtkhdf_open(stored_frames *stored, const char *name, scree_error *error) {
    *stored = (stored_frames){H5I_INVALID_HID, name};
    if (access(name, R_OK) != 0) return scree_fail_at(error, name, 0, "cannot read it: %s", strerror(errno));
    const hid_t settings = make_access(), text = H5Tcopy(H5T_C_S1);
    const hid_t file = stored->file = H5Fopen(name, H5F_ACC_RDONLY, settings);
    int format = 0;
    const bool is_ours = file >= 0 && get_attribute(file, "scree_format", H5T_NATIVE_INT, &format) &&
                         H5Tset_size(text, sizeof stored->made_by) >= 0 &&
                         get_attribute(file, "made_by", text, stored->made_by);
    H5Pclose(settings), H5Tclose(text);
    if (format > FORMAT_VERSION)
        return scree_fail_at(error, name, 0, "it has format %d, but this Scree reads up to %d; use a later Scree",
                             format, FORMAT_VERSION);
    if (!is_ours || H5Literate_by_name(file, "/VTKHDF/PointData", H5_INDEX_NAME, H5_ITER_INC, NULL, note_quantity,
                                       &stored->holds, H5P_DEFAULT) < 0)
        return scree_fail_at(error, name, 0, "this is not a trajectory that Scree wrote, or it is damaged");
    stored->holds.has_bonds = count_rows(file, path_of("Steps/CellDataOffsets", LINE_ARRAYS[0])) > 0;
    stored->count = count_rows(file, path_of("Steps", "Values"));
    return stored->count || scree_fail_at(error, name, 0, "it has no frames");
}

/* A number of rows, or the first of some, in a table that has `most`. */
static bool read_count(hid_t file, path at, size_t index, size_t width, size_t most, size_t *count) {
    double values[TOPOLOGY_COUNT] = {NAN, NAN};
    const bool ok = read_rows(file, at, index, 1, width, values);
    const double value = values[width > 1]; /* of the topologies, that of the lines */
    return ok && value >= 0 && value <= (double)most && (*count = (size_t)value, true);
}

bool vtkhdf_read(const stored_frames *stored, size_t index, frame_memory memory, frame *found, scree_error *error) {
    const hid_t file = stored->file;
    const layout holds = stored->holds;
    const path ends = path_of("Lines", "Connectivity");
    const size_t all_points = count_rows(file, array_path(holds, POSITION)), all_lines = count_rows(file, ends) / 2;
    size_t first = 0, count = 0, first_line = 0, line_count = 0;
    *found = (frame){0};
    bool ok = read_count(file, path_of("Steps", "PointOffsets"), index, 1, all_points, &first) &&
              read_count(file, path_of(".", "NumberOfPoints"), index, 1, all_points - first, &count) &&
              read_count(file, path_of("Steps", "CellOffsets"), index, TOPOLOGY_COUNT, all_lines, &first_line) &&
              read_count(file, path_of("Lines", "NumberOfCells"), index, 1, all_lines - first_line, &line_count) &&
              frame_allocate(found, memory, holds, count, line_count) &&
              read_rows(file, path_of("Steps", "Values"), index, 1, 1, &found->time) && isfinite(found->time) &&
              read_rows(file, ends, 2 * first_line, 2 * line_count, 1, found->ends);
    for (int a = 0; ok && a < array_count(holds); a++)
        ok = read_rows(file, array_path(holds, a), first, count, frame_width(a), found->arrays[a]);
    for (int a = 0; ok && a < line_array_count(holds); a++)
        ok = read_rows(file, path_of("CellData", LINE_ARRAYS[a]), first + first_line, count + line_count, 1,
                       found->line_arrays[a]);
    return ok || scree_fail_at(error, stored->path, 0, "cannot read its frame %zu", index);
}

void vtkhdf_close(stored_frames *stored) {
    if (stored->path && stored->file >= 0) H5Fclose(stored->file);
    *stored = (stored_frames){H5I_INVALID_HID};
}
