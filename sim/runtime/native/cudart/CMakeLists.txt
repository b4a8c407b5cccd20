# Our libcudart. It holds no simulator, and passes each call on to `warpscope exec`.

find_library(WARPSCOPE_ZSTD zstd)
find_library(WARPSCOPE_LZ4 lz4)
if(NOT WARPSCOPE_ZSTD OR NOT WARPSCOPE_LZ4)
    message(STATUS "Without zstd and LZ4, libcudart is not built and 'warpscope exec' cannot run")
    return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS calls.txt)
file(STRINGS calls.txt lines REGEX "^[^#]")
string(REPLACE " " ";" calls "${lines}")
set(stubs "#include \"runtime/native/cudart/forward.h\"\nusing namespace warpscope::cudart;\n")
foreach(call IN LISTS calls)
    string(APPEND stubs "WARPSCOPE_FORWARD(${call})\n")
endforeach()
file(CONFIGURE OUTPUT forwarded.cpp CONTENT "${stubs}")
# The clocks and the calls for input and output are left without a version, so that they take the
# place of the C library's.
file(CONFIGURE OUTPUT exports.map CONTENT "libcudart.so.13 { global: cu*; __cuda*; local: _Z*; };")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpscope_units(units ${sources})
add_library(warpscope_cudart SHARED ${units} "${CMAKE_CURRENT_BINARY_DIR}/forwarded.cpp")
target_link_libraries(warpscope_cudart PRIVATE
    warpscope_wire Threads::Threads ${CMAKE_DL_LIBS} "${WARPSCOPE_ZSTD}" "${WARPSCOPE_LZ4}")
if(CMAKE_BUILD_TYPE STREQUAL "Release")
    target_compile_options(warpscope_cudart PRIVATE -O1)
endif()
target_link_options(warpscope_cudart PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
set_target_properties(warpscope_cudart PROPERTIES OUTPUT_NAME cudart SOVERSION 13
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/warpscope")
add_dependencies(warpscope warpscope_cudart)
