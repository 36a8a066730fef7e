add_library(scree_sdk STATIC src/damping.c src/faces.c src/features.c src/file.c src/nodes.c src/parts.c
    src/plugin.c src/points.c src/solid.c)
add_library(Scree::sdk ALIAS scree_sdk)
target_include_directories(scree_sdk PUBLIC include)
target_link_libraries(scree_sdk PUBLIC m)
# The first keeps the bits the same on every processor. The others change no value, and let sqrt and ?: be vectorised.
target_compile_options(scree_sdk PUBLIC -ffp-contract=off -fno-math-errno -fno-trapping-math)

find_library(CSV_LIBRARY csv REQUIRED)
add_library(scree_table STATIC src/table.c)
add_library(Scree::table ALIAS scree_table)
target_link_libraries(scree_table PUBLIC scree_sdk PRIVATE ${CSV_LIBRARY})

find_library(ASSIMP_LIBRARY assimp REQUIRED)
add_library(scree_mesh STATIC src/bvh.c src/mesh_connect.c src/mesh_measure.c src/mesh_orient.c src/mesh_read.c)
add_library(Scree::mesh ALIAS scree_mesh)
target_link_libraries(scree_mesh PUBLIC scree_sdk PRIVATE ${ASSIMP_LIBRARY})

include(cmake/ScreePlugin.cmake)
