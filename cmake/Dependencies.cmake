# The simulator's libraries, as the targets fmt::fmt, nlohmann_json::nlohmann_json, CLI11::CLI11 and
# toml, and the headers of xxHash, utfcpp and Boost.PFR. Each comes from the first of: an installed
# package (natively), a folder of its name under WARPSCOPE_SOURCES_DIR, and its upstream repository
# at a pinned tag.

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
    find_path(WARPSCOPE_XXHASH_INCLUDE_DIR xxhash.h)
    find_path(WARPSCOPE_UTFCPP_INCLUDE_DIR utf8.h)
    find_path(WARPSCOPE_PFR_INCLUDE_DIR boost/pfr/core.hpp)
endif()

if(NOT TARGET fmt::fmt)
    warpscope_fetch(fmt fmtlib/fmt 9.1.0)
    warpscope_add_header_library(fmt::fmt "${fmt_SOURCE_DIR}/include")
    if(EMSCRIPTEN)
        # Compiled once, where its header-only form would cost every unit two seconds. No format
        # asks for a locale, and libc++'s would add 30 KB to the page.
        file(CONFIGURE OUTPUT fmt.cpp CONTENT [[
#define FMT_STATIC_THOUSANDS_SEPARATOR ','
#include <fmt/format-inl.h>
namespace fmt::detail {
template auto dragonbox::to_decimal(float) noexcept -> dragonbox::decimal_fp<float>;
template auto dragonbox::to_decimal(double) noexcept -> dragonbox::decimal_fp<double>;
template auto thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto decimal_point_impl(locale_ref) -> char;
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);
}
]])
        add_library(fmt_compiled STATIC EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/fmt.cpp")
        target_include_directories(fmt_compiled SYSTEM PRIVATE "${fmt_SOURCE_DIR}/include")
        target_compile_options(fmt_compiled PRIVATE -Os)
        target_link_libraries(fmt::fmt INTERFACE fmt_compiled)
    else()
        target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
    endif()
endif()

if(NOT TARGET nlohmann_json::nlohmann_json)
    warpscope_fetch(json nlohmann/json v3.11.2)
    warpscope_add_header_library(nlohmann_json::nlohmann_json "${json_SOURCE_DIR}/include")
endif()

if(NOT TARGET CLI11::CLI11)
    warpscope_fetch(cli11 CLIUtils/CLI11 v2.1.2)
    warpscope_add_header_library(CLI11::CLI11 "${cli11_SOURCE_DIR}/include")
endif()

if(NOT WARPSCOPE_XXHASH_INCLUDE_DIR)
    warpscope_fetch(xxhash Cyan4973/xxHash v0.8.1)
    set(WARPSCOPE_XXHASH_INCLUDE_DIR "${xxhash_SOURCE_DIR}")
endif()

if(NOT WARPSCOPE_UTFCPP_INCLUDE_DIR)
    warpscope_fetch(utfcpp nemtrif/utfcpp v3.2.3)
    set(WARPSCOPE_UTFCPP_INCLUDE_DIR "${utfcpp_SOURCE_DIR}/source")
endif()

# Only the window's protocol needs it. The command line uses that to check lessons, which is not
# worth a download to a build of the command line alone, nor the time to one within another project.
if(WARPSCOPE_GUI OR WARPSCOPE_TESTS OR SKBUILD OR
        (PROJECT_IS_TOP_LEVEL AND (WARPSCOPE_PFR_INCLUDE_DIR OR EXISTS "${WARPSCOPE_SOURCES_DIR}/pfr")))
    set(WARPSCOPE_WINDOW_MODEL ON)
endif()
if(WARPSCOPE_WINDOW_MODEL AND NOT WARPSCOPE_PFR_INCLUDE_DIR)
    warpscope_fetch(pfr boostorg/pfr boost-1.81.0)
    set(WARPSCOPE_PFR_INCLUDE_DIR "${pfr_SOURCE_DIR}/include")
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
// Its test for wide spaces calls letters such as U+00E9 unreachable, where it means "no".
#include <stdint.h>
#include <toml++/impl/preprocessor.h>
#pragma push_macro("TOML_UNREACHABLE")
#undef TOML_UNREACHABLE
#define TOML_UNREACHABLE return false
#include <toml++/impl/unicode_autogenerated.h>
#pragma pop_macro("TOML_UNREACHABLE")
#include <toml++/toml.h>
]])
add_library(toml STATIC EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/toml.cpp")
target_include_directories(toml SYSTEM PUBLIC "${WARPSCOPE_TOML_INCLUDE_DIR}")
target_compile_definitions(toml PUBLIC TOML_HEADER_ONLY=0)
if(EMSCRIPTEN AND CMAKE_BUILD_TYPE STREQUAL "Release")
    target_compile_options(toml PRIVATE -Os)
endif()
