# Compiler and linker settings that every target shares, natively and under Emscripten.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# A multiply and add that the host's compiler fused would change results from machine to machine.
# Without errno, a square root is one instruction and its loop vectorises.
add_compile_options(-ffp-contract=off -fno-math-errno)

if(EMSCRIPTEN)
    add_compile_options(-fwasm-exceptions -msimd128 -Wno-version-check -sSUPPORT_LONGJMP=0)
    # Without this, each of libc++'s headers brings in many that it does not need.
    add_compile_definitions(_LIBCPP_REMOVE_TRANSITIVE_INCLUDES)
    # Clang has optimised already, so Binaryen's -O3 does not repay its longer link.
    add_link_options(-fwasm-exceptions -msimd128 -Wno-version-check $<$<CONFIG:Release>:-O2>
        -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sSUPPORT_LONGJMP=0)
    # Binaryen would merge each function into its only caller. An engine optimises such giants late,
    # and a call that has begun stays in their slow code.
    add_link_options(
        $<$<CONFIG:Release>:-sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=40>)
else()
    find_package(Threads REQUIRED)
endif()

# The Python module links the same objects as the programs. None of their functions is ever
# replaced at load time, so the compiler may inline them as it would in a program.
if(NOT EMSCRIPTEN AND NOT CMAKE_BUILD_TYPE MATCHES "Sanitize|Fuzz")
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endif()

# Paths relative to the checkout let build folders and clones share cached objects.
find_program(WARPSCOPE_CCACHE ccache)
if(WARPSCOPE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER
        "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1
        "${WARPSCOPE_CCACHE}")
endif()

# Turns on warnings for the targets declared after the call.
function(warpscope_enable_warnings)
    # A designated initialiser may leave fields at their defaults.
    add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        add_compile_options(-Wno-restrict)  # g++ 12 raises it inside std::string's operator+.
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        add_compile_options(-Wno-subobject-linkage)  # It takes a unit's source files for headers.
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Sanitize")
        add_compile_options(-Wno-maybe-uninitialized)  # The sanitizers make g++ raise it falsely.
    endif()
    if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT EMSCRIPTEN)
        add_compile_options(-Wno-pass-failed)  # Hints to vectorise cannot hold under the sanitizers.
    endif()
    if(WARPSCOPE_WERROR)
        add_compile_options(-Werror)
    endif()
endfunction()

# Makes a Wasm executable behave under Node as a native one does: real files, output and exit code.
function(warpscope_run_under_node target)
    if(NOT EMSCRIPTEN)
        return()
    endif()
    target_link_options(${target} PRIVATE
        -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME -sMAXIMUM_MEMORY=4GB)
endfunction()
