#include <algorithm>
#include <numeric>
#include <vector>

#include "course.h"

using std::vector;

__global__ void twice(int* data) { data[threadIdx.x] *= 2; }

vector<int> on_gpu(const vector<int>& in) {
    int* device = zeros<int>(in.size());
    cudaMemcpy(device, in.data(), in.size() * sizeof(in[0]), cudaMemcpyHostToDevice);
    twice<<<1, in.size()>>>(device);
    vector<int> out(in.size());
    cudaMemcpy(&out[0], device, out.size() * sizeof(int), cudaMemcpyDeviceToHost);
    return out;
}

int main() {
    vector<int> v(20), listed = {3, 1, 2};
    std::generate(begin(v), end(v), []() { return rand() % 100; });
    v.insert(v.begin() + 2, listed.begin(), listed.end());
    v.erase(v.begin());
    v = on_gpu(v);
    std::sort(v.begin(), v.end(), [](int a, int b) { return a > b; });
    for (vector<int>::iterator it = v.begin(); it != v.end(); ++it) printf("%d ", *it);
    vector<vector<float>> grid(3, vector<float>(2, 0.5f));
    grid.push_back({1, 2, 3});
    grid[1].emplace_back(4);
    vector<std::pair<int, double>> pairs{{2, .5}, {1, .25}};
    std::sort(pairs.begin(), pairs.end());
    printf("\n%d %d %zu %g %g %d\n", std::accumulate(v.begin(), v.end(), 0), *std::min_element(v.begin(), v.end()), grid[1].size(), grid.back().at(2), pairs[0].second, std::max({1, 9, 4}));
}
