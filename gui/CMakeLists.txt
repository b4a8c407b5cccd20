# The window. The model links no graphics library, so it cannot call one and is tested without.

# Its time goes to filling ImGui's buffers, so -O3 would only add build time and Wasm size.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
    add_compile_options($<IF:$<PLATFORM_ID:Emscripten>,-Oz,-Os>)
endif()

file(GLOB sources CONFIGURE_DEPENDS model/*.cpp)
warpscope_units(units ${sources})
add_library(warpscope_gui_model STATIC ${units})
target_include_directories(warpscope_gui_model PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB files CONFIGURE_DEPENDS model/*.cpp model/*.h)
warpscope_use_layers(warpscope_gui_model "${files}" protocol)

# `warpscope course check` takes each lesson as a reader would, so it needs that model.
file(GLOB files CONFIGURE_DEPENDS headless/*.cpp headless/*.h)
add_library(warpscope_headless STATIC ${files})
target_link_libraries(warpscope_headless PUBLIC warpscope_gui_model)
warpscope_use_layers(warpscope_headless "${files}" viewer)
target_link_libraries(warpscope_cli INTERFACE $<LINK_ONLY:warpscope_headless>)
set_property(GLOBAL APPEND PROPERTY WARPSCOPE_OBJECTS
    "$<TARGET_OBJECTS:warpscope_gui_model>" "$<TARGET_OBJECTS:warpscope_headless>")

if(NOT WARPSCOPE_GUI)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS widgets/*.cpp panels/*.cpp app/*.cpp)
warpscope_units(units ${sources})
add_library(warpscope_gui STATIC ${units} platform/window.cpp)
target_link_libraries(warpscope_gui PUBLIC warpscope_gui_model imgui implot md4c)
file(GLOB files CONFIGURE_DEPENDS widgets/*.h panels/*.h app/*.h platform/window.*)
warpscope_use_layers(warpscope_gui "${sources};${files}" protocol os)
warpscope_embed_font(warpscope_gui mono_font JetBrainsMono-Regular.ttf
    JetBrains/JetBrainsMono v2.242 fonts/ttf)
warpscope_embed_font(warpscope_gui regular_font Roboto-Regular.ttf
    googlefonts/roboto-2 v2.138 src/hinted)
warpscope_embed_font(warpscope_gui medium_font Roboto-Medium.ttf
    googlefonts/roboto-2 v2.138 src/hinted)

if(NOT EMSCRIPTEN)
    warpscope_units(units platform/desktop.cpp platform/desktop_main.cpp platform/server_thread.cpp)
    add_executable(warpscope-gui ${units})
    target_link_libraries(warpscope-gui PRIVATE warpscope_gui warpscope_viewer stb CLI11::CLI11)
endif()
