#include "mesh_repair.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* The second is the size of a binary STL file of so many. */
enum { MAX_TRIANGLES = 5000000, MAX_BYTES = 84 + 50 * MAX_TRIANGLES };

static bool copy_triangles(scree_mesh *mesh, const struct aiScene *scene, scree_error *error) {
    size_t vertices = 1, faces = 1;
    for (unsigned m = 0; m < scene->mNumMeshes; m++)
        vertices += scene->mMeshes[m]->mNumVertices, faces += scene->mMeshes[m]->mNumFaces;
    if (faces > MAX_TRIANGLES + 1) return scree_fail(error, "a mesh can have at most %d triangles", MAX_TRIANGLES);
    mesh->vertices = malloc(vertices * sizeof *mesh->vertices);
    mesh->triangles = malloc(faces * sizeof *mesh->triangles);
    if (!mesh->vertices || !mesh->triangles) return scree_fail(error, "out of memory");
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *part = scene->mMeshes[m];
        for (unsigned f = 0; f < part->mNumFaces; f++) {
            if (part->mFaces[f].mNumIndices != 3) continue;
            for (int k = 0; k < 3; k++)
                mesh->triangles[mesh->triangle_count][k] = (uint32_t)mesh->vertex_count + part->mFaces[f].mIndices[k];
            mesh->triangle_count++;
        }
        for (unsigned v = 0; v < part->mNumVertices; v++) {
            scree_vec point = vec(part->mVertices[v].x, part->mVertices[v].y, part->mVertices[v].z);
            if (!isfinite(vec_norm2(point))) return scree_fail(error, "a vertex is not a finite number");
            mesh->vertices[mesh->vertex_count++] = point;
        }
    }
    return true;
}

static bool read_file(scree_mesh *mesh, const char *path, scree_error *error) {
    const char *ending = strrchr(path, '.');
    if (!ending ||
        (strcasecmp(ending, ".stl") != 0 && strcasecmp(ending, ".obj") != 0 && strcasecmp(ending, ".ply") != 0))
        return scree_fail(error, "a mesh must be an .stl, .obj or .ply file");
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > MAX_BYTES)
        return scree_fail(error, "a mesh can have at most %d triangles, and %d MB; binary STL is the most compact",
                          MAX_TRIANGLES, MAX_BYTES / 1000000);
    const struct aiScene *scene = aiImportFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate);
    if (!scene) return scree_fail(error, "cannot read this mesh: %s", aiGetErrorString());
    bool copied = copy_triangles(mesh, scene, error);
    aiReleaseImport(scene);
    if (!copied) return false;
    if (mesh->triangle_count && !scree_mesh_connect(mesh)) return scree_fail(error, "out of memory");
    if (mesh->triangle_count == 0) return scree_fail(error, "it has no triangles with any area");
    return scree_mesh_orient(mesh) || scree_fail(error, "out of memory");
}

bool scree_mesh_read(scree_mesh *mesh, const char *path, scree_error *error) {
    *mesh = (scree_mesh){0};
    bool ok = read_file(mesh, path, error);
    if (!ok) scree_locate(error, path, 0);
    return ok;
}
