#include "functional/launch_image.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "functional/device_memory.h"

namespace warpscope {
namespace {

std::uint64_t value_of(const Constant& constant, const LaunchImage& image) {
    std::uint64_t value = 0;
    switch (constant.kind) {
        case Constant::Kind::Parameter:
            std::memcpy(&value, &image.request.parameters[static_cast<std::size_t>(constant.value)],
                        sizeof(std::uint32_t) * constant.rows);
            return value;
        case Constant::Kind::BlockDim: return image.request.block[constant.index];
        case Constant::Kind::GridDim: return image.request.grid[constant.index];
        case Constant::Kind::Variable: return image.variables[constant.index] + constant.value;
        case Constant::Kind::DynamicShared: return image.kernel.shared_bytes + constant.value;
        default: return constant.value;
    }
}

}  // namespace

LaunchImage::LaunchImage(std::shared_ptr<const Program> loaded, LaunchRequest launch,
                         std::span<const Address> addresses, std::uint32_t launch_number)
    : program(std::move(loaded)),
      request(std::move(launch)),
      variables(addresses.begin(), addresses.end()),
      kernel(program->kernels[request.kernel]),
      number(launch_number),
      warps_per_block(divide_up(static_cast<unsigned>(request.block.volume()), kWarpSize)),
      shared_bytes(static_cast<std::uint32_t>(kernel.shared_bytes + request.dynamic_shared_bytes)),
      cluster(cluster_of(request, kernel).value_or(Dim3())),
      cluster_blocks(static_cast<unsigned>(cluster.volume())),
      has_cluster_barrier(
          std::ranges::count(kernel.code, Opcode::ClusterBarrier, &Instruction::opcode) != 0),
      sends_mail(cluster_blocks > 1 || has_cluster_barrier),
      thread_ids(warps_per_block) {
    for (const Constant& constant : kernel.constants) {
        const std::uint64_t value = value_of(constant, *this);
        for (unsigned half = 0; half < constant.rows; ++half) {
            constants.emplace_back().fill(static_cast<std::uint32_t>(value >> (32 * half)));
        }
    }
    operations.reserve(kernel.code.size());
    for (Pc pc = 0; pc < kernel.code.size(); ++pc) {
        operations.push_back(operation_at(*this, pc));
    }
    for (unsigned thread = 0; thread < request.block.volume(); ++thread) {
        const Dim3 id = request.block.at(thread);
        for (unsigned axis = 0; axis < 3; ++axis) {
            thread_ids[thread / kWarpSize][axis][thread % kWarpSize] = id[axis];
        }
    }
}

void LaunchImage::compact_by(const std::shared_ptr<const CompactionPlan>& plan) {
    if (plan && warps_per_block > 1 && !sends_mail &&
        std::ranges::count(plan->branches, CompactionPlan::Branch::Block) != 0) {
        compaction = plan;
    }
}

Dim3 LaunchImage::block_at(std::uint64_t index) const {
    const Dim3 grid = request.grid;
    index = repeats == 1 ? index : index % grid.volume();
    if (cluster_blocks == 1) {
        return grid.at(index);
    }
    const Dim3 outer =
        Dim3{grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z}.at(index / cluster_blocks);
    const Dim3 inner = cluster.at(index % cluster_blocks);
    return {outer.x * cluster.x + inner.x, outer.y * cluster.y + inner.y,
            outer.z * cluster.z + inner.z};
}

std::vector<std::uint64_t> LaunchImage::read_constants(const DeviceMemory& memory) const {
    std::vector<std::uint64_t> values;
    for (const Constant& constant : kernel.constants) {
        if (constant.kind == Constant::Kind::Memory) {
            const std::vector<std::byte> bytes = memory.read(
                variables[constant.index] + constant.value, sizeof(std::uint32_t) * constant.rows);
            std::memcpy(&values.emplace_back(), bytes.data(), bytes.size());
        }
    }
    return values;
}

void LaunchImage::bind(std::vector<std::uint64_t> values) {
    from_memory = std::move(values);
    auto value = from_memory.begin();
    for (std::size_t row = 0; const Constant& constant : kernel.constants) {
        if (constant.kind == Constant::Kind::Memory) {
            for (unsigned half = 0; half < constant.rows; ++half) {
                constants[row + half].fill(static_cast<std::uint32_t>(*value >> (32 * half)));
            }
            ++value;
        }
        row += constant.rows;
    }
}

}  // namespace warpscope
