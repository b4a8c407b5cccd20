#include "cuda/launch/guesses.h"

#include <fmt/core.h>

#include "cuda/launch/launch.h"

namespace warpscope::cuda {
namespace {

/// The first value of an integer argument, and so the side of the data.
constexpr std::uint64_t kDataSide = 64;
constexpr std::uint64_t kUsualTileSide = 16;

/// From `first` to the end of the function's body.
std::span<const Token> words_of(const Unit& unit, const Function& function, TokenIndex first) {
    Cursor cursor = unit.cursor;
    for (cursor.at = function.body; !cursor.is("{");) {
        cursor.skip();
    }
    cursor.skip();
    return std::span(unit.tokens).subspan(first, cursor.at - first);
}

/// It reads the user's words and not the compiled code, where the library's thread_rank() would
/// make every kernel seem to have three dimensions.
class Indexing {
public:
    Indexing(const Unit& unit, const Function& kernel) {
        std::multimap<std::string_view, const Function*> callees;
        for (const Function& function : unit.functions) {
            if (function.body != 0 && function.specifiers.device && function.origin == nullptr &&
                !unit.is_library(function.where)) {
                callees.emplace(function.name, &function);
            }
        }
        for (std::vector<const Function*> left = {&kernel}; !left.empty();) {
            const std::span<const Token> words = words_of(unit, *left.back(), left.back()->body);
            left.pop_back();
            for (std::size_t i = 0; i + 2 < words.size(); ++i) {
                note(words[i], words[i + 1], words[i + 2]);
                while (const auto callee = callees.extract(words[i].text)) {
                    left.push_back(callee.mapped());
                }
            }
        }
    }

    bool is_flat() const { return !by_thread[1] && !by_block[1]; }

    std::array<bool, 2> by_thread = {};  ///< For x and y, as is the next.
    std::array<bool, 2> by_block = {};
    bool has_dynamic_shared = false;

private:
    void note(const Token& word, const Token& second, const Token& third) {
        if (second.is(".") && (third.is("x") || third.is("y"))) {
            const std::size_t axis = third.is("x") ? 0 : 1;
            by_thread[axis] = by_thread[axis] || word.is("threadIdx");
            by_block[axis] = by_block[axis] || word.is("blockIdx");
        }
        has_dynamic_shared =
            has_dynamic_shared ||
            (word.is("extern") && (second.is("__shared__") || third.is("__shared__")));
    }
};

/// In lower case, and without underscores.
std::string plain_name(std::string_view name) {
    std::string plain = to_lower(name);
    std::erase(plain, '_');
    return plain;
}

bool names_block_size(std::string_view name) {
    return std::ranges::count(
               std::array<std::string_view, 11>{"block", "blocksize", "blockdim", "blockthreads",
                                                "blockwidth", "bs", "threads", "nthreads",
                                                "numthreads", "threadsperblock", "tpb"},
               plain_name(name)) != 0;
}

/// That of a square array that the kernel has in shared memory, which may have a column of padding.
std::uint64_t tile_side(const Unit& unit, const Function& kernel) {
    const std::span<const Token> words = words_of(unit, kernel, kernel.body);
    std::uint64_t side = kUsualTileSide;
    // The last is this instance's, if it has just been compiled.
    for (const Variable& variable : unit.variables) {
        const TypeRef type = variable.type;
        if (variable.global == ir::kNone || !type->is_array() || !type->base->is_array()) {
            continue;
        }
        const ir::Global& global = unit.module.globals[variable.global];
        if (global.space == ir::Space::Shared && global.where.file == kernel.where.file &&
            global.where >= words.front().where && global.where <= words.back().where &&
            type->count >= 2 && type->count <= 32 && kDataSide % type->count == 0 &&
            type->base->count - type->count <= 1) {
            side = type->count;
        }
    }
    return side;
}

std::string flat_block(const Function& kernel) {
    if (kernel.origin != nullptr) {
        for (const TemplateParameter& parameter : kernel.origin->generic->parameters) {
            if (parameter.value_type != 0 && names_block_size(parameter.name)) {
                return std::string(parameter.name);
            }
        }
    }
    const std::uint64_t most = kernel.specifiers.bounds.max_threads;
    return std::to_string(most == 0 ? kDataSide : std::min(most, kDataSide));
}

}  // namespace

bool is_used_as_class(const Unit& unit, const Function& generic, std::string_view type_name) {
    const std::span<const Token> words = words_of(unit, generic, generic.generic->declaration);
    std::set<std::string_view> objects;
    for (std::size_t i = 1; i + 3 < words.size(); ++i) {
        const Token& next = words[i + 1];
        if (words[i].is(type_name)) {
            const bool is_made = words[i + 2].is(")") || words[i + 2].is("}");
            if (next.is("::") ||
                ((next.is("(") || next.is("{")) && is_made && words[i + 3].is("("))) {
                return true;
            }
            if (next.is_name()) {
                objects.insert(next.text);
            }
        } else if (objects.contains(words[i].text) && !words[i - 1].is(type_name) &&
                   !words[i - 1].is(".") && (next.is("(") || next.is("."))) {
            return true;
        }
    }
    return false;
}

std::string first_template_number(const Unit& unit, const Function& generic,
                                  std::string_view name) {
    const std::string plain = plain_name(name);
    const auto has = [&](std::string_view part) { return plain.find(part) != std::string::npos; };
    if (names_block_size(name) || has("tile")) {
        return std::to_string(Indexing(unit, generic).is_flat() ? kDataSide : kUsualTileSide);
    }
    const bool is_size =
        plain == "n" || plain == "m" || plain == "k" ||
        std::ranges::any_of(std::array{"size", "width", "height", "len", "dim", "rows", "cols"},
                            has);
    // What is left is mostly a factor of unrolling, a count for each thread, or a radius.
    return is_size ? std::to_string(kDataSide) : "4";
}

LaunchShape first_shape(Unit& unit, const Function& kernel) {
    const Indexing indexing(unit, kernel);
    // A double for each thread, or a float in each of two tiles.
    const std::string shared =
        indexing.is_flat() ? "8 * blockDim.x" : "8 * blockDim.x * blockDim.y";
    LaunchShape shape = {"1", flat_block(kernel), indexing.has_dynamic_shared ? shared : "0"};
    if (indexing.is_flat()) {
        return shape;
    }
    std::uint64_t side = kDataSide;
    if (indexing.by_thread[0] && indexing.by_thread[1]) {
        const std::uint64_t most = kernel.specifiers.bounds.max_threads;
        for (side = tile_side(unit, kernel); most != 0 && side * side > most;) {
            side /= 2;
        }
    }
    // An axis that the kernel does not read stays at 1, or its threads would repeat one another.
    std::array<std::uint64_t, 2> block = {};
    std::array<std::uint64_t, 2> grid = {};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        block[axis] = indexing.by_thread[axis] ? side : 1;
        grid[axis] = indexing.by_block[axis] ? kDataSide / block[axis] : 1;
    }
    shape.grid = fmt::format("{}, {}", grid[0], grid[1]);
    shape.block = fmt::format("{}, {}", block[0], block[1]);
    return shape;
}

}  // namespace warpscope::cuda
