// Each program here starts out naive. A macro named after a rule makes the change that the rule's
// finding advises. Every version checks its own answer.
#include <cmath>
#include <vector>

template <class T>
T* on_device(const std::vector<T>& values) {
    T* buffer;
    cudaMalloc(&buffer, values.size() * sizeof(T));
    cudaMemcpy(buffer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return buffer;
}

template <class T>
T element(const T* buffer, int index) {
    T value;
    cudaMemcpy(&value, buffer + index, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

template <class T>
std::vector<T> pattern(int count, int period) {
    std::vector<T> values(count);
    for (int i = 0; i < count; i++) values[i] = i * 7 % period;
    return values;
}
