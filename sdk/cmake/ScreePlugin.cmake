# scree_add_plugin(NAME SOURCES file... [LIBRARIES library...]) builds NAME.so against the SDK.
function(scree_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" "" "SOURCES;LIBRARIES")
    add_library(${name} MODULE ${plugin_SOURCES})
    target_link_libraries(${name} PRIVATE Scree::sdk ${plugin_LIBRARIES})
    # With no build type CMake does not optimise, and below -O3 GCC leaves the kernels' loops scalar.
    target_compile_options(${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
    # A plugin reaches the host only through the tables that it is handed, so no symbol may be left open.
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
    set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()
