# Compiles files into a target, so that the binaries need nothing beside them.

set(WARPSCOPE_EMBED_SCRIPT "${CMAKE_CURRENT_LIST_DIR}/WriteEmbedded.cmake")

# warpscope_embed_file(<target> <file> <function>) defines, in <target>,
#     std::span<const unsigned char> <function>();
# which returns the file's bytes. The name may be qualified, as in warpscope::gui::font_data.
function(warpscope_embed_file target file function)
    string(MAKE_C_IDENTIFIER "${function}" stem)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp")
    cmake_path(ABSOLUTE_PATH file)
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DFILE=${file}" "-DFUNCTION=${function}" "-DOUTPUT=${output}"
            -P "${WARPSCOPE_EMBED_SCRIPT}"
        DEPENDS "${file}" "${WARPSCOPE_EMBED_SCRIPT}"
        COMMENT "Embedding ${file}" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()

# Defines embedded_files() of support/presets/embedded.h in <target>: the files in presets/, named
# from there but for lessons/exercises/, and those of the compiler's library, as library/NAME.
function(warpscope_embed_presets target)
    set(presets "${PROJECT_SOURCE_DIR}/presets")
    set(compiler "${PROJECT_SOURCE_DIR}/sim/frontend/cuda")
    set(output "${CMAKE_BINARY_DIR}/units/embedded_files.cpp")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${presets}/*" "${compiler}/library/*")
    list(FILTER files EXCLUDE REGEX "/[.#][^/]*$|~$")  # Editors' and file managers' droppings.
    list(FILTER files EXCLUDE REGEX "/exercises/[^/]*/plain[.]cu$")  # Only `course check` reads it.
    set(names "")
    foreach(file IN LISTS files)
        string(REPLACE "${presets}/exercises/" "lessons/exercises/" name "${file}")
        string(REPLACE "${presets}/" "" name "${name}")
        string(REPLACE "${compiler}/" "" name "${name}")
        list(APPEND names "${name}")
    endforeach()
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DFILES=${files}" "-DNAMES=${names}" "-DOUTPUT=${output}"
            -P "${WARPSCOPE_EMBED_SCRIPT}"
        DEPENDS ${files} "${WARPSCOPE_EMBED_SCRIPT}"
        COMMENT "Embedding the presets" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()
