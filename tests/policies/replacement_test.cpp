// Each replacement policy, on one set of four ways.
#include "config/settings.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "memory/cache_tags.h"

namespace warpscope::test {
namespace {

struct OneSet {
    explicit OneSet(const char* policy, const std::vector<Assignment>& settings = {},
                    std::uint64_t seed = 1) {
        GpuConfig config;
        apply_settings(config, settings);
        tags.reset(find_policy(PolicyKind::Replacement, policy), {config, seed, 1, 1, 4});
    }

    /// Each letter is a line. Gives 'h' for a hit, 'm' for a miss and 'b' for one that is not kept.
    std::string load(std::string_view lines, std::uint16_t pc = 0) {
        std::string outcomes;
        for (const char letter : lines) {
            const Packet request = {.line = static_cast<Line>(letter), .pc = pc};
            TagArray::Way evicted;
            if (TagArray::Way* way = tags.find(request.line)) {
                if (tags.has_policy()) {
                    tags.tell_of_hit(*way, request, 0);
                }
                tags.touch(*way);
                outcomes += 'h';
            } else if (tags.declines(request.line, request, 0)) {
                outcomes += 'b';
            } else {
                tags.allocate(request.line, evicted, request, 0);
                outcomes += 'm';
            }
        }
        return outcomes;
    }

    CacheTags tags;
};

TEST(Replacement, AHitSavesALineUnderLruAndNotUnderFifo) {
    EXPECT_EQ(OneSet("lru").load("abcdaea"), "mmmmhmh");
    EXPECT_EQ(OneSet("fifo").load("abcdaea"), "mmmmhmm");
}

// The paper's mixed pattern: a pair in use, a scan of four, and the pair again.
TEST(Replacement, SrripKeepsLinesThatHitThroughAScan) {
    EXPECT_EQ(OneSet("lru").load("abbawxyzab"), "mmhhmmmmmm");
    EXPECT_EQ(OneSet("srrip").load("abbawxyzab"), "mmhhmmmmhh");
}

// The paper's bound is (2^M - 1) x (ways - lines in use), which is 6 here.
TEST(Replacement, ALongerScanNeedsMoreBits) {
    EXPECT_TRUE(OneSet("srrip").load("abbauvwxyzab").ends_with("hh"));
    EXPECT_TRUE(OneSet("srrip").load("abbaqrstuvwxyzab").ends_with("mm"));
    EXPECT_TRUE(OneSet("srrip", {{"srrip.bits", "3"}}).load("abbaqrstuvwxyzab").ends_with("hh"));
}

// With one line out at a time, the next miss comes after 1 to 4 loads, each as likely.
TEST(Replacement, RandomHitsThreeInFiveOfALoopThatLruAlwaysMisses) {
    std::string loop;
    for (int trip = 0; trip < 2000; ++trip) {
        loop += "abcde";
    }
    EXPECT_EQ(std::ranges::count(OneSet("lru").load(loop), 'h'), 0);
    const std::string outcomes = OneSet("random").load(loop);
    EXPECT_NEAR(static_cast<double>(std::ranges::count(outcomes, 'h')), 6000, 150);
    EXPECT_NE(OneSet("random", {}, 2).load(loop), outcomes);
}

TEST(Replacement, ALoadWhoseLinesDieIsBypassedUntilTheyComeAgain) {
    OneSet set("pc_bypass", {{"pc_bypass.threshold", "2"}});
    EXPECT_EQ(set.load("abcdefgh", 1), "mmmmmmbb");  // The evictions of a and b count against it.
    EXPECT_EQ(set.load("z", 2), "m");                // That of c makes three.
    EXPECT_EQ(set.load("iii", 1), "bmh");            // Four with d's, and then a hit.
    EXPECT_EQ(set.load("ijij", 1), "hbhm");
}

TEST(Replacement, BypassingAStreamKeepsATableInTheL1) {
    // Each trip reads one of 8 lines, and 4 that are never read again. The L1 holds 16.
    KernelRun run = {.body = std::string(kPrologue) + R"(mov.u32 %r1, 0; mov.u32 %r5, 0;
        L: and.b32 %r2, %r1, 7; mad.wide.u32 %rd2, %r2, 128, %rd0; ld.global.u32 %r3, [%rd2];
        mad.lo.u32 %r2, %r1, 4, %r0; mad.wide.u32 %rd3, %r2, 128, %rd0; ld.global.u32 %r4, [%rd3+1024];
        add.u32 %r5, %r3, %r4; add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 200; @%p1 bra L; ret;)",
                     .threads = 4,
                     .set = {"l1.size_bytes=2048", "l1.ways=16"},
                     .data = Words(std::size_t{32} * 808)};
    EXPECT_EQ(run.run().counters().l1.hits, 0U);
    run.set.emplace_back("l1.replacement=pc_bypass");
    const Counters counters = run.run().counters();
    EXPECT_GT(counters.l1.hits, 170U);
    EXPECT_GT(counters.declined_l1_fills, 750U);
}

}  // namespace
}  // namespace warpscope::test
