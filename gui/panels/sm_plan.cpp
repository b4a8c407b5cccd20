#include "panels/sm_plan.h"

#include <algorithm>

namespace warpscope::gui {
namespace {

constexpr float kWideWidth = ems(41);
constexpr float kWire = 13;
constexpr float kBandGap = 4;
constexpr float kTileHeight = 14;
constexpr float kTallPart = ems(3.7F);

/// A title and one row of tokens.
float small_part() {
    return SmPlan::scaled(44);
}

float stacked_bands() {
    return kTallPart + small_part() + 3 * kWire;
}

float least_band_height(unsigned warps_each) {
    return std::max(ems(2.9F), kTileHeight * static_cast<float>(divide_up(warps_each, 4U)) + 6);
}

/// Cuts a strip into parts of these weights, with gaps between.
template <std::size_t N>
std::array<Box, N> across(Box strip, const std::array<float, N>& weights) {
    float total = 0;
    for (const float weight : weights) {
        total += weight;
    }
    const float unit = (strip.width - kWire * (N - 1)) / total;
    std::array<Box, N> parts;
    for (std::size_t index = 0; index < N; ++index) {
        parts[index] = strip.take_left(weights[index] * unit);
        strip.take_left(kWire);
    }
    return parts;
}

}  // namespace

Box SmPlan::Part::inside() const {
    Box rest = box.inset(4, 3);
    rest.take_top(is_titled ? title_height() - 1 : 0);
    return rest;
}

float SmPlan::height_for(float width, unsigned schedulers, unsigned warps_each) {
    const float bands = static_cast<float>(schedulers) * (least_band_height(warps_each) + kBandGap);
    if (width >= kWideWidth) {
        return std::max(bands + title_height(), 3 * small_part() + 2 * kWire) + 2 * small_part() +
               kWire + kBandGap;
    }
    return bands + static_cast<float>(schedulers) * (stacked_bands() + title_height()) +
           2 * kTallPart + 2 * small_part() + 3 * kWire;
}

SmPlan::SmPlan(const Box& area, unsigned schedulers)
    : is_wide(area.width >= kWideWidth), bands(schedulers) {
    if (is_wide) {
        lay_out_wide(area);
    } else {
        lay_out_stacked(area);
    }
}

void SmPlan::lay_out_wide(Box area) {
    constexpr std::array<float, 7> kWeights = {11.5, 26, 12.5, 9.5, 13, 10.5, 17};
    const auto bottom = across(
        area.take_bottom(std::clamp(0.28F * area.height, 2 * small_part() + kBandGap, scaled(144))),
        kWeights);
    area.take_bottom(kWire);
    const auto top = across(area, kWeights);
    fetch = {top[0].row(0, 3, kWire)};
    cache = {top[0].row(1, 3, kWire)};
    decode = {top[0].row(2, 3, kWire)};
    for (std::size_t index = 0; index < bands.size(); ++index) {
        // The first band has the titles of all.
        const auto part = [&](std::size_t column) {
            Box rest = top[column];
            const Box title = rest.take_top(title_height());
            Box box = rest.row(index, bands.size(), kBandGap);
            if (index == 0) {
                box = {box.x, title.y, box.width, box.height + title.height};
            }
            return Part{box, index == 0};
        };
        bands[index] = {part(1), part(2), part(3), part(4), part(5), part(6)};
    }
    stack = {{bottom[0].x, bottom[0].y, bottom[1].right() - bottom[0].x, bottom[0].height}};
    write_back = {bottom[2]};
    Box back = {bottom[3].x, bottom[3].y, bottom[6].right() - bottom[3].x, bottom[3].height};
    Box upper = back.row(0, 2, kBandGap);
    upper.take_right(0.4F * bottom[6].width);  // The way down to the load/store unit.
    results = {upper};
    const auto lower = across<2>(back.row(1, 2, kBandGap), {1, 1});
    mshrs = {lower[0]};
    load_store = {lower[1]};
}

void SmPlan::lay_out_stacked(Box area) {
    const auto take = [&area](float height) {
        const Box strip = area.take_top(height);
        area.take_top(kWire);
        return strip;
    };
    const auto front = across<3>(take(kTallPart), {0.7F, 1.2F, 1.1F});
    fetch = {front[0]};
    cache = {front[1]};
    decode = {front[2]};
    const float each = (area.height - kTallPart - 2 * small_part() - 2 * kWire) /
                       static_cast<float>(std::max<std::size_t>(bands.size(), 1));
    for (Band& band : bands) {
        const auto first = across<2>(take(each - stacked_bands()), {2.2F, 1});
        const auto second = across<3>(take(kTallPart), {1, 1.2F, 1});
        band = {{first[0]},  {first[1]},  {second[0]},
                {second[1]}, {second[2]}, {take(small_part())}};
    }
    const auto arithmetic = across<2>(take(small_part()), {1, 2.4F});
    write_back = {arithmetic[0]};
    results = {arithmetic[1]};
    const auto memory = across<2>(take(small_part()), {1, 1});
    mshrs = {memory[0]};
    load_store = {memory[1]};
    stack = {area};
}

}  // namespace warpscope::gui
