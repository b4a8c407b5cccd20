// cuda::barrier, and the copies that complete on one. From Ampere, a block's barrier in shared
// memory is the hardware's. Any other is one word that is changed atomically.
#include "cuda/pipeline.cuh"
#include "libcu/atomic.cuh"

// From Hopper, a thread that waits is suspended, and does not spin.
#if __CUDA_ARCH__ >= 900
#define __BARRIER_WAIT "mbarrier.try_wait"
#else
#define __BARRIER_WAIT "mbarrier.test_wait"
#endif

namespace cuda {

struct __no_completion {
    void operator()() const {}
};

template <thread_scope scope, class Completion = __no_completion>
class barrier : Completion {
    // The word holds the phase in its top bit, the count of each phase, and the count still due.
    static constexpr uint64_t kPhase = 1ULL << 63, kEach = 1ULL << 32;

public:
    typedef uint64_t arrival_token;

    barrier() = default;
    barrier(const barrier&) = delete;
    barrier(ptrdiff_t count, Completion completion = Completion()) : Completion(completion) {
        if (!__is_hardware())
            state_ = count * (kEach + 1);
        else
            asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(__shared_address()),
                         "r"((unsigned)count)
                         : "memory");
    }
    static constexpr ptrdiff_t max() { return (1 << 20) - 1; }

    __device__ arrival_token arrive(ptrdiff_t count = 1) {
        if (!__is_hardware()) return __count_down(count);
        arrival_token token;
        if (count > 1)
            asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], %2;"
                         : "=l"(token)
                         : "r"(__shared_address()), "r"((unsigned)count - 1)
                         : "memory");
        asm volatile("mbarrier.arrive.shared.b64 %0, [%1];"
                     : "=l"(token)
                     : "r"(__shared_address())
                     : "memory");
        return token;
    }
    __device__ void arrive_and_drop() {
        if (!__is_hardware()) return (void)__count_down(kEach + 1);
        asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(__shared_address())
                     : "memory");
    }
    __device__ void wait(arrival_token token) const {
        if (!__is_hardware()) return wait_parity(token >> 63);
        for (bool done = false; !done;)
            asm volatile(__BARRIER_WAIT ".shared.b64 %0, [%1], %2;"
                         : "=b"(done)
                         : "r"(__shared_address()), "l"(token)
                         : "memory");
    }
    __device__ void wait_parity(bool parity) const {
        for (bool done = false; !done;) {
            if (__is_hardware())
                asm volatile(__BARRIER_WAIT ".parity.shared.b64 %0, [%1], %2;"
                             : "=b"(done)
                             : "r"(__shared_address()), "r"((unsigned)parity)
                             : "memory");
            else
                done = __state().load(memory_order_acquire) >> 63 != parity;
        }
    }
    __device__ void arrive_and_wait() { wait(arrive()); }

    // The current phase will not end before this thread's asynchronous copies have.
    __device__ void __track_copies() {
        if (__is_hardware())
            asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(__shared_address())
                         : "memory");
        else
            __pipeline_commit(), __pipeline_wait_prior(0);
    }

private:
    bool __is_hardware() const {
#if __CUDA_ARCH__ >= 800
        if (scope != thread_scope_block || !::std::is_same<Completion, __no_completion>::value ||
            !__op_on_device())
            return false;
        // As in libcu++, only its own block may use it.
        if (__CUDA_ARCH__ >= 900 && !__isShared(this) && __isClusterShared(this)) __trap();
        return __isShared(this);
#else
        return false;
#endif
    }
    __device__ unsigned __shared_address() const {
        return __cvta_generic_to_shared(&state_);
    }
    atomic_ref<uint64_t, scope> __state() const {
        return atomic_ref<uint64_t, scope>((uint64_t&)state_);
    }
    __device__ arrival_token __count_down(uint64_t step) {
        const uint64_t now = __state().fetch_sub(step, memory_order_acq_rel) - step;
        if ((unsigned)now == 0) {
            Completion::operator()();
            __state().fetch_add(kPhase + (now & ~kPhase) / kEach, memory_order_release);
        }
        return now;
    }

    uint64_t state_;
};

template <thread_scope scope, class Completion, class... Arguments>
void init(barrier<scope, Completion>* place, ptrdiff_t count, Arguments... completion) {
    ::new (place) barrier<scope, Completion>(count, completion...);
}

enum class async_contract_fulfillment { none, async };

// `Tracker` is a barrier or a pipeline.
template <class T, class Size, class Tracker>
__device__ async_contract_fulfillment memcpy_async(T* to, const void* from, Size bytes,
                                                   Tracker& tracker) {
    __copy_together(0, 1, to, from, bytes), tracker.__track_copies();
    return async_contract_fulfillment::async;
}
template <class Group, class T, class Size, class Tracker>
__device__ async_contract_fulfillment memcpy_async(const Group& group, T* to, const void* from,
                                                   Size bytes, Tracker& tracker) {
    __copy_together(group.thread_rank(), group.size(), to, from, bytes), tracker.__track_copies();
    return async_contract_fulfillment::async;
}

namespace std {
template <class Completion = __no_completion>
using barrier = ::cuda::barrier<thread_scope_system, Completion>;
}

}  // namespace cuda

#include "libcu/bulk_copies.cuh"
