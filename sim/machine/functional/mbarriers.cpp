// What the mbarrier instructions do, and how a warp sleeps on one.
#include <fmt/core.h>

#include <cstring>

#include "functional/diagnosis.h"
#include "functional/mbarrier.h"
#include "functional/memory_instruction.h"
#include "support/bits.h"

namespace warpscope {
namespace {

/// NVIDIA does not say after how long try_wait gives up. The lanes that were left behind at a
/// branch can run only between its attempts.
constexpr Cycle kLongestSleep = 1024;

bool arrives_after_copies(Mode mode) {
    return mode == Mode::ArriveAfterCopies || mode == Mode::CountedAfterCopies;
}

}  // namespace

std::string Mbarrier::apply(Mode mode, std::uint64_t value) {
    if (value > kMaxCount || (value == 0 && mode == Mode::Init)) {
        return fmt::format("an mbarrier's counts run from 1 to {}, not {}", kMaxCount, value);
    }
    if (mode == Mode::Init || mode == Mode::Invalidate) {
        *this = expecting(mode == Mode::Init ? value : 0);
        return "";
    }
    if (!is_initialised() && pending_ == 0) {
        return "the mbarrier has not been initialised";
    }
    if (mode == Mode::Complete) {
        bytes_ -= value;
        arrive(0);
        return "";
    }
    if (mode == Mode::Expect || mode == Mode::ArriveExpect || mode == Mode::DropExpect) {
        bytes_ += std::exchange(value, mode == Mode::Expect ? 0 : 1);
    }
    pending_ += mode == Mode::ArriveAfterCopies ? 1 : 0;
    if (value > pending_) {
        return fmt::format("the mbarrier awaits {}, and gets {}", counted(pending_, "more arrival"),
                           value);
    }
    expected_ -= mode == Mode::Drop || mode == Mode::DropExpect ? value : 0;
    if (!arrives_after_copies(mode)) {
        arrive(value);
    }
    return "";
}

std::string Mbarrier::describe() const {
    if (!is_initialised()) {
        return "has not been initialised";
    }
    const std::uint64_t awaited = bytes_ & kBytesMask;
    const std::string arrivals =
        fmt::format("has had {} of its {}", expected_ - std::min(pending_, expected_),
                    counted(expected_, "arrival"));
    if (awaited > kBytesMask / 2) {
        return fmt::format("{}, and {} more than it was told to expect", arrivals,
                           counted(kBytesMask + 1 - awaited, "byte"));
    }
    return awaited == 0 ? arrivals : arrivals + ", and still expects " + counted(awaited, "byte");
}

void MemoryInstruction::use_mbarriers(LaneMask lanes) {
    if (instruction_.tests_mbarrier()) {
        return test_mbarriers(lanes);
    }
    Core::Warp& warp = core_.warps_[slot_];
    for (const unsigned lane : SetBits(lanes)) {
        Mbarrier barrier(core_.shared_of(slot_) + low_[lane]);
        const std::uint64_t before = barrier.word();
        if (const std::string flaw = barrier.apply(instruction_.mode, mbarrier_operand(lane));
            !flaw.empty()) {
            refuse(lane, flaw);
        }
        if (arrives_after_copies(instruction_.mode) && context_.copies_in_flight) {
            warp.late_arrivals.push_back(low_[lane]);
            ++context_.late_arrivals;
        } else if (arrives_after_copies(instruction_.mode)) {
            barrier.arrive(1);
        }
        core_.store_mbarrier(warp.block, low_[lane], barrier);
        if (instruction_.destinations[0].present()) {
            registers_.write_lane(instruction_.destinations[0], lane, before);
        }
    }
}

std::uint64_t MemoryInstruction::mbarrier_operand(unsigned lane) const {
    const Operand operand = instruction_.sources[1];
    return operand.present() ? registers_.read_lane(operand, lane) : 1;
}

void MemoryInstruction::test_mbarriers(LaneMask lanes) {
    const LaneMask failed =
        lanes & lanes_where([&](unsigned lane) {
            const std::uint64_t given = mbarrier_operand(lane);
            return (lanes & kLaneBits[lane]) != 0 &&
                   Mbarrier(core_.shared_of(slot_) + low_[lane]).phase() ==
                       (instruction_.mode == Mode::TestState ? Mbarrier(given).phase() : given & 1);
        });
    registers_.set_predicate(instruction_.destinations[0], ~failed, lanes);
    const auto alike = [this](LaneMask some) {
        return some &
               lanes_where([&](unsigned lane) { return low_[lane] == low_[lowest_bit(some)]; });
    };
    Core::Warp& warp = core_.warps_[slot_];
    const Pc pc = warp.stack.pc();
    for (LaneMask left = lanes & ~failed; left != 0 && core_.place_.check; left &= ~alike(left)) {
        core_.checker_.on_phase_seen(core_, slot_, pc, low_[lowest_bit(left)]);
    }
    if (failed == 0) {
        warp.awaited = {};
        return;
    }
    warp.awaited = {pc, low_[lowest_bit(failed)], warp.awaited.failures + 1};
    context_.gives_way = true;
    if (context_.is_timed && instruction_.suspends && alike(failed) == lanes) {
        core_.mail_.sleeps.push_back(
            {slot_, pc, lanes, warp.awaited.offset, context_.now + kLongestSleep});
        context_.sleeps = true;
    }
}

void Core::store_mbarrier(unsigned block, std::uint32_t offset, const Mbarrier& barrier) {
    std::byte* place = shared_of_block(block) + offset;
    const bool completes = Mbarrier(place).phase() != barrier.phase();
    const std::uint64_t word = barrier.word();
    std::memcpy(place, &word, sizeof word);
    if (!completes) {
        return;
    }
    if (place_.check) {
        checker_.on_phase(*image_, block, offset);
    }
    for (Sleep& sleep : mail_.sleeps) {
        if (warps_[sleep.slot].block == block && sleep.offset == offset && sleep.until != 0) {
            sleep.until = 0;
            warps_[sleep.slot].awaited = {};
            registers_of(sleep.slot)
                .set_predicate(image_->kernel.code[sleep.pc].destinations[0], kAllLanes,
                               sleep.lanes);
            if (place_.check) {
                checker_.on_phase_seen(*this, sleep.slot, sleep.pc, offset);
            }
        }
    }
}

void Core::complete_arrivals(unsigned slot, unsigned count) {
    std::vector<std::uint32_t>& offsets = warps_[slot].late_arrivals;
    for (const std::uint32_t offset : std::span(offsets).first(count)) {
        Mbarrier barrier(shared_of(slot) + offset);
        barrier.arrive(1);
        store_mbarrier(warps_[slot].block, offset, barrier);
    }
    offsets.erase(offsets.begin(), offsets.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace warpscope
