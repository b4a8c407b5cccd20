// Each built-in example against its program's own host code, restated here.
#include "analysis/findings.h"
#include "harness/cuda_run.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "support/presets/embedded.h"

namespace warpscope::test {
namespace {

template <class T, class Element>
std::vector<T> tabulate(int count, Element element) {
    std::vector<T> values(static_cast<std::size_t>(count));
    std::ranges::generate(values, [&, i = 0]() mutable { return static_cast<T>(element(i++)); });
    return values;
}

/// On each GPU under a different scheduler, as written, and functionally.
template <class T>
void expect_output(const char* example, const char* buffer, const std::vector<T>& expected) {
    for (const ExperimentRequest& request :
         {ExperimentRequest{example, "rtx3090", {}, {.scheduler = "gto"}},
          {example, "gtx480", {"lowering.optimise=false"}, {.scheduler = "random"}},
          {example, "mini", {}, {.functional = true}}}) {
        const Experiment experiment = prepare_experiment(request);
        EXPECT_TRUE(values_in<T>(finished(experiment), experiment.buffer(buffer)) == expected)
            << request.gpu;
    }
}

TEST(Examples, Vecadd) {
    expect_output("vecadd", "c",
                  tabulate<float>(1 << 18, [](int i) { return i % 1000 + 0.5 * (i % 7); }));
}

TEST(Examples, BothMatrixProducts) {
    const auto product = tabulate<float>(128 * 128, [](int i) {
        int sum = 0;
        for (int k = 0; k < 128; ++k) {
            sum += ((i / 128 * 128 + k) % 5 - 2) * ((k * 128 + i % 128) % 7 - 3);
        }
        return sum;
    });
    expect_output("matmul_naive", "c", product);
    expect_output("matmul_tiled", "c", product);
}

TEST(Examples, Reduce) {
    // 5041 whole runs of 0 to 12, then 0, 1 and 2.
    expect_output("reduce", "total", std::vector{5041 * 78 + 3});
}

TEST(Examples, Transpose) {
    expect_output("transpose", "out", tabulate<float>(512 * 512, [](int i) {
                      return (i % 512 * 512 + i / 512) % 9973;
                  }));
}

TEST(Examples, Collatz) {
    expect_output("collatz", "steps", tabulate<int>(1 << 14, [](int i) {
                      int steps = 0;
                      for (auto x = static_cast<unsigned>(i + 1); x != 1; ++steps) {
                          x = x % 2 != 0 ? 3 * x + 1 : x / 2;
                      }
                      return steps;
                  }));
}

TEST(Examples, Rowwalk) {
    expect_output("rowwalk", "out", tabulate<float>(23040, [](int row) {
                      int sum = 0;
                      for (int k = 0; k < 32; ++k) {
                          sum += (row * 32 + k) % 17;
                      }
                      return sum;
                  }));
}

TEST(Examples, Spmv) {
    constexpr int kRows = 1 << 14;
    auto next_random = [state = 1U]() mutable {
        return (state = state * 1664525U + 1013904223U) >> 8;
    };
    const auto lengths = tabulate<unsigned>(kRows, [&](int) { return 1 + next_random() % 24; });
    unsigned entry = 0;
    expect_output("spmv", "y", tabulate<float>(kRows, [&](int row) {
                      unsigned sum = 0;
                      for (unsigned j = 0; j < lengths[static_cast<std::size_t>(row)]; ++j) {
                          sum += entry++ % 5 * (next_random() % kRows % 11);
                      }
                      return sum;
                  }));
}

TEST(Examples, CountInstructionsAsGpgpuSimDoes) {
    // GPGPU-Sim 4.2's counts, for the examples whose PTX did not change between CUDA 12.1 and 13.
    for (const auto& [name, warps, threads] : {std::tuple{"vecadd", 180224U, 5505024U},
                                               {"reduce", 255232U, 5963008U},
                                               {"transpose", 114688U, 3670016U}}) {
        const std::string source(find_embedded("examples/" + std::string(name) + ".cu")->text);
        const ProgramOutcome run = run_cuda(source,
                                            {.gpu = "mini",
                                             .set = {"lowering.optimise=false"},
                                             .options = {.functional = true},
                                             .ptx = "k.ptx"},
                                            {{"k.ptx", nvcc_ptx_of(name)}});
        const InstructionCounters total = run.launches.at(0).counters.total();
        EXPECT_EQ(total.warp_instructions, warps) << name;
        EXPECT_EQ(total.thread_instructions, threads) << name;
    }
}

TEST(Examples, TickingEverythingGivesTheSameCycles) {
    for (const char* name : {"transpose", "reduce"}) {
        EXPECT_EQ(
            json_of(finished(prepare_experiment({name, "gtx480", {}, {.tick_everything = true}}))),
            json_of(finished(prepare_experiment({name, "gtx480"}))));
    }
}

TEST(Findings, PointAtTheLineThatEachExampleIsAbout) {
    for (const auto& [name, rule, line] : {std::tuple{"vecadd", "dram_bandwidth", 8U},
                                           {"transpose", "bank_conflicts", 15U},
                                           {"collatz", "divergence", 7U},
                                           {"rowwalk", "uncoalesced_access", 13U}}) {
        const Gpu gpu = finished(prepare_experiment({name, "gtx480"}));
        const std::vector<Finding> findings = estimate(gpu, nullptr).verdict.findings;
        const auto found = std::ranges::find(findings, rule, &Finding::rule);
        ASSERT_NE(found, findings.end()) << name;
        EXPECT_EQ(found->line, line) << name;
    }
}

}  // namespace
}  // namespace warpscope::test
