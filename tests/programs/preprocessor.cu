#include "course.h"

#define STRING_(x) #x
#define STRING(x) STRING_(x)
#define JOIN(a, b) a##b
#define COUNT(...) PICK(__VA_ARGS__, 3, 2, 1)
#define PICK(a, b, c, n, ...) n
#define LOG(format, ...) printf("[%s] " format "\n", __func__, ##__VA_ARGS__)
#define TYPES(X) X(int) X(float)
#define KERNEL(T) __global__ void JOIN(fill_, T)(T* out) { _Pragma("unroll 2") for (int i = 0; i < 4; i++) out[i] = (T)SIZE / (i + 3); }
#define SIZE (1 << \
              4)
#define self self + 1
TYPES(KERNEL)

#if defined(SIZE) && SIZE > 8 && !defined UNSET && (-1 < 0u || 'a' == 97) && (0 && 1 / 0 || 2 >> 1)
#  define WHICH "first"
#elif 1
#  error isn't reached
#endif

int main() {
    int self_ = 0, *whole = zeros<int>(4);
    float* real = zeros<float>(4);
    fill_int<<<1, 1>>>(whole);
    fill_float<<<1, 1>>>(real);
    show("int", whole, 4), show("float", real, 4);
    LOG("plain");
    LOG("%s %s %d %s %d", STRING(SIZE), STRING_(a  "b\n" + 'c'), COUNT(x, (y, z)), WHICH, JOIN(self, _) + JOIN(1, 2) + JOIN(, 3));
    LOG("%s %s", STRING(self), R"x(raw\n")x");
}
