cmake_minimum_required(VERSION 3.20)
project(Scree VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(SCREE_TESTS "Build the tests, which need cmocka and pytest" OFF)
option(SCREE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SCREE_FUZZ "Build for libFuzzer, which needs Clang" OFF)
option(SCREE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# framework/installation.h has these too.
set(SCREE_BUILT_IN_FOLDER lib/scree/built-in)
set(SCREE_PLUGIN_FOLDER lib/scree/plugins)

add_compile_definitions(_XOPEN_SOURCE=700 SCREE_VERSION="${PROJECT_VERSION}")
# Descriptors leave their optional members out.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers $<$<BOOL:${SCREE_WERROR}>:-Werror>)
if(SCREE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g1 -DSCREE_ONE_WIDTH)
    add_link_options(-fsanitize=address,undefined)
    # It comes last among the flags, and shortens the build.
    string(REPLACE "<FLAGS>" "<FLAGS> -O1" CMAKE_C_COMPILE_OBJECT "${CMAKE_C_COMPILE_OBJECT}")
endif()

if(SCREE_FUZZ)
    # Clang counts the end of an empty array, NULL + 0, as an overflow.
    add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow)
    add_link_options(-fsanitize=fuzzer-no-link)
    # Clang leaves the sanitizers' symbols in a shared object for the program to give.
    string(APPEND CMAKE_C_CREATE_SHARED_MODULE " -Wl,-z,undefs")
endif()

find_package(PkgConfig REQUIRED)
add_subdirectory(sdk)
add_subdirectory(framework)
add_subdirectory(plugins)
add_subdirectory(packaging)
if(SCREE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
