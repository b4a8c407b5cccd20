// cp.async.bulk, with and without a tensor map.
#include <fmt/format.h>

#include <numeric>

#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "isa/tensor_map.h"

// Kernels are put together from pieces, which reads best as sums.
// NOLINTBEGIN(performance-inefficient-string-concatenation)
namespace warpscope::test {
namespace {

/// The data is a tensor map, and from word 64 each word holds its index. Results go from word 4096.
/// Thread 0 has %p0, %rd1 is the first numbered word, and %rd2 the first result.
KernelRun bulk_kernel(const std::string& body, const TensorMap& map = {}) {
    Words data(8192);
    std::iota(data.begin(), data.begin() + 4096, 0);
    std::memcpy(data.data(), &map, sizeof map);
    return {
        .body =
            R"(.shared .align 1024 .b8 s[16384]; .shared .b64 bar; ld.param.u64 %rd0, [data]; add.u64 %rd1, %rd0, 256; add.u64 %rd2, %rd0, 16384; mov.u32 %r0, %tid.x; setp.eq.u32 %p0, %r0, 0; @%p0 st.global.u64 [%rd0], %rd1; @%p0 mbarrier.init.shared.b64 [bar], 1; bar.sync 0;)"
            "\n" +
            body + "ret;",
        .threads = 1,
        .data = data,
        .options = {.check = true},
        .gpu = "h100"};
}

std::string expecting(unsigned bytes) {
    return fmt::format("@%p0 mbarrier.arrive.expect_tx.shared.b64 _, [bar], {};", bytes);
}
std::string stretch_in(unsigned bytes, unsigned offset = 0) {
    return fmt::format(
        "@%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[s+{1}], [%rd1+{1}], {0}, [bar];",
        bytes, offset);
}
std::string box_in(const std::string& corner) {
    return fmt::format(
        "cp.async.bulk.tensor.{}d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[s], [%rd0, {{{}}}], [bar];",
        std::ranges::count(corner, ',') + 1, corner);
}
const std::string kAwaitTile =
    "{W: mbarrier.try_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra W;}";
const std::string kAwaitStores = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;";
std::string stretch_out(unsigned bytes) {
    return fmt::format("cp.async.bulk.global.shared::cta.bulk_group [%rd2], [s], {};", bytes) +
           kAwaitStores;
}

/// Rows of 50 words, 64 apart.
TensorMap rows_of_words(std::uint16_t width, std::uint16_t height) {
    return {.sizes = {50, 20},
            .strides = {256},
            .box = {width, height},
            .steps = {1, 1},
            .rank = 2,
            .data_type = 2};
}

Words tile_after(const std::string& corner, const TensorMap& map, unsigned words) {
    Words result;
    for (const bool functional : {true, false}) {
        KernelRun run = bulk_kernel(
            expecting(4 * words) + box_in(corner) + kAwaitTile + stretch_out(4 * words), map);
        run.options.functional = functional;
        const Outcome outcome = run.run();
        EXPECT_EQ(outcome.fault(), "");
        const Words all = outcome.words();
        const Words tile(all.begin() + 4096, all.begin() + 4096 + words);
        EXPECT_TRUE(result.empty() || result == tile);
        result = tile;
    }
    return result;
}

TEST(BulkCopy, ABoxIsFilledWithZerosWhereItLeavesItsTensor) {
    const Words tile = tile_after("44, -1", rows_of_words(8, 3), 24);
    EXPECT_EQ(tile, (Words{0,   0,   0, 0, 0,   0,   0,   0,   108, 109, 110, 111,
                           112, 113, 0, 0, 172, 173, 174, 175, 176, 177, 0,   0}));
    TensorMap map = rows_of_words(8, 1);
    map.data_type = 7;
    map.fills_with_nan = 1;
    const Words floats = tile_after("-4, 0", map, 8);
    EXPECT_TRUE(std::isnan(std::bit_cast<float>(floats[3])));
    EXPECT_EQ(floats[4], 64U);
}

TEST(BulkCopy, ElementStridesSkipRowsAndAThirdDimensionFollowsTheSecond) {
    const TensorMap map = {.sizes = {4, 6, 4},
                           .strides = {16, 400},
                           .box = {4, 3, 2},
                           .steps = {1, 2, 1},
                           .rank = 3,
                           .data_type = 2};
    const Words tile = tile_after("0, 1, 2", map, 16);
    EXPECT_EQ((Words{tile[0], tile[4], tile[8], tile[12]}), (Words{268, 276, 368, 376}));
}

// As the Programming Guide draws them: chunk x of the 128-byte row y goes to x ^ (y % chunks in a
// span).
TEST(BulkCopy, ASwizzleMovesChunksWithinTheirSpan) {
    for (const unsigned span : {32, 64, 128}) {
        TensorMap map = rows_of_words(static_cast<std::uint16_t>(span / 4), 16);
        map.swizzle_bytes = static_cast<std::uint8_t>(span);
        const Words tile = tile_after("0, 0", map, 4 * span);
        for (unsigned chunk = 0; chunk < span; ++chunk) {
            const unsigned each = span / 16;
            const unsigned place = chunk / 8 * 8 + (chunk % 8 ^ chunk / 8 % each);
            ASSERT_EQ(tile[std::size_t{4} * place], 64 + chunk / each * 64 + chunk % each * 4)
                << span;
        }
    }
}

TEST(BulkCopy, AStoreStopsAtItsTensorsEdgeAndAReductionAddsInPlace) {
    const Outcome run = bulk_kernel(expecting(64) + stretch_in(64) + kAwaitTile + R"(
        cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%rd0, {44, 19}], [s];
        cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%rd0, {0, 2}], [s];
        cp.reduce.async.bulk.global.shared::cta.bulk_group.max.u32 [%rd2], [s], 16;)" +
                                        kAwaitStores,
                                    rows_of_words(8, 2))
                            .run();
    ASSERT_EQ(run.fault(), "");
    const Words words = run.words();
    EXPECT_EQ(Words(words.begin() + 1328, words.begin() + 1331), (Words{68, 69, 1330}));
    EXPECT_EQ(words[1324 + 64], 1324U + 64);
    EXPECT_EQ(words[256 + 1], 257U + 73);
    EXPECT_EQ(words[4096 + 3], 67U);
}

TEST(BulkCopy, WhatACardWouldFaultOnIsNamed) {
    const auto fault = [](const std::string& body, const TensorMap& map = rows_of_words(8, 2)) {
        return bulk_kernel(body, map).run().fault();
    };
    EXPECT_TRUE(contains(fault(stretch_in(24)), "its size must be a multiple of 16"));
    EXPECT_TRUE(contains(fault(stretch_in(16384, 32)), "of shared memory, which has"));
    EXPECT_TRUE(contains(fault("add.u64 %rd1, %rd1, 32496;" + stretch_in(32)),
                         "out-of-bounds bulk copy of 32 bytes at offset 32752 of buffer 'data'"));
    EXPECT_TRUE(contains(fault(box_in("1, 0")), "first byte in its row must be a multiple of 16"));
    EXPECT_TRUE(contains(fault(box_in("0")), "the copy has 1 dimension, and its tensor map has 2"));
    EXPECT_TRUE(contains(fault(box_in("0, 0"), {.mark = 0}), "not made by cuTensorMapEncodeTiled"));
    KernelRun old = bulk_kernel(stretch_in(16));
    old.gpu = "a100";
    EXPECT_TRUE(contains(error_of([&] { old.run(); }), "h100 has it"));
}

TEST(BulkCopy, TheChecksFindATileThatIsReadOrReusedTooSoon) {
    const std::string read = "\nld.shared.u32 %r1, [s+64]; st.global.u32 [%rd2], %r1;";
    const std::string store =
        "cp.async.bulk.global.shared::cta.bulk_group [%rd2], [s], 128; cp.async.bulk.commit_group;";
    for (const bool functional : {false, true}) {
        const auto fault = [&](const std::string& body) {
            KernelRun run = bulk_kernel(body);
            run.options.functional = functional;
            return run.run().fault();
        };
        const std::string start = expecting(128) + stretch_in(128);
        EXPECT_EQ(fault(start + kAwaitTile + read), "");
        EXPECT_TRUE(contains(fault(start + read),
                             "read at offset 64 of 's' in shared memory, where the bulk copy at "
                             "test.ptx:3 may not have landed"));
        EXPECT_TRUE(contains(fault(start + stretch_in(128)), "bulk copy's write at offset 0"));
        EXPECT_TRUE(
            contains(fault(expecting(64) + stretch_in(64) + stretch_in(64, 64) + kAwaitTile + read),
                     "is its count of bytes right"));
        const std::string overwrite = "st.shared.u32 [s], 1;";
        EXPECT_EQ(
            fault(start + kAwaitTile + store + "cp.async.bulk.wait_group.read 0;" + overwrite), "");
        EXPECT_TRUE(
            contains(fault(start + kAwaitTile + store + overwrite), "may still be reading"));
    }
}

TEST(BulkCopy, AWarpThatDoesNotWaitRacesWithTheTileHoweverLateItReads) {
    for (const bool functional : {false, true}) {
        const auto fault = [&](const std::string& after_wait) {
            KernelRun run = bulk_kernel(expecting(128) + stretch_in(128) +
                                        "bar.sync 0; setp.ge.u32 %p2, %r0, 32; @%p2 bra LATE;" +
                                        kAwaitTile + "LATE: nanosleep.u32 20000;" + after_wait +
                                        "ld.shared.u32 %r1, [s]; @%p2 st.global.u32 [%rd2], %r1;");
            run.threads = 33;
            run.options.functional = functional;
            return run.run().fault();
        };
        EXPECT_EQ(fault("bar.sync 0;"), "");
        EXPECT_TRUE(contains(fault(""), "bulk copy"));
    }
}

TEST(BulkCopy, AStoreThatAWholeWarpIssuesIsMadeOnce) {
    const auto cycles = [](unsigned threads) {
        KernelRun run = bulk_kernel(stretch_out(4096));
        run.threads = threads;
        run.options.check = false;
        return run.run().gpu.now();
    };
    EXPECT_EQ(cycles(32), cycles(1));
}

TEST(BulkCopy, AHangSaysWhatItsMbarrierLacks) {
    for (const bool functional : {false, true}) {
        const auto fault = [&](const std::string& body) {
            KernelRun run = bulk_kernel(body);
            run.threads = 96;
            run.options = {.functional = functional};
            return run.run().fault();
        };
        const std::string too_many = fault(expecting(160) + stretch_in(128) + kAwaitTile);
        EXPECT_TRUE(contains(too_many, "deadlock: every warp waits at a barrier"));
        EXPECT_TRUE(contains(
            too_many,
            "each of warps 0 to 2 waits at test.ptx:3 for the mbarrier at offset 0 of 'bar' in "
            "shared memory, "
            "whose phase of parity 0 has had 1 of its 1 arrival, and still expects 32 bytes"));
        EXPECT_TRUE(contains(fault(expecting(96) + stretch_in(128) + kAwaitTile),
                             "32 bytes more than it was told to expect"));
        EXPECT_TRUE(
            contains(fault("W: mov.u32 %r1, %clock; st.shared.u32 [s], %r1;"
                           "mbarrier.test_wait.parity.shared.b64 %p1, [bar], 0; @!%p1 bra W;"),
                     "has had 0 of its 1 arrival"));
    }
}

TEST(BulkCopy, AWarpSleepsAtTryWaitAndAProxyFenceDoesNotWaitForTheCopy) {
    KernelRun run = bulk_kernel(expecting(4096) + stretch_in(4096) +
                                "fence.proxy.async; fence.acq_rel.cta;" + kAwaitTile);
    const InstructionCounters total = run.run().total();
    EXPECT_GT(total.stalled(Stall::Mbarrier), 100U);
    EXPECT_LT(total.warp_instructions, 20U);
}

/// Each turn copies `bytes`, waits for them, and runs `then`.
double cycles_of_a_copy(unsigned bytes, const char* then = "") {
    const auto cycles = [&](unsigned turns) {
        KernelRun run = bulk_kernel(fmt::format(
            R"(mov.u32 %r1, 0; L: .pragma "nounroll"; {}
            mbarrier.arrive.expect_tx.shared.b64 %rd3, [bar], {};
            W: mbarrier.try_wait.shared.b64 %p1, [bar], %rd3; @!%p1 bra W; {}
            add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, {}; @%p1 bra L;)",
            stretch_in(bytes), bytes, then, turns));
        return static_cast<double>(run.run().gpu.now());
    };
    return (cycles(36) - cycles(4)) / 32;
}

// Luo and others measured the first, a chase of pointers, on an H800, and Lean the others on an
// H200.
TEST(BulkCopy, OneFromTheL2TakesAboutThePublishedTime) {
    const char* chase = "ld.shared.u32 %r2, [s]; mad.wide.u32 %rd1, %r2, 4, %rd0;";
    EXPECT_NEAR(cycles_of_a_copy(16, chase), 367, 37);
    EXPECT_NEAR(cycles_of_a_copy(1024), 326, 33);
    EXPECT_NEAR(cycles_of_a_copy(4096), 340, 34);
    EXPECT_NEAR(cycles_of_a_copy(16384), 459, 46);
}

}  // namespace
}  // namespace warpscope::test
// NOLINTEND(performance-inefficient-string-concatenation)
