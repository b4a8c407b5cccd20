// The opcodes, and the one table of what each is: its unit, its latency class and its effects.
#pragma once

#include <cstdint>

#include "isa/unit.h"
#include "support/enum_table.h"

namespace warpscope {

// clang-format off
/// Operands are in PTX order, destinations and sources apart, unless a comment says otherwise.
enum class Opcode : std::uint8_t {
    // Computed within the warp.
    Mov,
    Pack,    ///< mov d, {a, b, ...}: `type` is the type of the whole.
    Unpack,  ///< mov {a, b, ...}, s: `type` is the type of the whole.
    Cvt,     ///< From `source_type` to `type`. A packed `type` may take two sources, high first.
    CvtPack,
    Add, Sub, Mul, Mad, Mul24, Mad24, Sad, Dp4a, Dp2a, Div, Rem, Abs, Neg, Min, Max,
    Fma,  ///< PTX's floating-point mad arrives as this too. A floating-point Mad rounds twice.
    Rcp, Sqrt, Rsqrt, Sin, Cos, Lg2, Ex2, Tanh, Copysign, Testp,
    And, Or, Xor, Not, Cnot, Lop3, Shl, Shr, Shf, Prmt, Popc, Clz, Bfind, Brev, Fns, Szext, Bmsk,
    Bfe, Bfi,
    Setp,  ///< An optional second destination, and a third source when `combine` is set.
    Set,   ///< Compares two of `source_type`.
    Selp, Slct, Isspacep,
    Shfl,  ///< An optional second destination. The last source of these five is a member mask.
    Vote, Match, Redux, Elect,
    Activemask,
    /// Takes the time of one instruction of a sequence, whose last gives the result. Its `type`
    /// and `mode` choose the unit: Approx for the SFU, Sync for a branch, and Lo or Hi for a product of integers.
    Step,
    ReadSpecial,    ///< mov d, %special.
    MatrixProduct,  ///< mma and wmma.mma. Its operands are the kernel's operand list `target`.
    /// wgmma.mma_async. Sources: A's descriptor or none, B's, and whether the old sums count. Its
    /// operand list reads A if that is in registers, and then the sums if they may count.
    WarpgroupProduct,
    MapAddress,  ///< mapa, or getctarank when there is no second source.
    TextureQuery,
    /// tex and tld4. Sources: the texture, x, y, and then z, the layer, or offsets to x and y.
    Texture,
    /// The first step of suld and sust, with sources as for a texture. It gives the address, and a
    /// predicate that says whether to use it.
    SurfaceAddress,

    // The first source is the base address, of one row or two; `offset` is added to it.
    Load,    ///< A destination for each of the `vector` elements.
    Store,   ///< After the address, a source for each of the `vector` elements.
    Atomic,  ///< atom, or red when there is no destination. cas has all it compares first.
    /// cp.async. Then the shared address, to which `target` is added, and a size or a predicate.
    CopyAsync,
    Mbarrier,

    /// cp.async.bulk. See BulkOperands. A tensor's coordinates are its operand list.
    BulkCopy,
    /// Closes a group of bulk copies, or by `mode` of products.
    GroupCommit,
    GroupWait,  ///< Until at most `offset` such groups are pending.

    Branch,   ///< The lanes that pass the guard go to `target`.
    Jump,     ///< The source is an index into the kernel's jump table `target`. Never guarded.
    Exit,     ///< Also ret in a kernel's own body.
    Barrier,  ///< Sources: the barrier, a thread count or none, and the predicate of bar.red.
    ClusterBarrier,
    Fence,    ///< membar and fence.
    CopyWait,  ///< Until at most `offset` groups of copies are pending; for all of them if it is -1.
    Trap,
    Print,     ///< A call of vprintf.
    Assert,    ///< A call of __assertfail.
    DriverCall,  ///< malloc, free, or the device runtime. Each source holds two words of arguments.
    WarpSync,  ///< bar.warp.sync.
    CopyCommit,
    Nop,  ///< Takes an issue slot only: nanosleep, setmaxnreg, and cache hints.
};
// clang-format on
WARPSCOPE_UNORDERED(Opcode);

struct OpcodeTraits {
    /// Which handlers in functional/compute give its result. The core itself runs the others.
    enum class Family : std::uint8_t {
        Other,
        Movement,
        Conversion,
        Arithmetic,
        Bitwise,
        Comparison,
        Collective,
    };

    /// When an instruction goes to another unit than its opcode's.
    enum class Steering : std::uint8_t {
        Stays,     ///< Never.
        ByType,    ///< Floats go to the FP32 or the FP64 unit.
        BySource,  ///< Likewise, by the source type.
        ByBoth,    ///< A double on either side goes to the FP64 unit, and other floats to the SFU.
        ByMode,    ///< An approximation goes to the SFU.
        BySpace,   ///< A parameter is an operand, and a read-only load may take the texture path.
    };

    enum class Latency : std::uint8_t {
        Fixed,     ///< Its unit's.
        Wordwise,  ///< Likewise, but a 64-bit type holds the 32-bit integer unit twice as long.
        Tiled,     ///< It holds its unit in proportion to the matrices' size.
        Queued,    ///< Queues and caches decide.
    };

    static constexpr unsigned kPure = 1;       ///< It may be dropped if its results are unused.
    static constexpr unsigned kMemory = 2;     ///< Its first source is an address.
    static constexpr unsigned kShareable = 4;  ///< That is in global or in shared memory.
    static constexpr unsigned kControl = 8;    ///< The next in the code may not be the next to run.
    static constexpr unsigned kMeets = 16;     ///< It waits for other lanes of the warp.
    static constexpr unsigned kDrains = 32;    ///< Out of order, all before it must have finished.
    static constexpr unsigned kPinned = 64;    ///< Lowering moves nothing across it.
    static constexpr unsigned kBackground = 128;  ///< It starts or awaits work that no warp does.

    Family family = Family::Other;
    Unit unit = Unit::Integer;
    Steering steering = Steering::Stays;
    Latency latency = Latency::Fixed;
    std::uint8_t effects = 0;

    constexpr bool has(unsigned effect) const { return (effects & effect) != 0; }

    static constexpr OpcodeTraits row(Opcode opcode);
};

// clang-format off
// NOLINTNEXTLINE(readability-function-size): a line for each opcode.
constexpr OpcodeTraits OpcodeTraits::row(Opcode opcode) {
    using enum Family;
    using enum Unit;
    using enum Steering;
    using enum Latency;
    // NOLINTBEGIN(bugprone-branch-clone)
    switch (opcode) {
        case Opcode::Mov:           return {Movement,   Integer,   Stays,    Fixed,    kPure};
        case Opcode::Pack:          return {Movement,   Integer,   Stays,    Fixed,    kPure};
        case Opcode::Unpack:        return {Movement,   Integer,   Stays,    Fixed,    kPure};
        case Opcode::Cvt:           return {Conversion, Integer,   ByBoth,   Fixed,    kPure};
        case Opcode::CvtPack:       return {Conversion, Integer,   Stays,    Fixed,    kPure};
        case Opcode::Add:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Sub:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Mul:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Mad:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Mul24:         return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Mad24:         return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Sad:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Dp4a:          return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Dp2a:          return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Div:           return {Arithmetic, Divide,    ByMode,   Fixed,    kPure};
        case Opcode::Rem:           return {Arithmetic, Divide,    ByMode,   Fixed,    kPure};
        case Opcode::Abs:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Neg:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Min:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Max:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Fma:           return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Rcp:           return {Arithmetic, Divide,    ByMode,   Fixed,    kPure};
        case Opcode::Sqrt:          return {Arithmetic, Divide,    ByMode,   Fixed,    kPure};
        case Opcode::Rsqrt:         return {Arithmetic, Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Sin:           return {Arithmetic, Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Cos:           return {Arithmetic, Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Lg2:           return {Arithmetic, Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Ex2:           return {Arithmetic, Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Tanh:          return {Arithmetic, Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Copysign:      return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Testp:         return {Arithmetic, Integer,   ByType,   Wordwise, kPure};
        case Opcode::And:           return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Or:            return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Xor:           return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Not:           return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Cnot:          return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Lop3:          return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Shl:           return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Shr:           return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Shf:           return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Prmt:          return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Popc:          return {Bitwise,    Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Clz:           return {Bitwise,    Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Bfind:         return {Bitwise,    Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Brev:          return {Bitwise,    Sfu,       Stays,    Fixed,    kPure};
        case Opcode::Fns:           return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Szext:         return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Bmsk:          return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Bfe:           return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Bfi:           return {Bitwise,    Integer,   Stays,    Wordwise, kPure};
        case Opcode::Setp:          return {Comparison, Integer,   ByType,   Wordwise, kPure};
        case Opcode::Set:           return {Comparison, Integer,   BySource, Wordwise, kPure};
        case Opcode::Selp:          return {Movement,   Integer,   Stays,    Wordwise, kPure};
        case Opcode::Slct:          return {Movement,   Integer,   Stays,    Wordwise, kPure};
        case Opcode::Isspacep:      return {Movement,   Integer,   Stays,    Fixed,    kPure};
        case Opcode::Shfl:          return {Collective, Sfu,       Stays,    Fixed,    kMeets | kPinned};
        case Opcode::Vote:          return {Collective, Integer,   Stays,    Fixed,    kMeets | kPinned};
        case Opcode::Match:         return {Collective, Sfu,       Stays,    Fixed,    kMeets | kPinned};
        case Opcode::Redux:         return {Collective, Sfu,       Stays,    Fixed,    kMeets | kPinned};
        case Opcode::Elect:         return {Collective, Integer,   Stays,    Fixed,    kMeets | kPinned};
        case Opcode::Activemask:    return {Collective, Integer,   Stays,    Fixed,    kPure | kPinned};
        case Opcode::Step:          return {Movement,   Integer,   ByType,   Fixed,    kPure};
        case Opcode::ReadSpecial:   return {Other,      Integer,   Stays,    Fixed,    kPure};
        case Opcode::MatrixProduct: return {Other,      Tensor,    Stays,    Tiled,    0};
        case Opcode::WarpgroupProduct: return {Other,   Branch,    Stays,    Fixed,    kMeets | kPinned | kBackground};
        case Opcode::MapAddress:    return {Other,      Integer,   Stays,    Fixed,    kPure};
        case Opcode::TextureQuery:  return {Other,      Integer,   Stays,    Fixed,    0};
        case Opcode::Texture:       return {Other,      Texture,   Stays,    Queued,   0};
        case Opcode::SurfaceAddress: return {Other,     Integer,   Stays,    Fixed,    0};
        case Opcode::Load:          return {Other,      LoadStore, BySpace,  Queued,   kMemory};
        case Opcode::Store:         return {Other,      LoadStore, BySpace,  Queued,   kMemory};
        case Opcode::Atomic:        return {Other,      LoadStore, BySpace,  Queued,   kMemory | kShareable | kPinned};
        case Opcode::CopyAsync:     return {Other,      LoadStore, BySpace,  Queued,   kMemory | kShareable | kPinned};
        case Opcode::Mbarrier:      return {Other,      LoadStore, BySpace,  Queued,   kMemory | kShareable | kPinned};
        case Opcode::BulkCopy:      return {Other,      LoadStore, Stays,    Queued,   kPinned | kBackground};
        case Opcode::GroupCommit:   return {Other,      Branch,    Stays,    Fixed,    kPinned | kBackground};
        case Opcode::GroupWait:     return {Other,      Branch,    Stays,    Fixed,    kPinned | kBackground};
        case Opcode::Branch:        return {Other,      Branch,    Stays,    Fixed,    kControl | kPinned};
        case Opcode::Jump:          return {Other,      Branch,    Stays,    Fixed,    kControl | kPinned};
        case Opcode::Exit:          return {Other,      Branch,    Stays,    Fixed,    kControl | kPinned};
        case Opcode::Barrier:       return {Other,      Branch,    Stays,    Fixed,    kMeets | kDrains | kPinned};
        case Opcode::ClusterBarrier: return {Other,     Branch,    Stays,    Fixed,    kMeets | kPinned};
        case Opcode::Fence:         return {Other,      Branch,    Stays,    Fixed,    kDrains | kPinned};
        case Opcode::CopyWait:      return {Other,      Branch,    Stays,    Fixed,    kDrains | kPinned};
        case Opcode::Trap:          return {Other,      Branch,    Stays,    Fixed,    kControl | kPinned};
        case Opcode::Print:         return {Other,      Branch,    Stays,    Fixed,    kPinned};
        case Opcode::Assert:        return {Other,      Branch,    Stays,    Fixed,    kControl | kPinned};
        case Opcode::DriverCall:    return {Other,      LoadStore, Stays,    Queued,   kPinned};
        case Opcode::WarpSync:      return {Other,      Branch,    Stays,    Fixed,    kMeets | kPinned};
        case Opcode::CopyCommit:    return {Other,      Integer,   Stays,    Fixed,    kPinned};
        case Opcode::Nop:           return {Other,      Integer,   Stays,    Fixed,    kPinned};
    }
    // NOLINTEND(bugprone-branch-clone)
    return {};
}
// clang-format on

inline constexpr EnumTable kOpcodeTraits(OpcodeTraits::row);

}  // namespace warpscope
