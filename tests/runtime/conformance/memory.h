// Allocating and freeing, managed memory, and what a pointer is.
__managed__ int managed_count = 2;

struct Node {
    Node* next;
    double value;
};

__global__ void sum_list(Node head, double* sum) {
    for (const Node* node = &head; node != nullptr; node = node->next) {
        *sum += node->value;
    }
}

__global__ void count_threads() {
    atomicAdd(&managed_count, 1);
}

cudaMemoryType type_of(const void* address) {
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, address));
    return attributes.type;
}

template <class T, int kIndex>
T** slot(T** slots) {
    return slots + kIndex;
}

void allocations() {
    size_t before, after, total;
    char *data, *empty;
    OK(cudaMemGetInfo(&before, &total));
    OK(cudaMalloc(&data, 1 << 20));
    OK(cudaMemGetInfo(&after, &total));
    EXPECT(before - after == 1 << 20 && (size_t)data % 256 == 0);
    EXPECT(type_of(data + 5) == cudaMemoryTypeDevice);
    EXPECT(type_of(&total) == cudaMemoryTypeUnregistered);
    FAILS(cudaErrorInvalidValue, cudaFree(data + 1));
    FAILS(cudaErrorInvalidValue, cudaFree(&total));
    FAILS(cudaErrorInvalidValue, cudaFreeHost(data));
    OK(cudaFree(data));
    FAILS(cudaErrorInvalidValue, cudaFree(data));
    FAILS(cudaErrorInvalidValue, cudaMemset(data, 0, 1));
    OK(cudaFree(nullptr));
    OK(cudaMalloc(&empty, 0));
    EXPECT(empty == nullptr);
    FAILS(cudaErrorMemoryAllocation, cudaMalloc(&data, (size_t)1 << 50));
    FAILS(cudaErrorInvalidValue, cudaMalloc(NULL, 4));
    int* slots[2] = {};
    OK(cudaMalloc(slot<int, 1>(slots), 4));
    EXPECT(type_of(slots[1]) == cudaMemoryTypeDevice);
    FAILS(cudaErrorInvalidValue, cudaMallocManaged(&data, 0));
    FAILS(cudaErrorInvalidValue, cudaMallocManaged(&data, 4, 0));
}

void managed() {
    Node* nodes;
    double* sum;
    OK(cudaMallocManaged(&nodes, 2 * sizeof(Node)));
    OK(cudaMallocManaged(&sum, sizeof *sum));
    EXPECT(type_of(nodes + 1) == cudaMemoryTypeManaged);
    nodes[0] = {&nodes[1], 20};
    nodes[1] = {nullptr, 300};
    *sum = 0.5;
    const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
    OK(cudaMemPrefetchAsync(nodes, sizeof(Node), gpu, 0));
    sum_list<<<1, 1>>>({nodes, 1}, sum);
    OK(cudaDeviceSynchronize());
    EXPECT(*sum == 321.5);
    nodes[1].value = 0;
    sum_list<<<1, 1>>>({nodes, 1}, sum);
    EXPECT(fetch(sum) == 342.5);
    OK(cudaMemset(sum, 0, sizeof *sum));
    EXPECT(*sum == 0);

    managed_count += 10;
    count_threads<<<1, 4>>>();
    OK(cudaDeviceSynchronize());
    EXPECT(managed_count == 16);
}

// The host writes round a word that a kernel in flight is changing.
void managed_neighbours() {
    int* words;
    OK(cudaMallocManaged(&words, 3 * sizeof(int)));
    words[1] = 5;
    add<<<1, 1>>>(words + 1, 1);
    words[0] = words[2] = 7;
    add<<<1, 3>>>(words, 100);
    OK(cudaDeviceSynchronize());
    EXPECT(words[0] == 107 && words[1] == 106 && words[2] == 107);
}

void registered() {
    static char block[256];
    FAILS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(block));
    OK(cudaHostRegister(block, 128, cudaHostRegisterDefault));
    EXPECT(type_of(block + 127) == cudaMemoryTypeHost);
    EXPECT(type_of(block + 128) == cudaMemoryTypeUnregistered);
    FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(block + 64, 128, 0));
    OK(cudaHostUnregister(block));
    void* mapped;
    FAILS(cudaErrorInvalidValue, cudaHostGetDevicePointer(&mapped, block, 0));
}

void memory() {
    allocations();
    managed();
    managed_neighbours();
    registered();
}
