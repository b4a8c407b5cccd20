// warpscope._native. warpscope/_native.pyi has its types.
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "ptx/demangle.h"
#include "python/native/job.h"
#include "support/device_pointer.h"
#include "support/suggest.h"

namespace warpscope::python {
namespace {

using Sizes = std::array<std::uint32_t, 3>;
using Memory = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

std::span<const std::byte> bytes_in(const Memory& memory) {
    return std::as_bytes(std::span(memory.data(), memory.size()));
}

Dim3 shape_of(const Sizes& sizes) {
    return {sizes[0], sizes[1], sizes[2]};
}

void launch(Job& job, std::size_t kernel, const Sizes& grid, const Sizes& block,
            const std::optional<Sizes>& cluster, Bytes shared_bytes,
            std::optional<std::uint32_t> registers, const Memory& parameters,
            const std::string& file, std::uint32_t line) {
    const std::span<const std::byte> bytes = bytes_in(parameters);
    job.launch({.kernel = kernel,
                .grid = shape_of(grid),
                .block = shape_of(block),
                .parameters = {bytes.begin(), bytes.end()},
                .dynamic_shared_bytes = shared_bytes,
                .registers = registers,
                .cluster = cluster ? std::optional(shape_of(*cluster)) : std::nullopt},
               {file, line});
}

void declare(nb::module_& module) {
    translate_errors();
    // Python need not free what is still alive as it exits.
    nb::set_leak_warnings(false);
    module.attr("VERSION") = WARPSCOPE_VERSION;
    module.attr("BUFFER_NUMBER_SHIFT") = kBufferNumberShift;
    module.def("with_plain_values", &ptx::with_plain_values);
    module.def("unknown_name", [](const std::string& kind, const std::string& name,
                                  const std::vector<std::string>& known) {
        return to_str(unknown_name(kind, name, known));
    });

    nb::class_<Compiled>(module, "Compiled")
        .def(nb::init<const std::string&, const nb::dict&>())
        .def_prop_ro("ptx", [](const Compiled& compiled) { return to_str(compiled.ptx); })
        .def_ro("description", &Compiled::description)
        .def("files_read", [](const Compiled& compiled) { return compiled.request.files_read(); });

    nb::class_<Job>(module, "Job")
        .def(nb::init<const std::string&, const nb::dict&>())
        .def(nb::init<const Compiled&, const std::string&, const nb::dict&>())
        .def("variables", &Job::variables)
        .def("allocate", &Job::allocate)
        .def("retire", &Job::retire)
        .def("write", [](Job& job, Address address,
                         const Memory& memory) { job.write(address, bytes_in(memory)); })
        .def("launch", &launch, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
        .def("finish", &Job::finish)
        .def("whereabouts", &Job::whereabouts)
        .def("reports", &Job::reports)
        .def("read", &Job::read)
        .def("buffer", &Job::buffer)
        .def("files_read", &Job::files_read)
        .def("files_written", &Job::files_written)
        .def("release", &Job::release)
        .def("save_capture", &Job::save_capture);
}

}  // namespace
}  // namespace warpscope::python

NB_MODULE(_native, module) {
    warpscope::python::declare(module);
}
