// The handlers that take a roundabout way in order to vectorise, against the plain definitions.
#include <cmath>

#include "functional/compute/compute.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "lowering/lower.h"
#include "support/fp/arithmetic.h"
#include "support/random.h"

namespace warpscope::test {
namespace {

using LaneValues = std::array<std::uint64_t, 3>;

/// Runs the instruction on both kinds of host, with `sources` in one lane and zeros in the others.
template <class Sources, class Expected>
void check_handlers(const std::string& code, Sources sources, Expected expected) {
    const Kernel kernel =
        lower_ptx(module_with(code + ";"), "test.ptx", {.optimise = false}).kernels[0];
    const Instruction& instruction = kernel.code[0];
    const Operand result = instruction.destinations[0];
    Random random(code.size());
    for (unsigned trial = 0; trial < 4000; ++trial) {
        std::vector<Row> rows(kernel.register_rows);
        std::vector<LaneMask> predicates(kernel.predicates);
        const Registers registers = {rows.data(), nullptr, predicates.data()};
        const unsigned lane = trial % kWarpSize;
        const LaneValues values = sources(random);
        for (std::size_t i = 0; i < values.size() && instruction.sources[i].rows != 0; ++i) {
            registers.write_lane(instruction.sources[i], lane, values[i]);
        }
        const auto vectors = trial / kWarpSize % 2 == 0 ? HostVectors::Baseline : HostVectors::Best;
        find_compute_handler(instruction, vectors)(instruction, registers, kAllLanes);
        ASSERT_EQ(result.rows == 0 ? registers.predicate(result) >> lane & 1
                                   : registers.read_lane(result, lane),
                  std::uint64_t{expected(values[0], values[1], values[2])})
            << fmt::format("{} of {:#x}, {:#x}, {:#x}", code, values[0], values[1], values[2]);
    }
}

/// Of any size and either sign, and often beside a power of two.
std::uint32_t any_word(Random& random) {
    const std::uint32_t bits =
        random.below(2) == 0 ? static_cast<std::uint32_t>(random.next()) : 0x80000000U;
    const std::uint32_t size = (bits >> random.below(32)) - random.below(3);
    return random.below(2) == 0 ? size : 0 - size;
}

LaneValues any_words(Random& random) {
    return {any_word(random), any_word(random), any_word(random)};
}

std::int64_t signed_word(std::uint64_t bits) {
    return static_cast<std::int32_t>(bits);
}

float float_of(std::uint64_t bits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

TEST(Handlers, DivideWordsExactly) {
    const auto near_multiples = [](Random& random) -> LaneValues {
        const std::uint32_t divisor = any_word(random);
        const std::uint32_t any = any_word(random);
        return {(divisor == 0 ? any : any - any % divisor) + random.below(3) - 1, divisor};
    };
    const auto word = [](auto value) { return static_cast<std::uint32_t>(value); };
    check_handlers("div.u32 %r0, %r1, %r2", near_multiples,
                   [&](auto a, auto b, auto) { return b == 0 ? ~0U : word(a / b); });
    check_handlers("rem.u32 %r0, %r1, %r2", near_multiples,
                   [&](auto a, auto b, auto) { return b == 0 ? ~0U : word(a % b); });
    check_handlers("div.s32 %r0, %r1, %r2", any_words, [&](auto a, auto b, auto) {
        return b == 0 ? ~0U : word(signed_word(a) / signed_word(b));
    });
    check_handlers("rem.s32 %r0, %r1, %r2", any_words, [&](auto a, auto b, auto) {
        return b == 0 ? ~0U : word(signed_word(a) % signed_word(b));
    });
}

TEST(Handlers, MultiplyAndCompareLongsByHalves) {
    const auto longs = [](Random& random) -> LaneValues {
        const auto any = [&] {
            const std::uint64_t high = random.below(3) - 1;
            return high << 32 | (random.below(2) == 0 ? 5 : any_word(random));
        };
        return {any(), any(), any()};
    };
    const auto as_signed = [](std::uint64_t bits) { return static_cast<std::int64_t>(bits); };
    check_handlers("mad.wide.s32 %rd0, %r1, %r2, %rd1", longs, [](auto a, auto b, auto c) {
        return static_cast<std::uint64_t>(signed_word(a) * signed_word(b)) + c;
    });
    check_handlers("mul.wide.u32 %rd0, %r1, %r2", any_words,
                   [](auto a, auto b, auto) { return a * b; });
    check_handlers("setp.lt.u64 %p1, %rd1, %rd2", longs,
                   [](auto a, auto b, auto) { return a < b; });
    check_handlers("setp.ne.s64 %p1, %rd1, %rd2", longs,
                   [](auto a, auto b, auto) { return a != b; });
    check_handlers("setp.ge.s64 %p1, %rd1, %rd2", longs,
                   [&](auto a, auto b, auto) { return as_signed(a) >= as_signed(b); });
}

TEST(Handlers, ConvertToWords) {
    check_handlers("cvt.rzi.s32.f32 %r0, %f1", any_words, [](auto a, auto, auto) {
        const double whole = std::clamp<double>(std::trunc(float_of(a)), INT32_MIN, INT32_MAX);
        return std::isnan(whole) ? 0 : static_cast<std::uint32_t>(static_cast<std::int32_t>(whole));
    });
    check_handlers("cvt.u32.s8 %r0, %r1", any_words, [](auto a, auto, auto) {
        return static_cast<std::uint32_t>(((a & 0xff) ^ 0x80) - 0x80);
    });
    check_handlers("cvt.u16.u32 %r0, %r1", any_words,
                   [](auto a, auto, auto) { return a & 0xffff; });
}

/// A third are any bits, a third cancel, and a third lie a hair from midway between two results.
template <class T>
LaneValues hard_to_fuse(Random& random) {
    using Limits = std::numeric_limits<T>;
    using Bits = typename fp::FormatOf<T>::Bits;
    const auto any = [&] { return std::bit_cast<T>(static_cast<Bits>(random.next())); };
    const auto moderate = [&] {
        return static_cast<T>(random.next() >> 1) / static_cast<T>(0x1p62);
    };
    std::array<T, 3> values = {any(), any(), any()};
    if (const std::uint32_t kind = random.below(3); kind == 1) {
        values = {-moderate(), random.below(8) == 0 ? 0 : moderate(), 0};
        values[2] = values[0] * values[1] * (random.below(2) == 0 ? -1 : 1);
    } else if (kind == 2) {
        const bool is_subnormal = random.below(4) == 0;
        const int scale =
            is_subnormal ? Limits::min_exponent - 1 : static_cast<int>(random.below(60));
        const int half_place = scale - Limits::digits;
        const T nudge = Limits::epsilon() * static_cast<T>(random.below(200));
        values = {std::ldexp(1 + nudge, half_place / 2),
                  std::ldexp(1 - nudge, half_place - half_place / 2),
                  std::ldexp(moderate() / 2 + (is_subnormal ? 0 : 1), scale)};
    }
    return {fp::bits_of(values[0]), fp::bits_of(values[1]), fp::bits_of(values[2])};
}

TEST(Handlers, FuseAMultiplyAndAnAddWithOneRoundingOnAnyHost) {
    check_handlers(
        "fma.rn.f32 %f0, %f1, %f2, %f3", hard_to_fuse<float>, [](auto a, auto b, auto c) {
            return fp::bits_of(
                fp::canonical(fp::fma(float_of(a), float_of(b), float_of(c), fp::Round::Nearest)));
        });
    check_handlers("fma.rn.f64 %fd0, %fd1, %fd2, %fd3", hard_to_fuse<double>, [](auto... bits) {
        return fp::with_payload(fp::fma(std::bit_cast<double>(bits)..., fp::Round::Nearest),
                                std::bit_cast<double>(bits)...);
    });
}

}  // namespace
}  // namespace warpscope::test
