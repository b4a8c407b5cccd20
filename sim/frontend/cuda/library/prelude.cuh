// What every program sees, as nvcc's programs see cuda_runtime.h. A function here runs on both
// sides unless it is marked. One with no body is a service of sim/runtime/.
#define __cplusplus 201703L
#define __CUDACC__ 1
#define __NVCC__ 1
#define __WARPSCOPE__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __STDC__ 1
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __builtin_expect(value, likely) (value)
#define __builtin_assume(condition) ((void)0)
#define __assume(condition) ((void)0)
#define __builtin_assume_aligned(pointer, ...) ((void*)(pointer))
#define __builtin_unreachable() ((void)0)

// clang-format off
#include "c/platform.cuh"
#include "c/types.cuh"
#include "cuda/vectors.cuh"
#include "c/stdlib.cuh"
#include "std/new.cuh"
#include "c/string.cuh"
#include "c/environment.cuh"
#include "c/stdio.cuh"
#include "c/time.cuh"
#include "c/unsupported.cuh"
#include "math/basic.cuh"
#include "math/double.cuh"
#include "math/float.cuh"
#include "math/float_special.cuh"
#include "math/overloads.cuh"
#include "cuda/threads.cuh"
#include "cuda/intrinsics.cuh"
#include "cuda/spaces.cuh"
#include "cuda/clusters.cuh"
#include "cuda/atomics.cuh"
#include "cuda/errors.cuh"
#include "cuda/runtime.cuh"
#include "cuda/memory.cuh"
#include "cuda/devices.cuh"
#include "cuda/configurations.cuh"
#include "cuda/textures.cuh"
#include "cuda/volumes.cuh"
#include "cuda/surfaces.cuh"
#include "cuda/pools.cuh"
#include "cuda/graphs.cuh"
// clang-format on

// Naming one of these gives "not supported", and not "unknown".
namespace __unsupported {
enum {
    texture,
    surface,
    cudaBindTexture,
    cudaBindTexture2D,
    cudaBindTextureToArray,
    cudaUnbindTexture,
    texCubemap,
    surfCubemapread,
    surfCubemapwrite,
    cudaMallocMipmappedArray,
    cudaGraphAddNode,
    cudaGraphAddMemAllocNode,
    cudaGraphAddMemFreeNode,
    cudaGraphAddMemcpyNodeToSymbol,
    cudaGraphAddMemcpyNodeFromSymbol,
    cudaGraphKernelNodeGetParams,
    cudaGraphChildGraphNodeGetGraph,
    cudaGraphConditionalHandle,
    cudaGraphDebugDotPrint,
    cudaStreamBeginCaptureToGraph,
    cudaStreamUpdateCaptureDependencies,
    cudaMemPoolSetAccess,
    cudaIpcMemHandle_t,
    cudaMemcpyPeer,
    cudaMemcpyPeerAsync,
    __block_size__,
    __isGridConstant,
    __int128,
    __vsadu4,
    __vadd4,
    __vsub4,
    erfinv,
    erfinvf,
    normcdfinv,
    normcdfinvf
};
}

namespace std {
template <class T>
class initializer_list {
public:
    constexpr initializer_list() : first_(0), count_(0) {}
    constexpr initializer_list(const T* first, size_t count) : first_(first), count_(count) {}
    const T* begin() const { return first_; }
    const T* end() const { return first_ + count_; }
    size_t size() const { return count_; }

private:
    const T* first_;
    size_t count_;
};

template <class T>
const T& min(const T& a, const T& b) {
    return b < a ? b : a;
}
template <class T>
const T& max(const T& a, const T& b) {
    return a < b ? b : a;
}
template <class T>
void swap(T& a, T& b) {
    T first = static_cast<T&&>(a);
    a = static_cast<T&&>(b);
    b = static_cast<T&&>(first);
}
template <class T, size_t count>
void swap(T (&a)[count], T (&b)[count]) {
    for (size_t i = 0; i < count; i++) swap(a[i], b[i]);
}
}  // namespace std

#define __THROWN "an exception is thrown, and catching one is not supported"
inline void __throw() {
    __stop(__THROWN, "");
}
const char* __what(const void*) {
    return "";
}
template <class T>
void __throw(const T& thrown) {
    __stop(*__what(&thrown) ? __THROWN ": " : __THROWN, __what(&thrown));
}
inline void __throw(const char* text) {
    __stop(__THROWN ": ", text);
}
