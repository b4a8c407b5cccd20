// What instructions compute. The expected values follow from the PTX manual's definitions.
#include "harness/instruction_cases.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "lowering/lower.h"
#include "support/random.h"

namespace warpscope::test {
namespace {

// clang-format off
TEST(Instructions, IntegerArithmetic) {
    check({{"add.s32 r, 0x7fffffff, 1", 0x80000000}, {"add.sat.s32 r, 0x7fffffff, 1", 0x7fffffff},
           {"sub.sat.s32 r, -2147483647, 5", 0x80000000}, {"add.u16 h, 0xffff, 2", 1},
           {"add.s64 d, 0xffffffff, 1", 0x100000000}, {"sub.u64 d, 0, 1", ~0ULL},
           {"mul.lo.s32 r, -3, 5", 0xfffffff1}, {"mul.hi.s32 r, -3, 5", 0xffffffff},
           {"mul.hi.u32 r, -3, 5", 4}, {"mul.wide.s32 d, -3, 5", ~14ULL},
           {"mul.wide.u32 d, -1, -1", 0xfffffffe00000001}, {"mul.wide.s16 r, -2, 3", 0xfffffffa},
           {"mul.hi.u64 d, -1, -1", ~1ULL}, {"mul.hi.s64 d, -1, -1", 0}, {"mul.hi.u16 h, -1, 4", 3},
           {"mad.lo.s32 r, 6, 7, -2", 40}, {"mad.hi.u32 r, -1, 2, 5", 6},
           {"mad.wide.s32 d, -1, 4, 0x100000000", 0xfffffffc},
           {"mul24.lo.s32 r, 0x01ffffff, 2", 0xfffffffe}, {"mul24.hi.u32 r, 0xffffff, 0x10000", 0xffffff},
           {"mad24.lo.u32 r, 0x1000002, 3, 1", 7}, {"sad.s32 r, -2, 5, 10", 17},
           {"div.s32 r, -7, 2", 0xfffffffd}, {"rem.s32 r, -7, 2", 0xffffffff}, {"div.u32 r, -7, 2", 0x7ffffffc},
           {"div.s32 r, 0x80000000, -1", 0x80000000}, {"rem.s64 d, 0x8000000000000000, -1", 0},
           {"div.u16 h, 0xffff, 0xffff", 1}, {"div.u32 r, 1, 0", 0xffffffff},
           {"abs.s32 r, -5", 5}, {"abs.s16 h, -5", 5}, {"neg.s64 d, 1", ~0ULL},
           {"min.s32 r, -1, 1", 0xffffffff}, {"min.u32 r, -1, 1", 1}, {"max.s16 h, -1, 1", 1},
           {"max.u64 d, -1, 1", ~0ULL}});
}

TEST(Instructions, Carries) {
    check({{"add.cc.u32 %r1, -1, 1; addc.u32 r, 5, 6", 12}, {"add.cc.u32 %r1, -2, 1; addc.u32 r, 5, 6", 11},
           {"add.cc.u64 %rd1, -1, 1; addc.cc.u64 %rd1, -1, 0; addc.u64 d, 0, 0", 1},
           {"sub.cc.u32 %r1, 0, 1; subc.u32 r, 5, 1", 3},
           {"sub.cc.s32 %r1, 0, 1; subc.cc.s32 %r1, -1, -1; subc.s32 r, 0, 0", 0xffffffff},
           {"mad.lo.cc.u32 %r1, -1, -1, -1; madc.hi.u32 r, -1, -1, 0", 0xffffffff}});
}

TEST(Instructions, Bits) {
    check({{"and.b32 r, 0xf0f0, 0xff00", 0xf000}, {"or.b64 d, 0x100000000, 1", 0x100000001},
           {"xor.b16 h, 0xff, 0x0f", 0xf0}, {"not.b16 h, 1", 0xfffe}, {"cnot.b32 r, 0", 1},
           {"lop3.b32 r, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a},
           {"shl.b32 r, 1, 31", 0x80000000}, {"shl.b32 r, 1, 32", 0}, {"shl.b64 d, 1, 40", 1ULL << 40},
           {"shl.b16 h, 3, 15", 0x8000}, {"shr.s32 r, -8, 100", 0xffffffff}, {"shr.u32 r, -8, 32", 0},
           {"shr.s16 h, 0x8000, 4", 0xf800}, {"shr.b64 d, -1, 60", 15},
           {"shf.l.wrap.b32 r, 0x80000000, 1, 33", 3}, {"shf.r.clamp.b32 r, 1, 2, 40", 2},
           {"shf.l.clamp.b32 r, 7, 9, 0", 9}, {"shf.r.wrap.b32 r, 0, 1, 4", 0x10000000},
           {"prmt.b32 r, 0x33221100, 0x77665544, 0x1357", 0x11335577}, {"prmt.b32 r, 0x80, 0, 0x1108", 0x80ff},
           {"popc.b64 r, -1", 64}, {"clz.b32 r, 0", 32}, {"clz.b64 r, 1", 63}, {"brev.b32 r, 3", 0xc0000000},
           {"bfind.u32 r, 0", 0xffffffff}, {"bfind.s32 r, -8", 2}, {"bfind.shiftamt.u64 r, 1", 63},
           {"bfe.u32 r, 0xabcd, 4, 8", 0xbc}, {"bfe.s32 r, 0xabcd, 4, 8", 0xffffffbc},
           {"bfe.s32 r, 0x80000000, 40, 4", 0xffffffff}, {"bfe.s32 r, -1, 3, 0", 0},
           {"bfi.b32 r, 0x15, 0xffff, 4, 4", 0xff5f}, {"bfi.b64 d, -1, 0, 60, 20", 0xfULL << 60},
           {"mov.b64 d, {1, 2}", 0x200000001}, {"mov.b64 {_, r}, 0x500000007", 5},
           {"mov.b16 %rs1, -1; mov.b32 r, {%rs1, %rs2}", 0xffff}});
}

TEST(Instructions, FloatingPoint) {
    check({{"add.f32 r, 1.5, 2.25", 0x40700000}, {"sub.f64 d, 1.0, 3.0", 0xc000000000000000},
           {"add.rz.f32 r, 1.0, 0f33FFFFFF", 0x3f800000}, {"add.rp.f32 r, 1.0, 0f00000001", 0x3f800001},
           {"sub.rm.f32 r, 1.0, 1.0", 0x80000000}, {"add.sat.f32 r, 0.75, 0.75", 0x3f800000},
           {"mul.ftz.f32 r, 0f80000001, 0f7F000000", 0x80000000}, {"mul.f32 r, 0f00000001, 2.0", 2},
           {"fma.rn.f32 r, 0f3F800001, 0f3F800001, 0fBF800002", 0x28800000},
           {"fma.rn.f64 d, 0d3FF0000000000001, 0d3FF0000000000001, 0dBFF0000000000002", 0x3970000000000000},
           {"div.rn.f32 r, 1.0, 3.0", 0x3eaaaaab}, {"div.rz.f32 r, 1.0, 3.0", 0x3eaaaaaa},
           {"div.rn.f32 r, 0.0, 0.0", 0x7fffffff}, {"div.approx.f32 r, 0f7F000000, 0f7F000000", 0},
           {"rcp.rn.f64 d, 4.0", 0x3fd0000000000000}, {"sqrt.rn.f32 r, 2.0", 0x3fb504f3},
           {"rsqrt.approx.f32 r, 4.0", 0x3f000000}, {"ex2.approx.f32 r, 3.0", 0x41000000},
           {"lg2.approx.f32 r, 0.5", 0xbf800000}, {"cos.approx.f32 r, 0.0", 0x3f800000},
           {"neg.f32 r, 0.0", 0x80000000}, {"abs.f64 d, -2.0", 0x4000000000000000},
           {"copysign.f32 r, -1.0, 2.0", 0xc0000000}, {"min.f32 r, 0f7FC00000, 1.0", 0x3f800000},
           {"min.f32 r, 0.0, 0f80000000", 0x80000000}, {"max.f32 r, 0f80000000, 0.0", 0},
           {"max.NaN.f32 r, 1.0, 0f7FC00000", 0x7fffffff},
           {"testp.subnormal.f32 p, 0f00000001", 1}, {"testp.finite.f64 p, 0d7FF0000000000000", 0}});
}

TEST(Instructions, ADoubleKeepsTheSignAndPayloadOfANan) {
    check({{"cvt.f64.f32 d, 0f7FFFFFFF", 0x7fffffffe0000000},
           {"add.f64 d, 1.0, 0d7FF8000000000005", 0x7ff8000000000005},
           {"mul.rz.f64 d, 0d7FF0000000000005, 2.0", 0x7ff8000000000005},
           {"fma.rn.f64 d, 1.0, 2.0, 0d7FF8000000000000", 0x7ff8000000000000},
           {"cvt.rzi.f64.f64 d, 0d7FF8000000000005", 0x7ff8000000000005},
           {"div.rn.f64 d, 0.0, 0.0", 0xfff8000000000000}, {"add.f32 r, 1.0, 0fFFC00005", 0x7fffffff}});
}

TEST(Instructions, ConvertANanToOrFromADoubleAsAnH100Does) {
    check({{"cvt.rn.f32.f64 r, 0dFFF8000012300000", 0xffc00000}, {"cvt.rz.f32.f64 r, 0d7FF0000000000001", 0x7fc00000},
           {"cvt.rn.f16.f64 h, 0dFFF8000012300000", 0xfe00}, {"cvt.rn.bf16.f64 h, 0d7FF8000000000000", 0x7fc0},
           {"mov.b16 %rs1, 0x7c01; cvt.f64.f16 d, %rs1", 0x7ff8040000000000},
           {"mov.b16 %rs1, 0xffff; cvt.f64.bf16 d, %rs1", 0xffffe00000000000},
           {"cvt.ftz.f64.f32 d, 0fFFC00001", 0x7fffffffe0000000}});
}

TEST(Instructions, Predicates) {
    check({{"setp.lt.s32 p, -1, 1", 1}, {"setp.lt.u32 p, -1, 1", 0}, {"setp.hs.u64 p, -1, 1", 1},
           {"setp.eq.b16 p, 0x10001, 1", 1}, {"setp.ne.f32 p, 0f7FC00000, 1.0", 0},
           {"setp.neu.f32 p, 0f7FC00000, 1.0", 1}, {"setp.ltu.f64 p, 2.0, 1.0", 0},
           {"setp.geu.f32 p, 0f7FC00000, 1.0", 1}, {"setp.nan.f32 p, 1.0, 0f7FC00000", 1},
           {"setp.eq.ftz.f32 p, 0f00000001, 0.0", 1}, {"setp.gt.s32 %p1|p, 1, 2", 1},
           {"setp.eq.and.s32 p, 1, 1, %p1", 0}, {"setp.eq.xor.s32 p, 1, 2, !%p1", 1},
           {"mov.pred %p1, -1; xor.pred p, %p1, %p2", 1}, {"not.pred p, %p1", 1},
           {"selp.b64 d, 1, -1, %p1", ~0ULL}, {"@!%p1 mov.u32 r, 9; @%p1 mov.u32 r, 3", 9}});
}

TEST(Instructions, Conversions) {
    check({{"cvt.s64.s32 d, -2", ~1ULL}, {"cvt.u64.u32 d, -2", 0xfffffffe}, {"cvt.u32.u64 r, 0x100000005", 5},
           {"cvt.s32.s8 r, 0x180", 0xffffff80}, {"cvt.u8.u32 h, 0x1ff", 0xff}, {"cvt.sat.u8.s32 h, 300", 0xff},
           {"cvt.sat.s16.s32 r, -40000", 0xffff8000}, {"cvt.rn.f32.s32 r, 16777217", 0x4b800000},
           {"cvt.rp.f32.s32 r, 16777217", 0x4b800001}, {"cvt.rn.f32.u64 r, -1", 0x5f800000},
           {"cvt.rz.f64.s64 d, 0x7fffffffffffffff", 0x43dfffffffffffff}, {"cvt.rn.f64.u32 d, -1", 0x41efffffffe00000},
           {"cvt.rzi.s32.f32 r, -1.9", 0xffffffff}, {"cvt.rni.s32.f32 r, 2.5", 2}, {"cvt.rmi.s64.f64 d, -0.5", ~0ULL},
           {"cvt.rzi.u32.f32 r, -5.0", 0}, {"cvt.rzi.s32.f32 r, 1e20", 0x7fffffff}, {"cvt.rzi.u64.f64 d, 1e30", ~0ULL},
           {"cvt.rzi.s32.f32 r, 0f7FC00000", 0}, {"cvt.rzi.s32.f64 r, 0d7FF8000000000000", 0x80000000},
           {"cvt.rpi.f32.f32 r, 1.25", 0x40000000}, {"cvt.sat.f32.f32 r, -3.0", 0},
           {"cvt.rn.f32.f64 r, 0.1", 0x3dcccccd}, {"cvt.rz.f32.f64 r, 0.1", 0x3dcccccc},
           {"cvt.f64.f32 d, 0f3DCCCCCD", 0x3fb99999a0000000}, {"cvt.rn.f16.f32 h, 1.5", 0x3e00},
           {"mov.b16 %rs1, 0xc100; cvt.f32.f16 r, %rs1", 0xc0200000}});
}

TEST(Instructions, MemoryAndAtomics) {
    check({{"st.u32 [%rd0+16], 0x80ff; ld.s8 r, [%rd0+17]", 0xffffff80},
           {"st.u32 [%rd0+16], -1; ld.s32 d, [%rd0+16]", ~0ULL}, {"st.u32 [%rd0+16], -1; ld.u16 d, [%rd0+16]", 0xffff},
           {"st.v2.u16 [%rd0+16], {1, 2}; ld.u32 r, [%rd0+16]", 0x20001},
           {".local .align 8 .b8 l[16]; st.local.v2.u32 [l+8], {3, 4}; ld.local.u64 d, [l+8]", 0x400000003},
           {".shared .u32 s; cvta.shared.u64 %rd1, s; st.u32 [%rd1], 8; cvta.to.shared.u64 %rd2, %rd1; ld.shared.u32 r, [%rd2]", 8},
           {"st.u32 [%rd0+16], 5; atom.exch.b32 r, [%rd0+16], 9", 5},
           {"red.min.s32 [%rd0+16], -4; ld.u32 r, [%rd0+16]", 0xfffffffc}, {"red.min.u32 [%rd0+16], -4; ld.u32 r, [%rd0+16]", 0},
           {"red.max.u64 [%rd0+16], -4; ld.u64 d, [%rd0+16]", ~3ULL},
           {"red.dec.u32 [%rd0+16], 7; ld.u32 r, [%rd0+16]", 7},
           {"st.u32 [%rd0+16], 7; red.inc.u32 [%rd0+16], 7; ld.u32 r, [%rd0+16]", 0},
           {"atom.cas.b64 _, [%rd0+16], 1, 9; ld.u64 d, [%rd0+16]", 0}, {"atom.cas.b64 _, [%rd0+16], 0, 9; ld.u64 d, [%rd0+16]", 9},
           {"red.add.f32 [%rd0+16], 1.5; red.add.f32 [%rd0+16], 1.5; ld.u32 r, [%rd0+16]", 0x40400000},
           {"red.add.f64 [%rd0+16], 2.0; ld.u64 d, [%rd0+16]", 0x4000000000000000},
           {"red.or.b32 [%rd0+16], 6; red.xor.b32 [%rd0+16], 3; red.and.b32 [%rd0+16], 4; ld.u32 r, [%rd0+16]", 4}});
}
// clang-format on

Words by_lane(const std::string& code) {
    return KernelRun{.body = kPrologue + code + "; st.global.u32 [%rd1], %r1; ret;",
                     .threads = 8,
                     .data = Words(8)}
        .run()
        .words();
}

TEST(Instructions, ShufflesAndVotes) {
    // Segments of four lanes, as __shfl_sync and its kin encode a width of 4.
    EXPECT_EQ(by_lane("shfl.sync.up.b32 %r1, %r0, 1, 0x1c00, 255"),
              (Words{0, 0, 1, 2, 4, 4, 5, 6}));
    EXPECT_EQ(by_lane("shfl.sync.down.b32 %r1, %r0, 2, 0x1c1f, 255"),
              (Words{2, 3, 2, 3, 6, 7, 6, 7}));
    EXPECT_EQ(by_lane("shfl.sync.bfly.b32 %r1, %r0, 5, 0x1c1f, 255"),
              (Words{0, 1, 2, 3, 1, 0, 3, 2}));
    EXPECT_EQ(by_lane("shfl.sync.idx.b32 %r1, %r0, 5, 0x1c1f, 255"),
              (Words{1, 1, 1, 1, 5, 5, 5, 5}));
    EXPECT_EQ(by_lane("shfl.sync.up.b32 %r2|%p1, %r0, 3, 0, 255; selp.u32 %r1, 1, 0, %p1"),
              (Words{0, 0, 0, 1, 1, 1, 1, 1}));
    EXPECT_EQ(by_lane("setp.lt.u32 %p1, %r0, 3; vote.sync.ballot.b32 %r1, !%p1, 255"),
              Words(8, 0xf8));
    EXPECT_EQ(
        by_lane(
            "setp.lt.u32 %p1, %r0, 3; vote.sync.all.pred %p2, %p1, 255; selp.u32 %r1, 1, 2, %p2"),
        Words(8, 2));
    EXPECT_EQ(by_lane("setp.lt.u32 %p1, %r0, 3; @%p1 activemask.b32 %r1"),
              (Words{7, 7, 7, 0, 0, 0, 0, 0}));
    EXPECT_EQ(by_lane("mov.u32 %r1, %lanemask_lt"), (Words{0, 1, 3, 7, 15, 31, 63, 127}));
}

/// Every form that has a vector handler, on registers.
std::string vector_forms() {
    std::string body;
    for (const auto& [types, name] : {std::pair{std::vector{"s16", "u16"}, "%rs"},
                                      {{"s32", "u32"}, "%r"},
                                      {{"s64", "u64"}, "%rd"}}) {
        for (const char* type : types) {
            for (const char* opcode : {"add", "sub", "mul.lo", "mul.hi", "min", "max"}) {
                body += fmt::format("{0}.{1} {2}1, {2}1, {2}2;", opcode, type, name);
            }
            body += fmt::format(
                "mad.lo.{0} {1}1, {1}2, {1}3, {1}1; shr.{0} {1}1, {1}2, %r5; shl.b{2} {1}1, {1}2, "
                "%r5;"
                "selp.{0} {1}1, {1}2, {1}3, %p1; setp.le.{0} %p2, {1}1, {1}2;",
                type, name, type + 1);
        }
    }
    for (const auto& [type, name] : {std::pair{"f32", "%f"}, {"f64", "%fd"}}) {
        for (const char* opcode : {"add", "sub", "mul", "div.rn"}) {
            body += fmt::format("{0}.{1} {2}1, {2}2, {2}3;", opcode, type, name);
        }
        body += fmt::format(
            "fma.rn.{0} {1}1, {1}2, {1}3, {1}1; sqrt.rn.{0} {1}1, {1}2; neg.{0} {1}1, {1}2; "
            "setp.neu.{0} %p2, {1}1, {1}2;"
            "cvt.rn.{0}.u32 {1}1, %r1; cvt.rn.{0}.s32 {1}1, %r1;",
            type, name);
    }
    return body +
           "mul.wide.s32 %rd1, %r1, %r2; mad.wide.u32 %rd1, %r1, %r2, %rd1; cvt.rn.f32.f64 %f1, "
           "%fd1; cvt.f64.f32 %fd1, %f1;";
}

TEST(Instructions, DoNotDependOnTheHostsVectorUnitOrTouchInactiveLanes) {
    const Kernel kernel =
        lower_ptx(module_with(vector_forms()), "test.ptx", {.optimise = false}).kernels[0];
    Random random(5);
    for (std::size_t trial = 0; trial < 20 * kernel.code.size(); ++trial) {
        const std::size_t pc = trial % (kernel.code.size() - 1);
        std::vector<Row> before(kernel.register_rows);
        for (Row& row : before) {
            std::ranges::generate(row, [&] {
                return static_cast<std::uint32_t>(random.next()) >> (random.below(3) * 13);
            });
        }
        const auto lanes = static_cast<LaneMask>(random.next()) & ~1U;
        const auto after = [&](HostVectors vectors) {
            auto state = std::pair(before, std::vector<LaneMask>(kernel.predicates, 0x5a5a5a5a));
            find_compute_handler(kernel.code[pc], vectors)(
                kernel.code[pc], {state.first.data(), nullptr, state.second.data()}, lanes);
            return state;
        };
        const auto best = after(HostVectors::Best);
        ASSERT_TRUE(best == after(HostVectors::Baseline)) << kernel.sources[pc].text;
        ASSERT_TRUE(std::ranges::equal(best.first, before,
                                       [](const Row& a, const Row& b) { return a[0] == b[0]; }));
    }
}

}  // namespace
}  // namespace warpscope::test
