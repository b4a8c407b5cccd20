// Host code: its sandbox, and the CUDA runtime's calls.
#include "harness/cuda_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

ProgramOutcome run_main(const std::string& body,
                        const ExperimentRequest& request = {.gpu = "mini"}) {
    return run_cuda(
        "__global__ void k(int* p) { p[threadIdx.x] += 1; } __device__ int symbol; int main(int "
        "argc, char** argv) { int *d, h[64] = {}; cudaMalloc(&d, 256);\n" +
            body + "\n}",
        request);
}

// An H100 copied the value from before the host node, unless the memory was pinned.
TEST(Graphs, ACopyOfPageableMemoryAfterAHostNodeIsWarnedOf) {
    const auto run_with = [](const std::string& source) {
        return run_main("int* from = h; " + source + R"(
            cudaStream_t s; cudaGraph_t graph; cudaGraphExec_t exec; *from = 3;
            cudaStreamCreate(&s); cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
            cudaLaunchHostFunc(s, [](void* p) { *(int*)p = 7; }, from);
            cudaMemcpyAsync(d, from, 4, cudaMemcpyHostToDevice, s);
            cudaStreamEndCapture(s, &graph); cudaGraphInstantiate(&exec, graph);
            cudaGraphLaunch(exec, s); cudaMemcpy(h + 1, d, 4, cudaMemcpyDeviceToHost);
            return h[1];)");
    };
    const ProgramOutcome pageable = run_with("");
    EXPECT_EQ(pageable.status, 7) << pageable.error;
    EXPECT_TRUE(contains(pageable.remarks, "pageable memory after a host node"));
    const ProgramOutcome pinned = run_with("cudaMallocHost(&from, 4);");
    EXPECT_EQ(pinned.status, 7) << pinned.error;
    EXPECT_FALSE(contains(pinned.remarks, "pageable"));
}

TEST(HostSandbox, ABadPointerStopsTheProgramAtItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"h[63 + argc] = 1;",
         "out-of-bounds write of 4 bytes at offset 256 of 'h', which has 256 bytes"},
        {"int* p = (int*)malloc(8); return p[-argc];",
         "read of 4 bytes at offset -4 of the block allocated at k.cu:2"},
        {"int* p = new int; delete p; return *p;", "which was freed at k.cu:2"},
        {"void* p = malloc(1); free(p); free(p);", "already free"},
        {"return *(int*)argv[1];", "through a null pointer"},
        {"return d[1];", "of 'd', which is in the device's memory"},
        {"return symbol;", "cudaMemcpyFromSymbol"},
        {"strcpy((char*)\"text\", \"x\");", "a string literal, which is constant"},
        {"cudaMemcpy(h + 1, d, 256, cudaMemcpyDeviceToHost);",
         "out-of-bounds write of 256 bytes at offset 4"},
        {"printf(\"%s\", argc);", "null pointer"},
        {"return 1 / (argc - 1);", "division by zero"},
        {"assert(argc == 2);", "assertion failed: argc == 2"},
        {"struct R { static int f(int n) { return f(n + 1) + f(n); } }; return R::f(0);",
         "the stack overflowed"},
        {"throw 1;", "an exception is thrown"},
    };
    for (const auto& [body, message] : cases) {
        const std::string error = run_main(body).error;
        EXPECT_TRUE(error.starts_with("k.cu:2:")) << error;
        EXPECT_TRUE(contains(error, message));
    }
    EXPECT_TRUE(
        contains(run_main("for (;;) {}", {.gpu = "mini", .host = {.max_steps = 1000}}).error,
                 "--max-host-steps"));
}

TEST(HostCode, NullptrMayStandOnEitherSideOfAPointer) {
    EXPECT_EQ(run_main("h[0] = 40; return *(argc == 0 ? nullptr : h) + (nullptr != d) + "
                       "((argc == 0 ? h : nullptr) == nullptr);")
                  .status,
              42);
}

TEST(HostSandbox, OnlySuppliedFilesOpen) {
    const auto open = [](const std::string& path) {
        return path == "in.txt" ? std::optional<std::string>("40") : std::nullopt;
    };
    const ProgramOutcome run = run_main(
        "int a, b; fscanf(fopen(argv[1], \"r\"), \"%d\", &a); scanf(\"%d\", &b); return a + b + "
        "(fopen(\"k.cu\", \"r\") != 0);",
        {.gpu = "mini", .host = {{"in.txt"}, open, "2"}});
    EXPECT_EQ(run.status, 42);
    EXPECT_TRUE(contains(run.remarks, "cannot open 'k.cu', which was not supplied"));
}

TEST(Runtime, AFailedCallReturnsCudasCodeAndWarns) {
    const std::vector<std::tuple<std::string, int, std::string>> cases = {
        {"k<<<1, 4096>>>(d); return cudaGetLastError() + cudaGetLastError();", 9,
         "the kernel does not run"},
        {"return cudaMemcpy(d, h, 256, cudaMemcpyDeviceToHost);", 1, "from the host to the device"},
        {"return cudaMemcpy(d + 1, h, 256, cudaMemcpyHostToDevice);", 1,
         "'d', has 256 bytes, and this needs 256 from offset 4"},
        {"cudaFree(d); return cudaFree(d);", 1, "'d' is already free"},
        {"return cudaMalloc((void**)&d, 1UL << 50);", 2, "'d' needs"},
        {"return cudaMemcpyToSymbol(&symbol, h, 4);", 13, "not its address"},
    };
    for (const auto& [body, code, message] : cases) {
        const ProgramOutcome run = run_main(body);
        EXPECT_EQ(run.status, code) << body << run.error;
        EXPECT_TRUE(contains(run.remarks, message));
    }
}

TEST(Runtime, AProgramMayHaveACudaMallocOfItsOwn) {
    const ProgramOutcome run = run_cuda(
        "namespace my { int* cudaMalloc(int n) { int* p; ::cudaMalloc(&p, n); return p; } }\n"
        "int main() { return *my::cudaMalloc(4); }",
        {.gpu = "mini"});
    EXPECT_TRUE(contains(run.error, "of 'p', which is in the device's memory")) << run.error;
}

TEST(Runtime, FreedMemoryIsUsedAgainAndReadsAsZeros) {
    EXPECT_EQ(run_main("for (int i = 0; i < 40; i++) { int* big; if (cudaMalloc(&big, 3 << 20)) "
                       "return 99; k<<<1, 1>>>(big); cudaMemcpy(h, big, 4, "
                       "cudaMemcpyDeviceToHost); cudaFree(big); } return h[0];",
                       {.gpu = "mini", .set = {"chip.memory_mib=8"}})
                  .status,
              1);
}

TEST(Runtime, EventsAndPropertiesComeFromTheSimulation) {
    const ProgramOutcome run = run_main(
        "cudaEvent_t a, b; cudaEventCreate(&a); cudaEventCreate(&b); cudaDeviceProp p; "
        "cudaGetDeviceProperties(&p, 0); float ms;\n"
        "cudaEventRecord(a); k<<<1, 64>>>(d); cudaEventRecord(b); cudaEventSynchronize(b); "
        "cudaEventElapsedTime(&ms, a, b);\n"
        "printf(\"%d.%d %d %d %.0f\", p.major, p.minor, p.multiProcessorCount, "
        "p.maxThreadsPerMultiProcessor, ms * p.clockRate);",
        {.gpu = "v100"});
    ASSERT_TRUE(run.output.starts_with("7.0 80 2048 ")) << run.error << run.output;
    // The host's own few nanoseconds between the two calls count too.
    EXPECT_NEAR(std::stod(run.output.substr(12)), static_cast<double>(run.launches.at(0).cycles),
                100);
}

TEST(Runtime, AGraphsFirstLaunchSaysWhyItFails) {
    const ProgramOutcome run = run_cuda(R"(int main() {
        int* a; cudaStream_t s; cudaGraph_t graph; cudaGraphExec_t executable;
        cudaMalloc(&a, 4), cudaStreamCreate(&s);
        cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal), cudaMemsetAsync(a, 0, 4, s);
        cudaStreamEndCapture(s, &graph), cudaGraphInstantiate(&executable, graph), cudaFree(a);
        return cudaGraphLaunch(executable, s) != cudaErrorInvalidValue;
    })");
    EXPECT_EQ(run.error, "");
    EXPECT_EQ(run.status, 0);
    EXPECT_TRUE(contains(run.remarks, "'a', has been freed")) << run.remarks;
}

TEST(Runtime, ManagedMemoryThatIsReadTooEarlyIsOldAndWarnedOf) {
    const ProgramOutcome run = run_main(
        "int* m; cudaMallocManaged(&m, 8); m[0] = 5; k<<<1, 1>>>(m); m[1] = 7; int early = m[0]; "
        "cudaDeviceSynchronize(); printf(\"%d %d %d\", early, m[0], m[1]);");
    EXPECT_EQ(run.output, "5 6 7");
    EXPECT_TRUE(contains(run.remarks, "cudaDeviceSynchronize() waits for it"));
}

TEST(Runtime, ReplayingAProgramsLogGivesTheSameCyclesWithoutTheHost) {
    const Experiment experiment =
        prepare_experiment({tests_folder() + "/programs/streams.cu", "mini"}, read_host_file);
    warpscope::Run live(experiment);
    Gpu replay = live.gpu;
    live.run();
    for (Cycle cycle = 0; replay.status() == RunStatus::Running; cycle += 97) {
        replay.run_until(cycle);
    }
    ASSERT_EQ(replay.launch_count(), 5U);
    EXPECT_EQ(replay.now(), live.gpu.now());
    for (std::size_t i = 0; i < replay.launch_count(); ++i) {
        EXPECT_EQ(replay.launch(i).start_cycle, live.gpu.launch(i).start_cycle);
        EXPECT_EQ(replay.launch(i).cycles, live.gpu.launch(i).cycles);
    }
}

}  // namespace
}  // namespace warpscope::test
