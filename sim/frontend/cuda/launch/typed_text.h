// Parsing text that was typed apart from the source, as if it followed it.
#pragma once

#include "cuda/front/unit.h"

namespace warpscope::cuda {

/// Runs `work`, and turns whatever it fails with into an InputError that begins with `field`.
void within_field(Unit& unit, const std::string& field, const std::function<void()>& work);

/// Adds the text's tokens to the unit's, with an End after them, and returns the first.
TokenIndex add_typed_text(Unit& unit, const std::string& text);

/// A scope for the names that only typed text sees.
Scope* typing_scope(Unit& unit, Scope* parent);
/// Lets the values of an enum go by their bare names. It does nothing for any other type.
void show_enumerators(Scope& scope, TypeRef type);

/// One or more expressions or lists in braces, with commas between.
Exprs parse_typed_values(Unit& unit, TokenIndex first, Scope* scope);
/// A template's argument, which may be a type.
TypeRef parse_typed_argument(Unit& unit, TokenIndex first, Scope* scope);

}  // namespace warpscope::cuda
