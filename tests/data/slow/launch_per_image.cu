// launch_overhead. A batch of small images gets a launch each.
#include "buffers.h"
__global__ void brighten(float* images, int first) { images[first * 1024 + THREAD] += 0.1f; }
int main() {
    float* images = zeros<float>(48 * 1024);
#ifdef FIXED
    brighten<<<48 * 4, 256>>>(images, 0);
#else
    for (int image = 0; image < 48; image++) brighten<<<4, 256>>>(images, image); // CAUSE
#endif
}
