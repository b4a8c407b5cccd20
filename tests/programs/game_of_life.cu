#include <algorithm>

#include "course.h"

__global__ void generation(const bool* now, bool* next, short side) {
    int x = threadIdx.x, y = threadIdx.y, alive = 0;
    static const signed char around[8][2] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}};
    for (const auto& step : around) alive += now[(y + step[0] + side) % side * side + (x + step[1] + side) % side];
    next[y * side + x] = alive == 3 or (alive == 2 and now[y * side + x]);
}

int main() {
    bool *now = random_array<bool>(144, 2), *next = zeros<bool>(144);
    for (int i = 0; i < 5; i++, std::swap(now, next)) generation<<<1, dim3(12, 12)>>>(now, next, 12);
    show("cells", (unsigned char*)now, 144);
}
