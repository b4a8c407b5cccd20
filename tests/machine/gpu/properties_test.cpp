// What must hold for any program on any valid GPU.
#include "harness/random_program.h"
#include "harness/testing.h"
#include "session/experiment.h"
#include "session/playback.h"
#include "sm/scheduler.h"

namespace warpscope::test {
namespace {

/// WARPSCOPE_SEEDS multiplies the number of cases, for a longer search.
template <class Check>
void for_random_programs(std::uint64_t cases, Check check) {
    const char* factor = std::getenv("WARPSCOPE_SEEDS");  // NOLINT(concurrency-mt-unsafe)
    cases *= factor == nullptr ? 1 : std::stoul(factor);
    for (std::uint64_t seed = 0; seed < cases && !::testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        check(RandomProgram(seed), Random(seed));
    }
}

TEST(Properties, ValuesEqualTheHostsAndNothingDeadlocks) {
    for_random_programs(150, [](const RandomProgram& program, Random) {
        KernelRun run = program.run();
        const Outcome timed = run.run();
        EXPECT_EQ(timed.fault(), "");
        EXPECT_EQ(timed.words(), program.expected());
        EXPECT_EQ(timed.counters().requests.packets, timed.counters().replies.packets);

        run.options.functional = true;
        const Outcome functional = run.run();
        EXPECT_EQ(functional.words(), program.expected());
        InstructionCounters untimed = timed.total();
        untimed.stalls = {};
        EXPECT_EQ(functional.total(), untimed);
    });
}

TEST(Properties, SkippingIdleCyclesAndUsingThreadsChangeNothing) {
    for_random_programs(40, [](const RandomProgram& program, Random) {
        KernelRun run = program.run();
        const std::string skipping = json_of(run.run().gpu);
        run.options.tick_everything = true;
        EXPECT_EQ(json_of(run.run().gpu), skipping);
        run.options.tick_everything = false;
        run.options.threads = 2;
        EXPECT_EQ(json_of(run.run().gpu), skipping);
    });
}

/// A pause brings every warp's arithmetic up to date, so single steps never put it off.
TEST(Properties, PuttingArithmeticOffChangesNothing) {
    for_random_programs(10, [](const RandomProgram& program, Random) {
        Outcome stepped = program.run().start();
        while (stepped.gpu.now() < 3000 && stepped.gpu.step()) {
        }
        Outcome direct = program.run().start();
        direct.gpu.run_until(stepped.gpu.now());
        EXPECT_EQ(direct.total(), stepped.total());
        stepped.gpu.run();
        EXPECT_EQ(stepped.words(), program.expected());
    });
}

TEST(Properties, TheTimelineAddsUpToTheStallCounters) {
    for_random_programs(15, [](const RandomProgram& program, Random random) {
        Outcome run = program.run().start();
        std::array<Count, kStallCount + 1> seen = {};
        for (const Cycle end = 1 + random.below(3000);
             run.gpu.now() < end && run.gpu.status() == RunStatus::Running;) {
            run.gpu.run_until(run.gpu.now() + 1);
            for (unsigned sm = 0; sm < run.gpu.config().sm.count; ++sm) {
                for (const WarpState state : run.gpu.last_states(sm)) {
                    ++seen[static_cast<std::size_t>(state.stall)];
                }
            }
        }
        const InstructionCounters total = run.total();
        EXPECT_TRUE(std::equal(total.stalls.begin(), total.stalls.end(), seen.begin()));
        EXPECT_EQ(total.stalled(Stall::Issued) + run.counters().dual_issues,
                  total.warp_instructions);
    });
}

TEST(Properties, ARunGoesOnFromItsSavedStateToTheSameResult) {
    const std::vector<Choice> schedulers = scheduler_choices();
    std::size_t next = 0;
    for_random_programs(4 * schedulers.size(), [&](const RandomProgram& program, Random random) {
        KernelRun run = program.run();
        run.options.scheduler = schedulers[next++ % schedulers.size()].name;
        if (!find_scheduler(run.options.scheduler).can_checkpoint) {
            return;  // One that another test registered.
        }
        const Outcome straight = run.run();
        // Each has a program and a log of its own, which are gone before the next is restored.
        std::string state = run.start().gpu.save();
        for (int hop = 0; hop < 3; ++hop) {
            Gpu gpu = run.start().gpu;
            gpu.restore(state);
            gpu.run_until(gpu.now() + random.below(1 + straight.gpu.now() / 2));
            state = gpu.save();
        }
        Outcome last = run.start();
        last.gpu.restore(state);
        last.gpu.run();
        EXPECT_EQ(json_of(last.gpu), json_of(straight.gpu));
        EXPECT_EQ(last.words(), program.expected());
    });
}

void explore_to(Playback& playback, Cycle cycle) {
    while (playback.frontier().status() == RunStatus::Running &&
           playback.frontier().now() < cycle) {
        playback.explore();
    }
}

TEST(Properties, RewindingToAnyCycleAndRunningOnGivesTheSameResult) {
    // Most programs end sooner. A few crawl on for far longer, and would take most of the time.
    static constexpr Cycle kHorizon = 200'000;
    for_random_programs(20, [](const RandomProgram& program, Random random) {
        const Outcome start = program.run().start();
        Outcome straight = program.run().start();
        straight.gpu.run_until(kHorizon);
        Playback playback(start.gpu, 400'000);
        explore_to(playback, straight.gpu.now());
        for (int jump = 0; jump < 4; ++jump) {
            const Cycle cycle = random.below(static_cast<std::uint32_t>(straight.gpu.now()));
            playback.seek(cycle);
            Gpu fresh = start.gpu;
            fresh.run_until(cycle);
            EXPECT_EQ(json_of(playback.cursor()), json_of(fresh));
            EXPECT_EQ(playback.cursor().read(start.buffer), fresh.read(start.buffer));

            Gpu onwards = playback.cursor();
            onwards.run_until(kHorizon);
            EXPECT_EQ(json_of(onwards), json_of(straight.gpu));
            EXPECT_EQ(onwards.read(start.buffer), straight.gpu.read(start.buffer));
            EXPECT_LE(playback.snapshot_bytes(), 400'000U);
        }
    });
}

TEST(Properties, EveryCycleOfARaceCanBeRewoundTo) {
    // Tickets depend on timing, so any drift would show in the values as well.
    const KernelRun race = {
        .body = std::string(kPrologue) +
                "atom.global.add.u32 %r1, [%rd0], 1; st.global.u32 [%rd1+4], %r1; ret;",
        .threads = 40,
        .blocks = 9,
        .set = {"sm.count=2"},
        .options = {.scheduler = "random"}};
    const Outcome straight = race.run();
    Playback playback(race.start().gpu);
    explore_to(playback, straight.gpu.now());
    for (Cycle cycle = straight.gpu.now() + 1; cycle-- > 0;) {
        playback.seek(cycle);
        Gpu onwards = playback.cursor();
        ASSERT_EQ(onwards.now(), cycle);
        onwards.run();
        ASSERT_EQ(onwards.now(), straight.gpu.now());
        ASSERT_EQ(onwards.launch(0).counters, straight.counters());
        ASSERT_EQ(onwards.read(straight.buffer), straight.gpu.read(straight.buffer));
    }
}

}  // namespace
}  // namespace warpscope::test
