// How the conformance programs state what must hold.
#include <cstdio>
#include <cstring>

int failures = 0;

void expect(bool holds, const char* claim, const char* file, int line) {
    if (!holds) {
        const char* slash = strrchr(file, '/');
        printf("%s:%d: %s\n", slash ? slash + 1 : file, line, claim);
        ++failures;
    }
}

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) EXPECT((__VA_ARGS__) == cudaSuccess)
// A failure is also the last error, until that is taken.
#define FAILS(error, ...) EXPECT((__VA_ARGS__) == error && cudaGetLastError() == error)
#define LAUNCH_GIVES(error, ...) \
    __VA_ARGS__;                 \
    EXPECT(cudaGetLastError() == error)
// For a value that CUDA's headers fix, so that ours can be compared with theirs.
#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

template <class T>
T* on_device(const T* values, int count) {
    T* copy = nullptr;
    OK(cudaMalloc(&copy, count * sizeof(T)));
    OK(cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

template <class T>
T fetch(const T* address) {
    T value = {};
    OK(cudaMemcpy(&value, address, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}
