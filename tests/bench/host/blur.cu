// A box filter on an image, whose inner loops are short and test the edges.
#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 1000;
    unsigned char* in = (unsigned char*)malloc(n * n);
    unsigned char* out = (unsigned char*)malloc(n * n);
    for (int i = 0; i < n * n; i++) {
        in[i] = i * 7;
    }
    for (int y = 0; y < n; y++) {
        for (int x = 0; x < n; x++) {
            int sum = 0, count = 0;
            for (int dy = -1; dy <= 1; dy++) {
                for (int dx = -1; dx <= 1; dx++) {
                    int row = y + dy, column = x + dx;
                    if (row >= 0 && row < n && column >= 0 && column < n) {
                        sum += in[row * n + column];
                        count++;
                    }
                }
            }
            out[y * n + x] = sum / count;
        }
    }
    printf("%d %d\n", out[0], out[n * n / 2 + 5]);
}
