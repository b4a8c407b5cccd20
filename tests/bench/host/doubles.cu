// Integrates a quarter circle, and iterates points of the Mandelbrot set.
#include <cmath>
#include <cstdio>

int main() {
    const int n = 1 << 23;
    double area = 0;
    for (int i = 0; i < n; i++) {
        double x = (i + 0.5) / n;
        area += sqrt(1 - x * x) / n;
    }
    long turns = 0;
    for (int point = 0; point < 300 * 300; point++) {
        double re = point % 300 / 100.0 - 2, im = point / 300 / 100.0 - 1.5, x = 0, y = 0;
        int turn = 0;
        for (; turn < 256 && x * x + y * y < 4; turn++) {
            double next = x * x - y * y + re;
            y = 2 * x * y + im;
            x = next;
        }
        turns += turn;
    }
    printf("%.12f %ld\n", 4 * area, turns);
}
