// Compiled by Clang, with no CUDA headers: without optimisation but with debug data, and with it.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

extern "C" __device__ int vprintf(const char* format, const char* arguments);

struct Point {
    float x;
    double y;
    char tag;
};

__constant__ short weights[4] = {3, -5, 7, 11};
__device__ const char* greeting = "thread %d\n";

__device__ __attribute__((noinline)) Point moved(Point point, int by) {
    point.x += by;
    point.y *= by;
    return point;
}

__device__ int triangle(int n) { return n == 0 ? 0 : n + triangle(n - 1); }

extern "C" __global__ void mixed(int* out) {
    __shared__ int cells[32];
    const int t = __nvvm_read_ptx_sreg_tid_x();
    cells[t] = weights[t % 4] * t;
    __nvvm_bar_sync(0);
    const Point point = moved({1, 0.5, 'a'}, 2 * t);
    int value = cells[31 - t] + static_cast<int>(point.x + point.y) + point.tag + triangle(t % 6);
    value += __nvvm_shfl_sync_idx_i32(~0U, t, 5, 31);
    __nvvm_atom_add_gen_i(out + t, value);
    if (t == 9) {
        vprintf(greeting, reinterpret_cast<const char*>(&t));
    }
}
