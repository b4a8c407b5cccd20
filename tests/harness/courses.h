// A small course whose files live in memory.
#pragma once

#include "harness/files.h"

namespace warpscope::test {

/// The exercise's kernel, with `body` on line 3.
inline std::string twice_with(const std::string& body) {
    return "__global__ void twice(const float* in, float* out, int n) {\nint i = threadIdx.x;\n" +
           body + "\n}\n";
}

inline const std::string kGoodTwice = twice_with("if (i < n) out[i] = 2 * in[i];");
inline const std::string kSlowTwice =
    twice_with("if (i < n) out[i % 8 * (n / 8) + i / 8] = 2 * in[i % 8 * (n / 8) + i / 8];");

inline std::string twice_workload(const std::string& count) {
    return "source = 'twice.cu'\n[buffers]\nin = { type = 'f32', init = 'iota', count = " + count +
           " }\nout = { type = 'f32', init = -1, count = " + count +
           " }\n[[launch]]\nkernel = 'twice'\ngrid = 1\nblock = 256\nargs = ['in', 'out', " +
           count + "]\n";
}

/// Named from its folder.
inline Files small_course() {
    return {{"course.toml", "title = 'Small'\ncontents = ['words', 'twice']"},
            {"words.md", "# Words\n\nOnly text.<!-- The answer.\n```\n-->"},
            {"twice/exercise.md", R"(+++
solution = "secret.cu"
headers = ["given.h"]
limit = 100000
[[test]]
name = "Eight"
input = "eight.toml"
expect.out = [0, 2, 4, 6, 8, 10, 12, 14]
[[test]]
name = "All"
input = "all.toml"
expect.out = "solution"
[[test]]
name = "Unseen"
input = "unseen.toml"
expect.out = { formula = "2 * i" }
hidden = true
[[budget]]
name = "Coalesced"
figure = "Sectors per load"
most = 4
points = 3
hint = "Neighbours."
+++
# Twice
)"},
            {"twice/twice.cu", twice_with("")},
            {"twice/secret.cu", kGoodTwice + "// The answer."},
            {"twice/given.h", "#define FACTOR 2"},
            {"twice/notes.txt", "The answer."},
            {"twice/eight.toml", twice_workload("8")},
            {"twice/all.toml", twice_workload("256")},
            {"twice/unseen.toml", twice_workload("40")}};
}

}  // namespace warpscope::test
