// Values where the manuals leave room. Every expected one is an H100's, with nvcc 13.0 for sm_90a,
// and with the driver of tests/data/h100/conditions.json.
#include "functional/texel.h"
#include "harness/instruction_cases.h"

namespace warpscope::test {
namespace {

// clang-format off
TEST(AsOnAnH100, FtzFlushesWhatIsTinyAfterRounding) {
    check({{"mul.rn.ftz.f32 r, 0f2AB988EC, 0f15309D1C", 0x0},
           {"mul.rn.ftz.f32 r, 0f276C78B5, 0f188A9213", 0x800000},
           {"fma.rn.ftz.f32 r, 0f1B400000, 0f99800000, 0f00800001", 0x0},
           {"fma.rn.ftz.f32 r, 0f19000000, 0f19800000, 0f80800000", 0x80800000},
           {"div.rn.ftz.f32 r, 0f16FFFFFF, 0f56000000", 0x0},
           {"cvt.rn.ftz.f32.f64 r, 0dB80FFFFFE7FFFFFF", 0x80000000},
           {"cvt.rn.ftz.f32.f64 r, 0dB80FFFFFF3FFFFFF", 0x80800000},
           {"mul.rm.ftz.f32 r, 0f3F7FFFFF, 0f80800000", 0x80000000},
           {"mul.rm.ftz.f32 r, 0fBDC5FF8F, 0f02257F13", 0x80800000},
           {"fma.rm.ftz.f32 r, 0f3F7FFFFF, 0f80800000, 0f00000000", 0x80000000},
           {"fma.rm.ftz.f32 r, 0fB5A6FEB6, 0f0A4438B3, 0f00000000", 0x80800000},
           {"div.rm.ftz.f32 r, 0f83000000, 0f42000001", 0x80000000},
           {"rcp.rm.ftz.f32 r, 0fFE800001", 0x80000000},
           {"cvt.rm.ftz.f32.f64 r, 0dB80FFFFFDC000001", 0x80000000},
           {"cvt.rm.ftz.f32.f64 r, 0dB80FFFFFF7FFFFFF", 0x80800000},
           {"mul.rp.ftz.f32 r, 0f3CEA94FF, 0f030BAFCE", 0x0},
           {"mul.rp.ftz.f32 r, 0fB38F581E, 0f8C6498BB", 0x800000},
           {"fma.rp.ftz.f32 r, 0f31DF1556, 0f0E12E305, 0f00000000", 0x0},
           {"fma.rp.ftz.f32 r, 0f2ECF43AE, 0f119E18FC, 0f80800000", 0x800000},
           {"div.rp.ftz.f32 r, 0f186CA617, 0f576CA618", 0x0},
           {"rcp.rp.ftz.f32 r, 0f7E800001", 0x0},
           {"cvt.rp.ftz.f32.f64 r, 0d380FFFFFD4000000", 0x0},
           {"cvt.rp.ftz.f32.f64 r, 0d380FFFFFF0000001", 0x800000},
           {"mov.b16 %rs1, 0x2171; mov.b16 %rs2, 0x9de1; mul.rn.ftz.f16 h, %rs1, %rs2", 0x8000},
           {"mov.b16 %rs1, 0x3ae8; mov.b16 %rs2, 0x84a2; mul.rn.ftz.f16 h, %rs1, %rs2", 0x8400},
           {"mov.b16 %rs1, 0xa00; mov.b16 %rs2, 0x8800; mov.b16 %rs3, 0x400; fma.rn.ftz.f16 h, %rs1, %rs2, %rs3", 0x0},
           {"mov.b16 %rs1, 0xa7cf; mov.b16 %rs2, 0x1819; mov.b16 %rs3, 0x0; fma.rn.ftz.f16 h, %rs1, %rs2, %rs3", 0x8400},
           {"mov.b32 %r1, 0x390e1fe6; mov.b32 %r2, 0x654a00e; mul.rn.ftz.f16x2 r, %r1, %r2", 0x8401},
           {"mov.b32 %r1, 0x92009500; mov.b32 %r2, 0x8008800; mov.b32 %r3, 0x4018401; fma.rn.ftz.f16x2 r, %r1, %r2, %r3", 0x8000}});
}

TEST(AsOnAnH100, NansKeepOrLoseTheirPayloads) {
    check({{"add.rn.f64 d, 0d7FF3C82DEB3F1345, 0dFFF3C83402BFA45F", 0xfffbc83402bfa45f},
           {"sub.rn.f64 d, 0dFFF13EDDA6669FB3, 0dFFF5C6994B04602D", 0xfffdc6994b04602d},
           {"mul.rn.f64 d, 0dFFF4BF5FAA0CE249, 0d7FF00000000466FB", 0x7ff80000000466fb},
           {"div.rn.f64 d, 0dFFF0000000235D2F, 0dFFF19B42886E5A13", 0xfff8000000235d2f},
           {"div.rz.f64 d, 0dFFF22F750B54C74F, 0d7FF783EB3F295133", 0xfffa2f750b54c74f},
           {"min.f64 d, 0d7FFBDDFBA2F812D9, 0d7FF1CFD6EF31908D", 0x7ff9cfd6ef31908d},
           {"fma.rn.f64 d, 0dFFF457C7DB3BD06D, 0dFFFDB41BFCEE5811, 0d7FFD595B11918255", 0xfffdb41bfcee5811},
           {"fma.rn.f64 d, 0d7FF52EFF5A0D2005, 0d7FF0000000000000, 0d7FF00000002AB515", 0x7ff80000002ab515},
           {"cvt.rna.tf32.f32 r, 0f7F8AFA6D", 0x7f8ae000},
           {"cvt.rna.satfinite.tf32.f32 r, 0f7F80010F", 0x7f7fe000},
           {"cvt.rn.tf32.f32 r, 0fFFAD938B", 0x7fffe000},
           {"cvt.rz.tf32.f32 r, 0f7F9F44FD", 0x7fffe000},
           {"mov.b16 %rs1, 0xfff4; cvt.f32.bf16 r, %rs1", 0xfff40000},
           {"cvt.f32.f32 r, 0f7F912B15", 0x7f912b15},
           {"st.global.b64 [%rd0+16], 0xfff000000024bc3f; red.global.add.f64 [%rd0+16], 0d7FF05CCC27AC2D03; "
            "ld.global.b64 d, [%rd0+16]", 0x7ff05ccc27ac2d03}});
}

TEST(AsOnAnH100, OnlyFieldsOf32BitsTakeTheirPlacesModulo256) {
    check({{"bfe.u64 d, 0x793ba110350c5ea5, 0x80000016, 0xffffffc5", 0x0},
           {"bfe.s64 d, 0x3fdeafcf7fad7d21, 0x1001f, 0xf4ce17fe", 0x0},
           {"bfe.u32 r, 0x72ae1b28, 0x105, 0x11", 0x170d9},
           {"bfi.b64 d, 0xd4e588884c609093, 0x61b5a631016b1f9f, 0x10013, 0x10004", 0x61b5a631016b1f9f},
           {"bfi.b32 r, 0xcfa11579, 0x7ff58f0, 0x10d, 0x4", 0x7ff38f0}});
}

struct FilterCase {
    Type element;
    std::array<int, 3> fractions;
    std::array<std::int64_t, 8> corners;
    std::uint32_t expected;
};

constexpr FilterCase kFilterCases[] = {
    {Type::F32, {120}, {0x3fe886b2, 0xbfcfe870}, 0x3e5094d1},
    {Type::F32, {21}, {0xbe3fa1d1, 0xc1003d69}, 0xbf544afc},
    {Type::F32, {116, 175}, {0x40d81777, 0xc102406d, 0xc0e8ff39, 0xbe79ba0e}, 0xc034959f},
    {Type::F32, {41, 28}, {0x3e03cff7, 0xbfae0264, 0x4120cf3d, 0x3e7cd8dc}, 0x3f587d0d},
    {Type::F32, {234, 62, 0}, {0x40c6fad1, 0xbe1c1323, 0xbf076a1d, 0xbe681102, 0x415bd595, 0x401d5716, 0xc16a0547, 0xc12a50d3}, 0x3e7cabae},
    {Type::F32, {133, 187, 0}, {0xbec7ce89, 0x40acf75e, 0xc024ddd6, 0x3e0d32bd, 0xbfdd5648, 0xbe6a7c09, 0xc02766a4, 0xbf1779a7}, 0xbe1309b3},
    {Type::F32, {247}, {0xc4818591, 0xb9f36398}, 0xc211b6b7},
    {Type::F32, {230}, {0x469140b1, 0x3f31fa83}, 0x44ec1d1c},
    {Type::F32, {249, 180}, {0x3b422d7b, 0x3b741d33, 0xc7f16fae, 0x40741789}, 0xc516bc13},
    {Type::F32, {44, 167}, {0x39cc7d65, 0x3ee6bc67, 0x384bad58, 0x3bb4ab5d}, 0x3cde91d1},
    {Type::F32, {0, 21, 219}, {0xba5e31b4, 0x40c641ab, 0xc148958f, 0x3e7dd260, 0xb8613ced, 0x3d80e34b, 0xbf979601, 0x44e941b3}, 0xbe6bdd1c},
    {Type::F32, {255, 18, 33}, {0xc292cfa4, 0x3a62eeb6, 0xbe322686, 0x38c050f6, 0xc7938ee5, 0x39323b04, 0x3713ff7c, 0xb89a1222}, 0xbe9270fd},
    {Type::F32, {1}, {0x807aed2d, 0x80e950c5}, 0x80000000},
    {Type::F32, {219, 145}, {0x162a7a1, 0x8039efce, 0x8237e3a4, 0xa8e6a1}, 0x80000000},
    {Type::F32, {0}, {0x80000000, 0x0}, 0x80000000},
    {Type::F32, {226}, {0xff800000, 0x7f800000}, 0x7fffffff},
    {Type::F32, {218, 255}, {0x7f800000, 0x3f800000, 0x3f800000, 0x1000000}, 0x7f800000},
    {Type::F16, {255}, {0xedad, 0xb329}, 0xc1b5a000},
    {Type::F16, {55}, {0x20f1, 0xc4cd}, 0xbf832000},
    {Type::F16, {80, 247}, {0x28a5, 0xa469, 0x936, 0xf5}, 0x3a46a000},
    {Type::F16, {233, 247}, {0xed9d, 0xa5e6, 0x8926, 0x35f7}, 0xc1b1e000},
    {Type::F16, {69, 168, 83}, {0xc254, 0xc84c, 0x5613, 0x1efc, 0x818d, 0xe449, 0x490b, 0xc1b2}, 0xc01b0000},
    {Type::F16, {0, 45, 134}, {0x15b0, 0x26a2, 0x293f, 0xa644, 0xdeae, 0xf923, 0x9928, 0x30af}, 0xc337c000},
    {Type::F16, {189}, {0x85b7, 0x33b}, 0x37640000},
    {Type::F16, {111, 197}, {0x63f, 0x4d1, 0x88fd, 0x62}, 0xb83c4000},
    {Type::F16, {81}, {0x8000, 0x8000}, 0x80000000},
    {Type::F16, {64}, {0x7c00, 0xfc00}, 0x7fffe000},
    {Type::F16, {77, 255}, {0x0, 0x7c00, 0xbc00, 0x8000}, 0x7f800000},
    {Type::U8, {118}, {7, 73}, 0x3e164496},
    {Type::U8, {112, 95}, {126, 196, 226, 74}, 0x3f1ded9e},
    {Type::U8, {103, 0, 218}, {87, 110, 181, 180, 211, 7, 248, 174}, 0x3ef89af9},
    {Type::S8, {155}, {127, -19}, 0x3e9b9d37},
    {Type::S8, {185, 185}, {39, 121, 57, -54}, 0x3da5214a},
    {Type::S8, {107, 1, 91}, {-128, 9, -127, -24, 25, 56, -118, -71}, 0xbe815d03},
    {Type::U16, {142}, {15209, 16293}, 0x3e7708f7},
    {Type::U16, {255, 52}, {35304, 24640, 17388, 64452}, 0x3f000080},
    {Type::U16, {186, 147, 22}, {18922, 51147, 35690, 57229, 48619, 50581, 55234, 57597}, 0x3f3bc8bc},
    {Type::S16, {108}, {-20768, -31466}, 0xbf45838b},
    {Type::S16, {104, 136}, {23182, 15657, -20264, 29363}, 0x3e91ad23},
    {Type::S16, {7, 0, 211}, {23924, 20575, 11891, -26555, -30970, 4274, -8581, 8192}, 0xbf203940},
};

/// A point gives its texel's number. Between texels, the result is the weight of the odd one.
struct CoordinateCase {
    std::uint32_t width;
    Texture::Edge edge;
    bool between;
    float coordinate;
    std::int64_t expected;
};

constexpr CoordinateCase kCoordinateCases[] = {
    {3, Texture::Edge::Wrap, false, -0x1.555550p-2F, 1},
    {3, Texture::Edge::Wrap, true, -0x1.31aaa8p-1F, 181},
    {3, Texture::Edge::Mirror, false, -0x1.555550p-2F, 1},
    {3, Texture::Edge::Mirror, true, -0x1.4daaa4p-1F, 139},
    {1000, Texture::Edge::Wrap, false, -0x1.d0e55cp-3F, 772},
    {1000, Texture::Edge::Wrap, true, -0x1.45d1a6p-1F, 222},
    {1000, Texture::Edge::Mirror, false, -0x1.560416p-1F, 668},
    {1000, Texture::Edge::Mirror, true, -0x1.b32516p-1F, 155},
    {4097, Texture::Edge::Clamp, false, 0x1.17ae8ap-1F, 2237},
    {4097, Texture::Edge::Clamp, true, 0x1.b483e4p-6F, 167},
    {20000, Texture::Edge::Clamp, false, 0x1.11a9fep-1F, 10689},
    {20000, Texture::Edge::Clamp, true, 0x1.79493ap-2F, 93},
    {65536, Texture::Edge::Clamp, true, 0x1.c6312ep-1F, 20},
    {100001, Texture::Edge::Clamp, false, 0x1.2c3bdep-2F, 29319},
    {100001, Texture::Edge::Clamp, true, 0x1.0cbe1ep-3F, 46},
};
// clang-format on

TEST(AsOnAnH100, TheTextureFilterWorksInFixedPoint) {
    for (const FilterCase& one : kFilterCases) {
        std::array<AxisSample, 3> axes = {};
        std::array<StoredTexel, 8> corners = {};
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            axes[axis].fraction = one.fractions[axis];
        }
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            corners[corner][0] = static_cast<std::uint32_t>(one.corners[corner]);
        }
        const Texture texture = {.element = one.element,
                                 .normalised_values = !is_float(one.element)};
        EXPECT_EQ(filter_texels(texture, axes, corners)[0], one.expected) << &one - kFilterCases;
    }
}

TEST(AsOnAnH100, ANormalisedCoordinateIsCutBeforeItIsScaled) {
    for (const CoordinateCase& one : kCoordinateCases) {
        const Texture texture = {
            .width = one.width, .edges = {one.edge, one.edge}, .normalised_coordinates = true};
        const auto [index, fraction] = sample_axis(texture, 0, one.coordinate, 0, one.between);
        const std::int64_t odd = index[0] % 2 * (kWholeWeight - fraction) + index[1] % 2 * fraction;
        EXPECT_EQ(one.between ? odd : index[0], one.expected) << &one - kCoordinateCases;
    }
}

TEST(AsOnAnH100, TheBorderHasThePrecisionOfTheTexels) {
    const auto border = [](Type element) {
        const auto bits = [](float colour) { return std::bit_cast<std::uint32_t>(colour); };
        const Texture texture = {.element = element,
                                 .channels = 4,
                                 .normalised_values = !is_float(element),
                                 .border = {bits(0.3F), bits(-1.7F), bits(2.5F), bits(-0.123456F)}};
        return decode_texel(texture, border_texel(texture));
    };
    EXPECT_EQ(border(Type::F16), (Texel{0x3e998000, 0xbfd98000, 0x40200000, 0xbdfcc000}));
    EXPECT_EQ(border(Type::U8), (Texel{0x3e989899, 0, 0x3f800000, 0}));
    EXPECT_EQ(border(Type::S8), (Texel{0x3e993265, 0xbf800000, 0x3f800000, 0xbe010204}));
    EXPECT_EQ(border(Type::U16), (Texel{0x3e99989a, 0, 0x3f800000, 0}));
    EXPECT_EQ(border(Type::S16), (Texel{0x3e999933, 0xbf800000, 0x3f800000, 0xbdfcd1fa}));
}

}  // namespace
}  // namespace warpscope::test
