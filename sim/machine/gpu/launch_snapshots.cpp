#include "gpu/launch_snapshots.h"

#include <algorithm>
#include <bit>

namespace warpscope {
namespace {

constexpr std::size_t kMostKept = 4;
/// A snapshot holds every page that later launches write, so a large memory gets only one.
constexpr Bytes kLargeMemory = Bytes{128} << 20;
constexpr Cycle kLeastShare = 50;
/// So many snapshots are taken each time that a kernel's launches double.
constexpr std::uint64_t kTakenInADoubling = 8;

/// Of the two neighbours that stand for least, the larger stands for both.
void merge_lightest(std::vector<LaunchSnapshots::Kept>& kept) {
    const auto pair_from = [&](std::size_t first) {
        const bool have_ended = kept[first].cycles != 0 && kept[first + 1].cycles != 0;
        return have_ended ? kept[first].cycles + kept[first + 1].cycles : kNever;
    };
    std::size_t first = 0;
    for (std::size_t other = 1; other + 1 < kept.size(); ++other) {
        first = pair_from(other) < pair_from(first) ? other : first;
    }
    if (const Cycle both = pair_from(first); both != kNever) {
        const std::size_t lighter = kept[first].cycles > kept[first + 1].cycles ? first + 1 : first;
        kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(lighter));
        kept[first].cycles = both;
    }
}

}  // namespace

bool LaunchSnapshots::note_beginning(const Kernel& kernel) {
    const std::uint64_t earlier = series_[&kernel].launches++;
    return earlier % std::bit_floor(earlier / kTakenInADoubling | 1) == 0;
}

void LaunchSnapshots::add(LaunchSnapshot snapshot) {
    Series& series = series_[&snapshot.command.image->kernel];
    snapshot.has_run = series.launches > 1;
    series.kept.push_back({std::make_shared<LaunchSnapshot>(std::move(snapshot))});
}

void LaunchSnapshots::note_end(const LaunchResult& launch, std::uint32_t index) {
    Series& own = series_[&launch.kernel()];
    own.cycles += launch.cycles;
    cycles_ += launch.cycles;
    const auto latest = std::find_if(own.kept.rbegin(), own.kept.rend(), [&](const Kept& kept) {
        return kept.snapshot->index == index || (kept.snapshot->index < index && kept.cycles != 0);
    });
    if (latest != own.kept.rend()) {
        latest->cycles += launch.cycles;
        if (own.kept.size() > kMostKept ||
            (own.kept.size() > 1 && latest->snapshot->memory.footprint(nullptr) > kLargeMemory)) {
            merge_lightest(own.kept);
        }
    }
    for (auto& [kernel, series] : series_) {
        if (series.cycles * kLeastShare < cycles_ && kernel != &launch.kernel()) {
            std::erase_if(series.kept, [](const Kept& kept) { return kept.cycles != 0; });
        }
    }
}

std::vector<LaunchSnapshots::Kept> LaunchSnapshots::of(const Kernel& kernel) const {
    const auto series = series_.find(&kernel);
    if (series == series_.end() || series->second.cycles * kLeastShare < cycles_) {
        return {};
    }
    std::vector<Kept> ended = series->second.kept;
    std::erase_if(ended, [](const Kept& kept) { return kept.cycles == 0; });
    return ended;
}

const LaunchSnapshot* LaunchSnapshots::find(const Kernel& kernel, std::uint32_t index) const {
    if (const auto series = series_.find(&kernel); series != series_.end()) {
        for (const Kept& kept : series->second.kept) {
            if (kept.snapshot->index == index) {
                return kept.snapshot.get();
            }
        }
    }
    return nullptr;
}

}  // namespace warpscope
