#include "course.h"

struct Node { int value; Node* next; };
__managed__ int visited = 100;

__global__ void walk(Node* head) {
    for (Node* n = head; n != nullptr; n = n->next) n->value *= 2, visited++;
}

int main() {
    Node* head = NULL;
    for (int i = 1; i <= 5; i++) {
        Node* n;
        CHECK(cudaMallocManaged(&n, sizeof(Node)));
        *n = {i, head};
        head = n;
    }
    for (int round = 0; round < 2; round++) {
        walk<<<1, 1>>>(head);
        CHECK(cudaDeviceSynchronize());
        head->next->value += visited++;
    }
    while (head) {
        Node* next = head->next;
        printf("%d ", head->value);
        cudaFree(head);
        head = next;
    }
    printf("%d\n", visited);
}
