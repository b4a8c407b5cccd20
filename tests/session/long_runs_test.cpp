// A run that lets go of its log, and a result that is written as it goes.
#include <nlohmann/json.hpp>

#include "analysis/findings.h"
#include "analysis/result_json.h"
#include "harness/cuda_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

/// Each turn adds its number to a word, in one of two streams.
constexpr const char* kBusyLoop = R"(
    __global__ void add(int* word, int amount) { *word += amount; }
    void count(void* calls) { ++*(int*)calls; }
    int main() {
        int *word, sum = 0, calls = 0;
        cudaMalloc(&word, 4);
        cudaStream_t streams[2];
        cudaEvent_t event;
        cudaStreamCreate(&streams[0]), cudaStreamCreate(&streams[1]), cudaEventCreate(&event);
        cudaMemset(word, 0, 4);
        for (int turn = 0; turn < 300; ++turn) {
            cudaStreamWaitEvent(streams[turn % 2], event, 0);
            add<<<1, 1, 0, streams[turn % 2]>>>(word, turn);
            cudaEventRecord(event, streams[turn % 2]);
            if (turn % 50 == 7) cudaLaunchHostFunc(streams[0], count, &calls);
            if (turn % 30 == 9) cudaMemcpy(&sum, word, 4, cudaMemcpyDeviceToHost);
        }
        cudaMemcpy(&sum, word, 4, cudaMemcpyDeviceToHost);
        printf("%d %d %d", sum, calls, cudaEventQuery(event));
    })";

Experiment experiment_of(const char* source) {
    return prepare_experiment({"k.cu", "mini"}, reader_of({{"k.cu", source}}));
}

std::string written_result(const Run& run, const Experiment& experiment) {
    const Explanation said = estimate(run.gpu, &experiment);
    const ResultDocument document(run.gpu, &experiment, said);
    std::string text;
    document.write(document.frame({}, run.host.get()),
                   [&](std::string_view piece) { text += piece; });
    return text;
}

TEST(LongRuns, DroppingTheLogAndWritingInPiecesChangeNoResult) {
    const Experiment experiment = experiment_of(kBusyLoop);
    warpscope::Run kept(experiment);
    warpscope::Run dropped(experiment, warpscope::Run::Log::Dropped);
    kept.run();
    dropped.run();
    EXPECT_EQ(output_of(dropped.gpu, dropped.host.get()), "44850 6 0");
    EXPECT_EQ(kept.gpu.log().dropped(), 0U);
    EXPECT_EQ(dropped.gpu.log().dropped(), kept.gpu.log().size());
    EXPECT_TRUE(written_result(dropped, experiment) ==
                to_text(result_json(kept.gpu, {}, experiment, kept.host.get())));
    for (const std::uint32_t turn : {0U, 255U, 256U, 299U}) {
        const LaunchResult launch = dropped.gpu.launch(turn);
        EXPECT_EQ(launch.number, turn);
        EXPECT_EQ(std::to_integer<unsigned>(launch.parameters.at(8)), turn % 256);
        EXPECT_EQ(launch.counters.total().global.store_bytes, 4U);
    }
}

TEST(LongRuns, AResultWithNoLaunchesIsWrittenWhole) {
    const Experiment experiment = experiment_of("int main() { puts(\"\\n  \\\"copies\\\": [\"); }");
    warpscope::Run run(experiment);
    run.run();
    EXPECT_EQ(written_result(run, experiment),
              to_text(result_json(run.gpu, {}, experiment, run.host.get())));
}

}  // namespace
}  // namespace warpscope::test
