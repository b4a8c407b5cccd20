# Warpscope: a cycle-level GPU simulator. docs/building.md describes the builds and their options.
cmake_minimum_required(VERSION 3.25)

list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/cmake")
include(BuildTypes)

project(Warpscope VERSION 0.1.0 LANGUAGES CXX)

option(WARPSCOPE_GUI "Build the window (needs SDL2 and OpenGL)" OFF)
option(WARPSCOPE_PYTHON "Build the Python package (needs nanobind)" OFF)
option(WARPSCOPE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WARPSCOPE_WERROR "Treat warnings in Warpscope's own source as errors" ${PROJECT_IS_TOP_LEVEL})

if(SKBUILD)
    # pip runs none of the scripts, but can use the sources that they have downloaded.
    set(cache "$ENV{WARPSCOPE_CACHE}" "$ENV{XDG_CACHE_HOME}/warpscope" "$ENV{HOME}/.cache/warpscope")
    find_file(WARPSCOPE_SOURCES_DIR sources PATHS ${cache} NO_DEFAULT_PATH)
endif()

include(Compiler)
include(Dependencies)
include(Embed)
include(Identity)
include(Units)
include(Layers)
if(WARPSCOPE_GUI)
    include(GuiDependencies)
endif()
if(WARPSCOPE_TESTS)
    enable_testing()
    include(Testing)
endif()

# Only the targets declared below get the warnings, which leaves the dependencies out.
warpscope_enable_warnings()

add_subdirectory(sim)
if(WARPSCOPE_WINDOW_MODEL)
    add_subdirectory(gui)
endif()
if(WARPSCOPE_GUI AND EMSCRIPTEN)
    add_subdirectory(web)
endif()
if(WARPSCOPE_TESTS)
    add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT EMSCRIPTEN)
    include(Install)
    include(Packages)
    if(WARPSCOPE_PYTHON)
        add_subdirectory(python)
    endif()
endif()
