// How a submission did on an exercise's tests and budgets.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "reports/summary.h"
#include "support/error.h"

namespace warpscope {

struct Grade {
    enum class State : std::uint8_t { Waiting, Passed, Failed };

    /// A test or a budget.
    struct Item {
        std::string name;
        bool is_budget = false;
        bool is_hidden = false;
        double points = 1;
        State state = State::Waiting;
        std::string cause = {};  ///< Of a failure, in one word. docs/exercises.md lists them.
        std::string message = {};
        SourceLocation where = {};
        std::optional<double> value = {};    ///< Of a budget's figure, once it is measured.
        std::vector<Finding> findings = {};  ///< For the first budget that is missed: one, or none.
        std::string hint = {};               ///< Likewise.
        std::string remark = {};             ///< Likewise, if the findings promise too little.
    };

    std::vector<Item> items = {};  ///< The tests, and then the budgets.
    /// Of the kernels in the timed tests that are not hidden. 0 unless every test has passed.
    Cycle cycles = 0;

    bool has_ended() const {
        return !items.empty() && std::ranges::count(items, State::Waiting, &Item::state) == 0;
    }
    bool has_passed() const {
        return has_ended() && std::ranges::count(items, State::Failed, &Item::state) == 0;
    }
    bool is_right() const {
        return has_ended() && std::ranges::all_of(items, [](const Item& item) {
                   return item.is_budget || item.state == State::Passed;
               });
    }
};

}  // namespace warpscope
