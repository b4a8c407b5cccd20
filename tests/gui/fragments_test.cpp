// The Fragments panel's model, and the tensor roof.
#include "model/fragments.h"

#include <fmt/core.h>

#include "harness/testing.h"
#include "headless/workbench.h"
#include "model/roofline.h"

namespace warpscope::test {
namespace {

/// A[r][k] is 16 r + k, B is the first eight columns of the identity, and C is 0.5. The tile's rows
/// are PITCH halves apart. The first launch makes no product.
const std::string kOneProduct = R"(#include <cuda_fp16.h>
__global__ void clear(float* out) { out[threadIdx.x] = 0; }
__global__ void product(float* out) {
    __shared__ __align__(128) half tile[16][PITCH];
    const int lane = threadIdx.x;
    for (int i = lane; i < 256; i += 32) tile[i / 16][i % 16] = i;
    __syncwarp();
    unsigned a[4];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
        : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
        : "r"((unsigned)__cvta_generic_to_shared(&tile[lane % 16][lane / 16 * 8])) : "memory");
    const unsigned b = lane / 8 == lane % 4 ? 0x3c00u << lane / 4 % 2 * 16 : 0;
    float d[4] = {0.5f, 0.5f, 0.5f, 0.5f};
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
        "{%8, %9}, {%0, %1, %2, %3};" : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b), "r"(0));
    *(float4*)&out[4 * lane] = {d[0], d[1], d[2], d[3]};
}
int main() {
    float* out;
    cudaMalloc(&out, 512);
    clear<<<1, 32>>>(out);
    product<<<1, 32>>>(out);
})";

class Fragments : public ::testing::Test, public Workbench {
protected:
    Fragments() {
        is_comparing = false;
        subject = Subject::Matrices;
        details = protocol::kFragments;
    }

    const ProductReport& open(const std::string& source, const std::string& gpu = "rtx3090") {
        const gui::Model& model = load({"p.cu", gpu, "gto", {}, {{"p.cu", source}}});
        EXPECT_EQ(model.error(), "");
        return model.view().product;
    }

    const ProductReport& open_with_pitch(unsigned halves) {
        return open(fmt::format("#define PITCH {}\n{}", halves, kOneProduct));
    }
};

TEST_F(Fragments, TheViewOpensOnTheFirstProductWithTheLayoutOfThePtxManual) {
    const ProductReport& product = open_with_pitch(64);
    EXPECT_EQ(workspace.model().view().launch, 1U);
    ASSERT_EQ(product.fragments.size(), 3U);
    const FragmentReport& a = product.fragments[0];
    const FragmentReport& b = product.fragments[1];
    const FragmentReport& d = product.fragments[2];
    EXPECT_EQ(gui::title_of(a) + gui::title_of(b), "A, 16 x 16 f16B, 16 x 8 f16");
    for (unsigned row = 0; row < 16; ++row) {
        for (unsigned column = 0; column < 16; ++column) {
            EXPECT_EQ(a.elements[16 * row + column].value, 16 * row + column);
            EXPECT_EQ(a.elements[16 * row + column].lane, row % 8 * 4 + column % 8 / 2);
        }
        for (unsigned column = 0; column < 8; ++column) {
            EXPECT_EQ(b.elements[8 * row + column].value, row == column ? 1 : 0);
            EXPECT_EQ(b.elements[8 * row + column].lane, column * 4 + row % 8 / 2);
            EXPECT_EQ(d.elements[8 * row + column].value, 16 * row + column + 0.5);
        }
    }
    EXPECT_EQ(gui::describe_element(a, 16 * 9 + 3),
              fmt::format("A[9][3] = 147\nLane 5, {}, bits 16 to 31", a.registers[1]));
    EXPECT_TRUE(a.registers[1].starts_with("%r"));
    EXPECT_EQ(gui::describe_lane({b, d}, 5),
              "Lane 5 holds B[2][1] [3][1] [10][1] [11][1] and D[1][2] [1][3] [9][2] [9][3].");
}

TEST_F(Fragments, RowsOf128BytesShareTheirBanksUntilTheyArePadded) {
    const TileReport square = open_with_pitch(64).tiles.at(0);
    EXPECT_EQ(square.rows.at(17) - square.rows[0], 128U + 16);
    EXPECT_EQ(gui::describe_wavefronts(square),
              "4 matrices take 32 wavefronts through the banks: 28 more than the ideal.");
    EXPECT_EQ(gui::BankMap(square, 32).clashing, kAllLanes);
    EXPECT_EQ(gui::BankMap(square, 32).lines.size(), 16U);

    const TileReport padded = open_with_pitch(72).tiles.at(0);
    EXPECT_EQ(padded.wavefronts, 4U);
    EXPECT_EQ(gui::BankMap(padded, 32).clashing, 0U);
}

TEST_F(Fragments, BeforeAProductThereIsOnlyItsTile) {
    const ProductReport& product = open_with_pitch(64);
    workspace.model().find(gui::Direction::Back, WarpEvent::kTile, true);
    settle();
    EXPECT_TRUE(product.fragments.empty());
    EXPECT_EQ(product.tiles.size(), 1U);
}

TEST_F(Fragments, TheLayoutOfWmmaIsSaidToBeOurOwn) {
    const ProductReport& product = open(R"(#include <mma.h>
using namespace nvcuda::wmma;
__global__ void k(int* out) {
    fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
    fragment<matrix_b, 16, 16, 16, signed char, col_major> b;
    fragment<accumulator, 16, 16, 16, int> d;
    fill_fragment(a, -3), fill_fragment(b, 2), fill_fragment(d, 1);
    mma_sync(d, a, b, d);
    store_matrix_sync(out, d, 16, mem_row_major);
})");
    EXPECT_TRUE(contains(product.what, "a card's may differ"));
    EXPECT_EQ(product.fragments.at(0).elements.at(255).value, -3);
    EXPECT_EQ(product.fragments.at(2).elements.at(255).value, 1 - 16 * 6);
}

/// The lesson's program lays element k of a row at k ^ row % 8 * 8, and counts B's rows from 128.
TEST_F(Fragments, AWarpgroupsProductShowsItsSumsAndItsSwizzledFactors) {
    const gui::Model& model = load({"lessons/specialisation/specialisation.cu", "h100", "gto"});
    ASSERT_EQ(model.error(), "");
    const ProductReport& product = model.view().product;
    ASSERT_EQ(product.fragments.size(), 1U);
    const FragmentReport& d = product.fragments[0];
    const auto value = [](unsigned row, unsigned k) {
        return static_cast<int>((row * 31 + k * 7 + row * k) % 9) - 4;
    };
    const unsigned top = model.slot() / 4 * 64 + d.first_row;
    int sum = 0;
    for (unsigned k = 0; k < 16; ++k) {
        sum += value(top + 9, k) * value(128 + 77, k);
    }
    EXPECT_EQ(d.elements.at(9 * 128 + 77).value, sum);
    EXPECT_EQ(d.elements[9 * 128 + 77].lane, 1 * 4 + 5 / 2);
    ASSERT_EQ(product.tiles.size(), 2U);
    for (const TileReport& tile : product.tiles) {
        EXPECT_EQ(tile.rows.at(3) - tile.rows[0], 3U * 128 + 3 * 16);
        EXPECT_EQ(gui::BankMap(tile, 32).clashing, 0U);
    }
}

TEST_F(Fragments, CopiesOverlapProductsInTheTimelineOnlyWithAProducer) {
    for (const auto& [name, overlaps] : {std::pair("in_turn", false), {"specialised", true}}) {
        gui::Model& model = load({fmt::format("lessons/specialisation/{}.toml", name),
                                  "h100",
                                  "gto",
                                  {{"sm.count", "1"}, {"chip.launch_latency_cycles", "0"}}});
        model.tile(64, 0);
        settle();
        ASSERT_NE(model.tile(64, 0), nullptr);
        const auto ever = [&](bool copies, bool products) {
            return std::ranges::any_of(model.tile(64, 0)->in_flight, [&](InFlight work) {
                return (work.bulk_copies != 0) == copies && (work.products != 0) == products;
            });
        };
        EXPECT_TRUE(ever(true, false)) << name;
        EXPECT_EQ(ever(true, true), overlaps) << name;
    }
}

TEST_F(Fragments, AProgramWithNoProductOpensOnItsFirstWarp) {
    const gui::Model& model = load({"vecadd", "rtx3090", "gto"});
    EXPECT_FALSE(model.has_products(0));
    EXPECT_FALSE(model.view().warps.empty());
}

/// NVIDIA's paper on GA102 gives 71 TFLOP/s for halves with FP32 sums, and 35.6 for FP32.
TEST_F(Fragments, TheTensorExampleBringsItsGpuAndLiesUnderThatCardsTensorRoof) {
    gui::Model& model = load({"vecadd", "gtx480", "gto"});
    EXPECT_EQ(gui::Roofline(model, true).tensor_peak, 0);
    model.choose_input("matmul_tensor");
    settle();
    const gui::Roofline roofline(model, true);
    EXPECT_NEAR(roofline.tensor_peak, 71'000, 500);
    EXPECT_NEAR(roofline.peak, 35'600, 50);
    EXPECT_TRUE(contains(roofline.verdict(0), "the tensor units' speed sets its roof"));
}

}  // namespace
}  // namespace warpscope::test
