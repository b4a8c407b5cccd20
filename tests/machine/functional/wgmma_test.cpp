// wgmma. The layouts are the PTX manual's, written out here as its canonical shapes and strides.
#include <fmt/format.h>

#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "lowering/lower.h"
#include "support/random.h"

// Kernels are put together from pieces, which reads best as sums.
// NOLINTBEGIN(performance-inefficient-string-concatenation)
namespace warpscope::test {
namespace {

constexpr unsigned kTileBytes = 16384;

struct FactorType {
    const char* name;
    unsigned bytes;
    std::array<std::uint32_t, 5> codes;  ///< Of -2, -1, 0, 1 and 2.
    const char* sum = "f32";
};
constexpr FactorType kF16 = {"f16", 2, {0xc000, 0xbc00, 0, 0x3c00, 0x4000}};
constexpr FactorType kBf16 = {"bf16", 2, {0xc000, 0xbf80, 0, 0x3f80, 0x4000}};
constexpr FactorType kTf32 = {"tf32", 4, {0xc0000000, 0xbf800000, 0, 0x3f800000, 0x40000000}};
constexpr FactorType kE4m3 = {"e4m3", 1, {0xc0, 0xb8, 0, 0x38, 0x40}};
constexpr FactorType kS8 = {"s8", 1, {0xfe, 0xff, 0, 1, 2}, "s32"};

struct TileLayout {
    unsigned mode = 0;  ///< The descriptor's: none, or a swizzle of 128, 64 or 32 bytes.
    bool transposed = false;

    unsigned span() const { return mode == 0 ? 16 : 256 >> mode; }
    unsigned leading() const { return transposed && mode != 0 ? 2048 : (mode == 0 ? 128 : 16); }
    unsigned stride() const { return mode == 0 ? 256 : 8 * span(); }

    unsigned offset(unsigned line, unsigned k, unsigned bytes) const {
        const unsigned each = span() / bytes;
        unsigned at =
            line / 8 * stride() + line % 8 * span() + k / each * leading() + k % each * bytes;
        if (transposed) {
            at = line % each * bytes + k % 8 * span() +
                 (mode == 0 ? line / each * stride() + k / 8 * leading()
                            : line / each * leading() + k / 8 * stride());
        }
        // CuTe's Swizzle<B, 4, 3>.
        return at ^ (at >> 3 & (span() - 16));
    }
    std::uint64_t descriptor(unsigned start) const {
        return start / 16 | leading() / 16 << 16 | std::uint64_t{stride() / 16} << 32 |
               std::uint64_t{mode} << 62;
    }
};

std::string registers_named(const char* name, unsigned count) {
    std::string list;
    for (unsigned i = 0; i < count; ++i) {
        list += fmt::format("{}%{}{}", i == 0 ? "{" : ", ", name, i);
    }
    return list + "}";
}

/// Copies the two tiles at the start of the data to shared memory.
const std::string kLoadTiles = R"(
    .shared .align 1024 .b8 s[32768]; .reg .b32 %d<128>, %a<4>;
    ld.param.u64 %rd0, [data]; mov.u32 %r0, %tid.x; mad.lo.u32 %r1, %r0, 16, s;
    COPY: cvt.u64.u32 %rd1, %r1; add.u64 %rd1, %rd1, %rd0; ld.global.v4.u32 {%r2,%r3,%r4,%r5}, [%rd1];
    st.shared.v4.u32 [%r1], {%r2,%r3,%r4,%r5}; add.u32 %r1, %r1, 2048; setp.lt.u32 %p1, %r1, 32768;
    @%p1 bra COPY; bar.sync 0;)";

/// Twice the product, or with `negates` minus that: the first wgmma drops the old sums.
void expect_product(const FactorType& type, unsigned n, TileLayout a_layout, TileLayout b_layout,
                    bool a_in_registers = false, bool negates = false) {
    const unsigned depth = 32 / type.bytes;
    Random random(n + a_layout.mode);
    std::vector<int> a(std::size_t{64} * depth);
    std::vector<int> b(std::size_t{n} * depth);
    Words data(2 * kTileBytes / 4 + 128 * 128);
    const auto put = [&](unsigned offset, int& value) {
        value = static_cast<int>(random.below(5)) - 2;
        data[offset / 4] |= type.codes[value + 2] << offset % 4 * 8;
    };
    for (unsigned i = 0; i < a.size(); ++i) {
        const unsigned row = i / depth;
        const unsigned byte = i % depth * type.bytes;
        const unsigned thread = row / 16 * 32 + row % 8 * 4 + byte % 16 / 4;
        put(a_in_registers ? 16 * thread + 4 * (row % 16 / 8 + byte / 16 * 2) + byte % 4
                           : a_layout.offset(row, i % depth, type.bytes),
            a[i]);
    }
    for (unsigned i = 0; i < b.size(); ++i) {
        put(kTileBytes + b_layout.offset(i / depth, i % depth, type.bytes), b[i]);
    }

    std::string body = kLoadTiles + fmt::format(
                                        "mov.b64 %rd2, {}; mov.b64 %rd3, {}; shl.b32 %r1, %r0, 4;"
                                        "ld.shared.v4.u32 {{%a0,%a1,%a2,%a3}}, [%r1]; mov.b32 %d0, "
                                        "7; wgmma.fence.sync.aligned;",
                                        a_layout.descriptor(0), b_layout.descriptor(kTileBytes));
    for (const int keeps : {0, 1}) {
        body += fmt::format("wgmma.mma_async.sync.aligned.m64n{}k{}.{}.{}.{} {}, {}, %rd3, {}", n,
                            depth, type.sum, type.name, type.name, registers_named("d", n / 2),
                            a_in_registers ? "{%a0,%a1,%a2,%a3}" : "%rd2", keeps);
        body += type.sum[0] == 's' ? "" : (negates ? ", 1, -1" : ", -1, -1");
        body += type.bytes != 2 || a_in_registers ? "" : (a_layout.transposed ? ", 1" : ", 0");
        body += type.bytes != 2 ? ";" : (b_layout.transposed ? ", 1;" : ", 0;");
    }
    body +=
        "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
        "mad.wide.u32 %rd1, %r0, 512, %rd0;";
    for (unsigned i = 0; i < n / 2; ++i) {
        body += fmt::format("st.global.b32 [%rd1+{}], %d{};", 2 * kTileBytes + 4 * i, i);
    }
    const Outcome run = KernelRun{.body = body + "ret;",
                                  .threads = 128,
                                  .data = data,
                                  .options = {.functional = n % 16 != 0, .check = true},
                                  .gpu = "h100"}
                            .run();
    ASSERT_EQ(run.fault(), "");
    const Words words = run.words();
    for (unsigned at = 0; at < 64 * n; ++at) {
        const unsigned thread = at / (n / 2);
        const unsigned i = at % (n / 2);
        const unsigned row = thread / 32 * 16 + thread % 32 / 4 + i % 4 / 2 * 8;
        const unsigned column = i / 4 * 8 + thread % 4 * 2 + i % 2;
        int sum = 0;
        for (unsigned k = 0; k < depth; ++k) {
            sum += (negates ? -2 : 2) * a[row * depth + k] * b[column * depth + k];
        }
        const std::uint32_t word = words[2 * kTileBytes / 4 + 128 * thread + i];
        ASSERT_EQ(type.sum[0] == 's' ? static_cast<float>(static_cast<int>(word))
                                     : std::bit_cast<float>(word),
                  sum)
            << type.name << ", n " << n << ", row " << row << ", column " << column;
    }
}

TEST(Wgmma, EveryLayoutOfHalvesGivesTheProduct) {
    for (unsigned mode = 0; mode < 4; ++mode) {
        expect_product(kF16, 64, {mode}, {3 - mode, true});
        expect_product(kBf16, 8 + 32 * mode, {mode, true}, {mode}, false, true);
    }
}

TEST(Wgmma, EveryWidthOfFactorGivesTheProductFromSharedMemoryAndFromRegisters) {
    for (const bool in_registers : {false, true}) {
        for (const FactorType& type : {kF16, kTf32, kE4m3, kS8}) {
            expect_product(type, 24, {1}, {0}, in_registers);
        }
        expect_product(kBf16, 256, {2}, {3}, in_registers);
    }
}

std::string one_product(unsigned n, bool a_in_registers = false) {
    return fmt::format(
        "wgmma.mma_async.sync.aligned.m64n{}k16.f32.f16.f16 {}, {}, %rd3, 1, 1, 1, 0{};", n,
        registers_named("d", n / 2), a_in_registers ? "{%a0,%a1,%a2,%a3}" : "%rd3",
        a_in_registers ? "" : ", 0");
}

KernelRun multiplying(const std::string& body, unsigned threads = 128) {
    return {.body =
                ".shared .align 1024 .b8 s[32768]; .reg .b32 %d<128>, %a<4>;"
                "ld.param.u64 %rd0, [data]; mov.u32 %r0, %tid.x; mov.u32 %r9, s; mov.b64 %rd3, "
                "0x4000004000010000;\n" +
                body + "ret;",
            .threads = threads,
            .gpu = "h100"};
}

constexpr const char* kAwait = "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;";

// The cycles that Luo and others measured for each instruction.
TEST(Wgmma, AProductTakesThePublishedTime) {
    for (const auto& [n, from_shared, from_registers] : {std::tuple(8, 18, 13),
                                                         {16, 20, 13},
                                                         {32, 24, 16},
                                                         {64, 32, 32},
                                                         {128, 64, 64},
                                                         {256, 128, 128}}) {
        for (const bool in_registers : {false, true}) {
            const auto cycles = [&, width = n](unsigned count) {
                std::string body = fmt::format("mov.u32 %r1, {}; LOOP:", count);
                for (int i = 0; i < 8; ++i) {
                    body += one_product(width, in_registers);
                }
                body += "sub.u32 %r1, %r1, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra LOOP;";
                return multiplying(body + kAwait).run().gpu.now();
            };
            const double published = in_registers ? from_registers : from_shared;
            EXPECT_NEAR(static_cast<double>(cycles(9) - cycles(5)) / 32, published, published / 10)
                << n;
        }
    }
}

TEST(Wgmma, AWarpGoesOnWhileItsProductsRunAndWaitsOnlyForTheGroupsThatItNames) {
    const std::string group =
        one_product(256) + one_product(256) + "wgmma.commit_group.sync.aligned;";
    const Outcome run = multiplying(group + group + R"(mov.u32 %r1, %clock;
        wgmma.wait_group.sync.aligned 1; mov.u32 %r2, %clock; wgmma.wait_group.sync.aligned 0;
        mov.u32 %r3, %clock; st.global.v4.u32 [%rd0], {%r1, %r2, %r3, %r3};)")
                            .run();
    const Words clocks = run.words();
    EXPECT_GT(clocks[1] - clocks[0], 200U);
    EXPECT_NEAR(clocks[2] - clocks[1], 2 * 128, 8);
    EXPECT_GT(run.total().stalled(Stall::Product), 4 * 400U);
}

TEST(Wgmma, ItNeedsAWholeWarpgroupAndDescriptorsWithinSharedMemory) {
    EXPECT_TRUE(contains(multiplying(one_product(8), 96).run().fault(),
                         "needs all four warps of a warpgroup, and has 3"));
    EXPECT_TRUE(contains(multiplying("add.u64 %rd3, %rd3, 2000;" + one_product(8)).run().fault(),
                         "a descriptor of wgmma reaches offset"));
    const std::string stuck =
        multiplying("setp.lt.u32 %p1, %r0, 32; @%p1 bar.sync 0;" + one_product(8)).run().fault();
    EXPECT_TRUE(
        contains(stuck, "warp 3 waits for the rest of its warpgroup at the wgmma at test.ptx:3"));
}

TEST(Wgmma, OnlyHopperHasIt) {
    for (const char* gpu : {"rtx4090", "rtx5090"}) {
        KernelRun run = multiplying(one_product(8));
        run.gpu = gpu;
        EXPECT_TRUE(contains(test::error_of([&] { run.run(); }), "h100 has it"));
    }
}

TEST(Wgmma, TheChecksFindASumOrAFactorThatIsUsedBeforeTheWait) {
    const auto checked = [](const std::string& before, const std::string& after) {
        KernelRun run = multiplying(one_product(8) + "\n" + before + kAwait + after);
        run.options.check = true;
        return run.run().fault();
    };
    const std::string use = "mad.wide.u32 %rd1, %r0, 4, %rd0; st.global.b32 [%rd1], %d1;";
    const std::string overwrite = "shl.b32 %r1, %r0, 2; st.shared.u32 [%r1], %r0;";
    EXPECT_EQ(checked("", use + overwrite), "");
    EXPECT_TRUE(contains(checked(use, ""),
                         "reads a sum that the wgmma at test.ptx:3 may still be writing"));
    EXPECT_TRUE(
        contains(checked(overwrite, ""), "which the wgmma at test.ptx:3 may still be reading"));
}

// Warps 4 to 7 overwrite the tile once the others have told them to, before or after their wait.
TEST(Wgmma, ABufferThatIsFreedBeforeTheWaitIsARaceHoweverTheWarpsRun) {
    for (const bool functional : {false, true}) {
        const auto checked = [&](const std::string& early, const std::string& late) {
            KernelRun run = multiplying(R"(.shared .b64 bar; setp.eq.u32 %p1, %r0, 0;
                @%p1 mbarrier.init.shared.b64 [bar], 1; bar.sync 0;
                setp.ge.u32 %p2, %r0, 128; @%p2 bra WAIT;)" +
                                            one_product(8) + early + kAwait + late + R"(ret;
                WAIT: mbarrier.try_wait.parity.shared.b64 %p3, [bar], 0; @!%p3 bra WAIT;
                shl.b32 %r1, %r0, 2; st.shared.u32 [%r1], %r0;)",
                                        256);
            run.options = {.functional = functional, .check = true};
            return run.run().fault();
        };
        const std::string free = "@%p1 mbarrier.arrive.shared.b64 _, [bar];";
        EXPECT_EQ(checked("", free), "");
        EXPECT_TRUE(contains(checked(free, ""), "wgmma"));
    }
}

TEST(Wgmma, SetmaxnregLetsAWarpKeepMoreThanTheBlocksShare) {
    const auto lowered = [](const std::string& raise) {
        std::string body = "ld.param.u64 %rd0, [data]; .reg .b32 %d<128>;" + raise;
        for (const char* access : {"ld.volatile.global.u32 %d{0}, [%rd0+{1}];",
                                   "st.volatile.global.u32 [%rd0+{1}], %d{0};"}) {
            for (unsigned i = 0; i < 128; ++i) {
                body += fmt::format(fmt::runtime(access), i, 4 * i);
            }
        }
        std::string text = module_with(body + "ret;");
        text.insert(text.find('{'), ".maxntid 640 ");
        return lower_ptx(text, "k.ptx", {.compute_capability = 90}).kernels[0];
    };
    EXPECT_GT(lowered("").spill_bytes, 0U);
    const Kernel raised = lowered("setmaxnreg.inc.sync.aligned.u32 160;");
    EXPECT_EQ(raised.spill_bytes, 0U);
    EXPECT_EQ(raised.registers, 96U);  // 65,536 / 640, down to a multiple of 8.
}

}  // namespace
}  // namespace warpscope::test
// NOLINTEND(performance-inefficient-string-concatenation)
