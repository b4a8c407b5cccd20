constexpr int WIDTH = 32;
constexpr int HEIGHT = 16;
constexpr int RADIUS = 3;
constexpr int SIDE = 2 * RADIUS + 1;

__global__ void blur(const int* in, int* out, int rows, int cols) {
    // Set each pixel of out to the mean of the SIDE x SIDE pixels of in around it.
}
