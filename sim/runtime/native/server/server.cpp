#include "runtime/native/server/server.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>

#include "runtime/native/server/binary.h"
#include "support/os/host.h"
#include "support/os/signals.h"

namespace warpscope::native {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibrary = "libcudart.so.13";
/// A signal ends a wait at once, so this only matters if one came just before it.
constexpr int kPollMilliseconds = 20;
/// For a program to act on the signal that it is passed, before it is killed.
constexpr double kGraceSeconds = 1;

void prepend(const char* variable, const std::string& path) {
    const char* rest = std::getenv(variable);
    setenv(variable, (rest == nullptr || *rest == '\0' ? path : path + ":" + rest).c_str(), 1);
}

}  // namespace

/// A socket's path is short, and the loader splits its lists at spaces and colons.
Server::Folder::Folder() {
    const char* chosen = std::getenv("TMPDIR");
    const std::string_view parent = chosen == nullptr ? "" : chosen;
    const bool suits =
        parent.starts_with('/') && parent.size() < 70 && parent.find_first_of(" :") == parent.npos;
    path = std::string(suits ? parent : "/tmp") + "/warpscope-XXXXXX";
    if (mkdtemp(path.data()) == nullptr) {
        throw InputError({path}, "cannot make this folder: " + reason_for(errno));
    }
}

Server::Folder::~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
}

Server::Server(const std::vector<std::string>& command, Simulator& simulator,
               std::optional<int> output)
    : simulator_(simulator) {
    const Binary binary = inspect_binary(find_program(command[0]));
    require_drop_in(binary, command[0]);
    const std::string installed = find_installed(std::string("lib/warpscope/") + kLibrary);
    const std::string library = folder_.path + "/" + kLibrary;
    // The one file has the driver's calls too, and the loader maps it once.
    if (installed.empty() || symlink(installed.c_str(), library.c_str()) != 0 ||
        symlink(installed.c_str(), (folder_.path + "/libcuda.so.1").c_str()) != 0) {
        throw InputError({}, std::string("lib/warpscope/") + kLibrary +
                                 " is not installed with this program; it is built if zstd's and "
                                 "LZ4's development packages are there");
    }
    listen();
    const std::string memory = simulator.mapping().path();
    program_.emplace(command, [&] {
        setenv(wire::kSocketVariable, (folder_.path + "/socket").c_str(), 1);
        setenv(wire::kMemoryVariable, memory.c_str(), 1);
        prepend("LD_LIBRARY_PATH", folder_.path);
        // A path built into the program would beat that. AddressSanitizer insists on being first.
        if (!binary.needs("libasan")) {
            prepend("LD_PRELOAD", library);
        }
        if (output) {
            dup2(*output, STDOUT_FILENO);
        }
    });
}

Server::~Server() {
    hang_up();
}

void Server::listen() {
    const sockaddr_un address = wire::address_of(folder_.path + "/socket");
    listener_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(listener_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        ::listen(listener_, SOMAXCONN) != 0) {
        throw InputError({folder_.path}, "cannot make a socket here: " + reason_for(errno));
    }
}

void Server::hang_up() {
    clients_.clear();
    close(std::exchange(listener_, -1));
}

void Server::serve_ready() {
    std::vector<pollfd> polled = {{listener_, POLLIN, 0}};
    for (const Client& client : clients_) {
        polled.push_back({client.socket(), POLLIN, 0});
    }
    poll(polled.data(), polled.size(), kPollMilliseconds);
    auto client = clients_.begin();
    for (const pollfd& each : std::span(polled).subspan(1)) {
        client = each.revents == 0 || simulator_.was_abandoned || client->serve()
                     ? std::next(client)
                     : clients_.erase(client);
    }
    if (const int socket =
            polled[0].revents == 0 ? -1 : accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
        socket >= 0) {
        clients_.emplace_back(socket, simulator_);
        was_called_ = true;
    }
}

void Server::stop_program() {
    hang_up();  // Our runtime then flushes the program's output, and exits.
    while (!program_->poll() && Signals::stop_request() == 0) {
        Signals::sleep(kPollMilliseconds);
    }
    program_->send(Signals::stop_request());
    for (const Stopwatch grace; !program_->poll() && grace.seconds() < kGraceSeconds;) {
        Signals::sleep(kPollMilliseconds);
    }
    program_->send(SIGKILL);
    program_->wait();
}

int Server::serve() {
    const Signals wakers({SIGCHLD});
    simulator_.is_awaited = [this] { return !program_->poll(); };
    try {
        while (!program_->poll()) {
            serve_ready();
            simulator_.attend();
        }
    } catch (...) {
        stop_program();
        throw;
    }
    simulator_.read_journal();
    return program_->wait();
}

}  // namespace warpscope::native
