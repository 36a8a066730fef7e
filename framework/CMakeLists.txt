find_package(OpenMP REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
find_library(UDUNITS_LIBRARY udunits2 REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS *.c scene/*.c engine/*.c)
add_library(scree_core STATIC ${core_sources})
target_compile_definitions(scree_core PRIVATE SCREE_PLUGIN_FOLDER="${SCREE_PLUGIN_FOLDER}")
target_link_libraries(scree_core PUBLIC Scree::sdk PRIVATE OpenMP::OpenMP_C PkgConfig::YAML ${UDUNITS_LIBRARY} ${CMAKE_DL_LIBS})

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(scree ${command_sources})
target_link_libraries(scree PRIVATE scree_core)
set_target_properties(scree PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS scree DESTINATION bin)
