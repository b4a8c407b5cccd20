# The window's libraries, as the targets sdl2 and imgui (with its SDL2 and OpenGL 3 back ends), 
# implot, md4c and stb, and warpscope_embed_font.

add_library(sdl2 INTERFACE)
if(EMSCRIPTEN)
    target_compile_options(sdl2 INTERFACE -sUSE_SDL=2)
    target_link_options(sdl2 INTERFACE -sUSE_SDL=2 -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2)
else()
    set(OpenGL_GL_PREFERENCE GLVND)
    find_package(SDL2 REQUIRED)
    find_package(OpenGL REQUIRED)
    target_link_libraries(sdl2 INTERFACE SDL2::SDL2 OpenGL::GL ${CMAKE_DL_LIBS})
endif()

warpscope_fetch(imgui ocornut/imgui v1.90.8-docking)
set(imgui_sources
    imgui.cpp imgui_draw.cpp imgui_tables.cpp imgui_widgets.cpp
    backends/imgui_impl_sdl2.cpp backends/imgui_impl_opengl3.cpp)
list(TRANSFORM imgui_sources PREPEND "${imgui_SOURCE_DIR}/")
add_library(imgui STATIC EXCLUDE_FROM_ALL ${imgui_sources})
target_include_directories(imgui SYSTEM PUBLIC "${imgui_SOURCE_DIR}" "${imgui_SOURCE_DIR}/backends")
# A dense timeline passes 65,535 vertices, and WebGL cannot offset 16-bit indices.
target_compile_definitions(imgui PUBLIC "ImDrawIdx=unsigned")
target_link_libraries(imgui PUBLIC sdl2)
if(EMSCRIPTEN)
    target_compile_definitions(imgui PUBLIC IMGUI_IMPL_OPENGL_ES3)
    target_compile_definitions(imgui PUBLIC IMGUI_DISABLE_DEBUG_TOOLS)
endif()

warpscope_fetch(implot epezent/implot v0.16)
add_library(implot STATIC EXCLUDE_FROM_ALL
    "${implot_SOURCE_DIR}/implot.cpp" "${implot_SOURCE_DIR}/implot_items.cpp")
target_include_directories(implot SYSTEM PUBLIC "${implot_SOURCE_DIR}")
target_link_libraries(implot PUBLIC imgui)
# Each plot is otherwise compiled for ten types of number.
set_source_files_properties("${implot_SOURCE_DIR}/implot_items.cpp" PROPERTIES
    COMPILE_OPTIONS "-includeimplot_types.h")
file(CONFIGURE OUTPUT implot/implot_types.h CONTENT "#define IMPLOT_CUSTOM_NUMERIC_TYPES (double)\n")
target_include_directories(implot PRIVATE "${PROJECT_BINARY_DIR}/implot")

enable_language(C)
warpscope_fetch(md4c mity/md4c release-0.5.2)
add_library(md4c STATIC EXCLUDE_FROM_ALL "${md4c_SOURCE_DIR}/src/md4c.c")
target_include_directories(md4c SYSTEM PUBLIC "${md4c_SOURCE_DIR}/src")
target_compile_options(md4c PRIVATE -w $<IF:$<PLATFORM_ID:Emscripten>,-Oz,-Os>)

# Their warnings are not ours to mend.
target_compile_options(imgui PRIVATE -w)
target_compile_options(implot PRIVATE -w)

# Not every widget that they offer is worth -O3's compile time and Wasm size.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
    target_compile_options(imgui PRIVATE $<IF:$<PLATFORM_ID:Emscripten>,-Oz,-Os>)
    target_compile_options(implot PRIVATE $<IF:$<PLATFORM_ID:Emscripten>,-Oz,-Os>)
endif()

if(NOT EMSCRIPTEN)
    find_path(stb_SOURCE_DIR stb_image_write.h PATH_SUFFIXES stb)
    if(NOT stb_SOURCE_DIR)
        warpscope_fetch(stb nothings/stb master)
    endif()
    warpscope_add_header_library(stb "${stb_SOURCE_DIR}")
endif()

# Embeds a font that is installed, or else fetched. Where fontTools is at hand, the glyphs and
# tables that the window never uses are left out, which saves the page a fifth of its size.
function(warpscope_embed_font target function name repository tag folder)
    find_file(${function}_file ${name} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH PATHS
        /usr/share/fonts/truetype/jetbrains-mono /usr/share/fonts/truetype/roboto/unhinted/RobotoTTF)
    set(file "${${function}_file}")
    if(NOT file)
        string(MAKE_C_IDENTIFIER "${repository}" source)
        string(TOLOWER "${source}" source)
        warpscope_fetch(${source} ${repository} ${tag})
        set(file "${${source}_SOURCE_DIR}/${folder}/${name}")
    endif()
    find_program(WARPSCOPE_PYFTSUBSET pyftsubset)
    if(WARPSCOPE_PYFTSUBSET)
        set(subset "${CMAKE_CURRENT_BINARY_DIR}/${name}")
        add_custom_command(OUTPUT "${subset}" DEPENDS "${file}" VERBATIM
            COMMAND "${WARPSCOPE_PYFTSUBSET}" "${file}" "--output-file=${subset}" --no-hinting
                --layout-features= --drop-tables+=FFTM --unicodes=20-17f,370-4ff,2010-203a)
        set(file "${subset}")
    endif()
    warpscope_embed_file(${target} "${file}" warpscope::gui::${function})
endfunction()
