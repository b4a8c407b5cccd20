// A soft copy holds the memory as it was, for as long as its old pages fit in the spare room.
#include "functional/device_memory.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

constexpr Address kSoftBuffer = Address{1} << kBufferNumberShift;
/// 40 MiB, which leaves 40 pages to spare.
constexpr unsigned kSoftPages = 640;

void write_pages(DeviceMemory& memory, unsigned count, std::byte value) {
    for (Bytes page = 0; page < count; ++page) {
        *memory.writable_line(line_of(kSoftBuffer + page * DeviceMemory::kPageBytes)) = value;
    }
}

TEST(SoftCopies, LastUntilTheirOldPagesOutgrowTheSpareRoom) {
    DeviceMemory memory;
    memory.add({"buffer", kSoftBuffer, Bytes{kSoftPages} * DeviceMemory::kPageBytes});
    const DeviceMemory::SoftCopyName empty = memory.make_soft_copy();
    write_pages(memory, kSoftPages, std::byte{1});
    const DeviceMemory::SoftCopyName ones = memory.make_soft_copy();
    write_pages(memory, 30, std::byte{2});
    ASSERT_NE(memory.soft_copy(empty), nullptr);
    ASSERT_NE(memory.soft_copy(ones), nullptr);
    EXPECT_EQ(memory.soft_copy(empty)->read(kSoftBuffer, 1).at(0), std::byte{0});
    EXPECT_EQ(memory.soft_copy(ones)->read(kSoftBuffer, 1).at(0), std::byte{1});
    EXPECT_EQ(memory.soft_copy(nullptr), nullptr);

    write_pages(memory, 41, std::byte{3});
    EXPECT_EQ(memory.soft_copy(ones), nullptr);
    EXPECT_EQ(memory.shared_page(Bytes{100} * DeviceMemory::kPageBytes).use_count(), 1);

    const DeviceMemory::SoftCopyName last = memory.make_soft_copy();
    memory.free(kSoftBuffer);
    EXPECT_EQ(memory.soft_copy(last), nullptr);
}

}  // namespace
}  // namespace warpscope::test
