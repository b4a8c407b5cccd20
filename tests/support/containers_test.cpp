// The small containers, each against its counterpart in the standard library.
#include <deque>

#include "harness/testing.h"
#include "support/divisor.h"
#include "support/line_map.h"
#include "support/random.h"
#include "support/ring.h"
#include "support/small_vector.h"
#include "support/stable_vector.h"

namespace warpscope::test {
namespace {

TEST(LineMap, AgreesWithAMapThroughInsertionsAndRemovals) {
    Random random(1);
    LineMap<unsigned> table;
    std::map<Line, unsigned> reference;
    for (unsigned step = 0; step < 20000; ++step) {
        const Line line = random.below(300) * 4096;
        const unsigned* found = table.find(line);
        ASSERT_EQ(found != nullptr, reference.contains(line));
        if (found == nullptr) {
            reference[line] = table.insert(line, step);
        } else {
            ASSERT_EQ(*found, reference[line]);
            table.erase(line);
            reference.erase(line);
        }
    }
    EXPECT_EQ(table.size(), reference.size());
}

TEST(LineMap, FindsLinesThatOverflowTheirBucket) {
    // Multiples of a Fibonacci number are what a golden-ratio hash sends to one bucket.
    constexpr Line kStride = 832040;
    Random random(4);
    LineMap<Line> table;
    std::map<Line, std::uint32_t> handles;
    for (unsigned step = 0; step < 20000; ++step) {
        const auto line = static_cast<Line>(random.below(400) * kStride);
        const bool present = handles.contains(line);
        const auto handle = present ? handles[line] : static_cast<std::uint32_t>(random.below(600));
        const Line* found = table.find(line, handle);
        ASSERT_EQ(found, table.find(line));
        ASSERT_EQ(found != nullptr, present);
        if (step % 5000 == 4999) {
            table.clear();
            handles.clear();
        } else if (present) {
            ASSERT_EQ(*found, ~line);
            table.erase_found(*found);
            handles.erase(line);
        } else {
            handles[line] = table.handle_of(table.insert(line, ~line));
        }
        ASSERT_EQ(table.size(), handles.size());
    }
}

TEST(Divisor, AgreesWithDivision) {
    Random random(5);
    for (std::uint32_t trial = 1; trial < 4000; ++trial) {
        const auto large = static_cast<std::uint32_t>(random.next() >> (32 + trial % 32)) | 1;
        const std::uint32_t value = trial < 2000 ? trial : large;
        const Divisor divisor(value);
        const std::uint32_t top = ~0U / value * value;
        for (const std::uint32_t number :
             {0U, value - 1, value, top - 1, top, ~0U, static_cast<std::uint32_t>(random.next())}) {
            ASSERT_EQ(number / divisor, number / value) << number << " / " << value;
            ASSERT_EQ(number % divisor, number % value) << number << " % " << value;
        }
    }
}

TEST(SmallVector, AgreesWithAVectorAsItLeavesItsOwnRoom) {
    Random random(3);
    for (unsigned trial = 0; trial < 200; ++trial) {
        SmallVector<unsigned, 3> small;
        std::vector<unsigned> reference;
        for (unsigned step = 1; step < 12; ++step) {
            if (random.below(3) == 0) {
                const auto size = static_cast<std::size_t>(random.below(6));
                small.resize(size);
                reference.resize(size);
            } else {
                small.push_back(step);
                reference.push_back(step);
            }
            SmallVector<unsigned, 3> copy = small;
            small = std::move(copy);
            ASSERT_EQ(std::vector(small.begin(), small.end()), reference);
        }
    }
}

TEST(StableVector, KeepsItsItemsInPlaceEvenAsACopy) {
    StableVector<unsigned> first;
    first.push_back(0);
    StableVector<unsigned> copy = first;
    const unsigned* place = &copy[0];
    for (unsigned item = 1; item < 1000; ++item) {
        copy.push_back(item);
    }
    EXPECT_EQ(&copy[0], place);
    EXPECT_EQ(first.size(), 1U);
    ASSERT_EQ(copy.size(), 1000U);
    for (unsigned item = 0; item < 1000; ++item) {
        ASSERT_EQ(copy[item], item);
    }
}

TEST(Ring, KeepsItsOrderAsItGrows) {
    Random random(2);
    Ring<unsigned> ring;
    std::deque<unsigned> reference;
    for (unsigned step = 0; step < 5000; ++step) {
        if (reference.empty() || random.below(5) < 3) {
            ring.push(step);
            reference.push_back(step);
        } else {
            ASSERT_EQ(ring.front(), reference.front());
            ring.pop();
            reference.pop_front();
        }
    }
    EXPECT_EQ(ring.size(), reference.size());
}

}  // namespace
}  // namespace warpscope::test
