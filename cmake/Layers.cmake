# Declares the simulator's layers, and holds each to the dependencies that it names.

set(WARPSCOPE_CHECK_INCLUDES_SCRIPT "${CMAKE_CURRENT_LIST_DIR}/CheckIncludes.cmake")

# warpscope_add_layer(<layer> [<dependency>...]) makes the static library warpscope_<layer> from the
# folder of that name. The layer may include its dependencies and theirs, and nothing else.
function(warpscope_add_layer layer)
    set(target warpscope_${layer})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${layer}/*.cpp" "${layer}/*.h")
    file(GLOB schedulers "${layer}/schedulers/*.cpp")
    set(sources ${files})
    list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/${layer}/main.cpp" ${schedulers})

    add_library(${target} STATIC ${sources})
    set_property(GLOBAL APPEND PROPERTY WARPSCOPE_OBJECTS "$<TARGET_OBJECTS:${target}>")
    target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")

    set(visible ${layer})
    foreach(dependency IN LISTS ARGN)
        target_link_libraries(${target} PUBLIC warpscope_${dependency})
        get_target_property(inherited warpscope_${dependency} WARPSCOPE_VISIBLE_LAYERS)
        list(APPEND visible ${inherited})
    endforeach()
    list(REMOVE_DUPLICATES visible)
    set_target_properties(${target} PROPERTIES WARPSCOPE_VISIBLE_LAYERS "${visible}")

    warpscope_check_includes(${layer} "${visible}" "${files}")
    if(schedulers)
        warpscope_add_self_registering(${target} ${schedulers})
    endif()
endfunction()

# Fails the layer's build if one of its files includes a folder that is not visible to it.
function(warpscope_check_includes layer visible files)
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${layer}.checked")
    add_custom_command(OUTPUT "${stamp}"
        COMMAND "${CMAKE_COMMAND}" "-DROOT=${CMAKE_CURRENT_SOURCE_DIR}" "-DLAYER=${layer}"
            "-DVISIBLE=${visible}" -P "${WARPSCOPE_CHECK_INCLUDES_SCRIPT}"
        COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
        DEPENDS ${files} "${WARPSCOPE_CHECK_INCLUDES_SCRIPT}"
        COMMENT "Checking the includes of ${layer}" VERBATIM)
    target_sources(warpscope_${layer} PRIVATE "${stamp}")
endfunction()

# Nothing refers to a file that registers itself, so a linker would leave it in an archive. These
# go to every link that uses <target> as plain objects instead.
function(warpscope_add_self_registering target)
    set(objects ${target}_schedulers)
    add_library(${objects} OBJECT ${ARGN})
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
        set_property(TARGET ${objects} PROPERTY ${property}
            "$<TARGET_PROPERTY:${target},${property}>")
    endforeach()
    get_target_property(libraries ${target} LINK_LIBRARIES)
    target_link_libraries(${objects} PRIVATE ${libraries})
    target_link_libraries(${target} INTERFACE "$<TARGET_OBJECTS:${objects}>")
    add_dependencies(${target} ${objects})
    set_property(GLOBAL APPEND PROPERTY WARPSCOPE_OBJECTS "$<TARGET_OBJECTS:${objects}>")
endfunction()
