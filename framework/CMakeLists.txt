find_package(OpenMP REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(LIBMD REQUIRED IMPORTED_TARGET libmd)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5)
find_package(ZLIB REQUIRED)
find_library(UDUNITS_LIBRARY udunits2 REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS *.c api/*.c checkpoint/*.c engine/*.c loader/*.c scene/*.c)
add_library(scree_core OBJECT ${core_sources})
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
