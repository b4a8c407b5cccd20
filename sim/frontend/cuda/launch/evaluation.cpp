// The values of a launch's rows, each worked out after the rows that it names.
#include <cstring>

#include "cuda/front/semantics.h"
#include "cuda/launch/exact_values.h"
#include "cuda/launch/launch.h"
#include "cuda/launch/parts.h"
#include "cuda/launch/typed_text.h"
#include "support/suggest.h"

namespace warpscope::cuda {
namespace {

constexpr std::uint64_t kLargestWord = 0xffffffff;
/// More than any GPU holds, and small enough to multiply.
constexpr std::uint64_t kLargestBufferBytes = std::uint64_t{1} << 48;

/// Whether `inner` is `outer`, or a member or an element of it.
bool lies_within(std::string_view inner, std::string_view outer) {
    return inner.starts_with(outer) && (inner.size() == outer.size() ||
                                        inner[outer.size()] == '.' || inner[outer.size()] == '[');
}

/// The variables that the text reads, each with the members and elements that follow it.
std::vector<std::string> paths_read(std::span<const Token> words) {
    std::vector<std::string> paths;
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::size_t before = i;
        while (before > 0 && (words[before - 1].is("(") || words[before - 1].is("*"))) {
            --before;
        }
        const bool is_member =
            i > 0 && (words[i - 1].is(".") || words[i - 1].is("->") || words[i - 1].is("::"));
        if (!words[i].is_name() || is_member || (before > 0 && words[before - 1].is("sizeof"))) {
            continue;
        }
        std::size_t end = i + 1;
        for (std::size_t step = 1; step != 0 && end + 2 < words.size(); end += step) {
            const bool is_element = words[end].is("[") && words[end + 2].is("]") &&
                                    words[end + 1].kind == Token::Kind::Number;
            const std::size_t member = words[end].is(".") ? 2 : 0;
            step = is_element ? 3 : member;
        }
        std::string& path = paths.emplace_back();
        for (const Token& word : words.subspan(i, end - i)) {
            path += word.text;
        }
    }
    return paths;
}

/// The one kind of number that a buffer's elements are made of. Any other buffer holds ints.
TypeRef number_within(Unit& unit, TypeRef type) {
    if (const std::string element = element_of(type); element.empty() || element[0] == 'x') {
        return unit.type(Type::Kind::Int);
    }
    while (type->is_compound() && !is_half(type)) {
        type = type->is_array() ? type->base : type->record->fields[0].type;
    }
    return type;
}

class LaunchEvaluator {
public:
    LaunchEvaluator(Unit& unit, const Function& kernel, const LaunchShape& shape,
                    std::span<const LaunchRow> rows)
        : unit_(unit), kernel_(kernel), shape_(shape), rows_(rows) {
        for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
            add_variable(parameter_name(kernel, i), kernel.type->parameters[i]);
        }
        for (ArgumentPart& part : argument_parts(unit, kernel)) {
            const std::string field = "Argument " + quote(part.name);
            entries_.push_back({field, rows[entries_.size()].value, std::move(part)});
        }
        const TypeRef dim3 = lookup_in(unit, unit.library, "dim3").type;
        entries_.push_back({"Grid", shape.grid, {"gridDim", dim3, add_variable("gridDim", dim3)}});
        entries_.push_back(
            {"Block", shape.block, {"blockDim", dim3, add_variable("blockDim", dim3)}});
    }

    LaunchValues run() {
        for (Entry& entry : entries_) {
            if (!entry.part.is_buffer()) {
                settle(entry);
            }
        }
        within_field(unit_, "Shared bytes", [&] {
            values_.shared_bytes = static_cast<std::uint32_t>(
                exact_count(unit_, parse(shape_.shared_bytes), 0, kLargestWord));
        });
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            if (entries_[i].part.is_buffer()) {
                add_buffer(entries_[i].part, rows_[i]);
            }
        }
        const std::size_t count = kernel_.parameters.size();
        for (std::size_t i = 0; i < count; ++i) {
            values_.arguments.push_back(bytes_of(i));
        }
        std::memcpy(values_.grid.data(), bytes_of(count).data(), sizeof values_.grid);
        std::memcpy(values_.block.data(), bytes_of(count + 1).data(), sizeof values_.block);
        values_.symbol = unit_.module.functions[kernel_.index].name;
        return std::move(values_);
    }

private:
    struct Entry {
        enum class State : std::uint8_t { Waiting, Open, Settled };

        std::string field;
        std::string text;
        ArgumentPart part;  ///< Its `parameter` is an index of `variables_`.
        State state = State::Waiting;
    };

    /// A constant that other rows can name, whose bytes are filled in as its rows are settled.
    std::size_t add_variable(std::string name, TypeRef type) {
        type = unit_.types.qualified(unit_.types.plain(type), true);
        const std::uint32_t index = new_global(unit_, "$typed", type, {});
        unit_.module.globals[index].is_fixed = true;
        unit_.module.globals[index].initial.resize(static_cast<std::size_t>(size_of(type)));
        variables_.push_back(&unit_.variables.emplace_back(
            Variable{unit_.sources.keep(std::move(name)), type, index}));
        return variables_.size() - 1;
    }

    std::vector<std::uint8_t>& bytes_of(std::size_t variable) {
        return unit_.module.globals[variables_[variable]->global].initial;
    }

    void settle_what_is_read(const std::string& path, const Entry* reader) {
        const auto overlaps = [&](const Entry& entry) {
            return lies_within(path, entry.part.name) || lies_within(entry.part.name, path);
        };
        // A member function, or a name that a union lends, may read any part of its object.
        const bool is_plain = std::ranges::any_of(entries_, overlaps);
        for (Entry& entry : entries_) {
            const bool is_read = is_plain
                                     ? overlaps(entry)
                                     : lies_within(path, variables_[entry.part.parameter]->name);
            if (!is_read || (&entry == reader && has_namesake(entry))) {
                continue;
            }
            if (!entry.part.is_buffer()) {
                settle(entry);
            } else if (lies_within(path, entry.part.name)) {
                fail({}, quote(entry.part.name) + " is a buffer, and has no value to use here");
            }
        }
    }

    /// In its own row, an argument's name is the source's constant of that name, if there is one.
    bool has_namesake(const Entry& entry) {
        const Restore scope(unit_.scope, kernel_.scope);
        const Restore cursor(unit_.cursor);
        unit_.cursor.at = static_cast<TokenIndex>(unit_.tokens.size() - 1);
        const Symbol own = lookup(unit_, entry.part.name);
        return own.variable != nullptr || own.constant != nullptr;
    }

    Exprs parse(const std::string& text, TypeRef wanted = nullptr, const Entry* reader = nullptr) {
        const TokenIndex first = add_typed_text(unit_, text);
        for (const std::string& path : paths_read(std::span(unit_.tokens).subspan(first))) {
            settle_what_is_read(path, reader);
        }
        Scope* scope = typing_scope(unit_, kernel_.scope);
        for (Variable* variable : variables_) {
            if (reader == nullptr || variable->name != reader->part.name ||
                !has_namesake(*reader)) {
                scope->symbols.try_emplace(variable->name, Symbol{.variable = variable});
            }
        }
        if (wanted != nullptr) {
            show_enumerators(*scope, wanted);
        }
        return parse_typed_values(unit_, first, scope);
    }

    void settle(Entry& entry) {
        if (entry.state == Entry::State::Open) {
            fail({}, "its value depends on itself, through " + quote(entry.part.name));
        }
        if (std::exchange(entry.state, Entry::State::Open) == Entry::State::Waiting) {
            within_field(unit_, entry.field, [&] { store(entry); });
        }
        entry.state = Entry::State::Settled;
    }

    void store(const Entry& entry) {
        const ArgumentPart& part = entry.part;
        const auto offset = static_cast<std::size_t>(part.offset);
        Exprs values = parse(entry.text, part.type, &entry);
        if (part.bit_field != nullptr) {
            const std::uint64_t bits = exact_bits(unit_, *part.bit_field, values)
                                       << part.bit_field->first_bit;
            for (std::size_t i = 0; i < size_of(part.type); ++i) {
                bytes_of(part.parameter)[offset + i] |= static_cast<std::uint8_t>(bits >> (8 * i));
            }
            return;
        }
        if (const std::string wrapped = wrap_negative(unit_, part.type, values); !wrapped.empty()) {
            values_.warnings.push_back(entry.field + ": " + wrapped);
        }
        const std::vector<std::uint8_t> bytes = part.parameter < kernel_.parameters.size()
                                                    ? exact_bytes(unit_, part.type, values)
                                                    : sizes_from(part.type, values);
        std::ranges::copy(bytes, bytes_of(part.parameter).data() + offset);
    }

    std::vector<std::uint8_t> sizes_from(TypeRef dim3, Exprs values) {
        if (values.size() == 1 && values[0]->is(Expr::Kind::List)) {
            values = Exprs(values[0]->operands);
        }
        if (values.empty() || values.size() > 3) {
            fail({}, "it takes one to three sizes, not " + std::to_string(values.size()));
        }
        std::array<std::uint32_t, 3> sizes = {1, 1, 1};
        std::vector<std::uint8_t> bytes(sizeof sizes);
        if (values.size() == 1 && values[0]->type->is_record()) {
            std::memcpy(sizes.data(), exact_bytes(unit_, dim3, values).data(), sizeof sizes);
        } else {
            for (std::size_t axis = 0; axis < values.size(); ++axis) {
                sizes[axis] =
                    static_cast<std::uint32_t>(exact_count(unit_, {values[axis]}, 1, kLargestWord));
            }
        }
        if (std::ranges::count(sizes, 0U) != 0) {
            fail({}, "it must be at least 1, not 0");
        }
        std::memcpy(bytes.data(), sizes.data(), sizeof sizes);
        return bytes;
    }

    void add_buffer(const ArgumentPart& part, const LaunchRow& row) {
        if (trim(row.value) == "nullptr" || trim(row.value) == "NULL") {
            return;
        }
        const TypeRef number = number_within(unit_, part.type->base);
        const TypeRef element = pointers_in(part.type)[0].bytes == 0 ? number : part.type->base;
        LaunchBuffer buffer = {part.name, part.parameter, part.offset, element_of(number)};
        within_field(unit_, "Count of " + quote(part.name), [&] {
            buffer.bytes = size_of(element) * exact_count(unit_, parse(row.value), 1,
                                                          kLargestBufferBytes / size_of(element));
        });
        within_field(unit_, "Contents of " + quote(part.name), [&] {
            if (const std::string word = to_lower(trim(row.contents));
                word == "iota" || word == "random") {
                buffer.fill =
                    word == "iota" ? LaunchBuffer::Fill::Iota : LaunchBuffer::Fill::Random;
                return;
            }
            const Exprs values = parse(row.contents, number);
            const bool is_number = values.size() == 1 && values[0]->type->is_arithmetic();
            buffer.fill = LaunchBuffer::Fill::Pattern;
            buffer.pattern = exact_bytes(unit_, is_number ? number : element, values);
        });
        values_.buffers.push_back(std::move(buffer));
    }

    Unit& unit_;
    const Function& kernel_;
    const LaunchShape& shape_;
    std::span<const LaunchRow> rows_;
    std::vector<Variable*> variables_;  ///< The parameters, and then gridDim and blockDim.
    std::vector<Entry> entries_;        ///< The rows, and then those two.
    LaunchValues values_;
};

}  // namespace

LaunchValues evaluate_launch(Unit& unit, const Function& kernel, const LaunchShape& shape,
                             std::span<const LaunchRow> rows) {
    return LaunchEvaluator(unit, kernel, shape, rows).run();
}

}  // namespace warpscope::cuda
