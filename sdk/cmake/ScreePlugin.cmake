# scree_add_plugin(NAME SOURCES file... [LIBRARIES library...]) builds NAME.so against the SDK.
function(scree_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" "" "SOURCES;LIBRARIES")
    add_library(${name} MODULE ${plugin_SOURCES})
    target_link_libraries(${name} PRIVATE Scree::sdk ${plugin_LIBRARIES})
    # A plugin reaches the host only through the tables that it is handed, so no symbol may be left open.
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
    set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
endfunction()
