# The build step behind Layers.cmake. Fails if a file under ROOT/LAYER includes a header of the
# project from outside the VISIBLE layers.
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE files "${ROOT}/${LAYER}/*.cpp" "${ROOT}/${LAYER}/*.h")
list(JOIN VISIBLE ", " visible_text)

foreach(file IN LISTS files)
    file(STRINGS "${file}" includes REGEX "^[ \t]*#[ \t]*include")
    foreach(include IN LISTS includes)
        if(NOT include MATCHES "[\"<](([^/\">]+)/[^\">]*)")
            continue()
        endif()
        set(header "${CMAKE_MATCH_1}")
        set(folder "${CMAKE_MATCH_2}")
        if(header MATCHES "\\.\\./")
            message(SEND_ERROR "${file} includes ${header}: write the path from sim/ instead.")
        elseif(IS_DIRECTORY "${ROOT}/${folder}" AND NOT folder IN_LIST VISIBLE)
            message(SEND_ERROR "${file} includes ${header}, but the layer ${LAYER} may use only: "
                "${visible_text}. Dependencies point one way; sim/CMakeLists.txt lists them.")
        endif()
    endforeach()
endforeach()
