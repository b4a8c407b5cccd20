// Clears and copies large arrays, on the host and to the device and back.
#include <cstdio>
#include <cstdlib>
#include <cstring>

int main() {
    const size_t bytes = sizeof(float) << 24;
    char* a = (char*)malloc(bytes);
    char* b = (char*)malloc(bytes);
    char* device;
    memset(a, 1, bytes);
    memcpy(b, a, bytes);
    cudaMalloc(&device, bytes);
    cudaMemcpy(device, b, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(a, device, bytes, cudaMemcpyDeviceToHost);
    printf("%d\n", a[bytes - 1]);
}
