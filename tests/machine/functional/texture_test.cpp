// Texture fetches, by the formulas of CUDA's programming guide, and their timing.
#include <bit>

#include "harness/kernel_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

using Edge = Texture::Edge;

/// Texel (x, y) of this 4 x 2 texture is 1 + x + 10 y.
KernelRun fetch(const std::string& code, Texture texture = {}) {
    KernelRun run = {.body = "ld.param.u64 %rd0, [data]; mov.u64 %rd2, 1;" + code +
                             "; st.global.v4.f32 [%rd0+64], {%f0,%f1,%f2,%f3}; ret;",
                     .threads = 1};
    for (std::size_t i = 0; i < 8; ++i) {
        run.data[i] =
            std::bit_cast<std::uint32_t>(std::array{1.F, 2.F, 3.F, 4.F, 11.F, 12.F, 13.F, 14.F}[i]);
    }
    texture.width = texture.width == 0 ? 4 : texture.width;
    texture.height = 2;
    run.texture = texture;
    return run;
}

std::vector<float> channels(const KernelRun& run) {
    const Outcome outcome = run.run();
    const std::vector<float> all = values_in<float>(outcome.gpu, outcome.buffer);
    return {all.begin() + 16, all.begin() + 20};
}

float at(float x, float y, const Texture& texture = {}) {
    return channels(fetch(
        fmt::format("tex.2d.v4.f32.f32 {{%f0,%f1,%f2,%f3}}, [%rd2, {{{:.8f}, {:.8f}}}]", x, y),
        texture))[0];
}

TEST(Textures, PointSamplingTakesTheTexelThatHoldsTheCoordinate) {
    EXPECT_EQ(at(2.99F, 1), 13);
    EXPECT_EQ(at(0.5F, 0.25F, {.normalised_coordinates = true}), 3);
}

TEST(Textures, AddressModes) {
    EXPECT_EQ(at(-3, 9), 11);
    EXPECT_EQ(at(4, 0, {.edges = {Edge::Border, Edge::Clamp}}), 0);
    EXPECT_EQ(
        at(1.25F, -0.25F, {.edges = {Edge::Wrap, Edge::Wrap}, .normalised_coordinates = true}), 12);
    EXPECT_EQ(
        at(1.3F, -0.25F, {.edges = {Edge::Mirror, Edge::Mirror}, .normalised_coordinates = true}),
        3);
    EXPECT_EQ(at(5, 0, {.edges = {Edge::Wrap, Edge::Wrap}}), 4);
}

TEST(Textures, LinearFilteringWeighsInStepsOfOneIn256) {
    const Texture linear = {.filter = Texture::Filter::Linear};
    EXPECT_EQ(at(1.5F, 0.5F, linear), 2);
    EXPECT_EQ(at(1.75F, 1, linear), 7.25F);
    EXPECT_EQ(at(1.8F, 0.5F, linear), 2 + 77 / 256.F);
    EXPECT_EQ(
        at(0, 0.5F, {.filter = Texture::Filter::Linear, .edges = {Edge::Border, Edge::Border}}),
        0.5F);
}

// An H100 gave 0.75 at x = 1 between texels of 1 and 2, and 1.5 with y clamped.
TEST(Textures, ARowLiesHalfwayIntoABorderAlongY) {
    const auto in_row = [](Edge along_y) {
        return channels(
            fetch("tex.1d.v4.f32.f32 {%f0,%f1,%f2,%f3}, [%rd2, {1.0}]",
                  {.filter = Texture::Filter::Linear, .edges = {Edge::Border, along_y}}))[0];
    };
    EXPECT_EQ(in_row(Edge::Border), 0.75F);
    EXPECT_EQ(in_row(Edge::Clamp), 1.5F);
}

// As on an H100.
TEST(Textures, ANegativeLayerIsTheLast) {
    const KernelRun run = fetch("tex.a2d.v4.f32.f32 {%f0,%f1,%f2,%f3}, [%rd2, {-1, 0.0, 0.0, 0.0}]",
                                {.width = 2, .depth = 2});
    EXPECT_EQ(channels(run)[0], 11);
}

TEST(Textures, WholeCoordinatesChannelsGathersAndQueries) {
    using Floats = std::vector<float>;
    EXPECT_EQ(channels(fetch("tex.1d.v4.f32.s32 {%f0,%f1,%f2,%f3}, [%rd2, {1}]",
                             {.width = 2, .channels = 2})),
              (Floats{3, 4, 0, 0}));
    EXPECT_EQ(channels(fetch("tex.1d.v4.f32.s32 {%f0,%f1,%f2,%f3}, [%rd2, {4}]"))[0], 0);
    EXPECT_EQ(channels(fetch("tex.2d.v4.f32.s32 {%f0,%f1,%f2,%f3}, [%rd2, {1, 0}], {1, 1}"))[0],
              13);
    EXPECT_EQ(channels(fetch("tld4.r.2d.v4.f32.f32 {%f0,%f1,%f2,%f3}, [%rd2, {1.0, 1.0}]")),
              (Floats{11, 12, 2, 1}));
    EXPECT_EQ(channels(fetch("txq.width.b32 %r1, [%rd2]; cvt.rn.f32.u32 %f0, %r1"))[0], 4);
    // 1.0 is the bytes 00 00 80 3f.
    EXPECT_EQ(channels(fetch("tex.1d.v4.f32.s32 {%f0,%f1,%f2,%f3}, [%rd2, {0}]",
                             {.element = Type::S8, .channels = 4, .normalised_values = true})),
              (Floats{0, 0, -1, 63 / 127.F}));
    EXPECT_TRUE(
        contains(fetch("txq.width.b32 %r1, [%rd0]").run().fault(), "is not a texture object"));
}

Outcome fetch_then_load(const char* size, const char* load) {
    KernelRun run =
        fetch(fmt::format("tex.1d.v4.f32.s32 {{%f0,%f1,%f2,%f3}}, [%rd2, {{0}}]; mov.f32 %f4, %f0;"
                          "tex.1d.v4.f32.s32 {{%f0,%f1,%f2,%f3}}, [%rd2, {{1}}]; mov.f32 %f4, %f0;"
                          "{}.f32 %f5, [%rd0]; mov.f32 %f4, %f5",
                          load));
    run.set = {std::string("texture.size_bytes=") + size};
    return run.trace();
}

TEST(Textures, AHitTakesTheLatencyAfterTheLastLanesHaveEntered) {
    const Outcome run = fetch_then_load("4096", "ld.global");
    EXPECT_EQ(run.wait_after(4), 20U + 32 / 8 - 1);
    EXPECT_EQ(run.counters().texture, (CacheCounters{.hits = 1, .misses = 1}));
    EXPECT_EQ(run.counters().texture_requests, 2U);
    EXPECT_GT(run.total().stalled(Stall::Texture), 0U);
}

TEST(Textures, FetchesOfOneChannelOverlap) {
    KernelRun run = fetch(
        "tex.1d.v4.f32.s32 {%f4,%f5,%f6,%f7}, [%rd2, {1}];"
        "tex.1d.v4.f32.s32 {%f8,%f9,%f10,%f11}, [%rd2, {2}]; add.f32 %f0, %f4, %f8");
    run.set = {"lowering.optimise=true"};
    const Outcome outcome = run.run();
    // The second fetch joins the first one's miss, so it cannot have waited for its result.
    EXPECT_EQ(outcome.counters().texture, (CacheCounters{.misses = 2, .merges = 1}));
}

TEST(Textures, OnlyAUnifiedCacheServesAPlainLoadWithWhatAFetchBrought) {
    EXPECT_EQ(fetch_then_load("4096", "ld.global").wait_after(6), 40U);
    EXPECT_EQ(fetch_then_load("0", "ld.global").wait_after(6), 10U);
    EXPECT_EQ(fetch_then_load("4096", "ld.global.nc").wait_after(6), 23U);
}

}  // namespace

}  // namespace warpscope::test
