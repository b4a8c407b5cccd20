// What a buffer holds at first, when it is generated.
#pragma once

#include "session/workload/element.h"
#include "support/error.h"
#include "support/types.h"

namespace warpscope {

/// For initial data, and again for copies. The host holds each twice: in the command log, and in
/// device memory.
inline constexpr Bytes kMaxInitialBytes = sizeof(void*) == 4 ? Bytes{1} << 30 : Bytes{8} << 30;

/// Its functions throw InputError, at `where`, for an element that does not fit the type.
struct Contents {
    const std::string& name;
    Type type = Type::None;
    std::size_t count = 0;
    SourceLocation where = {};

    void put(const Number& value, std::size_t index, std::vector<std::byte>& data) const;

    template <class Next>
    std::vector<std::byte> fill(Next next) const {
        std::vector<std::byte> data(count * size_of(type));
        for (std::size_t i = 0; i < count; ++i) {
            put(next(i), i, data);
        }
        return data;
    }

    /// An integer type wraps round, as a C loop would.
    std::vector<std::byte> iota() const;
    std::vector<std::byte> random() const;
};

}  // namespace warpscope
