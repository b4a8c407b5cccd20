// Graphs: captured from streams, built node by node, and updated.
__global__ void double_and_add(int* data, int amount) {
    *data = *data * 2 + amount;
}

__global__ void sum_of_two(int* data) {
    data[2] = data[0] * 1000 + data[1];
}

void add_seven(void* value) {
    *(int*)value += 7;
}

void captured_graphs() {
    const int zeros[3] = {};
    int* data = on_device(zeros, 3);
    int* pinned;
    OK(cudaMallocHost(&pinned, sizeof(int)));
    cudaStream_t first, second;
    cudaEvent_t fork, join;
    OK(cudaStreamCreate(&first));
    OK(cudaStreamCreate(&second));
    OK(cudaEventCreate(&fork));
    OK(cudaEventCreate(&join));

    // A diamond, then a copy and a host function.
    cudaGraph_t graph;
    cudaStreamCaptureStatus status;
    OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    OK(cudaMemsetAsync(data + 2, 0, sizeof(int), first));
    OK(cudaEventRecord(fork, first));
    OK(cudaStreamWaitEvent(second, fork));
    OK(cudaStreamIsCapturing(second, &status));
    EXPECT(status == cudaStreamCaptureStatusActive);
    double_and_add<<<1, 1, 0, first>>>(data, 1);
    spin<<<1, 1, 0, second>>>(20000);
    double_and_add<<<1, 1, 0, second>>>(data + 1, 2);
    OK(cudaEventRecord(join, second));
    OK(cudaStreamWaitEvent(first, join));
    sum_of_two<<<1, 1, 0, first>>>(data);
    OK(cudaMemcpyAsync(pinned, data + 2, sizeof(int), cudaMemcpyDeviceToHost, first));
    OK(cudaLaunchHostFunc(first, add_seven, pinned));
    OK(cudaStreamEndCapture(first, &graph));
    OK(cudaStreamIsCapturing(second, &status));
    EXPECT(status == cudaStreamCaptureStatusNone && fetch(data) == 0);
    size_t nodes = 0, edges = 0;
    OK(cudaGraphGetNodes(graph, nullptr, &nodes));
    OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
    EXPECT(nodes == 7 && edges == 7);

    // Launches of one graph follow each other, whatever their streams.
    cudaGraphExec_t exec;
    OK(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphLaunch(exec, first));
    OK(cudaGraphLaunch(exec, first));
    OK(cudaGraphLaunch(exec, second));
    OK(cudaGraphExecDestroy(exec));
    OK(cudaStreamSynchronize(second));
    EXPECT(*pinned == 7 * 1000 + 14 + 7);
    FAILS(cudaErrorInvalidValue, cudaEventSynchronize(join));
}

void spoilt_captures() {
    int* data;
    cudaStream_t first, second;
    cudaEvent_t event;
    cudaGraph_t graph;
    OK(cudaStreamCreate(&first));
    OK(cudaStreamCreate(&second));
    OK(cudaEventCreate(&event));
    const auto begin = [&] { OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal)); };
    const auto end_spoilt = [&] {
        FAILS(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(first, &graph));
        EXPECT(graph == nullptr);
    };
    FAILS(cudaErrorStreamCaptureUnsupported,
          cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    FAILS(cudaErrorIllegalState, cudaStreamEndCapture(first, &graph));

    begin();
    FAILS(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(first));
    LAUNCH_GIVES(cudaErrorStreamCaptureInvalidated, spin<<<1, 1, 0, first>>>(1));
    end_spoilt();
    begin();
    FAILS(cudaErrorStreamCaptureUnsupported, cudaMalloc(&data, 4));
    end_spoilt();
    begin();
    FAILS(cudaErrorStreamCaptureUnsupported, cudaDeviceSynchronize());
    end_spoilt();
    begin();
    LAUNCH_GIVES(cudaErrorStreamCaptureImplicit, spin<<<1, 1>>>(1));
    end_spoilt();
    OK(cudaEventRecord(event, second));
    begin();
    FAILS(cudaErrorStreamCaptureIsolation, cudaStreamWaitEvent(first, event));
    end_spoilt();
    begin();
    OK(cudaEventRecord(event, first));
    FAILS(cudaErrorCapturedEvent, cudaEventQuery(event));
    end_spoilt();

    begin();
    OK(cudaEventRecord(event, first));
    OK(cudaStreamWaitEvent(second, event));
    spin<<<1, 1, 0, second>>>(1);
    FAILS(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(first, &graph));

    OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeRelaxed));
    OK(cudaMalloc(&data, 4));
    OK(cudaStreamEndCapture(first, &graph));
}

void built_graphs() {
    int *data, *source, amount = 1, result[2] = {};
    OK(cudaMallocHost(&source, sizeof(int)));
    OK(cudaMalloc(&data, sizeof result));
    cudaGraph_t graph, inner, clone;
    cudaGraphNode_t fill, host, upload, kernel, child, empty, download;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphCreate(&inner, 0));

    void* arguments[] = {&data, &amount};
    const cudaKernelNodeParams doubling = {(void*)double_and_add, 1, 1, 0, arguments, nullptr};
    const cudaMemsetParams pattern = {data, 0, 0x01020304, 4, 2, 1};
    const cudaHostNodeParams function = {add_seven, source};
    OK(cudaGraphAddKernelNode(&kernel, inner, nullptr, 0, &doubling));
    OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern));
    OK(cudaGraphAddHostNode(&host, graph, nullptr, 0, &function));
    const cudaGraphNode_t roots[] = {fill, host};
    OK(cudaGraphAddMemcpyNode1D(&upload, graph, roots, 2, data, source, 4, cudaMemcpyHostToDevice));
    OK(cudaGraphAddChildGraphNode(&child, graph, &upload, 1, inner));
    OK(cudaGraphAddMemcpyNode1D(&download, graph, nullptr, 0, result, data, 8, cudaMemcpyDefault));
    OK(cudaGraphAddEmptyNode(&empty, graph, &child, 1));
    FAILS(cudaErrorInvalidValue, cudaGraphAddKernelNode(&kernel, graph, &kernel, 1, &doubling));
    amount = 5;  // The child has its own copy.
    OK(cudaGraphAddKernelNode(&kernel, graph, &empty, 1, &doubling));
    OK(cudaGraphAddDependencies(graph, &kernel, &download, nullptr, 1));
    FAILS(cudaErrorInvalidValue, cudaGraphAddDependencies(graph, &kernel, &download, nullptr, 1));
    cudaGraphNodeType type;
    OK(cudaGraphNodeGetType(child, &type));
    size_t count = 3;
    cudaGraphNode_t found[3] = {fill, fill, fill};
    OK(cudaGraphGetRootNodes(graph, found, &count));
    EXPECT(type == cudaGraphNodeTypeGraph && count == 2 && found[2] == nullptr);

    cudaGraphExec_t exec;
    OK(cudaGraphInstantiate(&exec, graph));
    const auto run = [&] {
        *source = 3;
        OK(cudaGraphLaunch(exec, 0));
        OK(cudaDeviceSynchronize());
        return result[0];
    };
    EXPECT(run() == ((3 + 7) * 2 + 1) * 2 + 5 && result[1] == 0x01020304);
    amount = 100;
    OK(cudaGraphExecKernelNodeSetParams(exec, kernel, &doubling));
    EXPECT(run() == 21 * 2 + 100);
    OK(cudaGraphNodeSetEnabled(exec, kernel, 0));
    EXPECT(run() == 21);
    OK(cudaGraphNodeSetEnabled(exec, kernel, 1));

    cudaGraphExecUpdateResultInfo update;
    amount = 200;
    OK(cudaGraphKernelNodeSetParams(kernel, &doubling));
    OK(cudaGraphExecUpdate(exec, graph, &update));
    EXPECT(update.result == cudaGraphExecUpdateSuccess && run() == 21 * 2 + 200);
    OK(cudaGraphClone(&clone, graph));
    OK(cudaGraphAddEmptyNode(&empty, clone, nullptr, 0));
    FAILS(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(exec, clone, &update));
    EXPECT(update.result == cudaGraphExecUpdateErrorTopologyChanged);

    OK(cudaGraphAddDependencies(graph, &download, &fill, nullptr, 1));
    FAILS(cudaErrorInvalidValue, cudaGraphInstantiate(&exec, graph));
}

void graphs() {
    captured_graphs();
    spoilt_captures();
    built_graphs();
}
