// Whole programs, against what g++ and nvcc make of them.
#include <filesystem>

#include "harness/cuda_run.h"
#include "harness/testing.h"
#include "support/presets/embedded.h"

namespace warpscope::test {
namespace {

/// Their paths, without the extension.
std::vector<std::string> programs_in(const std::string& folder) {
    std::vector<std::string> paths;
    for (const auto& entry : std::filesystem::directory_iterator(tests_folder() + "/" + folder)) {
        if (entry.path().extension() == ".cu") {
            paths.push_back(std::filesystem::path(entry.path()).replace_extension().string());
        }
    }
    std::ranges::sort(paths);
    return paths;
}

void expect_outputs_of_gxx(ExperimentRequest request) {
    const std::vector<std::string> programs = programs_in("programs");
    EXPECT_GE(programs.size(), 53U);
    for (const std::string& program : programs) {
        request.input = program + ".cu";
        const ProgramOutcome outcome = run_request(request, read_host_file);
        EXPECT_EQ(outcome.error + outcome.output, read_host_file(program + ".out")) << program;
    }
}

TEST(Programs, PrintWhatTheyDoUnderGxx) {
    expect_outputs_of_gxx({.gpu = "mini"});
}

TEST(Programs, PrintTheSameWithBranchesKeptAndRaiseNoFalseAlarm) {
    expect_outputs_of_gxx({.gpu = "v100",
                           .options = {.functional = true, .check = true},
                           .compile = {.keep_branches = true}});
}

TEST(Programs, PrintWhatTheyDoWithNvccsPtx) {
    const std::vector<std::string> programs = programs_in("programs/nvcc");
    EXPECT_GE(programs.size(), 8U);
    for (const std::string& program : programs) {
        const ProgramOutcome ours = run_request({program + ".cu", "mini"}, read_host_file);
        const ProgramOutcome theirs = run_request(
            {.input = program + ".cu", .gpu = "mini", .ptx = program + ".ptx"}, read_host_file);
        EXPECT_EQ(ours.error + theirs.error, "") << program;
        EXPECT_TRUE(contains(theirs.output, " ... ")) << program;
        EXPECT_EQ(ours.output, theirs.output) << program;
    }
}

TEST(Programs, PrintWhatTheyDidOnAnH100) {
    const std::vector<std::string> programs = programs_in("programs/h100");
    EXPECT_FALSE(programs.empty());
    for (const std::string& program : programs) {
        const ProgramOutcome run =
            run_request({.input = program + ".cu", .gpu = "h100", .options = {.functional = true}},
                        read_host_file);
        EXPECT_EQ(run.error + run.output, read_host_file(program + ".out")) << program;
    }
}

TEST(Programs, LibcuAndWideTilesAreRightWithAndWithoutHardwareBarriers) {
    for (const char* name : {"synchronisation", "wide_tiles"}) {
        for (const char* gpu : {"v100", "rtx3090"}) {
            for (const bool functional : {false, true}) {
                const ProgramOutcome run =
                    run_request({.input = tests_folder() + "/programs/libcu/" + name + ".cu",
                                 .gpu = gpu,
                                 .options = {.functional = functional, .check = true}},
                                read_host_file);
                EXPECT_EQ(run.error + run.output, "PASS\n") << name << " on " << gpu;
            }
        }
    }
}

TEST(Programs, TheExamplesPassWithin15PercentOfNvccsInstructions) {
    for (const std::string& name : embedded_toml_names("examples/")) {
        const std::string source(find_embedded("examples/" + name + ".cu")->text);
        ExperimentRequest request = {.options = {.functional = true}};
        const ProgramOutcome ours = run_cuda(source, request);
        request.ptx = "k.ptx";
        const ProgramOutcome theirs = run_cuda(source, request, {{"k.ptx", nvcc_ptx_of(name)}});
        ASSERT_EQ(ours.error + ours.output + theirs.error + theirs.output, "PASS\nPASS\n") << name;
        const auto count = [](const ProgramOutcome& run) {
            return static_cast<double>(run.launches.at(0).counters.total().warp_instructions);
        };
        EXPECT_NEAR(count(ours) / count(theirs), 1, 0.15) << name;
        for (const InstructionSource& instruction : ours.launches[0].kernel().sources) {
            EXPECT_EQ(ours.launches[0].program->where(instruction).file, "k.cu")
                << instruction.text;
        }
    }
}

TEST(CodeQuality, ABranchIsPredicatedAloudOrKeptOnRequest) {
    const std::string source =
        kernel_program("int x = t;\nif (t % 2 == 0) x += 7; else x *= 3;\ndata[t] = x;");
    const ProgramOutcome plain = run_cuda(source);
    EXPECT_EQ(plain.launches.at(0).counters.divergent_warps, 0U);
    EXPECT_TRUE(contains(plain.remarks, "k.cu:3:11: note: this branch is replaced by predicated"));
    const ProgramOutcome kept =
        run_cuda(source, {.gpu = "mini", .compile = {.keep_branches = true}});
    EXPECT_EQ(kept.launches.at(0).counters.divergent_warps, 2U);
    EXPECT_EQ(kept.remarks, "");
}

TEST(CodeQuality, ADivergenceDemoWithDeadResultsIsExplainedOrKept) {
    const std::string source = kernel_program(
        "float a = 0;\nif (t & 1)\na = sinf(t) * 3;\nfor (int i = 0; i < t; i++) a += i;");
    const ProgramOutcome plain = run_cuda(source);
    EXPECT_TRUE(contains(plain.remarks, "k.cu:4:13: note: this is removed as dead code"));
    EXPECT_TRUE(contains(plain.remarks, "k.cu:5:19: note: this loop is removed"));
    EXPECT_EQ(run_cuda(source, {.gpu = "mini", .compile = {.keep_branches = true}})
                  .launches.at(0)
                  .counters.divergent_warps,
              2U);
}

TEST(CodeQuality, AFloat4IsOneRequestAndAnUnrolledArrayNeedsNoLocalMemory) {
    const ProgramOutcome run = run_cuda(
        kernel_program("float4 v = ((float4*)data)[t]; float a[4] = {v.x, v.y, v.z, v.w}, sum = "
                       "0;\nfor (int i = 0; i < 4; i++) sum += a[i] * i;\ndata[t] = sum + v.x;",
                       "1, 16"));
    EXPECT_EQ(run.launches.at(0).counters.total().global.load_requests, 1U);
    EXPECT_EQ(run.launches[0].kernel().local_bytes, 0U);
}

}  // namespace
}  // namespace warpscope::test
