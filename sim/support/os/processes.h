// Other processes, and where this program is installed.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace warpscope {

#ifdef __EMSCRIPTEN__
inline constexpr bool kHasProcesses = false;
#else
inline constexpr bool kHasProcesses = true;
#endif

/// These throw InputError if they cannot do what is asked.
class Child {
public:
    /// Runs `work` in a copy of this process, which must have one thread. The copy gets SIGTERM if
    /// this one dies.
    explicit Child(const std::function<int()>& work);
    /// Runs a program. `prepare` is called in the new process first.
    Child(const std::vector<std::string>& words, const std::function<void()>& prepare);

    /// The exit status once it has ended, as a shell gives it.
    std::optional<int> poll();
    int wait();
    void send(int signal) const;

private:
    void reap(int options);

    int id_ = 0;
    std::optional<int> status_;
};

/// Of this process from now on: its time on a core, after which it gets SIGXCPU, and the memory
/// that it may add to what it has.
void limit_process(unsigned seconds, std::uint64_t bytes);

/// Runs a program and returns its standard output. Throws InputError unless it succeeds.
/// It does not see the environment's variables that begin with `hidden`, if that is given.
std::string output_of_command(const std::vector<std::string>& words,
                              const std::string& hidden = "");

/// As a shell would find it. Empty if there is none.
std::string find_program(const std::string& name);
/// The file that holds this program's code.
std::string own_program();
/// `relative` to the prefix that Warpscope is installed under. Empty if it is not there.
std::string find_installed(const std::string& relative);

/// A word as a POSIX shell must see it.
std::string shell_word(const std::string& word);

}  // namespace warpscope
