// Fills a vector from the Mersenne Twister.
#include <cstdio>
#include <random>
#include <vector>

int main() {
    std::mt19937 engine(42);
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::vector<float> a(1 << 22);
    for (float& x : a) {
        x = uniform(engine);
    }
    printf("%g %g\n", a[0], a.back());
}
