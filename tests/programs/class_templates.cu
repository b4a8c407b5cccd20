#include "course.h"

template <typename T, int N = 3>
struct Vec {
    T v[N];
    static constexpr int size = N;
    __host__ __device__ T& operator[](int i) { return v[i]; }
    __host__ __device__ const T& operator[](int i) const { return v[i]; }
    __host__ __device__ T dot(const Vec& other) const;
    template <class U> __host__ __device__ Vec<U, N> as() const {
        Vec<U, N> out;
        for (int i = 0; i < N; i++) out[i] = U(v[i]);
        return out;
    }
    friend __host__ __device__ Vec operator+(Vec a, const Vec& b) { for (int i = 0; i < N; i++) a[i] += b[i]; return a; }
};
template <typename T, int N>
__host__ __device__ T Vec<T, N>::dot(const Vec<T, N>& other) const {
    T sum{};
    for (int i = 0; i < size; i++) sum += v[i] * other[i];
    return sum;
}
template <int N> struct Power { enum { value = 2 * Power<N - 1>::value }; };
template <> struct Power<0> { enum { value = 1 }; };
template <class T> struct Wider { using type = T; };
template <class T> struct Wider<Vec<T, 2>> { typedef Vec<double, 2> type; };

__global__ void run(Vec<int>* in, float* out) {
    Vec<float> a = in[threadIdx.x].as<float>();
    out[threadIdx.x] = (a + a).dot(a) + Power<5>::value + sizeof(typename Wider<Vec<char, 2>>::type);
}

int main() {
    float* out = zeros<float>(32);
    run<<<1, 32>>>((Vec<int, 3>*)random_array<int>(96), out);
    show("out", out, 32);
}
