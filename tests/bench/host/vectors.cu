// Makes, grows, copies and sums vectors.
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
    const size_t n = 1 << 22;
    std::vector<float> a(n, 1.5f), b(n), grown;
    std::iota(b.begin(), b.end(), 0.0f);
    std::vector<float> c = a;
    for (size_t i = 0; i < c.size(); i++) {
        c[i] += 2 * b[i];
    }
    for (size_t i = 0; i < n / 4; i++) {
        grown.push_back(c[i]);
    }
    printf("%g %g\n", std::accumulate(c.begin(), c.end(), 0.0), grown.back());
}
