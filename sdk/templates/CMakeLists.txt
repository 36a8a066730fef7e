cmake_minimum_required(VERSION 3.20)
project(my_plugin LANGUAGES C)

# It is found through the `scree` on PATH, or with -DCMAKE_PREFIX_PATH.
find_package(Scree REQUIRED)
scree_add_plugin(my_plugin SOURCES my_plugin.c)

# Unless another prefix is given, it goes where that Scree finds it with no option.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
    set(CMAKE_INSTALL_PREFIX ${SCREE_PREFIX} CACHE PATH "Where to install" FORCE)
endif()
install(TARGETS my_plugin LIBRARY DESTINATION ${SCREE_PLUGIN_FOLDER})

enable_testing()
add_test(NAME conformance COMMAND Scree::program plugin test $<TARGET_FILE:my_plugin>)
add_executable(test_my_plugin test.c)
target_link_libraries(test_my_plugin PRIVATE Scree::scree)
add_test(NAME known_answer COMMAND test_my_plugin ${PROJECT_SOURCE_DIR}/scene.yaml $<TARGET_FILE_DIR:my_plugin>)
