// The interpreter's fused steps, strips and loans, against its plain steps.
#include <fmt/core.h>

#include <random>

#include "cuda/compiler.h"
#include "cuda/host/machine.h"
#include "cuda/maths/host_maths.h"
#include "harness/files.h"
#include "harness/random_loops.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

using cuda::Machine;

/// All that can be seen of a run, a line for each slice.
struct HostTranscript {
    std::vector<std::string> lines;
    std::uint64_t turns_in_strips = 0;
    std::string fault;
};

/// A machine with a foreign buffer, whose touched grains it notes as the runtime does.
class HostRig {
public:
    HostRig(const cuda::Compilation& program, Machine::Mode mode)
        : machine_(*program.host, *program.sources, environment_, mode) {
        auto& services = environment_.services;
        services["rand"] = [this](cuda::Words) { return machine_.random().draw(); };
        services["_Exit"] = [this](cuda::Words) { return machine_.finish(0), 0U; };
        services["__sleep"] = [this](cuda::Words a) { return note(fmt::format("{:x}", a[0])), 0U; };
        services["__maths"] = [this](cuda::Words a) {
            const cuda::maths::Outcome outcome = cuda::maths::host_maths(a);
            errors_ += outcome.outside_domain || outcome.outside_range ? 1 : 0;
            return machine_.charge(cuda::kMathsSteps), outcome.bits;
        };
        const cuda::MemoryWindow buffer = {kForeign, foreign_.size(), foreign_.data()};
        environment_.lend = [buffer](std::uint64_t, bool) { return buffer; };
        environment_.foreign = [this, buffer](std::uint64_t at, std::uint64_t bytes, bool write) {
            std::byte* const found = buffer.find(at, bytes);
            constexpr std::uint64_t kGrain = cuda::Environment::kGrainBytes;
            for (auto grain = at / kGrain; found != nullptr && grain * kGrain < at + bytes;
                 ++grain) {
                touched_ |= (write ? 0x1'0000U : 1U) << grain % 16;
            }
            return found;
        };
    }

    HostTranscript run(unsigned seed) {
        std::mt19937 random(seed);
        try {
            for (machine_.start({"p"}); !machine_.status(); note("stops")) {
                machine_.run(
                    1 + static_cast<std::int64_t>(random() % (random() % 4 == 0 ? 50 : 20'000)));
            }
        } catch (const cuda::HostFault& fault) {
            note(transcript_.fault = fault.cause);
        }
        transcript_.turns_in_strips = machine_.turns_in_strips();
        return transcript_;
    }

private:
    static constexpr std::uint64_t kForeign = 0x10'0000'0100;

    void note(const std::string& event) {
        machine_.return_loans();
        transcript_.lines.push_back(fmt::format(
            "{} at {}:{} after {} steps, {} errors, grains {:x}", event, machine_.where().line,
            machine_.where().column, machine_.steps_run(), errors_, std::exchange(touched_, 0)));
    }

    std::vector<std::byte> foreign_ = std::vector<std::byte>(kRandomLoopsSharedBytes);
    cuda::Environment environment_;
    Machine machine_;
    HostTranscript transcript_;
    std::uint32_t touched_ = 0;
    unsigned errors_ = 0;
};

/// Of the fast run. The source may call `report`, and use the foreign buffer as `SHARED`.
HostTranscript expect_as_plain(const std::string& source, unsigned seed = 1) {
    const cuda::Compilation program = cuda::compile(
        "#include <time.h>\n#define report __sleep\n#define SHARED 0x1000000100\n" + source, "p.cu",
        {.device_code = false}, reader_of({}));
    const HostTranscript plain = HostRig(program, Machine::Mode::Plain).run(seed);
    HostTranscript fast = HostRig(program, Machine::Mode::Fast).run(seed);
    const auto [ours, theirs] = std::ranges::mismatch(fast.lines, plain.lines);
    EXPECT_EQ(ours == fast.lines.end() ? "" : *ours, theirs == plain.lines.end() ? "" : *theirs)
        << "seed " << seed << "\n"
        << source;
    EXPECT_EQ(plain.turns_in_strips, 0U);
    return fast;
}

TEST(HostInterpreter, RandomLoopsGiveWhatTheirPlainStepsGive) {
    const char* const asked = std::getenv("WARPSCOPE_SEEDS");
    const unsigned seeds = asked != nullptr ? static_cast<unsigned>(std::stoul(asked)) : 8;
    std::uint64_t turns = 0;
    for (unsigned seed = 1; seed <= seeds && !HasFailure(); ++seed) {
        turns += expect_as_plain(random_loops(seed, 20), seed).turns_in_strips;
    }
    EXPECT_GT(turns, 1000U * seeds);
}

/// `body` is a loop's, which has 4,000 turns of `i`.
HostTranscript run_loop(const std::string& body) {
    return expect_as_plain(
        "int a[4000], b[4000], bins[16]; float x[4000]; const int fixed[4000] = {1};\n"
        "int main(int one) { int sum = 0; float most = 0; int* shared = (int*)SHARED;\n"
        "for (int i = 0; i < 4000; i++) {\n" +
        body +
        "\n}\n"
        "for (volatile int i = 0; i < 4000; i++) sum = sum * 3 + a[i] + b[i] + bins[i % 16] + "
        "x[i];\n"
        "report(sum), report(most); }");
}

TEST(HostInterpreter, UsualLoopsRunInStrips) {
    for (const char* body :
         {"a[i] = i % 7, b[i] = rand(), x[i] = sinf(i) + rand();",
          "if (a[i] != b[3999 - i]) return 1; sum += i * i; most = fmaxf(most, x[i] + i % 300);",
          "bins[i * i % 16]++; if (i % 3 == 0) shared[i] = shared[i] + i;",
          "if (i > 0 && i < 3999) b[i] = a[i - 1] + a[i + 1] + sqrtf(i);",
          "for (int k = -1; k <= 1; k++) if (i + k >= 0 && i + k < 4000) sum += a[i + k];",
          "*b = (*b + 1) % 500, a[*b] = a[(*b + 300) % 500] + i;",
          "if (i < 3960) a[i + 40] = a[i] + i;"}) {
        EXPECT_GT(run_loop(body).turns_in_strips, 3000U) << body;
    }
}

TEST(HostInterpreter, ATurnSeesWhatEarlierOnesStored) {
    for (const char* body :
         {"if (i < 3900) a[3900 - i] = a[3930 - i] + i;",
          "if (i < 3900) a[3900 - i] = ((char*)a)[4 * (3930 - i) + 3] - i;",
          "if (i < 3900) a[i + 30] = i, a[i] += 1;", "a[i % 50] = a[(i + 1) % 50] + i;"}) {
        EXPECT_GT(run_loop(body).turns_in_strips, 100U) << body;
    }
}

TEST(HostInterpreter, FramesOfTwoSizesTakeTurnsAtOneDepth) {
    const HostTranscript run = expect_as_plain(R"(
        __noinline__ int leaf(int n) { return n * 1001 + 77; }
        __noinline__ int small(int n) { return leaf(n); }
        __noinline__ int large(int n) { return (n * 3 + 5) * (n ^ 6) + leaf(n + 1) + (n | 8); }
        int main(int one) { report(small(one) + large(one) + small(one + 2)); })");
    const int expected = (1001 + 77) + (8 * 7 + 2 * 1001 + 77 + 9) + (3 * 1001 + 77);
    const auto is_report = [&](const std::string& line) {
        return line.starts_with(fmt::format("{:x} at", expected));
    };
    EXPECT_TRUE(std::ranges::any_of(run.lines, is_report));
}

TEST(HostInterpreter, AFaultInTheMiddleOfAStripComesInItsOwnTurn) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"a[i + 1000] = i;", "write of 4 bytes at offset 16000 of 'a'"},
        {"sum += b[999 - i];", "read of 4 bytes at offset -4 of 'b'"},
        {"bins[i * i / 62500]++;", "read of 4 bytes at offset 64 of 'bins'"},
        {"a[i] = 5 / (i - 1000);", "division by zero"},
        {"if (i == 1000) ((int*)fixed)[i * one] = 2;", "'fixed', which is constant"},
    };
    for (const auto& [body, message] : cases) {
        const HostTranscript run = run_loop(body);
        EXPECT_TRUE(contains(run.fault, message));
        EXPECT_GT(run.turns_in_strips, 900U) << body;
    }
}

}  // namespace
}  // namespace warpscope::test
