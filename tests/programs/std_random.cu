#include <random>

#include "course.h"

int main() {
    std::mt19937 twister(42);
    std::default_random_engine plain;
    std::uniform_int_distribution<int> die(1, 6);
    std::uniform_real_distribution<float> unit(-1.0f, 1.0f);
    std::uniform_real_distribution<> wide(0, 100);
    std::normal_distribution<double> bell(5, 2);
    for (int i = 0; i < 700; i++) twister();
    for (int i = 0; i < 4; i++) {
        printf("%d ", die(twister)), printf("%d ", die(plain)), printf("%.7f ", unit(twister));
        printf("%.12f ", wide(plain)), printf("%.10f\n", bell(twister));
    }
    srand(7), srand48(3);
    printf("%d ", rand()), printf("%.12f\n", drand48());
}
