__global__ void by_hand(const float* image, float* out, int n) {
    int x = blockIdx.x * 16 + threadIdx.x;
    int y = blockIdx.y * 16 + threadIdx.y;
    float u = x * 0.5f;
    float v = y * 0.5f;
    int left = u;
    int top = v;
    int right = min(left + 1, n - 1);
    int bottom = min(top + 1, n - 1);
    float across = u - left;
    float down = v - top;
    float upper = image[top * n + left] * (1 - across) + image[top * n + right] * across;
    float lower = image[bottom * n + left] * (1 - across) + image[bottom * n + right] * across;
    out[y * 2 * n + x] = upper * (1 - down) + lower * down;
}

__global__ void by_texture(cudaTextureObject_t image, float* out, int n) {
    int x = blockIdx.x * 16 + threadIdx.x;
    int y = blockIdx.y * 16 + threadIdx.y;
    out[y * 2 * n + x] = tex2D<float>(image, x * 0.5f + 0.5f, y * 0.5f + 0.5f);
}
