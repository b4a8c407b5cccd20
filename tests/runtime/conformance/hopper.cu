// Clusters and tensor maps on h100, by CUDA 13's headers and its Programming Guide. The argument
// chooses a part. It builds under nvcc and under our compiler, and prints the same from both.
#include <cooperative_groups.h>
#include <cuda.h>
#include <cudaTypedefs.h>

#include <cuda/barrier>
#include <cuda/ptx>

#include "expectations.h"
// These use the one before.
#include "clusters.h"
#include "tensor_maps.h"

int main(int argc, char** argv) {
    const struct {
        const char* name;
        void (*run)();
    } parts[] = {{"layouts", layouts},           {"attributes", cluster_attributes},
                 {"launches", cluster_launches}, {"occupancy", cluster_occupancy},
                 {"graphs", cluster_graphs},     {"neighbours", neighbours},
                 {"encoding", encoding},         {"tiles", tiles},
                 {"multicast", multicast}, {"messages", messages}};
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
