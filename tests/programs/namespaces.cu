#include "course.h"

namespace geometry {
constexpr int kSides = 4;
__host__ __device__ constexpr int factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }
namespace detail { __host__ __device__ int twice(int x) { return 2 * x; } }
struct Size { int w = 2, h = w + 1; };
__host__ __device__ int area(Size s, int copies = kSides) { return detail::twice(s.w * s.h) * copies; }
__global__ void fill(int* out) {
    int table[factorial(3)];
    for (int i = 0; i < factorial(3); i++) table[i] = area({i, 3}, 1);
    out[threadIdx.x] = table[threadIdx.x % 6] + area(Size());
}
}  // namespace geometry
namespace { int area(double r) { return 3 * r * r; } }
namespace geo = geometry;
using geo::Size;

int main() {
    int* out = zeros<int>(16);
    geo::fill<<<1, 16>>>(out);
    show("out", out, 16);
    printf("%d %d %d\n", area(Size{5}), area(2), ::area(1.5f));
}
