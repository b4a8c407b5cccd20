#include "trace/counters.h"

#include <algorithm>

namespace warpscope {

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
    for (std::size_t i = 0; i < kStallCount; ++i) {
        stalls[i] += other.stalls[i];
    }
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
    replays += other.replays;
}

void NetworkCounters::operator+=(const NetworkCounters& other) {
    packets += other.packets;
    flits += other.flits;
    queue_cycles += other.queue_cycles;
}

void DramCounters::operator+=(const DramCounters& other) {
    read_bytes += other.read_bytes;
    write_bytes += other.write_bytes;
    row_hits += other.row_hits;
    row_misses += other.row_misses;
    row_conflicts += other.row_conflicts;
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
}

}  // namespace warpscope
