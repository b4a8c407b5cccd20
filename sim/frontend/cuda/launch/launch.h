// A launch that is typed as rows of C, apart from the source. An epilogue takes these steps in
// turn. A row that cannot be used throws an InputError whose cause begins with the row's name.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cuda/epilogue.h"

namespace warpscope::cuda {

struct Function;

struct Launchable {
    std::string label;  ///< No other kernel of the file has it.
    Function* function = nullptr;
    bool is_template = false;
    std::vector<std::string> parameters = {};
};

/// A template's argument, a kernel's, or a member of one.
struct LaunchRow {
    enum class Kind : std::uint8_t { TemplateType, TemplateValue, Number, Braces, Buffer };

    Kind kind = Kind::Number;
    std::string name;
    std::string type;
    std::string value;          ///< A buffer's count. Empty if there is no sensible guess.
    std::string contents = {};  ///< Only a buffer has them.
};

struct LaunchShape {
    std::string grid;
    std::string block;
    std::string shared_bytes;
};

struct LaunchBuffer {
    enum class Fill : std::uint8_t { Iota, Random, Pattern };

    std::string name;
    std::size_t parameter = 0;
    std::uint64_t offset = 0;  ///< Of its pointer, within the parameter.
    std::string element;       ///< The kind of number that it is filled with, such as "f32".
    std::uint64_t bytes = 0;
    Fill fill = Fill::Iota;
    std::vector<std::uint8_t> pattern = {};
};

struct LaunchValues {
    std::string symbol;
    std::array<std::uint32_t, 3> grid = {};
    std::array<std::uint32_t, 3> block = {};
    std::uint32_t shared_bytes = 0;
    std::vector<std::vector<std::uint8_t>> arguments = {};  ///< Their pointers are null.
    std::vector<LaunchBuffer> buffers = {};
    std::vector<std::string> warnings = {};
};

/// The kernels that are compiled already, and then the templates.
std::vector<Launchable> launchable_kernels(Unit& unit);

/// With first values. A type that may be a number is guessed to be `number_type`.
std::vector<LaunchRow> template_rows(Unit& unit, const Function& generic,
                                     const std::string& number_type);
/// Throws CompileError if the instance's body has errors.
Function& instantiate_kernel(Unit& unit, Function& generic, std::span<const LaunchRow> rows);

/// With first values.
std::vector<LaunchRow> argument_rows(Unit& unit, const Function& kernel);
/// One that covers the first values of the arguments.
LaunchShape first_shape(Unit& unit, const Function& kernel);

/// `rows` are those of `argument_rows`, with any values.
LaunchValues evaluate_launch(Unit& unit, const Function& kernel, const LaunchShape& shape,
                             std::span<const LaunchRow> rows);

}  // namespace warpscope::cuda
