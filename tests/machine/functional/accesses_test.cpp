// The quick ways through loads and stores, against models that take one lane at a time.
#include <numeric>
#include <set>

#include "functional/distinct_lanes.h"
#include "functional/regular_access.h"
#include "harness/cuda_run.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "support/random.h"

namespace warpscope::test {
namespace {

struct WarpAccess {
    Row offsets = {};
    LaneMask lanes = kAllLanes;
    unsigned size = 4;

    std::size_t units(unsigned unit_bytes) const {
        std::set<std::uint32_t> touched;
        for (const unsigned lane : SetBits(lanes)) {
            touched.insert(offsets[lane] / unit_bytes);
        }
        return touched.size();
    }
};

/// Its halves often meet, overlap or share a line. It lies within 1,536 bytes from `start`.
WarpAccess any_regular_access(Random& random, std::uint32_t start) {
    WarpAccess access = {.size = 4U << random.below(3)};
    const unsigned stride = random.below(3) == 0 ? 0 : access.size;
    const std::uint32_t lower = random.below(1024 / access.size) * access.size;
    const std::uint32_t upper =
        random.below(3) == 0 ? lower + 16 * stride : random.below(1024 / access.size) * access.size;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        access.offsets[lane] = start + (lane < 16 ? lower : upper) + lane % 16 * stride;
    }
    return access;
}

/// Some are regular, or are but for one lane.
WarpAccess any_access(Random& random, std::uint32_t start) {
    WarpAccess access = any_regular_access(random, start);
    const std::uint32_t kind = random.below(8);
    const std::uint32_t strays = std::array{0U, 0U, 0U, 0U, 0U, 1U, 1U, 100U}[kind];
    for (std::uint32_t stray = 0; stray < strays; ++stray) {
        access.offsets[random.below(kWarpSize)] =
            start + random.below(1536 / access.size) * access.size;
    }
    if (random.below(5) == 0) {
        access.lanes = static_cast<LaneMask>(random.next()) | kLaneBits[random.below(kWarpSize)];
    }
    return access;
}

/// Each line with its lanes, sectors and words, in the order of their first lanes.
using LineList = std::vector<std::array<std::uint32_t, 4>>;

LineList lines_by_lane(const WarpAccess& access, bool with_words) {
    LineList lines;
    for (const unsigned lane : SetBits(access.lanes)) {
        const std::uint32_t offset = access.offsets[lane];
        auto line =
            std::ranges::find_if(lines, [&](auto known) { return known[0] == offset / 128; });
        line = line != lines.end() ? line : lines.insert(line, {offset / 128, 0, 0, 0});
        (*line)[1] |= 1U << lane;
        (*line)[2] |= 1U << (offset % 128 / 32);
        (*line)[3] |= with_words ? ((1U << access.size / 4) - 1) << (offset % 128 / 4) : 0;
    }
    return lines;
}

LineList lines_in(Traffic& traffic) {
    LineList lines;
    for (const LineAccess& each : traffic.lines_from(0)) {
        lines.push_back({each.line, each.lanes, each.sectors, each.words});
    }
    return lines;
}

TEST(Accesses, ARegularOneHasTheLinesAndWavefrontsThatItsLanesGive) {
    Random random(1);
    Traffic traffic = {};
    for (int trial = 0; trial < 5000; ++trial) {
        const WarpAccess access = any_regular_access(random, 0);
        const auto regular = RegularAccess::guess(access.offsets, access.size);
        ASSERT_TRUE(regular.describes<false>(&access.offsets));
        regular.list_lines(0, true, traffic);
        ASSERT_EQ(lines_in(traffic), lines_by_lane(access, true));
        ASSERT_EQ(regular.units<kLineBytes>(), access.units(kLineBytes));
        ASSERT_EQ(regular.units<kSectorBytes>(), access.units(kSectorBytes));
        const Wavefronts full = count_wavefronts(access.offsets, kAllLanes, access.size, 32, true);
        ASSERT_EQ(regular.wavefronts().needed, full.needed);
        ASSERT_EQ(regular.wavefronts().ideal, full.ideal);
    }
}

TEST(Accesses, ScatteredOnesHaveTheLinesAndConflictsThatTheirLanesGive) {
    Random random(2);
    Traffic traffic = {};
    for (unsigned trial = 0; trial < 2000; ++trial) {
        WarpAccess access = any_access(random, 0);
        const unsigned spread = random.below(3) * random.below(10);
        for (unsigned lane = 0; lane < kWarpSize && trial % 8 == 0; ++lane) {
            access.offsets[lane] = 4224 + lane * 4 * (trial / 8 % 67 - 33U);  // Even steps.
        }
        std::array<std::set<std::uint32_t>, 32> banks;
        for (const unsigned lane : SetBits(access.lanes)) {
            access.offsets[lane] <<= spread;
            banks[access.offsets[lane] / 4 % 32].insert(access.offsets[lane]);
        }
        traffic.clear();
        coalesce(0, access.offsets, access.lanes, traffic);
        ASSERT_EQ(lines_in(traffic), lines_by_lane(access, false));
        const DistinctLanes distinct(access.offsets, access.lanes);
        ASSERT_EQ(count_bits(distinct.firsts(kLineBytes)), access.units(kLineBytes));
        ASSERT_EQ(count_bits(distinct.firsts(kSectorBytes)), access.units(kSectorBytes));
        ASSERT_EQ(count_wavefronts(access.offsets, access.lanes, 4, 32, true).needed,
                  std::ranges::max(banks, {}, [](const auto& bank) { return bank.size(); }).size());
    }
}

/// The middle block of a grid is sampled, and so takes no shortcut. One block of two does the work.
std::string in_block(unsigned block, const std::string& body) {
    return fmt::format(R"(.shared .align 16 .b8 tile[1536];
        mov.u32 %r0, %ctaid.x; setp.ne.u32 %p0, %r0, {}; @%p0 ret;
        ld.param.u64 %rd0, [data]; mov.u32 %r0, %tid.x; mad.wide.u32 %rd1, %r0, 4, %rd0; {} ret;)",
                       block, body);
}

/// One warp's random loads and stores, and what they should do. The buffer starts with a row for
/// each lane's checksum of what it has loaded, and then a row of offsets for each access.
class AccessProgram {
public:
    explicit AccessProgram(Random& random) {
        std::iota(data.begin(), data.end(), 7U);
        expected = data;
        const std::uint32_t first_store = random.below(kAccesses);
        for (std::uint32_t index = 0; index < kAccesses; ++index) {
            const bool is_shared = random.below(3) == 0;
            add(index, any_access(random, is_shared ? 0 : kGlobalStart), is_shared,
                (is_shared || index >= first_store) && random.below(2) == 0);
        }
        body += "st.global.u32 [%rd1], %r9;";
        count({.size = 4}, true);
        std::ranges::copy(sums_, expected.begin());
    }

    std::string body;
    Words data = Words(17000);
    Words expected;
    Count lines = 0;
    Count sectors = 0;
    Count wavefronts = 0;

private:
    static constexpr std::uint32_t kAccesses = 24;
    static constexpr std::uint32_t kGlobalStart = DeviceMemory::kPageBytes - 768;

    void count(const WarpAccess& access, bool is_row) {
        lines += is_row ? 1 : access.units(kLineBytes);
        sectors += is_row ? 4 : access.units(kSectorBytes);
    }

    void add(std::uint32_t index, const WarpAccess& access, bool is_shared, bool stores) {
        const unsigned words = access.size / 4;
        body += fmt::format(R"(ld.global.u32 %r1, [%rd1+{}]; setp.ne.u32 %p1, %r1, -1;
            mad.wide.u32 %rd2, %r1, 1, %rd0; mov.u32 %r2, tile; add.u32 %r2, %r2, %r1;)",
                            128 * (index + 1));
        for (unsigned word = 0; word < words && stores; ++word) {
            body += fmt::format("mad.lo.u32 %r{}, %r0, 4, {};", 4 + word, 1000 * index + word);
        }
        const char* values = std::array{"%r4", "{%r4, %r5}", "{%r4, %r5, %r6, %r7}"}[words / 2];
        const std::string form = fmt::format("{}{}.u32", is_shared ? "shared" : "global",
                                             std::array{"", ".v2", ".v4"}[words / 2]);
        const char* address = is_shared ? "[%r2]" : "[%rd2]";
        body += stores ? fmt::format("@%p1 st.{} {}, {};", form, address, values)
                       : fmt::format("@%p1 ld.{} {}, {};", form, values, address);
        for (unsigned word = 0; word < words && !stores; ++word) {
            body += fmt::format("@%p1 mad.lo.u32 %r9, %r9, 31, %r{};", 4 + word);
        }

        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const bool takes_part = (access.lanes & kLaneBits[lane]) != 0;
            const std::size_t place = 32 * (index + 1) + lane;
            expected[place] = data[place] = takes_part ? access.offsets[lane] : ~0U;
            for (unsigned word = 0; word < words && takes_part; ++word) {
                std::uint32_t& cell = (is_shared ? shared_ : expected)[data[place] / 4 + word];
                cell = stores ? 4 * lane + 1000 * index + word : cell;
                sums_[lane] = stores ? sums_[lane] : 31 * sums_[lane] + cell;
            }
        }
        count(access, true);
        if (is_shared) {
            wavefronts +=
                count_wavefronts(access.offsets, access.lanes, access.size, 32, true).needed;
        } else {
            count(access, false);
        }
    }

    Words shared_ = Words(384);
    Words sums_ = Words(32);
};

TEST(Accesses, RandomOnesMoveAndCountWhatTheirLanesWouldOneByOne) {
    Random random(3);
    for (unsigned trial = 0; trial < 60; ++trial) {
        const AccessProgram program(random);
        const Outcome outcome = KernelRun{.body = in_block(trial % 3 / 2, program.body),
                                          .blocks = 2,
                                          .data = program.data,
                                          .options = {.functional = trial % 2 == 0}}
                                    .run();
        ASSERT_EQ(outcome.fault(), "");
        ASSERT_TRUE(outcome.words() == program.expected) << trial;
        const InstructionCounters total = outcome.total();
        ASSERT_EQ(total.global.load_lines + total.global.store_lines, program.lines);
        ASSERT_EQ(total.global.transactions, program.lines);
        ASSERT_EQ(total.global.load_sectors + total.global.store_sectors, program.sectors);
        ASSERT_EQ(total.shared.wavefronts, program.wavefronts);
    }
}

TEST(Accesses, ARegularOneFaultsWhereItLeavesItsSpaceOrIsMisaligned) {
    const auto fault_of = [](const std::string& access) {
        const std::string body = "mov.u32 %r2, tile; mad.lo.u32 %r2, %r0, 4, %r2;" + access + ";";
        return KernelRun{.body = in_block(0, body), .blocks = 2}.run().fault();
    };
    EXPECT_EQ(fault_of("ld.global.u32 %r1, [%rd1+3968]; ld.shared.u32 %r1, [%r2+1408]"), "");
    EXPECT_TRUE(contains(fault_of("ld.global.u32 %r1, [%rd1+3972]"), "offset 4096"));
    EXPECT_TRUE(contains(fault_of("st.global.u32 [%rd1+-4], 1"), "offset -4"));
    EXPECT_TRUE(contains(fault_of("ld.global.u32 %r1, [%rd1+2]"), "misaligned"));
    EXPECT_TRUE(contains(fault_of("ld.shared.u32 %r1, [%r2+1412]"), "out-of-bounds load"));
    EXPECT_TRUE(contains(fault_of("st.shared.u32 [%r2+2], 1"), "misaligned"));
}

TEST(Accesses, ARegularOneFaultsWhereItLeavesItsArrayForANeighbour) {
    const auto error_with = [](int shift) {
        const std::string body = fmt::format(R"(__shared__ int left[32], tile[32], right[32];
            left[t] = right[t] = tile[t] = t;
            __syncthreads();
            if (blockIdx.x == 0) data[t] = left[31 - t] + tile[t + data[63] + {}] + right[31 - t];)",
                                             shift);
        return run_cuda(kernel_program(body, "2, 32")).error;
    };
    EXPECT_EQ(error_with(0), "");
    EXPECT_TRUE(contains(error_with(1), "offset 128 of 'tile'"));
    EXPECT_TRUE(contains(error_with(-1), "offset -4 of 'tile'"));
}

TEST(Accesses, ARegularLoadSeesAnAtomicThatIsYetToCommit) {
    const Outcome outcome = KernelRun{.body = in_block(0, R"(red.global.add.u32 [%rd1], %r0;
                                          ld.global.u32 %r1, [%rd1]; st.global.u32 [%rd1+128], %r1;)"),
                                      .blocks = 2}
                                .run();
    EXPECT_EQ(outcome.words()[32 + 9], 9U);
}

TEST(FunctionalRuns, StopAtTheirLimitEvenWithinStraightCode) {
    for (Cycle limit = 1; limit < 12; ++limit) {
        const Outcome outcome = KernelRun{
            .body = R"(again: add.u32 %r1, %r1, 1; add.u32 %r2, %r2, %r1;
                                              mov.u32 %r3, %tid.x; add.u32 %r4, %r3, %r2; bra again;)",
            .options = {.functional = true,
                        .max_cycles =
                            limit}}.run();
        EXPECT_EQ(outcome.total().warp_instructions, limit);
    }
}

}  // namespace
}  // namespace warpscope::test
