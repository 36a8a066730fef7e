find_package(OpenMP REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(LIBMD REQUIRED IMPORTED_TARGET libmd)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5)
find_package(ZLIB REQUIRED)
find_library(UDUNITS_LIBRARY udunits2 REQUIRED)

add_executable(scree-text text/keep/main.c text/declarations.c text/tokens.c arena.c)
add_executable(Scree::text ALIAS scree-text)
set_target_properties(scree-text PROPERTIES EXPORT_NAME text RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/scree)
install(TARGETS scree-text EXPORT Scree RUNTIME DESTINATION lib/scree)

# The kernels, with the files of the engine and the SDK that they and the plugins' device forms call.
file(GLOB kernels CONFIGURE_DEPENDS device/kernels/*.c)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h ../sdk/*.h)
set(engine_files bond_store bond_survey bonds contacts equipment grid guard_energy guard_walls handover leaving loads motion
    moving pairing quantities)
set(sdk_files batch bvh faces gathering loads parts points sheet sheet_contact sheet_edges sheet_facets)
list(TRANSFORM engine_files REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/engine/\\0.c")
list(TRANSFORM sdk_files REPLACE ".+" "${PROJECT_SOURCE_DIR}/sdk/src/\\0.c")
set(text_sources ${kernels} ${engine_files} ${sdk_files})
add_custom_command(OUTPUT device_text.c DEPENDS scree-text ${text_sources} ${headers} VERBATIM
    COMMAND ${CMAKE_C_COMPILER} -E -DSCREE_DEVICE -I${PROJECT_SOURCE_DIR}/sdk/include ${text_sources} | $<TARGET_FILE:scree-text> --host > device_text.c)
add_library(checked_kernels OBJECT ${kernels})
target_link_libraries(checked_kernels PRIVATE Scree::sdk)
target_compile_options(checked_kernels PRIVATE -DSCREE_DEVICE -O0 -Wno-attributes)

file(GLOB core_sources CONFIGURE_DEPENDS *.c api/*.c checkpoint/*.c device/*.c engine/*.c loader/*.c ranks/*.c scene/*.c text/*.c)
add_library(scree_core OBJECT ${core_sources} device_text.c)
target_link_libraries(scree_core PUBLIC Scree::sdk PRIVATE Scree::table OpenMP::OpenMP_C PkgConfig::YAML
    PkgConfig::HDF5 PkgConfig::LIBMD ZLIB::ZLIB ${UDUNITS_LIBRARY} ${CMAKE_DL_LIBS})

add_library(scree_library SHARED)
target_link_libraries(scree_library PRIVATE scree_core PUBLIC -lm)
target_include_directories(scree_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sdk/include> $<INSTALL_INTERFACE:include>)
target_link_options(scree_library PRIVATE LINKER:--no-undefined)
set_target_properties(scree_library PROPERTIES OUTPUT_NAME scree EXPORT_NAME scree VERSION ${PROJECT_VERSION} SOVERSION 0
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The command holds its own copy of the library, since `check` and the plugin tools also need parts that are not exported.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c kit/*.c kit/conformance/*.c reference/*.c stored/*.c study/*.c)
add_executable(scree ${command_sources})
target_link_libraries(scree PRIVATE scree_core Scree::table Scree::page PkgConfig::LIBMD)
set_target_properties(scree PROPERTIES EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS scree scree_library EXPORT Scree RUNTIME DESTINATION bin LIBRARY DESTINATION lib)

# MPI and Zoltan are in a file of their own, which the command opens only under a launcher.
find_package(MPI QUIET COMPONENTS C)
find_path(ZOLTAN_INCLUDE_DIR zoltan.h PATH_SUFFIXES trilinos)
find_library(ZOLTAN_LIBRARY NAMES trilinos_zoltan zoltan)
if(MPI_C_FOUND AND ZOLTAN_INCLUDE_DIR AND ZOLTAN_LIBRARY)
    add_library(ranks MODULE ranks/mpi/cuts.c ranks/mpi/link.c)
    target_include_directories(ranks SYSTEM PRIVATE ${ZOLTAN_INCLUDE_DIR})
    target_link_libraries(ranks PRIVATE Scree::sdk MPI::MPI_C ${ZOLTAN_LIBRARY})
    set_target_properties(ranks PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/scree INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ranks LIBRARY DESTINATION lib/scree)
else()
    file(REMOVE ${PROJECT_BINARY_DIR}/lib/scree/ranks.so)
    message(STATUS "MPI or Zoltan was not found, so Scree will run on one machine only")
endif()
