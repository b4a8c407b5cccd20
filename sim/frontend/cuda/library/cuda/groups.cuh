// cooperative_groups.h, for blocks and for groups within a warp.
#include "cuda/pipeline.cuh"

namespace cooperative_groups {

__device__ unsigned __rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Whole warps meet by counting their arrivals in shared memory.
__device__ void __meet(unsigned* arrivals, unsigned warps) {
    __syncwarp();
    if (__lane_id() == 0) {
        __threadfence_block();
        const unsigned all = (atomicAdd(arrivals, 1) / warps + 1) * warps;
        while ((int)(*(volatile unsigned*)arrivals - all) < 0) {
        }
        __threadfence_block();
    }
    __syncwarp();
}

// A number goes as it is, and a struct a word at a time.
template <class T, class Shuffle>
__device__ T __shuffled(T value, Shuffle shuffle) {
    if constexpr (__op_is_class<T>()) {
        union Words {
            __device__ Words() : each() {}
            T whole;
            unsigned each[(sizeof(T) + 3) / 4];
        } words;
        ::new (&words.whole) T(value);
        for (unsigned& word : words.each) word = shuffle(word);
        return words.whole;
    } else if constexpr (sizeof(T) == 8) {
        const unsigned long bits = shuffle(*(unsigned long*)&value);
        return *(const T*)&bits;
    } else {
        unsigned bits = 0;
        *(T*)&bits = value, bits = shuffle(bits);
        return *(const T*)&bits;
    }
}

// Some lanes of a warp or, with no lanes, whole warps: a wide tile if they count arrivals, and
// otherwise the block.
class thread_group {
public:
    __device__ explicit thread_group(unsigned lanes, unsigned size, unsigned rank)
        : __lanes(lanes), __size(size), __rank(rank) {}
    __device__ void sync() const {
        __lanes      ? __syncwarp(__lanes)
        : __arrivals ? __meet(__arrivals, __size / 32)
                     : __syncthreads();
    }
    __device__ unsigned long long size() const { return __size; }
    __device__ unsigned long long num_threads() const { return __size; }
    __device__ unsigned long long thread_rank() const { return __rank; }

    unsigned __lanes, __size, __rank;
    unsigned* __arrivals = nullptr;
};

// A group of a known kind counts in 32 bits.
struct __known_group : thread_group {
    __device__ __known_group(const thread_group& group) : thread_group(group) {}
    __device__ unsigned size() const { return __size; }
    __device__ unsigned num_threads() const { return __size; }
    __device__ unsigned thread_rank() const { return __rank; }
};

struct thread_block : __known_group {
    __device__ thread_block()
        : __known_group(thread_group(0, blockDim.x * blockDim.y * blockDim.z, __rank_in_block())) {}
    __device__ static void sync() { __syncthreads(); }
    __device__ static dim3 group_index() { return blockIdx; }
    __device__ static dim3 thread_index() { return threadIdx; }
    __device__ static dim3 group_dim() { return blockDim; }
    __device__ static dim3 dim_threads() { return blockDim; }
};
__device__ thread_block this_thread_block() {
    return {};
}

struct coalesced_group : __known_group {
    __device__ explicit coalesced_group(unsigned lanes)
        : __known_group(
              thread_group(lanes, __popc(lanes), __popc(lanes & ((1U << __lane_id()) - 1)))) {}
    __device__ void sync() const { __syncwarp(__lanes); }
    template <class T>
    __device__ T shfl(T value, unsigned rank) const {
        const int lane = __fns(__lanes, 0, rank % __size + 1);
        return __shuffled(value, [&](auto word) { return __shfl_sync(__lanes, word, lane); });
    }
    template <class T>
    __device__ T shfl_down(T value, unsigned step) const {
        return shfl(value, __rank + step < __size ? __rank + step : __rank);
    }
    template <class T>
    __device__ T shfl_up(T value, unsigned step) const {
        return shfl(value, step <= __rank ? __rank - step : __rank);
    }
    __device__ int any(int vote) const { return __any_sync(__lanes, vote); }
    __device__ int all(int vote) const { return __all_sync(__lanes, vote); }
    __device__ unsigned ballot(int vote) const {
        const unsigned by_lane = __ballot_sync(__lanes, vote) & __lanes;
        if (__lanes == ~0U) return by_lane;
        unsigned by_rank = 0;
        for (unsigned rest = by_lane; rest != 0; rest &= rest - 1)
            by_rank |= 1U << __popc(__lanes & ((rest & -rest) - 1));
        return by_rank;
    }
};
__device__ coalesced_group coalesced_threads() {
    return coalesced_group(__activemask());
}
__device__ coalesced_group this_thread() {
    return coalesced_group(1U << __lane_id());
}
__device__ coalesced_group binary_partition(const thread_group& parent, bool side) {
    const unsigned ayes = __ballot_sync(parent.__lanes, side);
    return coalesced_group(parent.__lanes & (side ? ayes : ~ayes));
}
__device__ coalesced_group labeled_partition(const thread_group& parent, int label) {
    return coalesced_group(__match_any_sync(parent.__lanes, label));
}

__device__ unsigned __tile_lanes(unsigned size) {
    return size == 32 ? ~0U : ((1U << size) - 1) << (__lane_id() & -size);
}
__device__ thread_group __aligned_tile(const thread_group& parent, unsigned size) {
    return thread_group(__tile_lanes(size), size, parent.__rank & (size - 1));
}
// The lanes of a coalesced group may lie anywhere, and its last tile may be short.
__device__ coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    const unsigned first = parent.__rank & -size, last = min(first + size, parent.__size);
    return coalesced_group(parent.__lanes & (~0U << __fns(parent.__lanes, 0, first + 1)) &
                           (~0U >> (31 - __fns(parent.__lanes, 0, last))));
}
__device__ thread_group tiled_partition(const thread_group& parent, unsigned size) {
    if (parent.__lanes == 0) return __aligned_tile(parent, size);
    return tiled_partition(coalesced_group(parent.__lanes), size);
}

template <unsigned Size, class Parent = void, bool is_wide = (Size > 32)>
struct thread_block_tile : __known_group {
    static_assert((Size & (Size - 1)) == 0, "a tile's size must be a power of two");

    __device__ thread_block_tile(const thread_group& parent)
        : __known_group(__aligned_tile(parent, Size)),
          __index(parent.__rank / Size),
          __count((parent.__size + Size - 1) / Size) {}
    template <class Other>
    __device__ thread_block_tile(const thread_block_tile<Size, Other>& same)
        : __known_group((const thread_group&)same), __index(same.__index), __count(same.__count) {}

    __device__ static constexpr unsigned size() { return Size; }
    __device__ static constexpr unsigned num_threads() { return Size; }
    __device__ void sync() const { __syncwarp(__lanes); }
    __device__ unsigned meta_group_rank() const { return __index; }
    __device__ unsigned meta_group_size() const { return __count; }
#define __TILE_SHUFFLE(name)                                                                      \
    template <class T>                                                                            \
    __device__ T name(T value, int lane) const {                                                  \
        return __shuffled(value,                                                                  \
                          [&](auto word) { return __##name##_sync(__lanes, word, lane, Size); }); \
    }
    __TILE_SHUFFLE(shfl)
    __TILE_SHUFFLE(shfl_down)
    __TILE_SHUFFLE(shfl_up)
    __TILE_SHUFFLE(shfl_xor)
    template <class T>
    __device__ unsigned match_any(T value) const {
        return __match_any_sync(__lanes, value) >> (__lane_id() & -Size);
    }
    __device__ int any(int vote) const {
        return __any_sync(__lanes, vote);
    }
    __device__ int all(int vote) const {
        return __all_sync(__lanes, vote);
    }
    __device__ unsigned ballot(int vote) const {
        return (__ballot_sync(__lanes, vote) & __lanes) >> (__lane_id() & -Size);
    }

    unsigned __index, __count;
};
template <unsigned Size>
__device__ thread_block_tile<Size> tiled_partition(const thread_group& parent) {
    return thread_block_tile<Size>(parent);
}

template <class Group>
__device__ void sync(const Group& group) {
    group.sync();
}
template <class Group>
__device__ void synchronize(const Group& group) {
    group.sync();
}

#define __GROUP_OPERATION(name, result)                 \
    template <class T>                                  \
    struct name {                                       \
        T operator()(T a, T b) const { return result; } \
    };
__GROUP_OPERATION(plus, a + b)
__GROUP_OPERATION(less, b < a ? b : a)
__GROUP_OPERATION(greater, a < b ? b : a)
__GROUP_OPERATION(bit_and, a& b)
__GROUP_OPERATION(bit_or, a | b)
__GROUP_OPERATION(bit_xor, a ^ b)

template <class Group, class T, class Operation = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Operation operation = Operation()) {
    for (unsigned step = 1; step < group.size(); step *= 2) {
        const T earlier = group.shfl_up(value, step);
        if (group.thread_rank() >= step) value = operation(value, earlier);
    }
    return value;
}
template <class Group, class T, class Operation = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Operation operation = Operation()) {
    value = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? T() : value;
}
#if __CUDA_ARCH__ >= 800
#define __REDUCED_AT_ONCE(name, T, how)                                                         \
    template <unsigned Size, class Parent>                                                      \
    __device__ T reduce(const thread_block_tile<Size, Parent, false>& tile, T value, name<T>) { \
        return __reduce_##how##_sync(tile.__lanes, value);                                      \
    }
__REDUCED_AT_ONCE(plus, int, add)
__REDUCED_AT_ONCE(plus, unsigned, add)
__REDUCED_AT_ONCE(less, int, min)
__REDUCED_AT_ONCE(less, unsigned, min)
__REDUCED_AT_ONCE(greater, int, max)
__REDUCED_AT_ONCE(greater, unsigned, max)
#endif
template <unsigned Size, class Parent, class T, class Operation>
__device__ T reduce(const thread_block_tile<Size, Parent, false>& tile, T value,
                    Operation operation) {
    for (unsigned flips = Size / 2; flips > 0; flips /= 2)
        value = operation(value, tile.shfl_xor(value, flips));
    return value;
}
template <class T, class Operation>
__device__ T reduce(const coalesced_group& group, T value, Operation operation) {
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}

template <class Group, class Action, class... Arguments>
__device__ void invoke_one(const Group& group, Action&& action, Arguments&&... arguments) {
    if (group.thread_rank() == 0) action(static_cast<Arguments&&>(arguments)...);
}

template <class T, class Size>
__device__ void memcpy_async(const thread_group& group, T* to, const T* from, Size bytes) {
    __copy_together(group.__rank, group.__size, to, from, bytes), __pipeline_commit();
}
template <class T>
__device__ void memcpy_async(const thread_group& group, T* to, size_t room, const T* from,
                             size_t count) {
    memcpy_async(group, to, from, min(room, count) * sizeof(T));
}
template <unsigned pending, class Group>
__device__ void wait_prior(const Group& group) {
    __pipeline_wait_prior(pending), group.sync();
}
template <class Group>
__device__ void wait(const Group& group) {
    wait_prior<0>(group);
}

}  // namespace cooperative_groups

#include "cuda/cluster_group.cuh"
#include "cuda/grid.cuh"
#include "cuda/wide_tiles.cuh"
