# The folders mirror sim/ and gui/. Linking is slow as Wasm, so they share one executable.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp harness/*.cpp)
warpscope_units(units ${sources})
warpscope_add_test(warpscope_tests SOURCES ${units} LIBRARIES warpscope_headless)

add_executable(warpscope_bench EXCLUDE_FROM_ALL bench/inner.cpp)
target_link_libraries(warpscope_bench PRIVATE warpscope_analysis)
target_compile_options(warpscope_bench PRIVATE -O2)

if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
    foreach(language cuda ptx workload)
        add_executable(fuzz_${language} fuzz/${language}.cpp)
        target_include_directories(fuzz_${language} PRIVATE .)
        target_link_libraries(fuzz_${language} PRIVATE warpscope_analysis)
        target_link_options(fuzz_${language} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()
