#include "cuda/front/unit.h"

#include "cuda/front/body.h"
#include "cuda/limits.h"

namespace warpscope::cuda {

Unit::Unit(Sources& files, Program& whole, Preprocessed source)
    : sources(files),
      program(whole),
      module(whole.module),
      file(source.file),
      is_c(source.is_c),
      has_global_maths(source.has_global_maths),
      has_global_abs(source.has_global_abs),
      tokens(std::move(source.tokens)),
      read_more(std::move(source.read_more)),
      cursor(tokens) {
    library = new_scope(Scope::Kind::Namespace, nullptr);
    scope = global = new_scope(Scope::Kind::Namespace, library);
}

void Unit::report(Failure failure, Position fallback) {
    if (body != nullptr) {
        body->has_errors = true;
    }
    if (is_library(failure.where) && !failure.message.empty()) {
        const Position site =
            is_library(fallback) && body != nullptr ? body->function.needed_at : fallback;
        if (!is_library(site)) {
            failure.message = "in the library code that this uses, " + failure.message;
            failure.where = site;
        }
    }
    sources.report(failure);
}

void Unit::recovering(const std::function<void()>& parse) {
    const Cursor start = cursor;
    try {
        parse();
    } catch (const Failure& failure) {
        report(failure, start.where());
        cursor = start;
        cursor.skip_statement();
        if (cursor.at == start.at) {
            cursor.take();
        }
        for (TokenIndex at = start.at; at < cursor.at; ++at) {
            if (tokens[at].is_name()) {
                doubtful_names.insert(tokens[at].text);
            }
        }
    }
}

Nested::Nested(Unit& unit, unsigned levels) : nesting_(unit.nesting, unit.nesting + levels) {
    if (unit.nesting > kMaxNesting) {
        unit.sources.stop(unit.cursor.where(), "this nests more than 256 deep, the limit");
    }
}

}  // namespace warpscope::cuda
