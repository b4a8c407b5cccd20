#include "viewer/launch_form.h"

#include <algorithm>
#include <utility>

namespace warpscope {
namespace {

using cuda::LaunchRow;
using FormRows = std::vector<LaunchForm::Argument>;

LaunchForm::Argument shown_row(const LaunchRow& row) {
    static constexpr std::array kHelp = {
        "The template's argument: a type, such as float or one of the file's own",
        "The template's argument: a constant",
        "A constant expression, such as 1 << 20, 2.0f or one with the file's macros",
        "Its values in braces, as in an initialiser",
        "The buffer's count of elements, such as n * n, or nullptr for no buffer"};
    return {row.name, row.type, row.value, row.contents, kHelp[static_cast<std::size_t>(row.kind)]};
}

std::string_view before_any(std::string_view text, std::string_view marks) {
    return text.substr(0, text.find_first_of(marks));
}

/// The same kernel, or else the template that it is an instance of, or else the first.
const cuda::Launchable& chosen_kernel(const std::string& label,
                                      const std::vector<cuda::Launchable>& all) {
    auto found = std::ranges::find(all, label, &cuda::Launchable::label);
    if (found == all.end()) {
        found = std::ranges::find_if(all, [&](const cuda::Launchable& kernel) {
            return kernel.is_template && before_any(kernel.label, "<") == before_any(label, "<");
        });
    }
    return found == all.end() ? all[0] : *found;
}

/// Those of a label such as "reduce<float, 256>". The last of `most` takes all that is left.
std::vector<std::string> arguments_in(std::string_view label, std::size_t most) {
    std::vector<std::string> arguments;
    if (label.find('<') == label.npos || !label.ends_with('>')) {
        return arguments;
    }
    arguments.emplace_back();
    int depth = 0;
    for (std::size_t i = label.find('<') + 1; i + 1 < label.size(); ++i) {
        const char c = label[i];
        const bool shifts = c == '<' && (label[i - 1] == '<' || label[i + 1] == '<');
        depth += (c == '<' && !shifts) || c == '(' ? 1 : 0;
        depth -= (c == '>' || c == ')') && depth > 0 ? 1 : 0;
        if (c == ',' && depth == 0 && arguments.size() < most) {
            arguments.emplace_back();
        } else if (c != ' ' || !arguments.back().empty()) {
            arguments.back() += c;
        }
    }
    return arguments;
}

/// With `any_type`, a number or a buffer outlasts a change of type, as a template's arguments make.
bool keep_typed(LaunchRow& row, const FormRows& earlier, bool any_type) {
    const auto same = std::ranges::find(earlier, row.name, &LaunchForm::Argument::name);
    if (same == earlier.end() || same->contents.empty() != row.contents.empty()) {
        return false;
    }
    const bool is_plain = row.kind != LaunchRow::Kind::Braces &&
                          (same->value + same->contents).find('{') == std::string::npos;
    if (same->type != row.type && !(any_type && is_plain)) {
        return false;
    }
    row.value = same->value;
    row.contents = same->contents;
    return true;
}

void follow_offer(LaunchForm& form, const cuda::LaunchShape& first) {
    if (form.grid == form.offered.grid && form.block == form.offered.block && !form.grid.empty()) {
        form.grid = first.grid;
        form.block = first.block;
    }
    if (form.shared_bytes == form.offered.shared_bytes && !form.shared_bytes.empty()) {
        form.shared_bytes = first.shared_bytes;
    }
    form.offered = {first.grid, first.block, first.shared_bytes};
}

/// Gives the form the template's rows, and returns the instance that they name.
cuda::Function& read_template(cuda::Unit& unit, FormReading& reading,
                              const cuda::Launchable& generic, const LaunchForm& typed) {
    std::vector<LaunchRow> rows = cuda::template_rows(unit, *generic.function, reading.number_type);
    const bool names_instance = typed.kernel != generic.label &&
                                before_any(typed.kernel, "<") == before_any(generic.label, "<");
    const std::vector<std::string> given =
        arguments_in(names_instance ? typed.kernel : "", rows.size());
    FormRows& shown = reading.form.arguments;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        LaunchRow& row = rows[i];
        // The label has the parameters' names if it is the template's own, from before an edit.
        if (i < given.size() &&
            std::ranges::count(typed.arguments, given[i], &LaunchForm::Argument::name) == 0) {
            row.value = given[i];
        } else if (!keep_typed(row, typed.arguments, false) && row.value == reading.number_type) {
            reading.has_guessed_type = true;
        }
        reading.instance += (i == 0 ? "" : ", ") + row.name + " = " + row.value;
        shown.push_back(shown_row(row));
    }
    // Until there is an instance, the rows of its arguments stay as they were.
    for (const LaunchForm::Argument& row : typed.arguments) {
        if (std::ranges::count(generic.parameters, before_any(row.name, ".[")) != 0) {
            shown.push_back(row);
        }
    }
    cuda::Function& instance = cuda::instantiate_kernel(unit, *generic.function, rows);
    shown.resize(rows.size());
    return instance;
}

}  // namespace

void FormReading::read(cuda::Unit& unit) {
    const LaunchForm typed = form;
    const std::vector<cuda::Launchable> kernels = cuda::launchable_kernels(unit);
    form.kernels.clear();
    for (const cuda::Launchable& kernel : kernels) {
        form.kernels.push_back(kernel.label);
    }
    if (kernels.empty()) {
        return;
    }
    if (const LaunchForm blank; typed.kernel.empty()) {
        form.offered = {blank.grid, blank.block, blank.shared_bytes};
    }
    const cuda::Launchable& chosen = chosen_kernel(typed.kernel, kernels);
    form.kernel = chosen.label;
    form.arguments.clear();
    const cuda::Function& kernel =
        chosen.is_template ? read_template(unit, *this, chosen, typed) : *chosen.function;
    follow_offer(form, cuda::first_shape(unit, kernel));
    std::vector<LaunchRow> rows = cuda::argument_rows(unit, kernel);
    for (LaunchRow& row : rows) {
        keep_typed(row, typed.arguments, chosen.is_template);
        form.arguments.push_back(shown_row(row));
    }
    values = cuda::evaluate_launch(unit, kernel, {form.grid, form.block, form.shared_bytes}, rows);
}

}  // namespace warpscope
