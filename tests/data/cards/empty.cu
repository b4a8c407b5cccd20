// What a launch takes when its kernel does nothing.
__global__ void empty() {}

int main() {
    empty<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
