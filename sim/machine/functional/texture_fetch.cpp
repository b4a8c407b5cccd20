// What tex, tld4 and txq do, and where suld and sust go.
#include <fmt/core.h>

#include "functional/core.h"
#include "functional/diagnosis.h"
#include "functional/texel.h"
#include "support/bits.h"
#include "support/fp/convert.h"

namespace warpscope {
namespace {

/// One lane's texels. Bit a of a corner's number chooses the upper one along axis a.
struct Footprint {
    std::array<AxisSample, 3> axes = {};
    unsigned corners = 1;
};

constexpr std::array kChannels = {Mode::Red, Mode::Green, Mode::Blue, Mode::Alpha};

bool gathers(const Instruction& instruction) {
    return std::ranges::count(kChannels, instruction.mode) != 0;
}

Footprint footprint_of(const Instruction& instruction, const Texture& texture,
                       const Registers& registers, unsigned lane) {
    const bool whole = instruction.source_type == Type::S32;
    const bool between =
        gathers(instruction) || (!whole && texture.filter == Texture::Filter::Linear);
    Footprint footprint = {.corners = between ? 1U << instruction.dimensions : 1};
    for (unsigned axis = 0; axis < instruction.dimensions; ++axis) {
        const auto word = [&](unsigned source) {
            const Operand operand = instruction.sources[source + axis];
            return static_cast<std::int32_t>(operand.present() ? registers.read_lane(operand, lane)
                                                               : 0);
        };
        // tex1Dfetch reads zeros beyond the ends, whatever the address mode.
        const bool zeros = (instruction.dimensions == 1 && !instruction.layered) ||
                           texture.edge_along(axis) == Texture::Edge::Border;
        const std::int32_t offset = instruction.has_depth() ? 0 : word(3);
        footprint.axes[axis] =
            whole ? sample_index(texture, axis, std::int64_t{word(1)} + offset,
                                 zeros ? Texture::Edge::Border : Texture::Edge::Clamp)
                  : sample_axis(texture, axis, std::bit_cast<float>(word(1)), offset, between);
        if (gathers(instruction) && footprint.axes[axis].fraction == kWholeWeight) {
            footprint.axes[axis] =
                sample_axis(texture, axis, std::bit_cast<float>(word(1)), offset + 1, between);
        }
    }
    // A card samples a row as an image at y = 0, which is halfway into any border along y.
    if (between && instruction.dimensions == 1 && !instruction.layered &&
        texture.edge_along(1) == Texture::Edge::Border) {
        footprint.axes[1] = sample_axis(texture, 1, 0, 0, between);
        footprint.corners = 4;
    }
    if (instruction.layered) {
        const auto layer =  // So a negative one is the last.
            static_cast<std::uint32_t>(registers.read_lane(instruction.sources[3], lane));
        footprint.axes[2] = sample_index(texture, 2, layer, Texture::Edge::Clamp);
    }
    return footprint;
}

void add_traffic(Address address, Traffic& traffic) {
    const std::span<LineAccess> lines = traffic.lines_from(0);
    const SectorMask sector = sector_of(static_cast<std::uint32_t>(address));
    if (const auto known = std::ranges::find(lines, line_of(address), &LineAccess::line);
        known != lines.end()) {
        known->sectors |= sector;
    } else {
        traffic.lines[traffic.line_count++] = {line_of(address), 0, sector, 0, 0};
    }
}

Texel combine(const Instruction& instruction, const Texture& texture, const Footprint& footprint,
              const std::array<StoredTexel, 8>& texels) {
    if (gathers(instruction)) {  // Anticlockwise from the lower left, with y pointing down.
        const auto channel = static_cast<std::size_t>(
            std::ranges::find(kChannels, instruction.mode) - kChannels.begin());
        // Each passes through the filter alone, which flushes a subnormal float.
        const auto of = [&](unsigned corner) {
            return texture.reads_floats() ? filter_texels(texture, {}, {texels[corner]})[channel]
                                          : texels[corner][channel];
        };
        return {of(2), of(3), of(1), of(0)};
    }
    return footprint.corners == 1 ? decode_texel(texture, texels[0])
                                  : filter_texels(texture, footprint.axes, texels);
}

void write_texel(const Instruction& instruction, const Registers& registers, unsigned lane,
                 Texel texel) {
    if (is_half(instruction.type)) {
        for (std::uint32_t& channel : texel) {
            channel = fp::narrow<fp::Half>(std::bit_cast<float>(channel), fp::Round::Nearest);
        }
    }
    if (instruction.type == Type::F16x2) {
        texel = {texel[0] | texel[1] << 16, texel[2] | texel[3] << 16};
    }
    for (unsigned i = 0; i < instruction.vector; ++i) {
        if (instruction.destinations[i].present()) {
            registers.write_lane(instruction.destinations[i], lane, texel[i]);
        }
    }
}

std::uint32_t query(Mode mode, const Texture& texture) {
    switch (mode) {
        case Mode::Width: return texture.width;
        case Mode::Height: return texture.height;
        case Mode::NormalisedCoordinates: return texture.normalised_coordinates ? 1 : 0;
        default: return texture.depth;
    }
}

const Texture& object_of(const Core& core, unsigned slot, unsigned lane, std::uint64_t handle,
                         const DeviceMemory& memory, const char* kind) {
    const Texture* texture = memory.texture(handle);
    if (texture == nullptr) {
        throw KernelFault(
            fault_in_lane(core, slot, lane, fmt::format("{:#x} is not a {} object", handle, kind)));
    }
    return *texture;
}

}  // namespace

/// A surface's x counts bytes, and the instruction's offset is the size of the access.
void Core::locate_in_surface(const Instruction& instruction, unsigned slot, LaneMask lanes,
                             const DeviceMemory& memory) {
    const Registers registers = registers_of(slot);
    for (const unsigned lane : SetBits(lanes)) {
        const Texture& surface =
            object_of(*this, slot, lane, registers.read_lane(instruction.sources[0], lane), memory,
                      "surface");
        const std::int64_t row_bytes = std::int64_t{surface.width} * surface.texel_bytes();
        const std::array<std::int64_t, 3> last = {
            std::max<std::int64_t>(row_bytes - instruction.offset, 0), surface.size_along(1) - 1,
            surface.size_along(2) - 1};
        std::array<std::int64_t, 3> given = {};
        std::array<std::int64_t, 3> nearest = {};
        for (unsigned axis = 0; axis < 3; ++axis) {
            const Operand source = instruction.sources[1 + axis];
            given[axis] =
                static_cast<std::int32_t>(source.present() ? registers.read_lane(source, lane) : 0);
            nearest[axis] = std::clamp<std::int64_t>(given[axis], 0, last[axis]);
        }
        if (given != nearest && instruction.mode == Mode::None) {
            Fault fault = fault_in_lane(
                *this, slot, lane,
                fmt::format("out-of-bounds access at ({},{},{}) of a surface of {} bytes x {} x {}",
                            given[0], given[1], given[2], row_bytes, surface.height,
                            surface.depth));
            fault.kind = Fault::Kind::BadAddress;
            throw KernelFault(std::move(fault));
        }
        registers.write_lane(
            instruction.destinations[0], lane,
            surface.row_at(nearest[1], nearest[2]) + static_cast<Address>(nearest[0]));
        registers.set_predicate(instruction.destinations[1], given == nearest ? kAllLanes : 0,
                                kLaneBits[lane]);
    }
}

void Core::fetch_texels(const Instruction& instruction, unsigned slot, LaneMask lanes,
                        StepContext& context) {
    const Registers registers = registers_of(slot);
    context.traffic.clear();
    context.counters->texture_requests +=
        instruction.opcode == Opcode::Texture && lanes != 0 ? 1 : 0;
    for (const unsigned lane : SetBits(lanes)) {
        const Texture& texture =
            object_of(*this, slot, lane, registers.read_lane(instruction.sources[0], lane),
                      context.memory, "texture");
        if (instruction.opcode == Opcode::TextureQuery) {
            registers.write_lane(instruction.destinations[0], lane,
                                 query(instruction.mode, texture));
            continue;
        }
        const Footprint footprint = footprint_of(instruction, texture, registers, lane);
        std::array<StoredTexel, 8> texels = {};
        for (unsigned corner = 0; corner < footprint.corners; ++corner) {
            const std::int64_t x = footprint.axes[0].index[corner % 2];
            const std::int64_t y = footprint.axes[1].index[corner / 2 % 2];
            const std::int64_t z = footprint.axes[2].index[corner / 4];
            if (std::min({x, y, z}) != AxisSample::kBorder) {
                const Address address =
                    texture.row_at(y, z) + static_cast<Address>(x) * texture.texel_bytes();
                texels[corner] = read_texel(
                    texture, log_.read(context.memory, line_of(address)) + address % kLineBytes);
                add_traffic(address, context.traffic);
                if (place_.check) {
                    checker_.on_lane_read(*this, slot, lane, address, texture.texel_bytes());
                }
            } else {
                texels[corner] = border_texel(texture);
            }
        }
        write_texel(instruction, registers, lane, combine(instruction, texture, footprint, texels));
    }
}

}  // namespace warpscope
