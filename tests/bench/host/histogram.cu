// Counts bytes that come from a congruential generator.
#include <cstdio>
#include <cstdlib>

int main() {
    const int n = 1 << 23;
    unsigned char* data = (unsigned char*)malloc(n);
    unsigned state = 1;
    for (int i = 0; i < n; i++) {
        state = state * 1664525 + 1013904223;
        data[i] = state >> 24;
    }
    unsigned bins[256] = {};
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < n; i++) {
            bins[data[i]]++;
        }
    }
    printf("%u %u\n", bins[0], bins[255]);
}
