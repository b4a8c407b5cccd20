# The simulator's layers. Each may include only those that it uses, and theirs.

warpscope_add_layer(support WITHOUT os presets)
warpscope_add_layer(support/os COLD USES support)
warpscope_add_layer(support/presets COLD USES support)
warpscope_add_layer(isa USES support)
warpscope_add_layer(reports COLD USES support SEES machine/counters/stall.h)

warpscope_add_layer(frontend/ptx USES support)
warpscope_add_layer(frontend/lowering USES ptx isa)
warpscope_add_layer(frontend/cuda COLD USES presets)

# A function that is compiled for AVX2 takes in all that its unit defines, so such files stay apart.
warpscope_add_layer(machine/config COLD USES presets)
warpscope_add_layer(machine/counters USES isa)
warpscope_add_layer(machine/functional USES lowering counters reports
    APART coalescer.cpp memory_instruction.cpp shared_banks.cpp shortcuts.cpp compute/*.cpp)
warpscope_add_layer(machine/memory USES config counters reports)
warpscope_add_layer(machine/sm USES functional memory APART sm.cpp)
warpscope_add_layer(machine/gpu USES sm)

# A policy's private names are its own, whatever its neighbours call theirs.
warpscope_add_layer(policies SELF_REGISTERING USES sm APART */*.cpp)

warpscope_add_layer(runtime COLD USES gpu cuda WITHOUT interpreted native)
warpscope_add_layer(runtime/interpreted COLD USES runtime)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    warpscope_add_layer(runtime/native/wire COLD)
    warpscope_add_layer(runtime/native/server COLD USES runtime wire os)
    set_target_properties(warpscope_wire PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(warpscope_server INTERFACE WARPSCOPE_DROP_IN)
else()
    # The command line names this header under an #ifdef.
    add_library(warpscope_server INTERFACE)
    set_target_properties(warpscope_server PROPERTIES
        WARPSCOPE_VISIBLE_HEADERS "${WARPSCOPE_SIM}/runtime/native/server/server.h")
endif()

warpscope_add_layer(session USES interpreted policies os)
warpscope_add_layer(analysis COLD USES session)
warpscope_add_layer(studies COLD USES analysis)
warpscope_add_layer(api COLD USES analysis)
warpscope_add_layer(course COLD USES analysis)
warpscope_add_layer(cli COLD USES api studies course server WITHOUT serve APART lesson_faults.cpp)

# The window uses the protocol, and nothing else of the simulator.
if(WARPSCOPE_WINDOW_MODEL)
    warpscope_add_layer(viewer/protocol COLD USES reports
        SEES isa/unit.h machine/config/gpu_config.h machine/config/setting_info.h)
    target_include_directories(warpscope_protocol SYSTEM PRIVATE "${WARPSCOPE_PFR_INCLUDE_DIR}")
    warpscope_add_layer(viewer COLD USES studies course protocol WITHOUT protocol)
    # For that file alone, so that ccache serves the rest to builds of both kinds.
    set_source_files_properties(cli/lesson_faults.cpp PROPERTIES
        COMPILE_DEFINITIONS WARPSCOPE_WINDOW_MODEL INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/gui")
endif()

# In the page these run while the user waits, but far less than the machine does.
if(EMSCRIPTEN AND CMAKE_BUILD_TYPE STREQUAL "Release")
    foreach(layer interpreted gpu policies)
        target_compile_options(warpscope_${layer} PRIVATE -Os)
    endforeach()
    foreach(layer ptx lowering session)
        target_compile_options(warpscope_${layer} PRIVATE -Oz)
    endforeach()
    # These stand in for the native loops that take in all they call. A call costs more in Wasm.
    foreach(layer sm memory)
        target_compile_options(warpscope_${layer} PRIVATE "SHELL:-mllvm -inline-threshold=1200")
    endforeach()
    set_source_files_properties(machine/functional/shortcuts.cpp PROPERTIES
        COMPILE_FLAGS "-mllvm -inline-threshold=1200")
endif()
warpscope_refuse_strays(runtime/native cli/serve viewer)

add_library(Warpscope::Warpscope ALIAS warpscope_cli)
target_compile_features(warpscope_api PUBLIC cxx_std_20)

warpscope_embed_presets(warpscope_presets)
warpscope_add_source_digests(warpscope_session)
target_link_libraries(warpscope_support PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(warpscope_support SYSTEM PRIVATE "${WARPSCOPE_XXHASH_INCLUDE_DIR}")
target_include_directories(warpscope_support SYSTEM PUBLIC "${WARPSCOPE_UTFCPP_INCLUDE_DIR}")
if(NOT EMSCRIPTEN)
    target_link_libraries(warpscope_support PUBLIC Threads::Threads)
    find_package(ZLIB REQUIRED)
    target_link_libraries(warpscope_cli PUBLIC ZLIB::ZLIB)
endif()
target_link_libraries(warpscope_config PUBLIC toml)
target_link_libraries(warpscope_cli PUBLIC CLI11::CLI11)
target_compile_definitions(warpscope_session PUBLIC "WARPSCOPE_VERSION=\"${PROJECT_VERSION}\"")

# The interpreter of host code, with its maths, is the one part of the compiler that runs for long.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
    file(GLOB interpreter frontend/cuda/host/*.cpp frontend/cuda/maths/*.cpp)
    warpscope_units(interpreter ${interpreter})
    set_source_files_properties(${interpreter} PROPERTIES COMPILE_OPTIONS -O3)
endif()

add_executable(warpscope cli/main.cpp)
target_link_libraries(warpscope PRIVATE warpscope_cli)
warpscope_run_under_node(warpscope)
if(EMSCRIPTEN)
    set_target_properties(warpscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    # Node would otherwise take the module type from the checkout's package.json.
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/package.json" CONTENT [[{"type": "commonjs"}]])
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_subdirectory(runtime/native/cudart)
endif()
if(NOT EMSCRIPTEN)
    add_subdirectory(cli/serve)
endif()
