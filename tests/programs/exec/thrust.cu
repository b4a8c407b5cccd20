// Thrust's algorithms beside the standard library's.
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
    std::vector<unsigned> expected(20000);
    for (unsigned i = 0; i < expected.size(); ++i) {
        expected[i] = i * 2654435761U >> 7;
    }
    thrust::device_vector<unsigned> data(expected.begin(), expected.end());
    thrust::sort(data.begin(), data.end());
    thrust::inclusive_scan(data.begin(), data.end(), data.begin());
    std::sort(expected.begin(), expected.end());
    std::partial_sum(expected.begin(), expected.end(), expected.begin());

    std::vector<unsigned> found(expected.size());
    thrust::copy(data.begin(), data.end(), found.begin());
    const unsigned sum = std::accumulate(expected.begin(), expected.end(), 0U);
    puts(found == expected && thrust::reduce(data.begin(), data.end()) == sum ? "PASS" : "FAIL");
}
