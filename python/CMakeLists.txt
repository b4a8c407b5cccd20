# The Python package. `cmake --install --component python` lays it out as the wheel has it, with the
# command and its site inside, where they find each other as under any other prefix.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
    OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.5 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
warpscope_units(units ${sources})
nanobind_add_module(warpscope_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${units})
set_target_properties(warpscope_python PROPERTIES OUTPUT_NAME _native)
target_link_libraries(warpscope_python PRIVATE warpscope_cli)
if(CMAKE_BUILD_TYPE STREQUAL "Release")
    target_compile_options(warpscope_python PRIVATE -O1)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Calls within the simulator are then direct, and no other module's fmt can stand in for ours.
    file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit_*; local: *; };")
    target_link_options(warpscope_python PRIVATE
        "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
endif()

set(part COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY warpscope DESTINATION . ${part} PATTERN __pycache__ EXCLUDE)
install(TARGETS warpscope_python LIBRARY DESTINATION warpscope ${part})
install(TARGETS warpscope RUNTIME DESTINATION warpscope/bin ${part})
install(DIRECTORY "${WARPSCOPE_SITE}/" DESTINATION warpscope/share/warpscope/site OPTIONAL ${part})
add_custom_target(python_package DEPENDS warpscope_python warpscope)
foreach(helper warpscope-serve warpscope_cudart)
    if(TARGET ${helper})
        install(TARGETS ${helper} RUNTIME DESTINATION warpscope/lib/warpscope ${part}
            LIBRARY DESTINATION warpscope/lib/warpscope ${part} NAMELINK_SKIP)
        add_dependencies(python_package ${helper})
    endif()
endforeach()
