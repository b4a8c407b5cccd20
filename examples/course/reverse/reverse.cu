__global__ void reverse(const int* in, int* out, int n) {
    // Your code goes here.
}
