# The folders mirror sim/ and gui/. Linking is slow as Wasm, so they share one executable.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
warpscope_add_test(warpscope_tests SOURCES ${sources} LIBRARIES warpscope_gui_model)
