#include "support/os/processes.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "support/error.h"
#include "support/os/host.h"
#include "support/os/signals.h"
#include "support/suggest.h"
#include "support/text.h"

#if defined(__EMSCRIPTEN__)
#include <emscripten/emscripten.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#else
#include <sys/prctl.h>
#endif

#ifndef __GLIBC__
extern "C" char** environ;
#endif

namespace warpscope {
namespace {

namespace fs = std::filesystem;

constexpr int kCannotRun = 126;

int start_copy(const std::function<int()>& work) {
    std::fflush(nullptr);
    const pid_t id = fork();
    if (id < 0) {
        throw InputError({}, kHasProcesses ? "the system refused to start another process"
                                           : "this needs the native build, and not WebAssembly");
    }
    if (id == 0) {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
        // An exception must not unwind into what the parent was doing.
        const int status = [&]() noexcept { return work(); }();
        std::fflush(nullptr);
        _exit(status);
    }
    return id;
}

void unset_variables(const std::string& prefix) {
    std::vector<std::string> names;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string_view text = *entry; text.starts_with(prefix)) {
            names.emplace_back(text.substr(0, text.find('=')));
        }
    }
    for (const std::string& name : names) {
        unsetenv(name.c_str());
    }
}

}  // namespace

Child::Child(const std::function<int()>& work) : id_(start_copy(work)) {}

Child::Child(const std::vector<std::string>& words, const std::function<void()>& prepare) {
    const std::string path = find_program(words[0]);
    if (path.empty()) {
        throw InputError({}, "there is no program " + quote(words[0]) + " to run");
    }
    id_ = start_copy([&] {
        prepare();
        std::vector<char*> arguments(words.size() + 1);
        std::ranges::transform(words, arguments.begin(), [](const std::string& word) {
            return const_cast<char*>(word.c_str());
        });
        execvp(path.c_str(), arguments.data());
        std::perror(printable(path).c_str());
        return kCannotRun;
    });
}

void Child::reap(int options) {
    if (int status = 0; !status_ && waitpid(id_, &status, options) == id_) {
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : Signals::exit_status(WTERMSIG(status));
    }
}

std::optional<int> Child::poll() {
    reap(WNOHANG);
    return status_;
}

int Child::wait() {
    reap(0);
    return status_.value_or(kCannotRun);
}

void Child::send(int signal) const {
    if (!status_) {
        kill(id_, signal);
    }
}

void limit_process(unsigned seconds, std::uint64_t bytes) {
    const auto limit = [](auto resource, std::uint64_t most) {
        rlimit limits = {};
        getrlimit(resource, &limits);
        limits.rlim_cur = std::min<rlim_t>(most, limits.rlim_max);
        setrlimit(resource, &limits);
    };
    limit(RLIMIT_CPU, seconds);
    limit(RLIMIT_DATA, bytes + peak_host_bytes());
    limit(RLIMIT_CORE, 0);
}

std::string output_of_command(const std::vector<std::string>& words, const std::string& hidden) {
    std::array<int, 2> ends = {};
    if (pipe(ends.data()) != 0) {
        throw InputError({}, "the system refused to make a pipe");
    }
    Child child(words, [&] {
        dup2(ends[1], STDOUT_FILENO);
        if (!hidden.empty()) {
            unset_variables(hidden);
        }
    });
    close(ends[1]);
    std::string output;
    std::array<char, 4096> part = {};
    for (ssize_t count = 0; (count = read(ends[0], part.data(), part.size())) > 0;) {
        output.append(part.data(), static_cast<std::size_t>(count));
    }
    close(ends[0]);
    if (const int status = child.wait(); status != 0) {
        throw InputError({}, words[0] + " failed with status " + std::to_string(status));
    }
    return output;
}

std::string find_program(const std::string& name) {
    const auto can_run = [](const std::string& path) {
        std::error_code ignored;
        return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
    };
    const char* folders = std::getenv("PATH");
    if (name.find('/') != std::string::npos || folders == nullptr) {
        return can_run(name) ? name : "";
    }
    for (const std::string_view folder : split(folders, ':')) {
        if (std::string path = std::string(folder.empty() ? "." : folder) + "/" + name;
            can_run(path)) {
            return path;
        }
    }
    return "";
}

std::string own_program() {
#if defined(__EMSCRIPTEN__)
    return emscripten_run_script_string("__filename.replace(/js$/, 'wasm')");
#elif defined(__APPLE__)
    std::array<char, 4096> path = {};
    auto size = static_cast<std::uint32_t>(path.size());
    return _NSGetExecutablePath(path.data(), &size) == 0 ? path.data() : "";
#else
    std::error_code ignored;
    return fs::read_symlink("/proc/self/exe", ignored).string();
#endif
}

std::string find_installed(const std::string& relative) {
    // A program that was built on the C++ API lies elsewhere, and borrows from the one on PATH.
    for (const std::string& program : {own_program(), find_program("warpscope")}) {
        std::error_code error;
        const fs::path path = fs::canonical(program, error).parent_path().parent_path() / relative;
        if (!error && host_file_exists(path.string())) {
            return path.lexically_normal().string();
        }
    }
    return "";
}

std::string shell_word(const std::string& word) {
    std::string text = "'";
    for (const char letter : word) {
        text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return text + "'";
}

}  // namespace warpscope
