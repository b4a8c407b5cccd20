# The window's libraries, as the targets sdl2 and imgui (with its SDL2 and OpenGL 3 back ends), and
# its font, as WARPSCOPE_FONT_FILE.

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
endif()

# Not every widget that ImGui offers is worth -O3's compile time and Wasm size.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
    target_compile_options(imgui PRIVATE -Os)
endif()

find_file(WARPSCOPE_FONT_FILE JetBrainsMono-Regular.ttf
    PATHS /usr/share/fonts/truetype/jetbrains-mono NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(NOT WARPSCOPE_FONT_FILE)
    warpscope_fetch(jetbrains_mono JetBrains/JetBrainsMono v2.242)
    set(WARPSCOPE_FONT_FILE "${jetbrains_mono_SOURCE_DIR}/fonts/ttf/JetBrainsMono-Regular.ttf")
endif()
