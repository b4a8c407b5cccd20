#include "trace/counters.h"

#include <algorithm>

namespace warpscope {
namespace {

template <std::size_t kSize>
void add_each(std::array<Count, kSize>& sums, const std::array<Count, kSize>& more) {
    for (std::size_t i = 0; i < kSize; ++i) {
        sums[i] += more[i];
    }
}

}  // namespace

void AccessCounters::operator+=(const AccessCounters& other) {
    load_requests += other.load_requests;
    load_sectors += other.load_sectors;
    load_lines += other.load_lines;
    load_bytes += other.load_bytes;
    store_requests += other.store_requests;
    store_sectors += other.store_sectors;
    store_lines += other.store_lines;
    store_bytes += other.store_bytes;
    atomic_requests += other.atomic_requests;
    atomic_sectors += other.atomic_sectors;
    atomic_conflicts += other.atomic_conflicts;
    transactions += other.transactions;
}

void SharedCounters::operator+=(const SharedCounters& other) {
    requests += other.requests;
    wavefronts += other.wavefronts;
    bank_conflicts += other.bank_conflicts;
}

void InstructionCounters::operator+=(const InstructionCounters& other) {
    warp_instructions += other.warp_instructions;
    thread_instructions += other.thread_instructions;
    active_lanes += other.active_lanes;
    branches += other.branches;
    divergent_branches += other.divergent_branches;
    global += other.global;
    local += other.local;
    shared += other.shared;
    add_each(stalls, other.stalls);
}

Count InstructionCounters::resident_cycles() const {
    Count sum = 0;
    for (const Count cycles : stalls) {
        sum += cycles;
    }
    return sum;
}

void CacheCounters::operator+=(const CacheCounters& other) {
    hits += other.hits;
    misses += other.misses;
    merges += other.merges;
    bypasses += other.bypasses;
    write_backs += other.write_backs;
    replays += other.replays;
}

void NetworkCounters::operator+=(const NetworkCounters& other) {
    packets += other.packets;
    flits += other.flits;
    queue_cycles += other.queue_cycles;
    cluster_cycles += other.cluster_cycles;
}

void DramCounters::operator+=(const DramCounters& other) {
    read_bytes += other.read_bytes;
    write_bytes += other.write_bytes;
    row_hits += other.row_hits;
    row_misses += other.row_misses;
    row_conflicts += other.row_conflicts;
    turnarounds += other.turnarounds;
    refreshes += other.refreshes;
}

InstructionCounters Counters::total() const {
    InstructionCounters sum;
    for (const InstructionCounters& instruction : instructions) {
        sum += instruction;
    }
    return sum;
}

void Counters::operator+=(const Counters& other) {
    instructions.resize(std::max(instructions.size(), other.instructions.size()));
    for (std::size_t pc = 0; pc < other.instructions.size(); ++pc) {
        instructions[pc] += other.instructions[pc];
    }
    warps += other.warps;
    divergent_warps += other.divergent_warps;
    finished_warps += other.finished_warps;
    finished_blocks += other.finished_blocks;
    active_sm_cycles += other.active_sm_cycles;
    icache += other.icache;
    l1 += other.l1;
    l2 += other.l2;
    requests += other.requests;
    replies += other.replies;
    dram += other.dram;
    constant += other.constant;
    texture += other.texture;
    constant_requests += other.constant_requests;
    texture_requests += other.texture_requests;
    async_copies += other.async_copies;
    shared_atomics += other.shared_atomics;
    async_bytes += other.async_bytes;
    code_prefetches += other.code_prefetches;
    far_hits += other.far_hits;
    yields += other.yields;
    dual_issues += other.dual_issues;
    longest_wait = std::max(longest_wait, other.longest_wait);
    register_reads += other.register_reads;
    register_conflicts += other.register_conflicts;
    add_each(unit_instructions, other.unit_instructions);
    add_each(gpc_blocks, other.gpc_blocks);
}

}  // namespace warpscope
