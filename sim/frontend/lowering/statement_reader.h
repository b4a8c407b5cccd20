// For the instructions whose forms are too many for the table: takes their modifiers one by one.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "lowering/forms.h"
#include "lowering/frame.h"
#include "support/suggest.h"
#include "support/text.h"

namespace warpscope {

class StatementReader {
public:
    /// `operation` has its guard and source already.
    StatementReader(KernelContext context, Frame& frame, const ptx::Statement& statement,
                    ir::Operation operation)
        : context_(context),
          frame_(frame),
          statement_(statement),
          operation_(std::move(operation)),
          left_(statement.modifiers) {}

protected:
    void require(bool holds) const {
        if (!holds) {
            throw ir::Unsupported(context_.module.where(statement_.place),
                                  fmt::format("{} is not a supported form of {}",
                                              quote(statement_.mnemonic()), statement_.opcode));
        }
    }

    [[noreturn]] void fail(ptx::Place place, std::string cause) const {
        throw InputError(context_.module.where(place), std::move(cause));
    }

    bool take(std::string_view word) { return std::erase(left_, word) != 0; }

    std::vector<Type> take_types() {
        std::vector<Type> types;
        for (const std::string& word : statement_.modifiers) {
            if (type_named(word) != Type::None) {
                types.push_back(type_named(word));
                take(word);
            }
        }
        return types;
    }

    /// Every modifier must have been understood by now.
    void require_operands(std::size_t count) const {
        require(left_.empty());
        if (statement_.operands.size() != count) {
            fail(statement_.place,
                 fmt::format("{} takes {}, not {}", quote(statement_.mnemonic()),
                             counted(count, "operand"), statement_.operands.size()));
        }
    }

    // NOLINTBEGIN(*-non-private-member-variables-in-classes)
    KernelContext context_;
    Frame& frame_;
    const ptx::Statement& statement_;
    ir::Operation operation_;
    // NOLINTEND(*-non-private-member-variables-in-classes)

private:
    std::vector<std::string> left_;  ///< The modifiers that have not been read.
};

}  // namespace warpscope
