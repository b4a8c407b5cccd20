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

# Defines embedded_files() of base/embedded.h in <target>, from the files in presets/.
function(warpscope_embed_presets target)
    set(root "${PROJECT_SOURCE_DIR}/presets")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp")
    file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE "${root}"
        "${root}/gpus/*.toml" "${root}/examples.toml" "${root}/examples/*" "${root}/study/*"
        "${root}/shell/*" "${root}/include/*" "${root}/lessons/*")
    list(FILTER paths EXCLUDE REGEX "(^|/)[.#]|~$")  # Editors' and file managers' droppings.
    list(SORT paths)
    list(TRANSFORM paths PREPEND "${root}/" OUTPUT_VARIABLE files)
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DPATHS=${paths}" "-DOUTPUT=${output}"
            -P "${WARPSCOPE_EMBED_SCRIPT}"
        DEPENDS ${files} "${WARPSCOPE_EMBED_SCRIPT}"
        COMMENT "Embedding the presets" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()
