// The helpers that a course hands out.
#ifndef COURSE_H
#define COURSE_H

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                            \
    do {                                                                                       \
        cudaError_t status_ = (call);                                                          \
        if (status_ != cudaSuccess) {                                                          \
            printf("%s:%d: %s: %s\n", __FILE__, __LINE__, #call, cudaGetErrorString(status_)); \
            exit(EXIT_FAILURE);                                                                \
        }                                                                                      \
    } while (0)

#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))

// A device array of small whole numbers from 0 to limit - 1, which floats add exactly.
template <typename T>
T* random_array(int n, int limit = 10) {
    T *host = new T[n], *device;
    for (int i = 0; i < n; ++i) host[i] = static_cast<T>(rand() % limit);
    CHECK(cudaMalloc((void**)&device, n * sizeof(T)));
    CHECK(cudaMemcpy(device, host, n * sizeof(T), cudaMemcpyHostToDevice));
    delete[] host;
    return device;
}

template <typename T>
T* zeros(int n) {
    T* device;
    CHECK(cudaMalloc(&device, n * sizeof(T)));
    CHECK(cudaMemset(device, 0, n * sizeof(T)));
    return device;
}

// Prints the first values, and a sum that depends on every value and its place.
template <typename T>
void show(const char* name, const T* device, int n) {
    T* host = (T*)malloc(n * sizeof(T));
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(host, device, n * sizeof(T), cudaMemcpyDeviceToHost));
    const bool is_real = (T)0.5 != 0;
    double sum = 0;
    for (int i = 0; i < n; ++i) sum += (double)host[i] * (1 + i % 17);
    printf("%s:", name);
    for (int i = 0; i < n && i < 6; ++i) printf(is_real ? " %.4g" : " %.0f", (double)host[i]);
    printf(is_real && sum != (long long)sum ? " ... %.5g\n" : " ... %.0f\n", sum);
    free(host);
}

#endif
