# What `cmake --install` puts under a prefix. The programs find the rest relative to bin/, so the
# folders are fixed and the prefix can be moved.

include(CMakePackageConfigHelpers)

set(WARPSCOPE_SITE "${PROJECT_BINARY_DIR}/../site" CACHE PATH "The built site, if there is one")

install(TARGETS warpscope DESTINATION bin)
foreach(helper warpscope-serve warpscope_cudart)
    if(TARGET ${helper})
        install(TARGETS ${helper} RUNTIME DESTINATION lib/warpscope
            LIBRARY DESTINATION lib/warpscope NAMELINK_SKIP)
    endif()
endforeach()
if(WARPSCOPE_GUI)
    install(TARGETS warpscope-gui DESTINATION bin)
    install(FILES cmake/warpscope.desktop DESTINATION share/applications)
    install(FILES www/icon.svg DESTINATION share/icons/hicolor/scalable/apps RENAME warpscope.svg)
endif()
install(DIRECTORY "${WARPSCOPE_SITE}/" DESTINATION share/warpscope/site OPTIONAL)
install(DIRECTORY docs examples DESTINATION share/doc/warpscope)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION share/doc/warpscope)
install(FILES presets/shell/warpscope.bash DESTINATION share/bash-completion/completions
    RENAME warpscope)
install(FILES presets/shell/warpscope.zsh DESTINATION share/zsh/vendor-completions RENAME _warpscope)
install(FILES presets/shell/warpscope.fish DESTINATION share/fish/vendor_completions.d)

# The C++ API, as one library.
get_property(objects GLOBAL PROPERTY WARPSCOPE_OBJECTS)
add_library(warpscope_library STATIC ${objects} $<TARGET_OBJECTS:toml>)
set_target_properties(warpscope_library PROPERTIES OUTPUT_NAME warpscope LINKER_LANGUAGE CXX)
install(TARGETS warpscope_library DESTINATION lib/warpscope)
install(DIRECTORY sim/api/warpscope DESTINATION include)
foreach(header support/archive.h support/bits.h support/byte_vector.h support/divisor.h
        support/error.h support/prefetch.h support/random.h support/types.h
        machine/config/gpu_config.h machine/config/setting_info.h machine/config/settings.h
        machine/config/policy.h machine/memory/dram_scheduler.h machine/memory/replacement_policy.h
        machine/memory/requester.h machine/memory/tag_array.h
        machine/sm/block_scheduler.h machine/sm/duel.h machine/sm/prefetcher.h
        machine/sm/code_marks.h machine/sm/greedy_then_oldest.h machine/sm/scheduler.h
        machine/sm/scheduler_view.h machine/sm/victim_tags.h)
    cmake_path(GET header PARENT_PATH folder)
    cmake_path(GET folder FILENAME layer)
    install(FILES sim/${header} DESTINATION include/warpscope/core/${layer})
endforeach()

configure_package_config_file(cmake/WarpscopeConfig.cmake.in WarpscopeConfig.cmake
    INSTALL_DESTINATION lib/cmake/Warpscope)
write_basic_package_version_file(WarpscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/WarpscopeConfig.cmake"
    "${PROJECT_BINARY_DIR}/WarpscopeConfigVersion.cmake" DESTINATION lib/cmake/Warpscope)
