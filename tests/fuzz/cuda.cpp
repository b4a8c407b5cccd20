// Any bytes as CUDA C: they are compiled or refused, and nothing else.
#include "config/presets.h"
#include "experiment/cuda_source.h"
#include "host/host.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace warpscope;
    static const GpuConfig kConfig = load_preset("mini");
    // The seeds include it, and would otherwise all stop there.
    static const std::string kHeader = read_host_file("tests/programs/course.h");
    const auto read_file = [](const std::string& path) {
        return path.ends_with("course.h") ? kHeader : throw InputError({path}, "no such file");
    };
    try {
        compile_for(kConfig, {reinterpret_cast<const char*>(data), size}, "input.cu", {},
                    read_file);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
