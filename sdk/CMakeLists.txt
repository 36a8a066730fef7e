# The first keeps the bits the same on every processor. The others change no value, and let sqrt and ?: be vectorised.
set(SCREE_KERNEL_FLAGS -ffp-contract=off -fno-math-errno -fno-trapping-math)
set(SCREE_KERNEL_FLAGS ${SCREE_KERNEL_FLAGS} PARENT_SCOPE)

function(helper_library name)
    add_library(scree_${name} STATIC ${ARGN})
    add_library(Scree::${name} ALIAS scree_${name})
    set_target_properties(scree_${name} PROPERTIES EXPORT_NAME ${name} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    install(TARGETS scree_${name} EXPORT Scree DESTINATION lib)
endfunction()

helper_library(sdk src/batch.c src/damping.c src/faces.c src/features.c src/file.c src/loads.c src/nodes.c src/parts.c
    src/placing.c src/plugin.c src/points.c src/solid.c
    src/bins.c src/models.c src/region.c src/sampling.c src/simplify.c src/stl.c src/trace.c
    src/blend.c src/bvh.c src/container.c src/gathering.c src/mesh_connect.c src/sheet.c src/sheet_contact.c src/sheet_edges.c
    src/sheet_facets.c src/vacancy.c)
target_include_directories(scree_sdk PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(scree_sdk PUBLIC -lm) # a bare name would mean any target so named
# With the last three, GCC overlaps a kernel's chains of arithmetic, and leaves short loops as vector code.
target_compile_options(scree_sdk PUBLIC ${SCREE_KERNEL_FLAGS}
    "$<$<COMPILE_LANG_AND_ID:C,GNU>:-fschedule-insns;-fsched-pressure;-fno-tree-loop-distribute-patterns>")

# An installed tree names these libraries without this machine's paths.
find_library(CSV_LIBRARY csv REQUIRED)
helper_library(table src/rows.c src/table.c)
target_link_libraries(scree_table PUBLIC scree_sdk PRIVATE $<BUILD_INTERFACE:${CSV_LIBRARY}> $<INSTALL_INTERFACE:-lcsv>)

find_library(ASSIMP_LIBRARY assimp REQUIRED)
helper_library(mesh src/mesh_measure.c src/mesh_orient.c src/mesh_read.c)
target_link_libraries(scree_mesh PUBLIC scree_sdk PRIVATE $<BUILD_INTERFACE:${ASSIMP_LIBRARY}> $<INSTALL_INTERFACE:-lassimp>)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
helper_library(page src/json.c src/page.c)
target_link_libraries(scree_page PUBLIC scree_sdk $<BUILD_INTERFACE:PkgConfig::JANSSON> $<INSTALL_INTERFACE:-ljansson> PRIVATE -lresolv)

install(DIRECTORY include/scree DESTINATION include)
include(cmake/ScreePlugin.cmake)
