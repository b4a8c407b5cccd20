// One machine instruction: a fixed-size record, decoded once, that serves a whole warp.
#pragma once

#include <array>
#include <cstdint>

#include "base/types.h"

namespace warpscope {

/// An index into a kernel's code.
using Pc = std::uint32_t;
/// The reconvergence point of lanes that meet again only by exiting.
inline constexpr Pc kNoPc = ~Pc{0};

/// A generic address is a global address, or an offset added to one of these.
inline constexpr Address kSharedWindow = 0x7f00'0000'0000'0000;
inline constexpr Address kLocalWindow = 0x7e00'0000'0000'0000;

// clang-format off
/// Operands are in PTX order, destinations and sources apart, unless a comment says otherwise.
enum class Opcode : std::uint8_t {
    // Computed within the warp.
    Mov,
    Pack,    ///< mov d, {a, b, ...}: `type` is the type of the whole.
    Unpack,  ///< mov {a, b, ...}, s: `type` is the type of the whole.
    Cvt,     ///< From `source_type` to `type`.
    Add, Sub, Mul, Mad, Mul24, Mad24, Sad, Div, Rem, Abs, Neg, Min, Max,
    Fma,  ///< Floating-point mad arrives as this too.
    Rcp, Sqrt, Rsqrt, Sin, Cos, Lg2, Ex2, Tanh, Copysign, Testp,
    And, Or, Xor, Not, Cnot, Lop3, Shl, Shr, Shf, Prmt, Popc, Clz, Bfind, Brev, Bfe, Bfi,
    Setp,  ///< An optional second destination, and a third source when `combine` is set.
    Selp,
    Shfl,  ///< The .sync form; an optional second destination.
    Vote,  ///< The .sync form.
    Activemask,

    ReadSpecial,  ///< mov d, %special.

    // The first source is the base address, of one row or two; `offset` is added to it.
    Load,    ///< A destination for each of the `vector` elements.
    Store,   ///< After the address, a source for each of the `vector` elements.
    Atomic,  ///< atom, or red when there is no destination.

    Branch,   ///< The lanes that pass the guard go to `target`.
    Exit,     ///< Also ret in a kernel's own body.
    Barrier,  ///< Sources: the barrier, a thread count or none, and the predicate of bar.red.
    Fence,    ///< membar and fence.
    Trap,
    WarpSync,  ///< bar.warp.sync.
    Nop,  ///< Takes an issue slot only: nanosleep, prefetch.
};

enum class Type : std::uint8_t {
    None, Pred, B8, U8, S8, B16, U16, S16, F16, B32, U32, S32, F32, B64, U64, S64, F64,
};

constexpr unsigned size_of(Type type) {
    if (type < Type::B8) {
        return 0;
    }
    if (type < Type::B32) {
        return type < Type::B16 ? 1 : 2;
    }
    return type < Type::B64 ? 4 : 8;
}

constexpr bool is_float(Type type) {
    return type == Type::F16 || type == Type::F32 || type == Type::F64;
}

constexpr bool is_signed(Type type) {
    return type == Type::S8 || type == Type::S16 || type == Type::S32 || type == Type::S64;
}

/// Constant memory is addressed like global memory. A parameter's address is its byte offset.
enum class Space : std::uint8_t { Generic, Global, Shared, Local, Constant, Parameter };

/// The last four round to an integral value, in cvt.
enum class Rounding : std::uint8_t { None, Rn, Rz, Rm, Rp, Rni, Rzi, Rmi, Rpi };

/// PTX's lo, ls, hi and hs arrive as Lt, Le, Gt and Ge.
enum class Compare : std::uint8_t {
    None, Eq, Ne, Lt, Le, Gt, Ge, Equ, Neu, Ltu, Leu, Gtu, Geu, Num, Nan,
};

enum class Combine : std::uint8_t { None, And, Or, Xor };

/// Which variant of its opcode an instruction is.
enum class Mode : std::uint8_t {
    None,
    Lo, Hi, Wide,                                             // mul, mad, mul24, mad24
    Approx, Full,                                             // div, rcp, sqrt, and the like
    Finite, Infinite, Number, NotANumber, Normal, Subnormal,  // testp
    LeftClamp, LeftWrap, RightClamp, RightWrap,               // shf
    ShiftAmount,                                              // bfind
    PropagateNan,                                             // min.NaN, max.NaN
    Up, Down, Butterfly, Index,                               // shfl
    All, Any, Uniform, Ballot,                                // vote
    Add, Min, Max, Inc, Dec, And, Or, Xor, Exch, Cas,         // atom, red; bar.red.and and .or
    Sync, Arrive, Popc,                                       // bar
};

enum class Special : std::uint8_t {
    None, TidX, TidY, TidZ, NtidX, NtidY, NtidZ, CtaidX, CtaidY, CtaidZ, NctaidX, NctaidY, NctaidZ,
    LaneId, WarpId, NwarpId, SmId, NsmId, LanemaskEq, LanemaskLe, LanemaskLt, LanemaskGe,
    LanemaskGt, Clock, Clock64, DynamicSharedSize,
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

    Operand guard = kAlways;
    /// A destination may share rows with any source.
    std::array<Operand, 4> destinations = {};
    std::array<Operand, 5> sources = {};

    std::int64_t offset = 0;
    Pc target = kNoPc;
    Pc reconvergence = kNoPc;  ///< A branch's immediate post-dominator.

    constexpr bool accesses_memory() const {
        return opcode >= Opcode::Load && opcode <= Opcode::Atomic;
    }

    /// Whether the next instruction in the code may not be the next to run.
    constexpr bool transfers_control() const {
        return opcode == Opcode::Branch || opcode == Opcode::Exit || opcode == Opcode::Trap;
    }

    /// Whether it waits for other lanes of the warp.
    constexpr bool is_collective() const {
        return opcode == Opcode::Shfl || opcode == Opcode::Vote || opcode == Opcode::Barrier ||
               opcode == Opcode::WarpSync;
    }

    /// What each lane loads or stores.
    constexpr unsigned access_bytes() const { return size_of(type) * vector; }
};

}  // namespace warpscope
