// Which state space a generic address is in, and its place there.
#define __IS_IN(name, space)                                         \
    __device__ unsigned name(const void* address) {                  \
        bool is;                                                     \
        asm("isspacep." space " %0, %1;" : "=b"(is) : "l"(address)); \
        return is;                                                   \
    }
#define __CONVERTS(name, space)                                             \
    __device__ size_t __cvta_generic_to_##name(const void* address) {       \
        size_t offset;                                                      \
        asm("cvta.to." space ".u64 %0, %1;" : "=l"(offset) : "l"(address)); \
        return offset;                                                      \
    }                                                                       \
    __device__ void* __cvta_##name##_to_generic(size_t offset) {            \
        void* address;                                                      \
        asm("cvta." space ".u64 %0, %1;" : "=l"(address) : "l"(offset));    \
        return address;                                                     \
    }

__IS_IN(__isGlobal, "global")
__IS_IN(__isShared, "shared")
__IS_IN(__isCtaShared, "shared")
__IS_IN(__isClusterShared, "shared::cluster")
__IS_IN(__isConstant, "const")
__IS_IN(__isLocal, "local")
__CONVERTS(global, "global")
__CONVERTS(shared, "shared")
__CONVERTS(constant, "const")
__CONVERTS(local, "local")
__CONVERTS(grid_constant, "param")
