// Calls that the compiler cannot inline: by recursion, and through a pointer.
#include <cstdio>

int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int add(int a, int b) {
    return a + b;
}

int larger(int a, int b) {
    return a > b ? a : b;
}

int main() {
    int (*operations[])(int, int) = {add, larger};
    int result = 0;
    for (int i = 0; i < 1 << 22; i++) {
        result = operations[i & 1](result, i % 9);
    }
    printf("%d %d\n", fibonacci(32), result);
}
