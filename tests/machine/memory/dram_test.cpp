// One channel alone, with mini's timings: CL = RCD = RP = WR = 10, RAS = 24, RC = 34, CWL = RRD =
// WTR = 4, and CCD = RTP = 2.
#include <map>
#include <set>

#include "config/presets.h"
#include "config/settings.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "memory/dram_channel.h"
#include "session/experiment.h"

namespace warpscope::test {
namespace {

struct Arrival {
    Cycle at = 0;
    DramPlace place;
    SectorMask sectors = 1;
    bool write = false;
    std::uint8_t warp = 0;
};

struct Served {
    Cycles data_ends;  ///< In the order of arrival.
    DramCounters counters;
};

Served serve(const std::vector<Arrival>& arrivals,
             const DramConfig& config = load_preset("mini").dram) {
    GpuConfig gpu;
    gpu.dram = config;
    DramChannel channel(gpu);
    Served served = {Cycles(arrivals.size()), {}};
    for (Line next = 0; next < arrivals.size() || channel.next_command() != kNever;) {
        if (next < arrivals.size() && arrivals[next].at <= channel.next_command()) {
            channel.add({arrivals[next].place,
                         next,
                         arrivals[next].sectors,
                         arrivals[next].write,
                         0,
                         0,
                         0,
                         {.slot = arrivals[next].warp}},
                        arrivals[next].at);
            ++next;
        } else if (const DramRequest* done = channel.issue(served.counters)) {
            served.data_ends[done->line] = channel.data_end();
        }
    }
    return served;
}

DramConfig mini_with(const std::vector<std::string>& set) {
    return prepare_gpu("mini", set).dram;
}

// The timer keeps its waits in a few bits, so the settings' limits must not outgrow them.
TEST(Dram, TheLongestTimingsThatCanBeSetAreKeptInFull) {
    std::vector<std::string> set = {"dram.timing.refi=0"};
    std::map<std::string, Cycle> most;
    for (const SettingInfo& setting : list_settings(load_preset("mini"))) {
        if (setting.key.starts_with("dram.timing.") && setting.key != "dram.timing.refi") {
            set.push_back(setting.key + "=" + std::to_string(setting.max));
            most[setting.key.substr(setting.key.rfind('.') + 1)] = setting.max;
        }
    }
    const Cycle written = most.at("rcd") + most.at("cwl") + most.at("ccd_s");
    const Cycle reopened = written + most.at("wr") + most.at("rp");
    EXPECT_EQ(serve({{0, {0, 1}, 1, true}, {0, {0, 2}}}, mini_with(set)).data_ends,
              (Cycles{written, reopened + most.at("rcd") + most.at("cl") + most.at("ccd_s")}));
}

TEST(Dram, AFifthActivateWaitsForTheWindow) {
    const std::vector<Arrival> five = {
        {0, {0, 1}}, {0, {1, 1}}, {0, {2, 1}}, {0, {3, 1}}, {0, {4, 1}}};
    EXPECT_EQ(serve(five, mini_with({"dram.timing.faw=30", "dram.row_command_bus=true"})).data_ends,
              (Cycles{22, 26, 30, 34, 30 + 22}));
}

TEST(Dram, OneBankGroupHasLongerGaps) {
    // Banks 0 and 2 are in one group, and bank 1 in the other.
    const DramConfig config = mini_with({"dram.timing.rrd_l=7", "dram.timing.wtr_l=9"});
    EXPECT_EQ(serve({{0, {0, 1}}, {0, {2, 1}}}, config).data_ends[1], 7U + 22);
    EXPECT_EQ(serve({{0, {0, 1}}, {0, {1, 1}}}, config).data_ends[1], 4U + 22);
    // A write issues at 10, and its data ends at 16.
    const Served same = serve({{0, {0, 1}, 1, true}, {11, {0, 1}}}, config);
    EXPECT_EQ(same.data_ends[1], 16U + 9 + 12);
    EXPECT_EQ(same.counters.turnarounds, 2U);
    EXPECT_EQ(serve({{0, {0, 1}, 1, true}, {0, {1, 1}}}, config).data_ends[1], 16U + 4 + 12);
}

TEST(Dram, AWriteWaitsForTheBusToTurnRound) {
    EXPECT_EQ(
        serve({{0, {0, 1}}, {0, {0, 1}, 1, true}}, mini_with({"dram.timing.rtw=5"})).data_ends,
        (Cycles{22, 22 + 5 + 2}));
}

TEST(Dram, HbmIssuesARowCommandBesideABurst) {
    const std::vector<Arrival> two = {{0, {0, 1}}, {10, {1, 1}}};
    EXPECT_EQ(serve(two).data_ends[1], 11U + 22);
    EXPECT_EQ(serve(two, mini_with({"dram.row_command_bus=true"})).data_ends[1], 10U + 22);
}

TEST(Dram, RefreshClosesRowsAndStopsTheChannel) {
    // It falls due at 1000: a precharge, RP later the refresh, and RFC later the activate.
    const Served served = serve({{0, {0, 1}}, {1001, {0, 1}}, {5500, {0, 1}}},
                                mini_with({"dram.timing.refi=1000", "dram.timing.rfc=100"}));
    EXPECT_EQ(served.data_ends, (Cycles{22, 1000 + 10 + 100 + 22, 5500 + 22}));
    EXPECT_EQ(served.counters.row_misses, 3U);
    EXPECT_EQ(served.counters.refreshes, 1U);
}

TEST(Dram, PerBankRefreshLeavesTheOtherBanksWorking) {
    // Bank 0 has the first turn of eight, at 125.
    EXPECT_EQ(
        serve({{130, {0, 1}}, {130, {1, 1}}},
              mini_with({"dram.timing.refi=1000", "dram.timing.rfc=100", "dram.refresh=per_bank"}))
            .data_ends,
        (Cycles{125 + 100 + 22, 130 + 22}));
}

TEST(Dram, ARowMissHitAndConflict) {
    const Served served = serve({{0, {0, 5}}, {100, {0, 5}}, {200, {0, 6}}});
    EXPECT_EQ(served.data_ends, (Cycles{10 + 12, 100 + 12, 200 + 10 + 10 + 12}));
    EXPECT_EQ(served.counters, (DramCounters{.read_bytes = 96,
                                             .write_bytes = 0,
                                             .row_hits = 1,
                                             .row_misses = 1,
                                             .row_conflicts = 1}));
}

TEST(Dram, ARowStaysOpenForRas) {
    // Precharge at 24, activate at 34, read at 44.
    EXPECT_EQ(serve({{0, {0, 5}}, {0, {0, 6}}}).data_ends, (Cycles{22, 56}));
}

TEST(Dram, BanksOpenInParallelRrdApart) {
    EXPECT_EQ(serve({{0, {0, 5}}, {0, {1, 5}}, {0, {2, 5}}}).data_ends, (Cycles{22, 26, 30}));
}

TEST(Dram, TheOldestGoesFirstHoweverManyCameBefore) {
    // Batches of seven, from the highest bank down, each for a new row.
    std::vector<Arrival> arrivals;
    for (std::uint32_t batch = 0; batch < 600; ++batch) {
        for (std::uint32_t bank = 7; bank > 0; --bank) {
            arrivals.push_back({Cycle{batch} * 500, {bank, batch}});
        }
    }
    EXPECT_TRUE(std::ranges::is_sorted(serve(arrivals).data_ends));
}

TEST(Dram, ALineTakesABurstForEachPart) {
    DramConfig config = load_preset("mini").dram;
    EXPECT_EQ(serve({{0, {0, 0}, 0xf}}, config).data_ends, Cycles{22 + 3 * 2});
    config.timing.ccd_l = 5;
    EXPECT_EQ(serve({{0, {0, 0}, 0xf}}, config).data_ends, Cycles{22 + 3 * 5});
    config.burst_bytes = 64;
    EXPECT_EQ(serve({{0, {0, 0}, 0b0110}}, config).counters.read_bytes, 128U);
    EXPECT_EQ(serve({{0, {0, 0}, 0b0011}}, config).counters.read_bytes, 64U);
}

TEST(Dram, RowHitsGoFirstUnlessThePolicyIsFifo) {
    const std::vector<Arrival> arrivals = {{0, {0, 5}}, {0, {0, 6}}, {0, {0, 5}}};
    EXPECT_EQ(serve(arrivals).data_ends, (Cycles{22, 56, 24}));
    DramConfig fifo = load_preset("mini").dram;
    fifo.policy = "fifo";
    EXPECT_EQ(serve(arrivals, fifo).data_ends, (Cycles{22, 56, 90}));
}

TEST(Dram, WarpGroupsKeepAWarpTogetherAndServeTheShortestFirst) {
    // Each request needs a row of its own, and a bank opens one every 34 clocks.
    const auto read = [](std::uint32_t row, std::uint8_t warp) {
        return Arrival{0, {0, row}, 1, false, warp};
    };
    const std::vector<Arrival> arrivals = {read(9, 0), read(1, 1), read(2, 2), read(3, 1),
                                           read(4, 2), read(5, 1), read(6, 3)};
    const auto turns = [&](const std::vector<std::string>& set) {
        Cycles ends = serve(arrivals, mini_with(set)).data_ends;
        std::ranges::for_each(ends, [](Cycle& end) { end = (end - 22) / 34; });
        return ends;
    };
    EXPECT_EQ(turns({}), (Cycles{0, 1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(turns({"dram.policy=warp_group"}), (Cycles{0, 4, 2, 5, 3, 6, 1}));
}

TEST(Dram, TheBusTurnsRoundBetweenWritesAndReads) {
    // The write's data ends at 16, so the read may start at 20 and the row close at 26.
    EXPECT_EQ(serve({{0, {0, 5}, 1, true}, {0, {0, 5}}}).data_ends, (Cycles{16, 32}));
    EXPECT_EQ(serve({{0, {0, 5}, 1, true}, {0, {0, 6}}}).data_ends, (Cycles{16, 26 + 10 + 22}));
    // The write's data starts 2 after the read's has ended.
    EXPECT_EQ(serve({{0, {0, 5}}, {0, {0, 5}, 1, true}}).data_ends, (Cycles{22, 26}));
}

TEST(AddressMap, GivesEveryLineItsOwnPlaceAndSpreadsStrides) {
    for (const std::string& name : preset_names()) {
        const AddressMap map(load_preset(name));
        std::set<std::pair<std::uint32_t, Line>> places;
        std::vector<unsigned> strided(map.slices());
        for (Line line = 0; line < 20000; ++line) {
            places.insert({map.slice_of(line), map.within_slice(line)});
            ++strided[map.slice_of(line * 384)];
        }
        EXPECT_EQ(places.size(), 20000U) << name;
        EXPECT_LT(std::ranges::max(strided), 2 * 20000 / map.slices()) << name;
    }
}

}  // namespace
}  // namespace warpscope::test
