// The driver's calls that make tensor maps. Its results have the runtime's numbers.
#include <limits>

#include "functional/tensor_map_rules.h"
#include "runtime/context.h"
#include "runtime/properties.h"

namespace warpscope::runtime {
namespace {

[[noreturn]] void refuse_map(const std::string& flaw) {
    throw Refusal{cudaErrorInvalidValue, "this tensor map is not valid: " + flaw};
}

Pointer<TensorMap> map_at(Context& context, Address address) {
    if (!is_hopper_or_later(context.config)) {
        throw Refusal{cudaErrorNotSupported,
                      "tensor maps need compute capability 9.0, which h100 has"};
    }
    // It is not an error, since g++ leaves the temporaries of valid programs there.
    if (address % 64 != 0) {
        context.host->warn(
            "this CUtensorMap is not at a multiple of 64 bytes, as cuda.h asks, so a real driver "
            "may refuse it. Without optimisation, g++ can misplace one that is returned by value");
    }
    return {*context.host, address};
}

void check_map(const TensorMap& map) {
    if (const std::string flaw = flaw_in(map); !flaw.empty()) {
        refuse_map(flaw);
    }
}

/// An enumerator below `supported` passes, and one from there to `known` is `lacked`.
std::uint8_t enumerator(const Context& context, unsigned value, const char* type, unsigned known,
                        unsigned supported = ~0U, const char* lacked = "") {
    if (value >= known) {
        refuse_map(std::to_string(value) + " is not a " + type);
    }
    if (value >= supported) {
        context.unsupported(lacked);
    }
    return static_cast<std::uint8_t>(value);
}

/// A number that is too large for its field stays too large for the rules.
template <class Given, class Field>
void read_numbers(Context& context, Address address, std::span<Field> fields) {
    for (Field& field : fields) {
        const Given given = Pointer<Given>(*context.host, address).read();
        field = static_cast<Field>(std::min<Given>(given, std::numeric_limits<Field>::max()));
        address += sizeof given;
    }
}

void cuTensorMapEncodeTiled(Context& context, Address result, unsigned data_type, unsigned rank,
                            Address tensor, Address sizes, Address strides, Address box,
                            Address steps, unsigned interleave, unsigned swizzle,
                            unsigned promotion, unsigned fill) {
    const Pointer<TensorMap> place = map_at(context, result);
    TensorMap map = {.address = tensor};
    map.data_type =
        enumerator(context, data_type, "CUtensorMapDataType", 16, kTensorMapTypes.size(),
                   "a tensor map of packed 4-bit or 6-bit numbers");
    enumerator(context, interleave, "CUtensorMapInterleave", 3, 1, "an interleaved tensor map");
    map.swizzle_bytes = static_cast<std::uint8_t>(
        kChunkBytes << enumerator(context, swizzle, "CUtensorMapSwizzle", 7, 4,
                                  "a tensor map with a CU_TENSOR_MAP_SWIZZLE_128B_ATOM swizzle"));
    enumerator(context, promotion, "CUtensorMapL2promotion", 4);
    map.fills_with_nan = enumerator(context, fill, "CUtensorMapFloatOOBfill", 2);
    if (rank >= 1 && rank <= kMaxTensorRank) {
        map.rank = static_cast<std::uint8_t>(rank);
        read_numbers<std::uint64_t>(context, sizes, std::span(map.sizes).first(rank));
        read_numbers<std::uint64_t>(context, strides, std::span(map.strides).first(rank - 1));
        read_numbers<std::uint32_t>(context, box, std::span(map.box).first(rank));
        read_numbers<std::uint32_t>(context, steps, std::span(map.steps).first(rank));
    }
    check_map(map);
    map.steps[0] = 1;  // cuda.h says that it is ignored without an interleave.
    place.write(map);
}

void cuTensorMapReplaceAddress(Context& context, Address address, Address tensor) {
    const Pointer<TensorMap> place = map_at(context, address);
    TensorMap map = place.read();
    map.address = tensor;
    check_map(map);
    place.write(map);
}

}  // namespace

void add_tensor_map_calls(CallTable& table) {
    table.insert(
        {WARPSCOPE_CALL(cuTensorMapEncodeTiled), WARPSCOPE_CALL(cuTensorMapReplaceAddress)});
}

}  // namespace warpscope::runtime
