# The page's two Wasm modules: the window for the main thread, and the simulator for a Worker.

# These files only pass calls on.
add_compile_options($<$<CONFIG:Release>:-Oz>)

function(add_page_module name environment)
    add_executable(${name}_module ${name}_module.cpp)
    target_link_libraries(${name}_module PUBLIC ${ARGN} embind)
    target_link_options(${name}_module PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6
        -sENVIRONMENT=${environment} -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -sMAXIMUM_MEMORY=4GB)
    set_target_properties(${name}_module PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/modules")
endfunction()

add_page_module(window web warpscope_gui)
file(GLOB files window_module.cpp messages.h)
warpscope_use_layers(window_module "${files}" protocol)
target_link_options(window_module PRIVATE $<$<CONFIG:Release>:-Oz>)

# The linker sends calls of these functions to their stand-ins, and can then drop them.
target_sources(window_module PRIVATE unused_sdl.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS unused_sdl.cpp)
file(READ unused_sdl.cpp text)
string(REGEX MATCHALL "__wrap_[A-Za-z_]+" wraps "${text}")
list(TRANSFORM wraps REPLACE "__wrap_" "LINKER:--wrap=")
target_link_options(window_module PRIVATE ${wraps})

add_page_module(simulator worker warpscope_viewer warpscope_api)
add_custom_target(page_modules DEPENDS window_module simulator_module)

# Chinese, Japanese and Korean for readers whose systems lack them. www/style.css has the ranges.
find_file(WARPSCOPE_CJK_FONT wqy-microhei.ttc NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/share/fonts/truetype/wqy)
if(WARPSCOPE_CJK_FONT AND WARPSCOPE_PYFTSUBSET)
    function(add_page_font name ranges)
        set(file "${PROJECT_BINARY_DIR}/modules/${name}.woff")
        add_custom_command(OUTPUT "${file}" DEPENDS "${WARPSCOPE_CJK_FONT}" VERBATIM
            COMMAND "${WARPSCOPE_PYFTSUBSET}" "${WARPSCOPE_CJK_FONT}" --font-number=0 --flavor=woff
                "--output-file=${file}" --no-hinting --layout-features= --drop-tables+=FFTM
                --unicodes=${ranges})
        add_custom_target(${name}_font DEPENDS "${file}")
        add_dependencies(page_modules ${name}_font)
    endfunction()
    add_page_font(hangul 1100-11ff,3130-318f,ac00-d7af)
    add_page_font(han 2e80-312f,3190-9fff,f900-faff,ff00-ffef)
endif()
