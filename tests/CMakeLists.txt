pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5)
find_program(PYTEST pytest-3 REQUIRED)

set(test_plugins ${PROJECT_BINARY_DIR}/test_plugins)
foreach(name crashing distance_only endless faulty_laws forgetful support_only)
    scree_add_plugin(${name} SOURCES plugins/${name}.c)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${test_plugins})
endforeach()

# The templates as they are, in a folder of their own.
foreach(kind law detector solver bond shape boundary integrator output source field)
    scree_add_plugin(template_${kind} SOURCES ${PROJECT_SOURCE_DIR}/sdk/templates/${kind}/my_plugin.c)
    set_target_properties(template_${kind} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/templates)
endforeach()

# The programs sit beside scree, where they find its plugins.
file(GLOB units CONFIGURE_DEPENDS unit/test_*.c)
add_library(rig STATIC unit/rig.c unit/convex_oracle.c $<TARGET_OBJECTS:scree_core>)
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
target_sources(test_brinkman PRIVATE ${PROJECT_SOURCE_DIR}/plugins/output/bed/brinkman.c)
target_include_directories(test_brinkman PRIVATE ${PROJECT_SOURCE_DIR}/plugins/output)

# With SCREE_FUZZ, libFuzzer drives these; see scripts/fuzz.
file(GLOB scene_seeds CONFIGURE_DEPENDS fuzz/seeds/*.yaml)
file(GLOB table_seeds CONFIGURE_DEPENDS fuzz/seeds/*.csv)
add_library(fuzzing STATIC fuzz/fuzz.c $<$<NOT:$<BOOL:${SCREE_FUZZ}>>:fuzz/seeded.c>)
target_compile_definitions(fuzzing PUBLIC SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
target_link_libraries(fuzzing PUBLIC rig Scree::table PkgConfig::HDF5 $<$<BOOL:${SCREE_FUZZ}>:-fsanitize=fuzzer>)
if(SCREE_FUZZ) # its geometry compares far more than any reader does
    target_compile_options(scree_sdk PRIVATE -fno-sanitize-coverage=trace-cmp)
endif()
set(fuzz_targets scene table checkpoint)
set(fuzz_counts 700 700 100)
foreach(name count IN ZIP_LISTS fuzz_targets fuzz_counts)
    add_executable(fuzz_${name} fuzz/fuzz_${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE fuzzing)
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${count} ${${name}_seeds})
    list(APPEND tests fuzz_${name})
endforeach()

set(selection -m "not full")
if(SCREE_SANITIZE)
    set(selection -m "not long and not full")
endif()
set(physics "test_motion|impacts|settling|beams|cohesion|heat|stacking|obstacles|convex_shapes|loads|sintering"
    "analyse|contact_outputs|mixing|moving_walls|stages|bonding")
list(JOIN physics "|" physics)
file(GLOB suites CONFIGURE_DEPENDS scenes/test_*.py)
foreach(suite ${suites})
    get_filename_component(name ${suite} NAME_WE)
    # These build other programs against the tree, cap the memory, or check the results of code that others run too.
    if(SCREE_SANITIZE AND name MATCHES "install|headers|limits|pages|compare|device|${physics}")
        continue()
    endif()
    add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${selection} ${suite})
    list(APPEND tests ${name})
endforeach()
# Tests run side by side, so each takes one thread unless it is about threads.
set(environment SCREE_BUILD=${PROJECT_BINARY_DIR} OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1)
# GCC 12's leak checker guesses where a loaded library's thread-local memory lies, and crashes when it guesses wrong.
list(APPEND environment ASAN_OPTIONS=intercept_tls_get_addr=0)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${environment}")
set_property(TEST fuzz_checkpoint APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/fuzz/leaks.supp
    ASAN_OPTIONS=intercept_tls_get_addr=0:allocator_may_return_null=1)
# The longest start first.
set_tests_properties(test_beds test_hard test_resume test_conformance PROPERTIES COST 100)
# Ranks that share their cores with another test spend nearly all their time waiting for each other.
set_tests_properties(test_ranks PROPERTIES RUN_SERIAL ON)
# Open MPI leaks.
set_property(TEST test_ranks APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0:detect_leaks=0)
if(NOT SCREE_SANITIZE)
    set_tests_properties(test_motion test_install test_settling test_device test_device_laws PROPERTIES COST 100)
endif()

# A locale with a decimal comma, for a program that drives the library to be in.
set(locales ${PROJECT_BINARY_DIR}/locales)
file(MAKE_DIRECTORY ${locales})
add_custom_command(OUTPUT ${locales}/de_DE.UTF-8 COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8 VERBATIM)
add_custom_target(locales ALL DEPENDS ${locales}/de_DE.UTF-8)
set_property(TEST test_library APPEND PROPERTY ENVIRONMENT LOCPATH=${locales}
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/unit/leaks.supp)
find_package(OpenMP REQUIRED)
target_link_libraries(test_library PRIVATE OpenMP::OpenMP_C)
