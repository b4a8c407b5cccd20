# One test executable per layer of sim/, from the folder of the same name.

function(add_layer_test layer library)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${layer}/*.cpp")
    if(sources)
        warpscope_add_test(${layer}_test SOURCES ${sources} LIBRARIES ${library})
    endif()
endfunction()

foreach(layer base fp config ptx lower exec trace experiment cli)
    add_layer_test(${layer} warpscope_${layer})
endforeach()

# Timing is tested by running small kernels, which takes a whole GPU.
foreach(layer mem sm gpu)
    add_layer_test(${layer} warpscope_gpu)
endforeach()

if(WARPSCOPE_GUI)
    warpscope_add_optional_subdirectory(gui)
endif()
warpscope_add_optional_subdirectory(bench)
