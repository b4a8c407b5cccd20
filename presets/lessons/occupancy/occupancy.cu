// Each thread follows a chain of loads, so only other warps can fill its waits.
__global__ void chase(const int* next, int* ends) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int at = i;
    for (int hop = 0; hop < 16; hop++)
        at = next[at];
    ends[i] = at;
}
