#include <utility>

#include "course.h"

template <class T>
class Buffer {
public:
    explicit Buffer(size_t n) : size_(n) { cudaMalloc(&data_, n * sizeof(T)), printf("make %zu\n", n); }
    Buffer(const Buffer&) = delete;
    Buffer(Buffer&& other) noexcept : data_(other.data_), size_(other.size_) { other.data_ = nullptr; }
    ~Buffer() { if (data_) cudaFree(data_), printf("free %zu\n", size_); }
    operator T*() const { return data_; }
    static int made;

private:
    T* data_ = nullptr;
    size_t size_;
};
template <class T> int Buffer<T>::made = 41;
Buffer<char> everlasting(1);

__global__ void iota(int* out) { out[threadIdx.x] = threadIdx.x; }

int main() {
    Buffer<int> first(32);
    for (int i = 2; i < 5; i++) {
        Buffer<int> scratch(i);
        if (i == 3) continue;
        if (i == 4 && Buffer<float>(9)) break;
    }
    Buffer<int> second = std::move(first);
    iota<<<1, 32>>>(second);
    show<int>("iota", second, 32);
    printf("%d\n", ++Buffer<int>::made);
}
