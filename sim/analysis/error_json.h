// Refusals and faults as the `error` of a JSON document.
#pragma once

#include "analysis/result_json.h"

namespace warpscope {

Json error_json(std::string_view kind, const SourceLocation& where, const std::string& message);
Json error_json(const InputError& error);
Json error_json(const Fault& fault);
/// Of one that was kept as `format_error` words it.
Json error_json(std::string_view kind, std::string_view text);

/// A whole document that holds only that.
Json error_document(Json error);

}  // namespace warpscope
