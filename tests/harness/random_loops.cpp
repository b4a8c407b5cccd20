#include "harness/random_loops.h"

#include <fmt/core.h>

#include <random>
#include <vector>

namespace warpscope::test {
namespace {

constexpr const char* kLoopsStart = R"(
struct Item { float x; short tag; unsigned char flags; signed char bias; double mass; };
int ints[8192], more[8192]; float floats[8192]; double doubles[4096]; Item items[2048];
long digest(const void* start, int words) {
    unsigned long sum = 0;
    for (volatile int i = 0; i < words; i++) sum = sum * 31 + ((const unsigned long*)start)[i];
    return sum;
}
__noinline__ int opaque(int x) { return more[x & 1023] += x; }
)";

class LoopWriter {
public:
    explicit LoopWriter(unsigned seed) : random_(seed) {}

    std::string function(unsigned index, bool may_fault) {
        may_fault_ = may_fault;
        std::string text = fmt::format(
            "__noinline__ void loop{}(int* p, int* q, float* f, int n, int k) {{\n"
            "int s = 1, t = k; unsigned u = 7; long w = 3; float r = 0.5f; double d = -2;\n",
            index);
        text += expand("$L {\n$S\n" + pick({"", "$S\n", "$S\n$S\n"}) + "}\n", 4);
        return text +
               "report(s ^ (long)t << 32), report(u + w), report(__float_as_int(r)), "
               "report(__double_as_longlong(d));\n}\n";
    }

    std::string call(unsigned index) {
        return expand(fmt::format("loop{}($P, $P, $F, $N, $K);\n", index), 0);
    }

private:
    std::string pick(const std::vector<const char*>& choices) {
        return choices[random_() % choices.size()];
    }

    /// Each $ and its letter becomes one of that kind.
    std::string expand(const std::string& pattern, int depth) {
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            text += pattern[at] == '$' ? expand(choose(pattern[++at], depth), depth - 1)
                                       : pattern.substr(at, 1);
        }
        return text;
    }

    std::string loop_head() {
        return pick({"for (int i = 0; i < n; i++)", "for (int i = 0; i < n; i++)",
                     "for (int i = n; i >= 0; i--)", "for (unsigned i = n; i != 0; i--)",
                     "for (long i = 1; i <= n; i += 3)", "for (size_t i = 0; i != n; i++)",
                     "for (int i = 0; i < n && s != 77; i += k)",
                     "for (int i = 0; i < n; i++, p++)",
                     "for (unsigned i = 0, j = -100; i < n; i++, w += j++)",
                     "for (int i = 0, j = INT_MAX - 70; i < n; i++, w ^= (long)j, j += k)",
                     "for (int j = 0; j < 3; j++) for (int i = j; i < n / 2; i++)"});
    }

    std::string statement(int depth) {
        if (depth > 0 && random_() % 3 == 0) {
            return pick({"if ($C) { $S }", "if ($C) { $S } else { $S }", "if ($C) { $S $S }",
                         "if ($C && $C) { $S }", "if ($C || $C) { $S } else { $S }",
                         "if (i % 97 == 96) t += opaque(i);", "if (i > 150 && $C) break;",
                         "if ($C) continue;",
                         "for (int m = -1; m <= 1; m++) { s += q[i + m + 1]; $S }",
                         "for (int m = 0; m < 2; m++) { $S $S }",
                         "{ int m = 3; while (--m != 0) { $S } }"});
        }
        return pick(
            {"p[$X] = $I;",
             "p[$X] = $I;",
             "q[$X] = $I;",
             "q[$X] += $I;",
             "f[$X] = $R;",
             "f[$X] += $R;",
             "doubles[i] = $R;",
             "((char*)p)[$X] = $I;",
             "((short*)q)[$X] = $I;",
             "items[i].x += $R;",
             "items[i].tag = $I;",
             "items[i + 1].mass = $R;",
             "items[i].bias = $I;",
             "s += $I;",
             "s = $I;",
             "t = s, s = $I;",
             "u = u * 1664525 + $I;",
             "w += $I;",
             "w = (w * 7 + i) % 1009;",
             "r += $R;",
             "d = $R + d;",
             "r = fmaxf(r, $R);",
             "s = min(s, (int)$I);",
             "if (f[i] > r) r = f[i], t = i;",
             "s++;",
             "*q = *q * 5 + 1, s = *q;",
             "more[7] = (more[7] + 1) % 200, p[more[7] & 255] += p[(more[7] + 150) % 200 & 255];",
             "f[3] = f[3] * 0.5f + $R;"});
    }

    std::string integer(int depth) {
        if (depth <= 0 || random_() % 4 == 0) {
            return pick({"i", "i", "k", "n", "s", "t", "u", "$K", "p[$X]", "q[$X]", "q[i]",
                         "rand()", "items[i].tag", "items[i].flags", "items[i].bias", "(-12345)"});
        }
        return pick({"($I + $I)",
                     "($I - $I)",
                     "($I * $I)",
                     "($I ^ $I)",
                     "($I & $I)",
                     "($I | $I)",
                     "((int)$I % 7)",
                     "((int)$I / $K)",
                     "((int)$I % k)",
                     "((size_t)$I % 10)",
                     "((unsigned)$I / k)",
                     "($I / ($I | 1))",
                     "($I << 3)",
                     "($I >> k)",
                     "((unsigned)$I >> 5)",
                     "(short)$I",
                     "(long)$I",
                     "(unsigned char)$I",
                     "(int)$R",
                     "(unsigned long)$R",
                     "($C ? $I : $I)",
                     "($C)",
                     "(-$I)",
                     may_fault_ ? "(n / (i - 130))" : "(t != 0 ? n / t : 0)"});
    }

    std::string real(int depth) {
        if (depth <= 0 || random_() % 4 == 0) {
            return pick({"(float)i", "r", "d", "f[$X]", "f[i]", "doubles[i]", "items[i].x", "0.25f",
                         "1e30f", "-3.5", "items[i].mass"});
        }
        return pick({"($R + $R)", "($R - $R)", "($R * $R)", "($R / $R)", "($R * $R + $R)",
                     "(float)$I", "(double)$I", "(float)$R", "fabs($R)", "sqrtf($R)", "sinf($R)",
                     "expf($R)", "fma((double)$R, 3.0, 1.0)", "($C ? $R : $R)"});
    }

    std::string choose(char kind, int depth) {
        switch (kind) {
            case 'L': return loop_head();
            case 'S': return statement(depth);
            case 'I': return integer(depth);
            case 'R': return real(depth);
            case 'C':
                return pick({"$I < $I", "$I == $I", "$R > $R", "$R != $R", "!($R <= $R)",
                             "i % 3 == 0", "i > 40", "k > 2", "($I & 1)"});
            case 'X':
                return pick({"i", "i", "i", "i + 1", "i + 37", "2 * i", "n - i + 5", "k", "i * k",
                             "(unsigned char)(i + 200)", depth > -2 ? "$I & 63" : "i",
                             may_fault_ ? "i * 40" : "i + k"});
            case 'P':
                return pick({"ints", "ints", "ints + 1", "ints + 2", "ints + 50", "more",
                             "(int*)((char*)ints + 6)", "(int*)SHARED", "(int*)SHARED + 900"});
            case 'F':
                return pick({"floats", "floats", "(float*)ints + 1", "(float*)SHARED + 1900"});
            case 'N': return pick({"3", "17", "129", "200", "256", "300", "300"});
            default: return pick({"1", "2", "3", "4", "5"});
        }
    }

    std::mt19937 random_;
    bool may_fault_ = false;
};

}  // namespace

std::string random_loops(unsigned seed, unsigned loops) {
    LoopWriter writer(seed);
    std::string functions = kLoopsStart;
    std::string calls;
    for (unsigned i = 0; i < loops; ++i) {
        functions += writer.function(i, i + 1 == loops);
        calls += writer.call(i);
        calls += writer.call(i);
        calls +=
            "report(digest(ints, 900) + digest(more, 900) + digest(floats, 900) + digest(items, "
            "640) "
            "+ digest(doubles, 320) + digest(shared, 1800));\n";
    }
    return functions +
           "int main() {\nvoid* shared = (void*)SHARED;\n"
           "for (int i = 0; i < 2000; i++) ints[i] = rand() % 99 - 9, floats[i] = ints[i] * "
           "0.3f;\n" +
           calls + "}\n";
}

}  // namespace warpscope::test
