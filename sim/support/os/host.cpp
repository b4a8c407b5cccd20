#include "support/os/host.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <thread>

#include "support/error.h"
#include "support/fault_in.h"

#ifdef __EMSCRIPTEN__
#include <emscripten/emscripten.h>
#include <emscripten/heap.h>
#else
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace warpscope {
namespace {

constexpr Bytes kMaxFileBytes = sizeof(void*) == 4 ? Bytes{1} << 30 : Bytes{8} << 30;

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

}  // namespace

std::string reason_for(int error) {
    switch (error) {
        case ENOENT:
        case ENOTDIR: return "there is no such file or folder";
        case EACCES:
        case EPERM: return "permission is denied";
        case EISDIR: return "it is a folder";
        case EDQUOT:
        case ENOSPC: return "the disk is full";
        case EFBIG: return "it would be larger than the system allows";
        case ENAMETOOLONG: return "its name is too long";
        case ELOOP: return "its links lead in a circle";
        case EROFS: return "the disk is read-only";
        default: return "the system refused";
    }
}

std::string read_host_file(const std::string& path) {
    const auto refuse = [&](const std::string& why) {
        return InputError({path}, "cannot read it: " + why);
    };
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0) {
        throw refuse(reason_for(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        throw refuse(S_ISDIR(status.st_mode) ? reason_for(EISDIR) : "it is not a regular file");
    }
    if (static_cast<Bytes>(status.st_size) > kMaxFileBytes) {
        throw refuse("it is larger than " + std::to_string(kMaxFileBytes >> 30) + " GiB");
    }
    const auto size = static_cast<std::size_t>(status.st_size);
    std::string bytes;
    bytes.reserve(size);
    fault_in(bytes.data(), size);
    bytes.resize(size);
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file || std::fread(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) {
        throw refuse(reason_for(errno));
    }
    return bytes;
}

void write_host_file(const std::string& path, std::span<const std::byte> data) {
    const File file(std::fopen(path.c_str(), "wb"));
    if (!file || std::fwrite(data.data(), 1, data.size(), file.get()) != data.size() ||
        std::fflush(file.get()) != 0) {
        throw InputError({path}, "cannot write it: " + reason_for(errno));
    }
}

void make_host_folder(const std::string& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error) {
        throw InputError({path}, "cannot make this folder: " + error.message());
    }
}

bool host_file_exists(const std::string& path) {
    struct stat status = {};
    return stat(path.c_str(), &status) == 0;
}

bool is_same_file(const std::string& a, const std::string& b) {
    return is_within(a, b) && is_within(b, a);
}

bool is_within(const std::string& path, const std::string& place) {
    const auto resolved = [](const std::string& name) {
        const std::unique_ptr<char, decltype(&std::free)> real(realpath(name.c_str(), nullptr),
                                                               &std::free);
        return real ? std::string(real.get()) + "/" : "";
    };
    const std::string outer = resolved(place);
    return !outer.empty() && resolved(path).starts_with(outer);
}

bool errors_go_to_terminal() {
#ifdef __EMSCRIPTEN__
    // Emscripten's isatty always says yes.
    return emscripten_run_script_int("+!!globalThis.process?.stderr.isTTY") != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

unsigned available_cores() {
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return static_cast<unsigned>(CPU_COUNT(&allowed));
    }
#endif
    return std::max(std::thread::hardware_concurrency(), 1U);
}

void give_back_memory([[maybe_unused]] std::span<char> bytes) {
#ifndef __EMSCRIPTEN__
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    void* first = bytes.data();
    if (std::size_t count = bytes.size(); std::align(page, page, first, count) != nullptr) {
        madvise(first, count / page * page, MADV_DONTNEED);
    }
#endif
}

Bytes peak_host_bytes() {
#ifdef __EMSCRIPTEN__
    return emscripten_get_heap_size();
#else
    // Linux's ru_maxrss starts from that of the parent process.
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (Bytes kibibytes = 0; word == "VmHWM:" && status >> kibibytes) {
            return kibibytes * 1024;
        }
    }
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return static_cast<Bytes>(usage.ru_maxrss);
#else
    return static_cast<Bytes>(usage.ru_maxrss) * 1024;
#endif
#endif
}

}  // namespace warpscope
