// A parsed TOML file that reports errors at the place of the offending value.
#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/error.h"
#include "support/paths.h"

namespace warpscope {

struct NamedFile {
    std::string path;
    std::string bytes;
};

class TomlFile {
public:
    /// `bytes` is the file as saved. Throws InputError.
    TomlFile(std::string_view bytes, std::string file);

    const toml::table& root() const { return root_; }
    const std::string& file() const { return file_; }

    SourceLocation where(const toml::node& node) const { return at(node.source()); }
    [[noreturn]] void fail(const toml::node& node, std::string cause) const;

    /// Each throws, calling the value `what`, if it is of another kind.
    std::string string(const toml::node& node, std::string_view what) const;
    const toml::table& table(const toml::node& node, std::string_view what) const;
    const toml::array& array(const toml::node& node, std::string_view what) const;
    std::int64_t integer(const toml::node& node, std::string_view what, std::int64_t min,
                         std::int64_t max) const;

    /// These are of a key that may be left out.
    bool flag(const toml::table& table, std::string_view key) const;
    std::optional<double> real(const toml::table& table, std::string_view key) const;
    std::vector<std::string> strings(const toml::table& table, std::string_view key) const;
    /// Each [[key]] of the file.
    std::vector<const toml::table*> tables(std::string_view key) const;

    const toml::node& required(const toml::table& table, std::string_view key,
                               std::string_view owner) const;
    void refuse_other_keys(const toml::table& table, const std::vector<std::string>& known) const;

    /// The file that `node` names, relative to this one.
    NamedFile open(const toml::node& node, std::string_view what,
                   const FileReader& read_file) const;

    /// Refuses a `format` that a later release wrote.
    void check_format() const;

private:
    SourceLocation at(const toml::source_region& region) const {
        return {file_, region.begin.line, region.begin.column};
    }

    std::string file_;
    toml::table root_;
};

/// A table's entries in the order of the file, which toml++ does not keep.
std::vector<std::pair<std::string, const toml::node*>> in_file_order(const toml::table& table);

}  // namespace warpscope
