// Copies over the link, fills and copies within DRAM, and prefetches of managed pages. Each holds
// an engine for its time, and takes effect when that ends.
#include <algorithm>

#include "gpu/device.h"
#include "support/digest.h"

namespace warpscope {
namespace {

using Path = CopyEngines::Path;

/// Of a very large copy, the start of each later page stands for the page.
std::string digest_of(const PagedBytes& data) {
    constexpr Bytes kReadInFull = Bytes{16} << 20;
    constexpr std::size_t kStartBytes = 1024;
    Digest digest;
    data.for_each_piece([&](Bytes offset, std::span<const std::byte> bytes, auto) {
        const std::string_view piece(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        digest.add(offset < kReadInFull ? piece : piece.substr(0, kStartBytes));
    });
    return digest.text();
}

}  // namespace

RemoteMemory* Device::remote() {
    auto* active = std::get_if<TimedMachine>(&machine);
    return active == nullptr ? nullptr : &active->remote();
}

void Device::move_pages(Address address, Bytes bytes, bool to_device) {
    if (remote() != nullptr) {
        remote()->move(physical_of(address), bytes, to_device);
    }
}

bool Device::try_transfer(const TransferCommand& transfer, std::size_t index) {
    const Path path = CopyEngines::path_to(transfer.to_device);
    if (!engines_.is_free(path)) {
        return false;
    }
    // A slice is reported with those before it, which were its stream's last transfer.
    std::size_t place = transfer.continues ? transfers.size() : 0;
    while (place != 0 && transfers[place - 1].stream != transfer.stream) {
        --place;
    }
    if (place != 0) {
        transfers.open(--place).bytes += transfer.bytes;
    } else {
        place = transfers.size();
        transfers.push_back({transfer.buffer.name, transfer.to_device, transfer.bytes,
                             transfer.stream, now(), 0, transfer.buffer.address + transfer.offset,
                             transfer.where, transfer.host});
        if (transfer.to_device && !options.functional) {
            transfers.open(place).digest =
                transfer.pinned == 0
                    ? digest_of(transfer.data)
                    : digest_of(memory.share(transfer.pinned, transfer.bytes / transfer.rows));
        }
    }
    const LinkConfig& link = log->config().link;
    const Cycle cycles = (transfer.continues ? 0 : link.latency_cycles) +
                         engines_.cycles_for(path, transfer.bytes,
                                             transfer.is_pageable ? link.pageable_percent : 100);
    start_job({path, index, place}, ideal_cycles(transfer, place, cycles));
    return true;
}

/// The driver does these with a kernel, so they have its latency.
bool Device::try_fill(const FillCommand& fill, std::size_t index) {
    if (!engines_.is_free(Path::Dram)) {
        return false;
    }
    const GpuConfig& config = log->config();
    const bool has_gaps = fill.rows > 1 && fill.pitch != fill.bytes;
    const Bytes written =
        fill.rows * (has_gaps ? round_up<Bytes>(fill.bytes, config.dram.burst_bytes) : fill.bytes);
    Cycle cycles = (fill.continues ? 0 : config.chip.launch_latency_cycles) +
                   engines_.cycles_for(Path::Dram, fill.source != 0 ? 2 * written : written,
                                       config.dram.copy_percent);
    if (fill.source != 0 && remote() != nullptr && is_managed(fill.source)) {
        const Bytes extent = (fill.rows - 1) * fill.source_pitch + fill.bytes;
        cycles += engines_.cycles_for(
            Path::ToDevice, remote()->bytes_to_move(physical_of(fill.source), extent, true),
            config.link.fault_percent);
        move_pages(fill.source, extent, true);
    }
    start_job({Path::Dram, index}, cycles);
    return true;
}

bool Device::try_migrate(const MigrateCommand& pages, std::size_t index) {
    const Allocation& part = pages.part;
    const Bytes bytes = remote() == nullptr ? 0
                                            : remote()->bytes_to_move(physical_of(part.address),
                                                                      part.bytes, pages.to_device);
    if (bytes == 0 || pages.stream == kHostStream) {
        move_pages(part.address, part.bytes, pages.to_device);
        streams.finish(index);
        return true;
    }
    const Path path = CopyEngines::path_to(pages.to_device);
    if (!engines_.is_free(path)) {
        return false;
    }
    transfers.push_back({part.name, pages.to_device, bytes, pages.stream, now()});
    start_job({path, index, transfers.size() - 1},
              log->config().link.latency_cycles + engines_.cycles_for(path, bytes, 100));
    return true;
}

void Device::start_job(const CopyEngines::Job& job, Cycle cycles) {
    streams.start(job.command);
    if (options.functional) {
        return finish_job(job);
    }
    const Cycle end = now() + std::max<Cycle>(cycles, 1);
    engines_.start(job, end, timed()->usage());
    if (job.path != Path::Dram) {
        TransferResult& transfer = transfers.open(job.transfer);
        transfer.cycles = end - transfer.start_cycle;
    }
}

void Device::finish_jobs() {
    while (engines_.next_end() <= now()) {
        if (const auto job = engines_.take_ended(now(), timed()->usage())) {
            finish_job(*job);
        }
    }
}

void Device::finish_job(const CopyEngines::Job& job) {
    if (const auto* transfer = log->find<TransferCommand>(job.command)) {
        finish_transfer(*transfer, job.command);
    } else if (const auto* pages = log->find<MigrateCommand>(job.command)) {
        move_pages(pages->part.address, pages->part.bytes, pages->to_device);
    } else {
        finish_fill(*log->find<FillCommand>(job.command));
    }
    if (job.path != Path::Dram) {
        TransferResult& transfer = transfers.open(job.transfer);
        transfer.cycles = now() - transfer.start_cycle;
        pack_transfer(job.transfer);
    }
    streams.finish(job.command);
}

void Device::pack_transfer(std::size_t place) {
    const TransferResult& transfer = transfers.open(place);
    transfers.pack(place, std::uint64_t{transfer.where.line} << 1 | (transfer.to_device ? 1 : 0));
}

void Device::finish_transfer(const TransferCommand& transfer, std::size_t index) {
    const Bytes row_bytes = transfer.bytes / transfer.rows;
    const auto delivered = std::make_shared<PagedBytes>(transfer.buffer.address + transfer.offset);
    for (std::size_t row = 0; row < transfer.rows; ++row) {
        const Address start = transfer.buffer.address + transfer.offset + row * transfer.pitch;
        const Address pinned = transfer.pinned + row * transfer.pinned_pitch;
        if (transfer.pinned != 0 && transfer.to_device) {
            write(start, memory.share(pinned, row_bytes));
        } else if (transfer.pinned != 0) {
            memory.write(pinned, memory.share(start, row_bytes));
        } else if (transfer.to_device) {
            write(start, transfer.data.part(row * row_bytes, row_bytes));
        } else if (transfer.delivers) {
            delivered->append(memory.share(start, row_bytes));
        }
        if (transfer.to_device && is_managed(start)) {
            move_pages(start, row_bytes, true);
        }
    }
    if (transfer.delivers) {
        deliveries.push_back({index, wall_clock(), delivered});
    }
}

void Device::finish_fill(const FillCommand& fill) {
    for (Bytes row = 0; row < fill.rows; ++row) {
        const Address start = fill.destination + row * fill.pitch;
        write(start, fill.source != 0
                         ? memory.share(fill.source + row * fill.source_pitch, fill.bytes)
                         : PagedBytes::filled(start, fill.bytes, fill.value));
        if (is_managed(start)) {
            move_pages(start, fill.bytes, true);
        }
    }
}

bool Device::is_managed(Address address) const {
    const Allocation* buffer = memory.owner_of(address);
    return buffer != nullptr && buffer->placement == Placement::Managed;
}

void Device::write(Address address, const PagedBytes& data) {
    memory.write(address, data);
    if (auto* active = std::get_if<TimedMachine>(&machine)) {
        active->note_copy(address, data.size());
    }
}

}  // namespace warpscope
