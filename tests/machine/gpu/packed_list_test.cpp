// Packed strings, against a plain vector of the same ones.
#include "gpu/packed_list.h"

#include "harness/testing.h"
#include "support/random.h"

namespace warpscope::test {
namespace {

TEST(PackedStrings, GiveBackWhatWasSetAndACopyKeepsItsOwn) {
    Random random(7);
    PackedStrings packed;
    std::vector<std::string> plain;
    std::vector<std::pair<PackedStrings, std::vector<std::string>>> copies;
    std::array<std::string, 3> latest;
    for (unsigned turn = 0; turn < 1500; ++turn) {
        const std::uint32_t kind = random.below(3);
        std::string& bytes = latest[kind];
        bytes.resize(random.below(10) == 0 ? random.below(700) : bytes.size());
        for (unsigned edits = random.below(8); edits != 0 && !bytes.empty(); --edits) {
            const std::size_t at = random.below(static_cast<std::uint32_t>(bytes.size()));
            const std::size_t count =
                std::min<std::size_t>(bytes.size() - at, 1U << random.below(9));
            bytes.replace(at, count, count, static_cast<char>(random.below(4) * 85));
        }
        const auto size = static_cast<std::uint32_t>(plain.size());
        const std::size_t index = random.below(4) == 0 ? random.below(size) : size;
        plain.resize(std::max<std::size_t>(size, index + 1));
        plain[index] = bytes;
        packed.set(index, kind, bytes);
        if (turn % 300 == 299) {
            copies.emplace_back(packed, plain);
        }
    }
    for (const auto& [own, expected] : copies) {
        for (std::size_t index = 0; index < expected.size(); ++index) {
            const std::size_t most = random.below(200);
            ASSERT_EQ(own.at(index), expected[index]) << index;
            ASSERT_EQ(own.at(index, most), expected[index].substr(0, most)) << index;
        }
    }
}

}  // namespace
}  // namespace warpscope::test
