// uncoalesced_access. Each thread counts the letters in a section of its own.
#include "buffers.h"
__global__ void count(const char* text, int* counts, int section) {
    int found = 0;
    for (int k = 0; k < section; k++) {
#ifdef FIXED
        found += text[k * gridDim.x * blockDim.x + THREAD] == 'e';
#else
        found += text[THREAD * section + k] == 'e'; // CAUSE
#endif
    }
    counts[THREAD] = found;
}
int main() { count<<<240, 256>>>(zeros<char>(61440 * 64), zeros<int>(61440), 64); }
