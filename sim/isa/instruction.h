// One machine instruction: a fixed-size record, decoded once, that serves a whole warp.
#pragma once

#include <array>
#include <cstdint>

#include "isa/opcode.h"
#include "isa/special.h"
#include "isa/type.h"
#include "support/types.h"

namespace warpscope {

/// A generic address is a global address, or an offset added to one of these.
inline constexpr Address kSharedWindow = 0x7f00'0000'0000'0000;
inline constexpr Address kLocalWindow = 0x7e00'0000'0000'0000;
inline constexpr Address kParameterWindow = 0x7d00'0000'0000'0000;
/// A function's address is its number in the module, added to this.
inline constexpr Address kFunctionWindow = 0x7c00'0000'0000'0000;
/// In the shared address of another block of the cluster, the bits from here are its rank plus 1.
inline constexpr unsigned kRankShift = 24;
/// The low bits of an mbarrier hold the arrivals that it still awaits.
inline constexpr std::uint32_t kMbarrierCountMask = (1U << 20) - 1;

// clang-format off
/// Constant memory is addressed like global memory. A parameter's address is its byte offset.
enum class Space : std::uint8_t { Generic, Global, Shared, Local, Constant, Parameter };

/// The last four round to an integral value, in cvt.
enum class Rounding : std::uint8_t { None, Rn, Rna, Rz, Rm, Rp, Rni, Rzi, Rmi, Rpi };

/// PTX's lo, ls, hi and hs arrive as Lt, Le, Gt and Ge.
enum class Compare : std::uint8_t {
    None, Eq, Ne, Lt, Le, Gt, Ge, Equ, Neu, Ltu, Leu, Gtu, Geu, Num, Nan,
};

enum class Combine : std::uint8_t { None, And, Or, Xor };

/// Which threads a fence or an atomic is for. A cluster counts as the device.
enum class Scope : std::uint8_t { Device, Block, System };

/// Of a bulk copy: to shared memory, from it, between two blocks' own, or into the L2 alone.
enum class Route : std::uint8_t { Load, Store, Peer, Prefetch };

/// What takes several machine instructions.
enum class Sequence : std::uint8_t { None, IntegerDivision, Product, Other };

/// What an instruction reads of a source: all of it, or one half in place of both.
enum class Half : std::uint8_t { Both, Low, High };

/// Which variant of its opcode an instruction is.
enum class Mode : std::uint8_t {
    None,
    Lo, Hi, Wide,                                             // mul, mad, mul24, mad24
    Approx, Full,                                             // div, rcp, sqrt, and the like
    Finite, Infinite, Number, NotANumber, Normal, Subnormal,  // testp
    LeftClamp, LeftWrap, RightClamp, RightWrap,               // shf
    ShiftAmount,                                              // bfind
    Up, Down, Butterfly, Index,                               // shfl
    All, Any, Uniform, Ballot,                                // vote
    Add, Min, Max, Inc, Dec, And, Or, Xor, Exch, Cas,         // atom, red; bar.red.and and .or
    Sync, Arrive, Popc,                                       // bar
    Clamp, Wrap,                                              // szext, bmsk
    Forward, Backward, ReplicateByte, ClampLeft, ClampRight, ReplicateHalf,  // prmt
    Red, Green, Blue, Alpha,                                  // tld4
    Width, Height, Depth, NormalisedCoordinates,              // txq
    Init, Invalidate, Expect, Complete, Drop, ArriveExpect, DropExpect,  // mbarrier, with Arrive
    ArriveAfterCopies, CountedAfterCopies, TestState, TestParity,
    StackOverflow, BadCall,                                   // traps that lowering adds
    Zero,                                                     // suld and sust, with Clamp
    Allocate, Free, NewParameters, LaunchChild, NewStream, TakeError, PeekError,  // driver calls
    ProductLessAddend, AddendLessProduct,                     // a fused mul and sub
    Copies, CopiesRead, Products,                             // groups; the second is .read
    Proxy,                                                    // a fence that waits for no access
    SetRegisters,                                             // setmaxnreg, to `offset`
};
// clang-format on

/// A row holds 32 bits for each lane. A 64-bit value takes two rows, the low half first, so that
/// no lane's value ever overlaps another lane's. A narrower result is extended, by its type's
/// sign, to fill its rows; a source is cut to its type.
struct Operand {
    enum class Kind : std::uint8_t { None, Register, Constant, Predicate };

    Kind kind = Kind::None;
    std::uint8_t rows = 0;  ///< 1 or 2; 0 for a predicate.
    bool negated = false;   ///< Predicates only.
    std::uint16_t index = 0;

    constexpr bool present() const { return kind != Kind::None; }
};

/// Predicate 0 is true in every lane, and is never written.
inline constexpr Operand kAlways = {.kind = Operand::Kind::Predicate};

/// The places of a bulk copy's sources.
struct BulkOperands {
    static constexpr std::size_t kOther = 0;  ///< A global address, a tensor map, or Peer's source.
    static constexpr std::size_t kShared = 1;
    static constexpr std::size_t kSize = 2;
    static constexpr std::size_t kMbarrier = 3;
    static constexpr std::size_t kBlocks = 4;  ///< A bit for each rank of a multicast.
};

/// The operations and types of cp.reduce.async.bulk.
constexpr bool reduces_in_bulk(Mode mode, Type type) {
    if (is_half(type)) {
        return is_float(type) && (mode == Mode::Add || mode == Mode::Min || mode == Mode::Max);
    }
    if (holds_floats(type)) {
        return mode == Mode::Add && (type == Type::F32 || type == Type::F64);
    }
    return mode == Mode::Inc || mode == Mode::Dec ? type == Type::U32 : size_of(type) >= 4;
}

/// PTX leaves the layout of wmma's factors open. Ours lie as in memory, cut into 32 equal parts.
enum class FragmentLayout : std::uint8_t { AsInMemory, Tiles, QuadPairs };

/// An m x k matrix times a k x n one.
struct MatrixShape {
    std::uint16_t m = 0;
    std::uint16_t n = 0;
    std::uint16_t k = 0;
    Type a = Type::None;
    Type b = Type::None;
    bool a_by_rows = true;
    bool b_by_rows = true;
    FragmentLayout layout = FragmentLayout::AsInMemory;
    /// Through the tensor units. It is not 1 on a chip that only emulates the form.
    std::uint8_t passes = 1;

    /// On Volta each pair of quads makes a product of its own.
    constexpr unsigned products() const { return layout == FragmentLayout::QuadPairs ? 4 : 1; }
    constexpr unsigned multiply_adds() const { return products() * m * n * k; }
};

struct Instruction {
    Opcode opcode = Opcode::Nop;
    Type type = Type::None;
    Type source_type = Type::None;
    Mode mode = Mode::None;
    Rounding rounding = Rounding::None;
    Compare compare = Compare::None;
    Combine combine = Combine::None;
    Space space = Space::Generic;
    Special special = Special::None;
    std::uint8_t vector = 1;  ///< Elements of a load, store, pack or unpack: 1, 2 or 4.
    bool flush_to_zero = false;
    bool saturate = false;
    bool bypass_l1 = false;  ///< .volatile, .relaxed, .acquire, .cg and .cv.
    bool ordered = false;    ///< The first three of those, which another thread's write may change.
    bool is_volatile = false;
    bool releases = false;  ///< .release and .acq_rel.
    Scope scope = Scope::Device;
    bool read_only = false;  ///< .nc.
    bool relu = false;
    bool finite = false;    ///< .satfinite.
    bool absolute = false;  ///< .abs.
    bool xor_sign = false;
    bool propagate_nan = false;
    bool unsynchronised = false;  ///< The old shfl and vote, which wait for no other lanes.
    bool polls = false;           ///< A branch that depends on what another thread may write.
    bool spills = false;          ///< A load or store that register allocation added.
    bool combines = false;        ///< An atomic whose lanes on one address go as one.
    bool swaps = false;           ///< A shared atomic that is a loop of compare-and-swap.
    /// For a step of a sequence, or its last instruction: which sequence.
    Sequence sequence = Sequence::None;
    std::uint8_t reused = 0;      ///< A bit for each source that the reuse cache may hold.
    std::uint8_t dimensions = 0;  ///< Of a texture, or of a bulk copy's tensor.
    Route route = Route::Load;
    bool suspends = false;  ///< mbarrier.try_wait.
    bool layered = false;
    std::array<Half, 3> halves = {};  ///< By source. If any is chosen, each source has one row.
    std::uint8_t matrices = 0;  ///< Of ldmatrix and stmatrix. Each row is a vector of four words.
    bool transposes = false;    ///< Those with .trans, and the shuffle that is movmatrix.
    MatrixShape matrix = {};

    Operand guard = kAlways;
    /// A destination may share rows with any source.
    std::array<Operand, 4> destinations = {};
    std::array<Operand, 5> sources = {};

    std::int64_t offset = 0;
    Pc target = kNoPc;
    Pc reconvergence = kNoPc;  ///< A branch's immediate post-dominator.

    constexpr const OpcodeTraits& traits() const { return kOpcodeTraits[opcode]; }
    constexpr bool accesses_memory() const { return traits().has(OpcodeTraits::kMemory); }
    constexpr bool transfers_control() const { return traits().has(OpcodeTraits::kControl); }
    /// Whether it waits for other lanes of the warp.
    constexpr bool is_collective() const {
        return traits().has(OpcodeTraits::kMeets) && !unsynchronised;
    }
    constexpr bool multiplies_matrices() const {
        return opcode == Opcode::MatrixProduct || opcode == Opcode::WarpgroupProduct;
    }
    /// Whether `target` is one of the kernel's operand lists.
    constexpr bool has_operand_list() const {
        return multiplies_matrices() || opcode == Opcode::BulkCopy;
    }
    constexpr bool tests_mbarrier() const {
        return mode == Mode::TestState || mode == Mode::TestParity;
    }
    constexpr bool is_branch_step() const { return opcode == Opcode::Step && mode == Mode::Sync; }
    constexpr bool reads_time() const {
        return kSpecialTraits[special].holds == SpecialTraits::Holds::Time;
    }

    /// Whether the fourth source of a texture or surface instruction is its z or its layer.
    constexpr bool has_depth() const { return dimensions == 3 || layered; }

    /// What each lane loads or stores.
    constexpr unsigned access_bytes() const { return size_of(type) * vector; }
};

}  // namespace warpscope
