// Sorts random numbers.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main() {
    std::vector<int> keys(1 << 20);
    for (int& key : keys) {
        key = rand();
    }
    std::sort(keys.begin(), keys.end());
    printf("%d %d\n", keys.front(), keys[keys.size() / 2]);
}
