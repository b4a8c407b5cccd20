// What the simulator needs in order to live inside a Python process.
#pragma once

#include <nanobind/nanobind.h>

#include <cfenv>
#include <clocale>
#include <string_view>

#include "functional/fault.h"

namespace warpscope::python {

namespace nb = nanobind;

/// While it lives, other Python threads run. This one has the rounding, the subnormals and the
/// decimal point that a program starts with, whatever another library has made of them.
class NativeWork {
public:
    NativeWork();
    NativeWork(const NativeWork&) = delete;
    NativeWork& operator=(const NativeWork&) = delete;
    ~NativeWork();

private:
    nb::gil_scoped_release released_;
    std::fenv_t floating_point_ = {};
    locale_t locale_ = nullptr;
};

/// A program may print bytes that are not UTF-8, and they are replaced.
nb::str to_str(std::string_view text);
nb::bytes to_bytes(std::string_view bytes);
std::string from_bytes(nb::handle bytes);

/// From then on an InputError or a Fault that is thrown becomes an exception of the package's.
void translate_errors();

}  // namespace warpscope::python
