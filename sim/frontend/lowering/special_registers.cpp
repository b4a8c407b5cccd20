#include "lowering/special_registers.h"

namespace warpscope {

std::optional<SpecialRegister> find_special_register(std::string_view name) {
    if (const Special special = kSpecialTraits.named(name); special != Special::None) {
        return SpecialRegister{.special = special, .bytes = kSpecialTraits[special].bytes};
    }
    if (name.starts_with("%envreg")) {
        return SpecialRegister{.constant = 0, .bytes = 4};
    }
    if (name.starts_with("%pm") || name.starts_with("%aggr_smem") ||
        name.starts_with("%reserved_smem") || name == "%current_graph_exec") {
        return SpecialRegister{.supported = false};
    }
    return std::nullopt;
}

}  // namespace warpscope
