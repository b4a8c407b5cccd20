# The window. The model links no graphics library, so it cannot call one and is tested without.

add_library(warpscope_gui_model STATIC model/model.cpp)
target_include_directories(warpscope_gui_model PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(warpscope_gui_model PUBLIC warpscope_experiment)

if(NOT WARPSCOPE_GUI)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS widgets/*.cpp panels/*.cpp app/*.cpp)
add_library(warpscope_gui STATIC ${sources} platform/window.cpp)
target_link_libraries(warpscope_gui PUBLIC warpscope_gui_model imgui)
warpscope_embed_file(warpscope_gui "${WARPSCOPE_FONT_FILE}" warpscope::gui::font_data)

if(NOT EMSCRIPTEN)
    add_executable(warpscope-gui platform/desktop_main.cpp platform/server_thread.cpp)
    target_link_libraries(warpscope-gui PRIVATE warpscope_gui CLI11::CLI11)
endif()
