constexpr int BINS = 64;

__global__ void histogram(const unsigned char* pixels, unsigned* counts, int n) {
    // Count each pixel in counts[pixel / 4]. The counts start at 0.
}
