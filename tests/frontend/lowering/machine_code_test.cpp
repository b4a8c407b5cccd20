// What lowering makes from Volta on. The expected code follows what nvdisasm shows of ptxas's.
#include <fmt/format.h>

#include "harness/cuda_run.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "lowering/lower.h"
#include "support/random.h"

namespace warpscope::test {
namespace {

Kernel machine_code(const std::string& body, const std::string& notes = "") {
    const std::string variables = ".shared .align 16 .b8 s[4096]; .const .align 4 .b8 c[64];";
    return lower_ptx(module_with(kPrologue + body + "ret;", variables) + notes, "k.ptx",
                     {.machine_code = true, .compute_capability = 86})
        .kernels[0];
}

std::ptrdiff_t count_of(const Kernel& kernel, const std::string& start) {
    return std::ranges::count_if(kernel.sources, [&](const InstructionSource& source) {
        const std::size_t skipped = source.text[0] == '@' ? source.text.find(' ') + 1 : 0;
        return source.text.compare(skipped, start.size(), start) == 0;
    });
}

std::string four_loads(unsigned stride, unsigned first, const std::string& between = "") {
    return fmt::format(
        "mov.u32 %r1, s; mad.lo.u32 %r1, %r0, {}, %r1; ld.shared.u32 %r2, [%r1+{}];"
        "ld.shared.u32 %r3, [%r1+{}]; {} ld.shared.u32 %r4, [%r1+{}]; ld.shared.u32 %r5, [%r1+{}];"
        "st.global.v4.u32 [%rd0], {{%r2, %r3, %r4, %r5}};",
        stride, first, first + 4, between, first + 8, first + 12);
}

TEST(MachineCode, NeighbouringWordsAreOneLoadOnlyIfSureToBeAlignedAndUnchanged) {
    EXPECT_EQ(count_of(machine_code(four_loads(16, 0)), "ld.shared.v4"), 1);
    EXPECT_EQ(count_of(machine_code(four_loads(8, 0)), "ld.shared.v2"), 2);
    EXPECT_EQ(count_of(machine_code(four_loads(16, 4)), "ld.shared"), 3);
    EXPECT_EQ(count_of(machine_code(four_loads(12, 0)), "ld.shared.u32"), 4);
    for (const char* between : {"st.shared.u32 [%r0], 1;", "bar.sync 0;"}) {
        EXPECT_EQ(count_of(machine_code(four_loads(16, 0, between)), "ld.shared.v2"), 2) << between;
    }
    EXPECT_EQ(
        count_of(machine_code(four_loads(16, 0), "\n// For ptxas: keep-branches"), "ld.shared.u32"),
        4);
}

TEST(MachineCode, AForgivenWideLoadKeepsTheWordsThatAreInBounds) {
    const ProgramOutcome run =
        run_cuda(kernel_program("__shared__ __align__(16) int s[6]; s[t % 6] = t; __syncthreads();"
                                "const int* p = s + 4 * (t % 2);"
                                "if (t == 1) printf(\"%d\", p[0] + p[1] + p[2] + p[3]);",
                                "1, 6"),
                 {.gpu = "rtx3090", .options = {.forgive_reads = true}});
    EXPECT_EQ(run.error + run.output, "9");
}

TEST(MachineCode, AFaultInAWideLoadNamesTheWordAndTheLineThatAreToBlame) {
    const auto error = [](const std::string& start) {
        return run_cuda(
                   kernel_program(
                       start + "\nint a = s[2 * t];\nint b = s[2 * t + 1];\ndata[t] = a * 3 + b;",
                       "1, 4"),
                   {.gpu = "rtx3090", .options = {.check = true}})
            .error;
    };
    const std::string outside = error("__shared__ int s[7]; s[t] = s[t + 3] = 1; __syncthreads();");
    EXPECT_TRUE(contains(outside, "k.cu:4"));
    EXPECT_TRUE(contains(outside, "load of 4 bytes at offset 28 of 's'"));
    const std::string unwritten = error("__shared__ int s[8]; s[2 * t] = t; __syncthreads();");
    EXPECT_TRUE(contains(unwritten, "k.cu:4"));
    EXPECT_TRUE(contains(unwritten, "uninitialised read at offset 4 of 's'"));
    const std::string race = error(
        "__shared__ int s[8]; s[2 * t] = s[2 * t + 1] = 1; __syncthreads(); s[(2 * t + 3) % 8] = "
        "2;");
    EXPECT_TRUE(contains(race, "k.cu:4"));
    EXPECT_TRUE(contains(race, "race at offset 12"));
}

TEST(MachineCode, ALoadDoesNotRisePastAStoreThatWentDownWithItsRegister) {
    const ProgramOutcome run = run_cuda(R"(
        __constant__ int c[6] = {31, 32, 33, 34, 35, 36};
        __global__ void k(int n) {
            __shared__ int s[6];
            int a = 100;
            #pragma unroll 1
            for (int i = 0; i < n; ++i) s[2 * i] = a, s[2 * i + 1] = c[2 * i], a = c[2 * i + 1];
            __syncthreads();
            for (int i = 0; i < 2 * n; ++i) printf("%d ", s[i]);
        }
        int main() { k<<<1, 1>>>(3), cudaDeviceSynchronize(); })",
                                        {.gpu = "rtx3090"});
    EXPECT_EQ(run.error + run.output, "100 31 32 33 34 35 ");
}

TEST(MachineCode, ADifferenceIsNotTakenForItsOpposite) {
    const Kernel kernel = machine_code(
        "ld.global.v4.f32 {%f1, %f2, %f3, %f4}, [%rd1]; neg.f32 %f4, %f3; fma.rn.f32 %f5, %f1, "
        "%f2, %f4;"
        "mul.f32 %f6, %f1, %f2; sub.f32 %f7, %f3, %f6; st.global.v2.f32 [%rd1], {%f5, %f7};");
    EXPECT_EQ(std::ranges::count(kernel.code, Opcode::Fma, &Instruction::opcode), 2);
}

TEST(MachineCode, AShortSideIsPredicatedAndALongOneOrACopyIsNot) {
    const auto branches = [](const std::string& side) {
        return count_of(machine_code("mov.u32 %r1, %r0; setp.lt.u32 %p1, %r0, 5; @%p1 bra E;" +
                                     side + "E: st.shared.u32 [s], %r1;"),
                        "bra");
    };
    std::string seven;
    for (int i = 0; i < 7; ++i) {
        seven += "mul.lo.u32 %r1, %r1, %r1;";
    }
    EXPECT_EQ(branches(seven), 0);
    EXPECT_EQ(branches(seven + "mul.lo.u32 %r1, %r1, %r1;"), 1);
    EXPECT_EQ(branches("ld.global.u32 %r1, [%rd1];"), 0);
    EXPECT_EQ(branches("ld.global.u32 %r1, [%rd1]; st.global.u32 [%rd0], %r1;"), 1);
}

TEST(MachineCode, ALoopIsUnrolledUnlessAPragmaForbidsIt) {
    const auto loads = [](const std::string& start, const std::string& pragma) {
        return count_of(
            machine_code(
                "mov.u32 %r1, " + start + "; L: " + pragma +
                "ld.global.u32 %r2, [%rd1]; add.u32 %r3, %r3, %r2; add.s64 %rd1, %rd1, 128;"
                "add.s32 %r1, %r1, -1; setp.ne.s32 %p1, %r1, 0; @%p1 bra L;"
                "st.global.u32 [%rd0], %r3;"),
            "ld.global");
    };
    EXPECT_EQ(loads("12", ""), 12);
    EXPECT_EQ(loads("%r0", ""), 4 + 1);
    EXPECT_EQ(loads("12", ".pragma \"nounroll\";"), 1);
}

TEST(MachineCode, ADivisionIsEighteenInstructionsOfWhichNineServeItsDivisorOnce) {
    const std::string once = "div.u32 %r1, %r62, %r0; st.shared.u32 [s], %r1;";
    EXPECT_EQ(count_of(machine_code(once), "div"), 18);
    EXPECT_EQ(
        count_of(machine_code(once + "div.u32 %r2, %r1, %r0; st.shared.u32 [s+8], %r2;"), "div"),
        18 + 9);
}

TEST(MachineCode, AConstantIsAnOperandWithTheValueThatItHasWhenItsLaunchBegins) {
    const Kernel kernel = machine_code(
        "ld.const.u32 %r1, [c]; ld.const.u32 %r2, [c+8]; ld.const.u32 %r3, [c+16];"
        "st.global.v4.u32 [%rd0], {%r1, %r2, %r3, %r3};");
    EXPECT_EQ(count_of(kernel, "st.global.v4.u32 [param0], {[c+0], [c+8], [c+16], [c+16]}"), 1);
    const ProgramOutcome run = run_cuda(R"(
        __constant__ double c[2] = {1, 2};
        __global__ void k() { printf("%g ", c[0] + c[1]); }
        int main() {
            const double more[] = {10, 20};
            k<<<1, 1>>>(), cudaMemcpyToSymbolAsync(c, more, 16), k<<<1, 1>>>(), cudaDeviceSynchronize();
        })",
                                        {.gpu = "rtx3090"});
    EXPECT_EQ(run.error + run.output, "3 30 ");
}

TEST(MachineCode, PtxassOwnCountServesOnlyItsChip) {
    const std::string body = "st.global.u32 [%rd1], %r0;";
    EXPECT_EQ(
        machine_code(body, "\n// For ptxas: capability 86\n// For ptxas: registers k 77").registers,
        77U);
    EXPECT_LT(
        machine_code(body, "\n// For ptxas: capability 80\n// For ptxas: registers k 77").registers,
        16U);
}

TEST(MachineCode, AWindowThatSlidesNeedsNoRegisterForEachOfItsRows) {
    // The second sum reads each word fifty steps before the first does.
    std::string body = "mov.u32 %r1, s; mad.lo.u32 %r1, %r0, 4, %r1; .reg .b32 %v<120>;";
    for (int i = 0; i < 60; ++i) {
        body += i < 50 ? fmt::format("ld.shared.u32 %v{}, [%r1+{}];", i, 4 * i) : "";
        body += fmt::format(
            "ld.shared.u32 %v{0}, [%r1+{1}]; mad.lo.u32 %r2, %v{2}, %r2, 1; mad.lo.u32 %r3, %v{0}, "
            "%r3, 1;",
            i + 50, 4 * i + 200, i);
    }
    EXPECT_LE(
        machine_code(body + "st.global.u32 [%rd1], %r2; st.global.u32 [%rd1+4], %r3;").registers,
        32U);
}

TEST(MachineCode, ABlockOfMoreThan4095InstructionsKeepsWhatCrossesItsCut) {
    const auto registers = [](int steps) {
        std::string body = "mov.u32 %r1, s; mad.lo.u32 %r1, %r0, 4, %r1; .reg .b32 %v<2200>;";
        for (int i = 0; i < steps; ++i) {
            body += i < 200 ? fmt::format("ld.shared.u32 %v{}, [%r1+{}];", i, 4 * i) : "";
            body += fmt::format(
                "mad.lo.u32 %r2, %v{2}, %r2, 1; ld.shared.u32 %v{0}, [%r1+{1}];"
                "mad.lo.u32 %r3, %v{0}, %r3, 1;",
                i + 200, 4 * i + 800, i);
        }
        return machine_code(body + "st.global.v2.u32 [%rd1], {%r2, %r3};").registers;
    };
    // ptxas -v gives 38 and 235 for such sums.
    EXPECT_LE(registers(1280), 40U);
    EXPECT_NEAR(registers(2000), 235, 25);
}

TEST(MachineCode, ABranchOverAJumpIsOneBranch) {
    const Kernel kernel = machine_code(
        "setp.lt.u32 %p1, %r0, 5; @%p1 bra A; bra.uni B; A: atom.global.add.u32 %r1, [%rd1], %r0;"
        "bra.uni B; B: st.global.u32 [%rd1], %r0;");
    EXPECT_EQ(count_of(kernel, "bra"), 1);
}

TEST(MachineCode, WhatALoopLeavesAloneIsWorkedOutBeforeIt) {
    const Kernel kernel = machine_code(
        "mov.u32 %r1, 0; L: .pragma \"nounroll\"; mov.u32 %r2, %laneid; xor.b32 %r3, %r2, 5;"
        "st.shared.u32 [%r1], %r3; add.u32 %r1, %r1, 4; setp.lt.u32 %p1, %r1, %r0; @%p1 bra L;");
    const auto branch = std::ranges::find(kernel.code, Opcode::Branch, &Instruction::opcode);
    EXPECT_EQ(branch - kernel.code.begin() - branch->target, 3);
}

TEST(MachineCode, AValueFromTheLastRoundOfAnOuterLoopIsNotOverwrittenEarly) {
    const Outcome run =
        KernelRun{
            .body = std::string(kPrologue) +
                    "mov.u32 %r1, 0; mov.u32 %r5, 0; O: mov.u32 %r2, 0;"
                    "I: .pragma \"nounroll\"; setp.ne.u32 %p2, %r1, 0; @%p2 add.u32 %r5, %r5, %r3;"
                    "xor.b32 %r3, %r1, 8; add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 2; @%p1 bra I;"
                    "add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 2; @%p1 bra O;"
                    "st.global.u32 [%rd1], %r5; ret;",
            .gpu = "rtx3090"}
            .run();
    EXPECT_EQ(run.words()[0], 8U + 9U);
}

TEST(MachineCode, AnInstructionOnHalvesReadsThemWhereTheyLie) {
    const Kernel kernel = machine_code(
        ".reg .b16 %h<2>; ld.global.u32 %r1, [%rd1]; mov.b32 {%h0, %h1}, %r1;"
        "mov.b32 %r2, {%h1, %h1}; fma.rn.f16x2 %r3, %r2, %r1, %r1; cvt.f32.f16 %r4, %h0;"
        "st.global.v2.u32 [%rd1], {%r3, %r4};");
    EXPECT_EQ(count_of(kernel, "mov.b32"), 0);
    EXPECT_EQ(count_of(kernel, "fma.rn.f16x2 %r3, %r1.h1, %r1, %r1"), 1);
}

// ptxas makes this 64 HFMA2 and 16 LDS.64.
TEST(MachineCode, AProductOfSingleHalvesIsLoadedAndComputedInPairs) {
    std::string body = ".reg .b16 %h<40>; mov.u32 %r1, s; mad.lo.u32 %r1, %r0, 8, %r1;";
    for (unsigned i = 0; i < 16; ++i) {
        body += fmt::format("ld.global.u16 %h{}, [%rd1+{}];", i, 64 * i);
    }
    for (unsigned k = 0; k < 8; ++k) {
        for (unsigned i = 0; i < 8; ++i) {
            body += fmt::format("ld.shared.u16 %h{}, [%r1+{}];", 16 + i,
                                256 * k + i / 4 * 128 + i % 4 * 2);
        }
        for (unsigned i = 0; i < 16; ++i) {
            body += fmt::format("{{.reg .b16 %p; mul.f16 %p, %h{}, %h{}; add.f16 %h{}, %h{}, %p;}}",
                                16 + i / 4, 20 + i % 4, i, i);
        }
    }
    for (unsigned i = 0; i < 16; ++i) {
        body += fmt::format("st.global.u16 [%rd1+{}], %h{};", 64 * i, i);
    }
    const Kernel kernel = machine_code(body);
    EXPECT_EQ(count_of(kernel, "mul") + count_of(kernel, "add.f16"), 64);
    EXPECT_EQ(count_of(kernel, "mul.add.f16x2"), 64);
    EXPECT_EQ(count_of(kernel, "ld.shared"), 16);
}

// (1 + 2^-10)^2 is 1 + 2^-9 + 2^-20, and a half keeps the last term only in a fused difference.
TEST(MachineCode, AProductOfHalvesJoinsItsSumUnlessOneNamesItsRounding) {
    const ProgramOutcome run =
        run_cuda("#include <cuda_fp16.h>\n" +
                     kernel_program("const half a = 1 + (t + 1) / 1024.f, b = 1 + (t + 1) / 512.f;"
                                    "const half c = -a, d = -b;"
                                    "printf(\"%g %g %g\", float(a * a - b) * (1 << 20),"
                                    "float(d - a * c) * (1 << 20), float(__hmul_rn(a, a) - b));",
                                    "1, 1"),
                 {.gpu = "rtx3090"});
    EXPECT_EQ(run.error + run.output, "1 1 0");
}

TEST(MachineCode, AProductJoinsAllItsSumsOrNone) {
    const auto fused = [](const std::string& code) {
        const Kernel kernel = machine_code("ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%rd1];" + code +
                                           "st.global.v2.u32 [%rd1], {%r6, %r7};");
        return count_of(kernel, "mul.sub");
    };
    const std::string start = "mul.f32 %r5, %r1, %r2; sub.f32 %r6, %r5, %r3;";
    EXPECT_EQ(fused(start + "sub.f32 %r7, %r4, %r5;"), 2);
    EXPECT_EQ(fused(start + "max.f32 %r7, %r4, %r5;"), 0);
    EXPECT_EQ(fused("mul.ftz.f32 %r5, %r1, %r2; sub.ftz.sat.f32 %r6, %r5, %r3;"), 1);
    EXPECT_EQ(fused("mul.f32 %r5, %r1, %r2; neg.f32 %r8, %r5; add.f32 %r6, %r8, %r3;"), 1);
}

TEST(MachineCode, AFusedDifferenceKeepsItsSignAndItsSaturation) {
    const Outcome run = KernelRun{.body = R"(
            ld.param.u64 %rd0, [data]; ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%rd0];
            mul.ftz.f32 %r5, %r1, %r2; sub.ftz.f32 %r6, %r3, %r5; sub.ftz.sat.f32 %r7, %r5, %r4;
            st.global.v2.u32 [%rd0], {%r6, %r7}; ret;)",
                                  .threads = 1,
                                  .data = {0x40000000, 0x40400000, 0x40800000, 0x40400000}}
                            .run();
    // 4 - 2 x 3 is -2, and 2 x 3 - 3 saturates to 1.
    EXPECT_EQ(run.words()[0], 0xc0000000);
    EXPECT_EQ(run.words()[1], 0x3f800000);
}

TEST(MachineCode, HalvesThatOneVectorLoadGivesAreComputedInPairs) {
    const Kernel kernel = machine_code(
        ".reg .b16 %h<8>; ld.global.v4.u16 {%h0, %h1, %h2, %h3}, [%rd1];"
        "mul.f16 %h4, %h0, %h2; mul.f16 %h5, %h1, %h3; st.global.v2.u16 [%rd1], {%h4, %h5};");
    EXPECT_EQ(count_of(kernel, "mul.f16x2"), 1);
}

TEST(MachineCode, AForgivenLoadOfTwoHalvesKeepsTheOneThatIsInBounds) {
    const ProgramOutcome run = run_cuda(
        "#include <cuda_fp16.h>\n" +
            kernel_program("__shared__ __align__(4) half s[3]; s[t] = t + 5; __syncthreads();"
                           "if (t == 1) printf(\"%g\", float(s[2 * t] + s[2 * t + 1]));",
                           "1, 3"),
        {.gpu = "rtx3090", .options = {.forgive_reads = true}});
    EXPECT_EQ(run.error + run.output, "7");
}

TEST(MachineCode, PairingHalvesChangesNoValue) {
    std::ptrdiff_t pairs = 0;
    for (unsigned seed = 1; seed <= 40; ++seed) {
        Random random(seed);
        std::string body = ".reg .b16 %h<12>; .shared .align 16 .b16 s[128]; mov.u32 %r1, s;";
        body += "mov.u32 %r0, %tid.x; ld.param.u64 %rd0, [data]; mad.wide.u32 %rd1, %r0, 32, %rd0;";
        body +=
            "mad.lo.u32 %r1, %r0, 8, %r1; mad.lo.u32 %r2, %r0, 0x130007, 0x3800b400;"
            "xor.b32 %r3, %r2, 0x80550321; st.shared.v2.u32 [%r1], {%r2, %r3}; bar.sync 0;";
        for (unsigned i = 0; i < 12; ++i) {
            body += fmt::format("ld.shared.u16 %h{}, [%r1+{}];", i, i % 4 * 2);
        }
        const auto any = [&](unsigned count) { return fmt::format("%h{}", random.below(count)); };
        for (unsigned i = 0; i < 40; ++i) {
            const unsigned kind = random.below(4);
            body += (kind == 0 ? "mul.rn.f16 " : "fma.rn.f16 ") + any(12);
            body += ", " + any(4);
            body += ", " + any(4);
            body += kind == 0 ? ";" : ", " + any(12) + ";";
        }
        for (unsigned i = 0; i < 12; ++i) {
            body += fmt::format("st.global.u16 [%rd1+{}], %h{};", 2 * i, i);
        }
        KernelRun run = {.body = body + "ret;", .gpu = "rtx3090"};
        const Words paired = run.run().words();
        run.set = {"lowering.optimise=false"};
        EXPECT_EQ(paired, run.run().words()) << body;
        pairs +=
            count_of(lower_ptx(module_with(run.body), "k.ptx", {.machine_code = true}).kernels[0],
                     "fma.rn.f16x2");
    }
    EXPECT_GT(pairs, 40);
}

TEST(MachineCode, ASineAndACosineShareTheProductThatTurnsTheirAngle) {
    const Kernel kernel = machine_code(
        "sin.approx.f32 %r1, %r0; cos.approx.f32 %r2, %r0; st.global.v2.u32 [%rd1], {%r1, %r2};");
    EXPECT_EQ(count_of(kernel, "sin") + count_of(kernel, "cos"), 3);
}

TEST(MachineCode, ALoadDoesNotWaitBehindTheUseOfOneFromAnEarlierBlock) {
    const Kernel kernel = machine_code(
        "ld.global.u32 %r1, [%rd1]; bar.sync 0; xor.b32 %r2, %r1, 1; setp.eq.u32 %p1, %r0, 3;"
        "@%p1 ld.global.u32 %r3, [%rd1+128]; st.global.v2.u32 [%rd1], {%r2, %r3};");
    const auto use = std::ranges::find(kernel.code, Opcode::Xor, &Instruction::opcode);
    EXPECT_EQ(use[-1].opcode, Opcode::Load);
}

TEST(MachineCode, ACopyOfTwoRowsLeavesItsSourceWhole) {
    const Outcome run = KernelRun{.body = R"(
            ld.param.u64 %rd0, [data]; mov.u32 %r0, %tid.x; mad.wide.u32 %rd1, %r0, 32, %rd0;
            mad.lo.u32 %r1, %r0, 3, 7; mad.lo.u32 %r2, %r0, 5, 7; mul.wide.u32 %rd2, %r0, 0x87654321;
            setp.lt.u32 %p1, %r0, 5; @%p1 bra L; add.u32 %r1, %r1, 1;
            L: st.volatile.global.u32 [%rd1+20], %r2; st.volatile.global.u32 [%rd1+16], %r1;
            mul.wide.u32 %rd3, %r0, 0x87654321;
            st.volatile.global.u64 [%rd1], %rd3; st.volatile.global.u64 [%rd1+8], %rd2; ret;)",
                                  .gpu = "rtx3090"}
                            .run();
    const auto words = run.words();
    EXPECT_EQ(std::vector(words.begin() + 24, words.begin() + 28),
              (std::vector<std::uint32_t>{0x962fc963, 1, 0x962fc963, 1}));
}

TEST(MachineCode, AValueThatIsSpilledOftenHasOneSlot) {
    std::string body = kPrologue;
    for (int i = 0; i < 2000; ++i) {
        body += fmt::format("mad.lo.u32 %r{}, %r{}, %r{}, 1;", i % 60, i * 7 % 60, (i + 31) % 60);
        body += i % 10 == 0 ? fmt::format("st.volatile.global.u32 [%rd1], %r{};", i % 60) : "";
    }
    const Kernel kernel =
        lower_ptx(module_with(body + "ret;"), "k.ptx", {.machine_code = true, .max_registers = 24})
            .kernels[0];
    EXPECT_GT(kernel.spill_bytes, 0U);
    EXPECT_LE(kernel.spill_bytes, 4U * 64);
}

/// Loops, branches and shared accesses over %r1 to %r6. Each thread has 64 bytes of its own at %r9.
class RandomCode {
public:
    explicit RandomCode(std::uint64_t seed) : random_(seed) {}

    std::string statements(unsigned most, unsigned depth) {
        std::string code;
        for (unsigned count = 1 + random_.below(most); count-- > 0;) {
            const unsigned kind = random_.below(depth == 0 ? 7 : 11);
            code += random_.below(6) == 0 ? halves() : "";
            code += kind < 4 ? arithmetic()
                             : (kind < 7 ? access() : (kind < 9 ? branch(depth) : loop(depth)));
        }
        return code;
    }

private:
    std::string value() { return fmt::format("%r{}", 1 + random_.below(6)); }
    const char* one_of(std::initializer_list<const char*> list) {
        return list.begin()[random_.below(static_cast<std::uint32_t>(list.size()))];
    }

    std::string arithmetic() {
        const std::array operands = {value(), value(), random_.below(3) == 0 ? "12" : value()};
        return fmt::format(
            "{} {};", one_of({"add.u32", "add.u32", "mul.lo.u32", "xor.b32", "rem.u32", "div.s32"}),
            fmt::join(operands, ", "));
    }

    std::string halves() {
        const std::array words = {value(), value(), value(), value(), value()};
        const std::array parts = {random_.below(4), random_.below(4), random_.below(4)};
        return fmt::format(
            fmt::runtime(one_of({"mov.b32 {{%h0, %h1}}, {0}; mov.b32 {1}, {{%h{5}, %h{6}}};",
                                 "mov.b32 {{%h2, %h3}}, {0}; mov.b32 {1}, {{%h{5}, %h{5}}};"
                                 "fma.rn.f16x2 {2}, {1}, {3}, {4};",
                                 "mov.b32 {{%h1, %h2}}, {0}; add.f16 %h{5}, %h{6}, %h{7};"
                                 "cvt.f32.f16 {1}, %h{6};"})),
            words[0], words[1], words[2], words[3], words[4], parts[0], parts[1], parts[2]);
    }

    std::string access() {
        const bool loads = random_.below(2) == 0;
        std::string code;
        for (unsigned word = random_.below(6), left = 1 + random_.below(4); left-- > 0; ++word) {
            code += loads ? fmt::format("ld.shared.u32 {}, [%r9+{}];", value(), 4 * word)
                          : fmt::format("st.shared.u32 [%r9+{}], {};", 4 * word, value());
        }
        return code;
    }

    std::string branch(unsigned depth) {
        const unsigned label = ++labels_;
        const std::array operands = {value(), value()};
        const std::array sides = {statements(2, depth - 1),
                                  random_.below(2) == 0 ? "" : statements(2, depth - 1)};
        return fmt::format(
            "setp.lt.s32 %p1, {0}; setp.ne.u32 %p2, %r0, {1}; {2}.pred %p3, %p1, %p2; not.pred "
            "%p4, %p3;"
            "@!%p4 bra C{1}; bra A{1}; C{1}: {3} bra B{1}; A{1}: {4} B{1}:",
            fmt::join(operands, ", "), label, one_of({"and", "or", "xor"}), sides[0], sides[1]);
    }

    std::string loop(unsigned depth) {
        const unsigned label = ++labels_;
        const std::string counter = fmt::format("%r{}", 10 + depth);
        const char* start = one_of({"0", "6", "%r8", "%r8"});
        const std::string closing = one_of({"add.s32 # , # , 3; setp.lt.s32 %p5, # , 20; @%p5",
                                            "add.s32 # , # , 1; setp.eq.s32 %p5, # , 33; @!%p5",
                                            "add.s32 # , # , -2; setp.gt.s32 %p5, # , -3; @%p5",
                                            "add.s32 # , # , 2; setp.ge.u32 %p5, # , %r0; @!%p5"});
        std::string end;
        for (const char letter : closing) {
            end += letter == '#' ? counter : std::string(1, letter);
        }
        return fmt::format("mov.u32 {0}, {1}; L{2}: add.u32 %r1, %r1, {0}; {3} {4} bra L{2};",
                           counter, start, label, statements(3, depth - 1), end);
    }

    Random random_;
    unsigned labels_ = 0;
};

TEST(MachineCode, ChangesNoValue) {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        std::string body = std::string(kPrologue) +
                           "mov.u32 %r9, s; mad.lo.u32 %r9, %r0, 64, %r9; mov.u32 %r8, %r0;"
                           ".reg .b16 %h<4>; mov.b32 {%h0, %h1}, %r9; mov.b32 {%h2, %h3}, %r8;";
        std::string ending;
        for (int i = 1; i <= 6; ++i) {
            body += fmt::format("mad.lo.u32 %r{0}, %r0, {1}, {0};", i, 7 - 2 * i);
            ending += fmt::format(
                "ld.shared.u32 %r7, [%r9+{2}]; add.u32 %r7, %r7, %r{0}; st.global.u32 [%rd1+{1}], "
                "%r7;",
                i, 128 * i, 4 * i);
        }
        body += RandomCode(seed).statements(6, 2) + ending + "ret;";
        const auto words = [&](const char* setting) {
            const Outcome run = KernelRun{.body = body,
                                          .set = {setting},
                                          .options = {.functional = true},
                                          .gpu = "rtx3090",
                                          .functions = ".shared .align 16 .b8 s[2048];"}
                                    .run();
            EXPECT_EQ(run.fault(), "");
            return run.words();
        };
        const auto as_written = words("lowering.optimise=false");
        ASSERT_EQ(words("lowering.optimise=true"), as_written) << body;
        ASSERT_EQ(words("sm.max_registers_per_thread=16"), as_written) << body;
    }
}

}  // namespace
}  // namespace warpscope::test
