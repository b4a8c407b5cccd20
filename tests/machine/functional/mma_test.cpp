// mma and its kin. Each layout is written out as the PTX manual gives it, form by form.
#include <fmt/format.h>

#include <bit>
#include <functional>
#include <map>

#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "support/random.h"

namespace warpscope::test {
namespace {

using Cell = std::pair<unsigned, unsigned>;
/// From the manual's groupID and threadID_in_group, and an element's index, to its row and column.
using MmaLayout = Cell (*)(unsigned g, unsigned t, unsigned i);

struct MmaForm {
    unsigned m, n, k;
    const char* factors;
    unsigned bits;
    MmaLayout a;
    MmaLayout b;
};

// clang-format off
const MmaForm kMmaForms[] = {
    {8, 8, 4, "f64.f64", 64,
     [](auto g, auto t, auto) { return Cell(g, t); }, [](auto g, auto t, auto) { return Cell(t, g); }},
    {8, 8, 16, "s8.u8", 8,
     [](auto g, auto t, auto i) { return Cell(g, t * 4 + i); },
     [](auto g, auto t, auto i) { return Cell(t * 4 + i, g); }},
    {8, 8, 32, "u4.s4", 4,
     [](auto g, auto t, auto i) { return Cell(g, t * 8 + i); },
     [](auto g, auto t, auto i) { return Cell(t * 8 + i, g); }},
    {8, 8, 128, "b1.b1", 1,
     [](auto g, auto t, auto i) { return Cell(g, t * 32 + i); },
     [](auto g, auto t, auto i) { return Cell(t * 32 + i, g); }},
    {16, 8, 4, "tf32.tf32", 32,
     [](auto g, auto t, auto i) { return Cell(i == 0 ? g : g + 8, t); },
     [](auto g, auto t, auto) { return Cell(t, g); }},
    {16, 8, 8, "tf32.tf32", 32,
     [](auto g, auto t, auto i) { return Cell(i == 0 || i == 2 ? g : g + 8, i < 2 ? t : t + 4); },
     [](auto g, auto t, auto i) { return Cell(i == 0 ? t : t + 4, g); }},
    {16, 8, 8, "bf16.bf16", 16,
     [](auto g, auto t, auto i) { return Cell(i < 2 ? g : g + 8, t * 2 + (i & 1)); },
     [](auto g, auto t, auto i) { return Cell(t * 2 + i, g); }},
    {16, 8, 16, "f16.f16", 16,
     [](auto g, auto t, auto i) { return Cell(i < 2 || (i >= 4 && i < 6) ? g : g + 8, t * 2 + (i & 1) + (i < 4 ? 0 : 8)); },
     [](auto g, auto t, auto i) { return Cell(t * 2 + (i & 1) + (i < 2 ? 0 : 8), g); }},
    {16, 8, 16, "f64.f64", 64,
     [](auto g, auto t, auto i) { return Cell(i % 2 == 0 ? g : g + 8, i % 2 == 0 ? i * 2 + t : i * 2 - 2 + t); },
     [](auto g, auto t, auto i) { return Cell(t + i * 4, g); }},
    {16, 8, 16, "u8.s8", 8,
     [](auto g, auto t, auto i) { return Cell(i < 4 ? g : g + 8, t * 4 + (i & 3)); },
     [](auto g, auto t, auto i) { return Cell(t * 4 + i, g); }},
    {16, 8, 32, "e4m3.e5m2", 8,
     [](auto g, auto t, auto i) { return Cell(i < 4 || (i >= 8 && i < 12) ? g : g + 8, t * 4 + (i & 3) + (i < 8 ? 0 : 16)); },
     [](auto g, auto t, auto i) { return Cell(t * 4 + (i & 3) + (i < 4 ? 0 : 16), g); }},
    {16, 8, 64, "s4.s4", 4,
     [](auto g, auto t, auto i) { return Cell(i < 8 || (i >= 16 && i < 24) ? g : g + 8, t * 8 + (i & 7) + (i < 16 ? 0 : 32)); },
     [](auto g, auto t, auto i) { return Cell(t * 8 + (i & 7) + (i < 8 ? 0 : 32), g); }},
    {16, 8, 256, "b1.b1", 1,
     [](auto g, auto t, auto i) { return Cell(i < 32 || (i >= 64 && i < 96) ? g : g + 8, t * 32 + (i & 31) + (i < 64 ? 0 : 128)); },
     [](auto g, auto t, auto i) { return Cell(t * 32 + (i & 31) + (i < 32 ? 0 : 128), g); }},
};
// clang-format on

/// The bits of a whole number from -4 to 4.
std::uint64_t encoded(int value, std::string_view type) {
    const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    const auto narrow = [&](unsigned exponent_bits, unsigned fraction_bits) -> std::uint32_t {
        const unsigned exponent = (single >> 23 & 0xff) - 127 + (1U << (exponent_bits - 1)) - 1;
        return value == 0 ? 0
                          : (single >> 31 << exponent_bits | exponent) << fraction_bits |
                                (single & 0x7fffff) >> (23 - fraction_bits);
    };
    if (type == "f64") {
        return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    }
    for (const auto& [name, exponent, fraction] : {std::tuple("f32", 8U, 23U),
                                                   {"tf32", 8U, 23U},
                                                   {"bf16", 8U, 7U},
                                                   {"f16", 5U, 10U},
                                                   {"e4m3", 4U, 3U},
                                                   {"e5m2", 5U, 2U}}) {
        if (type == name) {
            return narrow(exponent, fraction);
        }
    }
    return static_cast<std::uint32_t>(value);
}

/// One operand: random values, and its lanes' registers in the kernel's buffer.
struct MmaOperand {
    std::map<Cell, int> values;
    std::string list;
    std::string loads;
    unsigned registers = 0;
};

constexpr std::size_t kWordsForLane = 64;

MmaOperand operand(Words& data, unsigned first_word, unsigned elements, std::string_view type,
                   unsigned bits, const std::function<Cell(unsigned, unsigned)>& place_of) {
    MmaOperand made;
    Random random(first_word + elements);
    for (unsigned lane = 0; lane < 32; ++lane) {
        for (unsigned i = 0; i < elements; ++i) {
            const int value = bits == 1
                                  ? static_cast<int>(random.below(2))
                                  : static_cast<int>(random.below(5)) - (type[0] == 'u' ? 0 : 2);
            made.values[place_of(lane, i)] = value;
            const std::uint64_t code = encoded(value, type) & (~0ULL >> (64 - bits));
            std::uint32_t* word = &data[kWordsForLane * lane + first_word + i * bits / 32];
            word[0] |= static_cast<std::uint32_t>(code << (i * bits % 32));
            word[1] |= static_cast<std::uint32_t>(code >> 32);
        }
    }
    const unsigned words = bits == 64 ? 2 : 1;
    made.registers = elements * bits / 32 / words;
    for (unsigned i = 0; i < made.registers; ++i) {
        const unsigned word = first_word + i * words;
        const std::string name = fmt::format("%{}{}", bits == 64 ? "d" : "w", word);
        made.list += (i == 0 ? "" : ", ") + name;
        made.loads += fmt::format("ld.global.b{} {}, [%rd1+{}];", 32 * words, name, 4 * word);
    }
    return made;
}

/// D takes C's registers, and is stored over it.
Words multiply(const std::string& form, const MmaOperand& a, const MmaOperand& b,
               const MmaOperand& c, const Words& data) {
    std::string stores;
    for (unsigned i = 0, words = c.list[1] == 'd' ? 2 : 1; i < c.registers; ++i) {
        stores += fmt::format("st.global.b{} [%rd1+{}], %{}{};", 32 * words, 4 * (32 + i * words),
                              c.list[1], 32 + i * words);
    }
    const Outcome run =
        KernelRun{
            .body = fmt::format(
                "{} .reg .b32 %w<64>; .reg .b64 %d<64>; mad.wide.u32 %rd1, %r0, 256, %rd0;"
                "{} {} {} mma.sync.aligned.{} {{{}}}, {{{}}}, {{{}}}, {{{}}}; {} ret;",
                kPrologue, a.loads, b.loads, c.loads, form, c.list, a.list, b.list, c.list, stores),
            .data = data,
            .options = {.functional = true},
            .gpu = "h100"}
            .run();
    EXPECT_EQ(run.fault(), "");
    return run.words();
}

void expect_sum(const Words& words, unsigned lane, std::size_t i, std::string_view type, int sum) {
    const std::uint32_t* own = &words[kWordsForLane * lane + 32];
    const std::uint64_t bits = type == "f64"   ? own[2 * i] | std::uint64_t{own[2 * i + 1]} << 32
                               : type == "f16" ? own[i / 2] >> (i % 2 * 16) & 0xffff
                                               : own[i];
    ASSERT_EQ(bits, encoded(sum, type)) << "lane " << lane << ", element " << i;
}

TEST(Mma, EveryShapeHasTheManualsLayout) {
    for (const MmaForm& form : kMmaForms) {
        const std::string_view factors = form.factors;
        const std::string_view first = factors.substr(0, factors.find('.'));
        const bool is_whole = form.bits <= 8 && first[0] != 'e';
        const std::string sum = is_whole ? "s32" : (form.bits == 64 ? "f64" : "f32");
        const std::string name = fmt::format("m{}n{}k{}.row.col.{}.{}.{}{}", form.m, form.n, form.k,
                                             sum, factors, sum, form.bits == 1 ? ".and.popc" : "");
        SCOPED_TRACE(name);
        const auto by = [](MmaLayout layout) {
            return [layout](unsigned lane, unsigned i) { return layout(lane / 4, lane % 4, i); };
        };
        const auto in_sum =
            by([](auto g, auto t, auto i) { return Cell(i < 2 ? g : g + 8, t * 2 + (i & 1)); });
        Words data(32 * kWordsForLane);
        const MmaOperand a = operand(data, 0, form.m * form.k / 32, first, form.bits, by(form.a));
        const MmaOperand b = operand(data, 16, form.n * form.k / 32,
                                     factors.substr(first.size() + 1), form.bits, by(form.b));
        const MmaOperand c = operand(data, 32, form.m / 4, sum, sum == "f64" ? 64 : 32, in_sum);
        const Words words = multiply(name, a, b, c, data);
        for (unsigned at = 0; at < 8 * form.m; ++at) {
            const auto [row, column] = in_sum(at % 32, at / 32);
            int total = c.values.at({row, column});
            for (unsigned k = 0; k < form.k; ++k) {
                total += a.values.at({row, k}) * b.values.at({k, column});
            }
            expect_sum(words, at % 32, at / 32, sum, total);
        }
    }
}

TEST(Mma, OnVoltaEachQuadPairHasAProductOfItsOwn) {
    for (unsigned variant = 0; variant < 8; ++variant) {
        const bool a_by_rows = (variant & 1) != 0;
        const bool b_by_rows = (variant & 2) != 0;
        const std::string sum = (variant & 4) != 0 ? "f16" : "f32";
        const auto own = [](unsigned lane, unsigned row, unsigned column) {
            return Cell(100 * (lane % 16 / 4) + row, column);
        };
        const auto high = [](unsigned lane) { return lane < 16 ? 0U : 4U; };
        const auto in_sum = [&](unsigned lane, unsigned i) {
            return sum == "f16" ? own(lane, lane % 4 + high(lane), i)
                                : own(lane, (lane & 1) + (i & 2) + high(lane),
                                      (i & 4) + (lane & 2) + (i & 1));
        };
        Words data(32 * kWordsForLane);
        const MmaOperand a = operand(data, 0, 4, "f16", 16, [&](unsigned lane, unsigned i) {
            return a_by_rows ? own(lane, lane % 4 + high(lane), i)
                             : own(lane, i + high(lane), lane % 4);
        });
        const MmaOperand b = operand(data, 16, 4, "f16", 16, [&](unsigned lane, unsigned i) {
            return b_by_rows ? own(lane, lane % 4, i + high(lane))
                             : own(lane, i, lane % 4 + high(lane));
        });
        const MmaOperand c = operand(data, 32, 8, sum, sum == "f16" ? 16 : 32, in_sum);
        const Words words =
            multiply(fmt::format("m8n8k4.{}.{}.{}.f16.f16.{}", a_by_rows ? "row" : "col",
                                 b_by_rows ? "row" : "col", sum, sum),
                     a, b, c, data);
        for (unsigned at = 0; at < 256; ++at) {
            const auto [row, column] = in_sum(at % 32, at / 32);
            int total = c.values.at({row, column});
            for (unsigned k = 0; k < 4; ++k) {
                total += a.values.at({row, k}) * b.values.at({row / 100 * 100 + k, column});
            }
            expect_sum(words, at % 32, at / 32, sum, total);
        }
    }
}

/// Each half of shared memory holds its own number. Lane i addresses a row at i times `pitch`.
KernelRun with_rows(unsigned pitch, const std::string& code) {
    return {
        .body = fmt::format(
            "{} mov.u32 %r1, %r0; F: mad.lo.u32 %r2, %r1, 0x20002, 0x10000; shl.b32 %r3, %r1, 2;"
            "st.shared.u32 [%r3], %r2; add.u32 %r1, %r1, 32; setp.lt.u32 %p1, %r1, 1024;"
            "@%p1 bra F; bar.sync 0; mov.u32 %r1, s; mad.lo.u32 %r1, %r0, {}, %r1; {}"
            "mad.wide.u32 %rd1, %r0, 16, %rd0; st.global.v4.u32 [%rd1], {{%r4, %r5, %r6, %r7}}; "
            "ret;",
            kPrologue, pitch, code),
        .options = {.check = true},
        .gpu = "h100",
        .functions = ".shared .align 16 .b8 s[4096];"};
}

constexpr const char* kLoadFour =
    "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%r4, %r5, %r6, %r7}, [%r1];";

TEST(Ldmatrix, DealsOutEachRowToFourLanesOrTransposesIt) {
    const Words plain = with_rows(48, kLoadFour).run().words();
    const Words turned =
        with_rows(48,
                  "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%r4, %r5}, [%r1];"
                  "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r6}, [%r1];"
                  "movmatrix.sync.aligned.m8n8.trans.b16 %r7, %r6;")
            .run()
            .words();
    for (unsigned lane = 0; lane < 32; ++lane) {
        for (unsigned matrix = 0; matrix < 4; ++matrix) {
            const unsigned first = 24 * (8 * matrix + lane / 4) + lane % 4 * 2;
            EXPECT_EQ(plain[4 * lane + matrix], first | (first + 1) << 16);
        }
        for (unsigned matrix = 0; matrix < 2; ++matrix) {
            const unsigned first = 24 * (8 * matrix + lane % 4 * 2) + lane / 4;
            EXPECT_EQ(turned[4 * lane + matrix], first | (first + 24) << 16);
        }
        EXPECT_EQ(turned[4 * lane + 2], plain[std::size_t{4} * lane]);
        EXPECT_EQ(turned[4 * lane + 3], turned[std::size_t{4} * lane]);
    }
}

TEST(Stmatrix, PutsBackWhatLdmatrixTook) {
    for (const char* how : {"", ".trans"}) {
        const Outcome run =
            with_rows(
                16, fmt::format(
                        "ldmatrix.sync.aligned.m8n8.x4{0}.shared.b16 {{%r4, %r5, %r6, %r7}}, [%r1];"
                        "stmatrix.sync.aligned.m8n8.x4{0}.shared.b16 [%r1+1024], {{%r7, %r6, %r5, "
                        "%r4}};"
                        "bar.sync 0; ld.shared.v4.u32 {{%r4, %r5, %r6, %r7}}, [%r1+1024];",
                        how))
                .run();
        ASSERT_EQ(run.fault(), "");
        for (unsigned word = 0; word < 128; ++word) {
            EXPECT_EQ(run.words()[word], (word ^ 96) * 0x20002 + 0x10000) << how;
        }
    }
}

TEST(Ldmatrix, TakesAWavefrontForEachMatrixUnlessItsRowsShareBanks) {
    for (const auto& [pitch, conflicts] :
         {std::pair(16U, 0U), {80U, 0U}, {64U, 12U}, {128U, 28U}}) {
        EXPECT_EQ(with_rows(pitch, kLoadFour).run().total().shared.bank_conflicts, conflicts);
    }
}

TEST(Ldmatrix, ChecksOnlyTheRowsThatItReads) {
    const char* one = "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r4}, [%r1];";
    EXPECT_EQ(with_rows(512, one).run().fault(), "");
    EXPECT_TRUE(
        contains(with_rows(512, kLoadFour).run().fault(), "out-of-bounds load of 16 bytes"));
    EXPECT_TRUE(contains(with_rows(24, one).run().fault(), "must be a multiple of 16"));
    EXPECT_TRUE(
        contains(with_rows(16, std::string("setp.lt.u32 %p2, %r0, 8; @%p2 ") + one).run().fault(),
                 "ldmatrix needs all 32 lanes"));
    EXPECT_TRUE(
        contains(with_rows(16, "ldmatrix.sync.aligned.m8n8.x1.b16 {%r4}, [%rd0];").run().fault(),
                 "must lie in shared memory"));
}

TEST(Mma, AGpuThatLacksAFormNamesOneThatHasIt) {
    const auto refusal = [](const char* gpu, const std::string& form) {
        return test::error_of([&] {
            KernelRun{.body = "mma.sync.aligned." + form +
                              " {%f0, %f1, %f2, %f3}, {%r0, %r1, %r2, %r3}, {%r4, %r5},"
                              "{0f00000000, 0f00000000, 0f00000000, 0f00000000}; ret;",
                      .gpu = gpu}
                .run();
        });
    };
    EXPECT_TRUE(contains(refusal("t4", "m16n8k16.row.col.f32.f16.f16.f32"), "rtx3090 has it"));
    EXPECT_TRUE(contains(refusal("a100", "m16n8k32.row.col.f32.e4m3.e4m3.f32"), "rtx4090 has it"));
    for (const char* form :
         {"m16n8k16.col.col.f32.f16.f16.f32", "m16n8k16.row.col.f32.f16.bf16.f32",
          "m16n8k16.row.col.f32.f16.f16.f16", "sp.m16n8k16.row.col.f32.f16.f16.f32",
          "m16n8k16.row.col.f16.bf16.bf16.f32"}) {
        EXPECT_TRUE(contains(refusal("h100", form), "is not a supported form of mma")) << form;
    }
}

/// The cycles from one product to the next, each of which adds to one of `chains` sums.
double cycles_for_each(const char* gpu, const std::string& form, unsigned chains) {
    const bool is_of_quads = form.starts_with("m8n8k4");
    const unsigned count = is_of_quads ? 8 : (form.ends_with("32") ? 4 : 2);
    std::string body =
        std::string(kPrologue) + ".reg .b32 %s<64>; mov.u32 %r9, 0; L: .pragma \"nounroll\";";
    body += "mov.u32 %r7, %clock;";
    for (unsigned i = 0; i < 64; ++i) {
        std::string sums;
        for (unsigned at = 0; at < count; ++at) {
            sums += fmt::format("{}%s{}", at == 0 ? "" : ", ", count * (i % chains) + at);
        }
        body += fmt::format("mma.sync.aligned.{0} {{{1}}}, {{{2}}}, {{%r0, %r1}}, {{{1}}};", form,
                            sums, is_of_quads ? "%r2, %r3" : "%r2, %r3, %r4, %r5");
    }
    body +=
        "mov.u32 %r8, %clock; add.u32 %r9, %r9, 1; setp.lt.u32 %p1, %r9, 2; @%p1 bra L;"
        "sub.u32 %r8, %r8, %r7; st.global.u32 [%rd1], %r8; ret;";
    return KernelRun{.body = body, .gpu = gpu}.run().words()[0] / 63.0;
}

// Luo and others' latencies, and their rates over each card's SMs and clock. The H800 stands for
// h100.
TEST(Mma, HasThePublishedLatenciesAndRates) {
    struct Published {
        const char* gpu;
        const char* form;
        double latency;
        double teraops;
        double sm_megahertz;
    };
    const char* halves = "m16n8k16.row.col.f16.f16.f16.f16";
    const char* bytes = "m16n8k32.row.col.s32.s8.s8.s32";
    for (const Published& each : {Published{"a100", halves, 24.6, 310.6, 108 * 1410},
                                  {"a100", bytes, 26.0, 607.6, 108 * 1410},
                                  {"rtx4090", halves, 24.6, 357.6, 128 * 2520},
                                  {"rtx4090", bytes, 24.5, 711.7, 128 * 2520},
                                  {"h100", halves, 24.1, 494.4, 114 * 1755},
                                  {"h100", bytes, 24.0, 977.9, 114 * 1755}}) {
        SCOPED_TRACE(fmt::format("{} {}", each.gpu, each.form));
        EXPECT_NEAR(cycles_for_each(each.gpu, each.form, 1) / each.latency, 1, 0.1);
        const double operations = 4 * 2 * 16 * 8 * (each.form == halves ? 16 : 32);
        EXPECT_NEAR(operations / cycles_for_each(each.gpu, each.form, 8) * each.sm_megahertz / 1e6 /
                        each.teraops,
                    1, 0.1);
    }
}

/// The counts are of the instructions that CUDA 13's ptxas makes of one, as nvdisasm lists them.
TEST(Mma, AFormThatTheChipOnlyEmulatesTakesThatCodesTime) {
    const char* quads = "m8n8k4.row.col.f32.f16.f16.f32";
    const char* nibbles = "m16n8k64.row.col.s32.s4.s4.s32";
    EXPECT_LT(cycles_for_each("v100", quads, 8), 20);
    EXPECT_GE(cycles_for_each("a100", quads, 8), 12 + 24 + 32 + 8);
    EXPECT_LT(cycles_for_each("rtx4090", nibbles, 8), 20);
    EXPECT_GE(cycles_for_each("h100", nibbles, 8), 90 + 44 + 48);
    // Hopper widens 8-bit floats, and makes two products of halves.
    EXPECT_NEAR(cycles_for_each("h100", "m16n8k32.row.col.f32.e4m3.e4m3.f32", 8) /
                    cycles_for_each("h100", "m16n8k16.row.col.f32.f16.f16.f32", 8),
                2, 0.1);
}

}  // namespace
}  // namespace warpscope::test
