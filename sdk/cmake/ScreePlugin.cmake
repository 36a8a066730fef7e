# Links into a target the text that a device compiles.
function(scree_keep_text target)
    get_property(launcher TARGET ${target} PROPERTY C_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY C_COMPILER_LAUNCHER sh ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/keep_text.sh ${launcher})
    set(text ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/device_text)
    set(objects "$<FILTER:$<TARGET_OBJECTS:${target}>,INCLUDE,\\.c\\.o$>")
    add_custom_command(TARGET ${target} PRE_LINK VERBATIM COMMAND_EXPAND_LISTS
        COMMAND ${CMAKE_COMMAND} -E cat "$<JOIN:${objects},.i;>.i" | $<TARGET_FILE:Scree::text> > ${text}.c
        COMMAND ${CMAKE_C_COMPILER} -fPIC -c ${text}.c -o ${text}.o)
    target_link_options(${target} PRIVATE ${text}.o)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:Scree::text>)
    add_dependencies(${target} Scree::text)
endfunction()

# scree_add_plugin(NAME [NO_DEVICE] SOURCES file... [LIBRARIES library...]) builds NAME.so against the SDK. The file holds
# the text of its device forms, unless NO_DEVICE is given.
function(scree_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "NO_DEVICE" "" "SOURCES;LIBRARIES")
    add_library(${name} MODULE ${plugin_SOURCES})
    target_link_libraries(${name} PRIVATE Scree::sdk ${plugin_LIBRARIES})
    # With no build type CMake does not optimise, and below -O3 GCC leaves the kernels' loops scalar.
    target_compile_options(${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
    # A plugin reaches the host only through the tables that it is handed, so no symbol may be left open.
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
    set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    if(NOT plugin_NO_DEVICE AND plugin_SOURCES MATCHES "\\.c(;|$)")
        scree_keep_text(${name})
    endif()
endfunction()
