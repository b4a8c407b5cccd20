# The simulator's libraries, as the targets fmt::fmt, nlohmann_json::nlohmann_json, CLI11::CLI11 and
# toml. Each comes from the first of: an installed package (natively), a folder of its name under
# WARPSCOPE_SOURCES_DIR, and its upstream repository at a pinned tag.

include(FetchContent)

set(WARPSCOPE_SOURCES_DIR "" CACHE PATH "Folder of local dependency sources, one subfolder each")

# Sets <name>_SOURCE_DIR to a dependency's sources. Its own build files are not used, since ImGui
# has none and a distribution's copy of a header-only library drops them.
function(warpscope_fetch name repository tag)
    string(TOUPPER "FETCHCONTENT_SOURCE_DIR_${name}" override)
    if(NOT ${override} AND WARPSCOPE_SOURCES_DIR AND EXISTS "${WARPSCOPE_SOURCES_DIR}/${name}")
        set(${override} "${WARPSCOPE_SOURCES_DIR}/${name}")
    endif()
    FetchContent_Declare(${name}
        GIT_REPOSITORY "https://github.com/${repository}.git" GIT_TAG ${tag} GIT_SHALLOW ON
        SOURCE_SUBDIR no-build-files)
    FetchContent_MakeAvailable(${name})
    set(${name}_SOURCE_DIR "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

function(warpscope_add_header_library target include_dir)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE "${include_dir}")
endfunction()

if(NOT EMSCRIPTEN)
    find_package(fmt 9 QUIET)
    find_package(nlohmann_json 3.11 QUIET)
    find_package(CLI11 2.1 QUIET)
    find_path(WARPSCOPE_TOML_INCLUDE_DIR toml++/toml.h)
endif()

if(NOT TARGET fmt::fmt)
    warpscope_fetch(fmt fmtlib/fmt 9.1.0)
    warpscope_add_header_library(fmt::fmt "${fmt_SOURCE_DIR}/include")
    target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
endif()

if(NOT TARGET nlohmann_json::nlohmann_json)
    warpscope_fetch(json nlohmann/json v3.11.2)
    warpscope_add_header_library(nlohmann_json::nlohmann_json "${json_SOURCE_DIR}/include")
endif()

if(NOT TARGET CLI11::CLI11)
    warpscope_fetch(cli11 CLIUtils/CLI11 v2.1.2)
    warpscope_add_header_library(CLI11::CLI11 "${cli11_SOURCE_DIR}/include")
endif()

if(NOT WARPSCOPE_TOML_INCLUDE_DIR)
    warpscope_fetch(tomlplusplus marzer/tomlplusplus v3.3.0)
    set(WARPSCOPE_TOML_INCLUDE_DIR "${tomlplusplus_SOURCE_DIR}/include")
endif()

# toml++ is compiled once. Its parser's assertions can be reached by malformed input that it goes on
# to report properly, so they must neither abort nor, under NDEBUG, become assumptions.
file(CONFIGURE OUTPUT toml.cpp CONTENT [[
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
]])
add_library(toml STATIC EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/toml.cpp")
target_include_directories(toml SYSTEM PUBLIC "${WARPSCOPE_TOML_INCLUDE_DIR}")
target_compile_definitions(toml PUBLIC TOML_HEADER_ONLY=0)
