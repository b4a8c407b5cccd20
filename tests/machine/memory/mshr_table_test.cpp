#include "memory/mshr_table.h"

#include "harness/testing.h"
#include "support/random.h"

namespace warpscope::test {
namespace {

TEST(MshrTable, ServesEachWaiterOnceAllItsSectorsHaveComeAndTheOldestFirst) {
    struct Awaited {
        unsigned pending = 0;
        std::vector<std::pair<std::uint32_t, unsigned>> waiters;
    };
    Random random(1);
    MshrTable table(8, 256);
    std::array<Awaited, 4> lines;
    for (std::uint32_t step = 0; step < 20000; ++step) {
        const auto line = static_cast<Line>(random.below(lines.size()));
        const auto sectors = static_cast<SectorMask>(1 + random.below(kAllSectors));
        Awaited& awaited = lines[line];
        if (random.below(5) != 0) {
            table.add(table.find(line), line, sectors,
                      static_cast<SectorMask>(sectors & ~awaited.pending), step);
            awaited.pending |= sectors;
            awaited.waiters.emplace_back(step, sectors);
        } else if (const auto come = static_cast<SectorMask>(sectors & awaited.pending)) {
            std::vector<std::uint32_t> served;
            table.fill(*table.find(line), come,
                       [&](std::uint32_t name) { served.push_back(name); });
            std::vector<std::uint32_t> expected;
            for (auto& [name, needed] : awaited.waiters) {
                needed &= ~unsigned{come};
                if (needed == 0) {
                    expected.push_back(name);
                }
            }
            std::erase_if(awaited.waiters, [](const auto& waiter) { return waiter.second == 0; });
            awaited.pending &= ~unsigned{come};
            ASSERT_EQ(served, expected);
        }
        ASSERT_EQ(table.find(line) != nullptr, awaited.pending != 0);
    }
}

}  // namespace
}  // namespace warpscope::test
