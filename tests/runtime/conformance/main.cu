// What the CUDA runtime must do, by the headers of CUDA 13, or else as on an H100. The argument
// chooses a part. It builds under nvcc and under our compiler, and prints the same from both.
#include "expectations.h"

__global__ void add(int* data, int amount) {
    data[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

__global__ void spin(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
}

#include "cooperative.h"
#include "copies.h"
#include "devices.h"
#include "graphs.h"
#include "headers.h"
#include "heaps.h"
#include "launches.h"
#include "memory.h"
#include "pinned.h"
#include "streams.h"
#include "surfaces.h"
#include "textures.h"
#include "times.h"
// It uses the one before.
#include "overlap.h"

int main(int argc, char** argv) {
    const struct {
        const char* name;
        void (*run)();
    } parts[] = {{"headers", headers},         {"memory", memory},    {"copies", copies},
                 {"pinned", pinned},           {"streams", streams},  {"launches", launches},
                 {"textures", textures},       {"devices", devices},  {"reset", reset},
                 {"properties", properties},   {"times", times},      {"overlap", overlap},
                 {"clocks", clocks},           {"graphs", graphs},    {"heaps", heaps},
                 {"cooperative", cooperative}, {"surfaces", surfaces}};
    for (const auto& part : parts) {
        if (argc < 2) {
            puts(part.name);
        } else if (strcmp(argv[1], part.name) == 0) {
            part.run();
            puts(failures == 0 ? "PASS" : "FAIL");
        }
    }
    return failures;
}
