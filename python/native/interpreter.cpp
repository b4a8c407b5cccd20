#include "python/native/interpreter.h"

#include "session/experiment.h"

namespace warpscope::python {
namespace {

void set_error(const char* type, std::string_view text, std::string_view cause,
               const SourceLocation& where) {
    const nb::object error =
        nb::module_::import_("warpscope._errors")
            .attr(type)(to_str(text), to_str(cause), to_str(where.file), where.line, where.column);
    PyErr_SetObject(error.type().ptr(), error.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Fault& fault) {
        set_error(fault.is_from_check ? "CheckFault" : "Fault", fault.text(), fault.cause,
                  fault.where);
    } catch (const NeedsLaunch& error) {
        const std::string cause =
            error.kernels.empty()
                ? error.cause()
                : "this file has no main to launch its kernels. Give it to warpscope.compile";
        set_error("NoMainError", format_error(error.where(), cause), cause, error.where());
    } catch (const cuda::CompileError& error) {
        set_error("CompileError", error.what(), error.cause(), error.where());
    } catch (const InputError& error) {
        set_error("InputError", error.what(), error.cause(), error.where());
    }
}

}  // namespace

NativeWork::NativeWork() {
    static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    locale_ = uselocale(plain);
    std::fegetenv(&floating_point_);
    std::fesetenv(FE_DFL_ENV);
}

NativeWork::~NativeWork() {
    std::fesetenv(&floating_point_);
    uselocale(locale_);
}

nb::str to_str(std::string_view text) {
    return nb::steal<nb::str>(
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

nb::bytes to_bytes(std::string_view bytes) {
    return nb::bytes(bytes.data(), bytes.size());
}

std::string from_bytes(nb::handle bytes) {
    const auto own = nb::cast<nb::bytes>(bytes);
    return {own.c_str(), own.size()};
}

void translate_errors() {
    nb::register_exception_translator(translate);
}

}  // namespace warpscope::python
