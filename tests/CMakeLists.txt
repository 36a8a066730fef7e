pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTEST pytest-3 REQUIRED)

set(test_plugins ${PROJECT_BINARY_DIR}/test_plugins)
foreach(name distance_only support_only wrong_abi)
    scree_add_plugin(${name} SOURCES plugins/${name}.c)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${test_plugins})
endforeach()

# The programs sit beside scree, where they find its plugins.
file(GLOB units CONFIGURE_DEPENDS unit/test_*.c)
add_library(rig STATIC unit/rig.c unit/convex_oracle.c)
target_include_directories(rig PUBLIC ${PROJECT_SOURCE_DIR}/framework)
target_compile_definitions(rig PRIVATE TEST_PLUGINS="${test_plugins}")
target_link_libraries(rig PUBLIC scree_core PkgConfig::CMOCKA)
foreach(source ${units})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE rig)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    add_test(NAME ${name} COMMAND ${name})
    list(APPEND tests ${name})
endforeach()

file(GLOB suites CONFIGURE_DEPENDS scenes/test_*.py)
foreach(suite ${suites})
    get_filename_component(name ${suite} NAME_WE)
    add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${suite})
    list(APPEND tests ${name})
endforeach()
# Tests run side by side, so each takes one thread unless it is about threads.
set(environment SCREE_BUILD=${PROJECT_BINARY_DIR} OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1)
# GCC 12's leak checker guesses where a loaded library's thread-local memory lies, and crashes when it guesses wrong.
list(APPEND environment ASAN_OPTIONS=intercept_tls_get_addr=0)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${environment}")
# The longest start first.
set_tests_properties(test_beds test_motion PROPERTIES COST 100)
