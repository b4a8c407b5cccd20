// Workload files, and the data files that they name.
#include "harness/files.h"
#include "harness/kernel_run.h"
#include "harness/testing.h"

namespace warpscope::test {
namespace {

using namespace std::string_literals;
using Floats = std::vector<float>;
using Ints = std::vector<int>;

/// Stores its second and third arguments, and counts its launches.
constexpr const char* kPtx = R"(.version 9.0 .entry k(.param .u64 p, .param .u32 n, .param .f32 x) {
    .reg .b64 a; .reg .b32 r; ld.param.u64 a, [p]; ld.param.u32 r, [n]; st.u32 [a], r;
    ld.param.f32 r, [x]; st.f32 [a+4], r; red.add.u32 [a+8], 1; })";

constexpr const char* kLaunch =
    "[[launch]]\nkernel = 'k'\ngrid = [1]\nblock = [1]\nargs = ['out', -3, 2]\n";

/// Buffer `b` is on line 4, and the launch starts on line 5.
Experiment workload(const std::string& buffer, const std::string& launch = kLaunch,
                    Files files = {}) {
    files["dir/k.ptx"] = kPtx;
    files["dir/w.toml"] = "source = 'k.ptx'\n[buffers]\nout = { type = 'i32', count = 3 }\nb = { " +
                          buffer + " }\n" + launch;
    return prepare_experiment({"dir/w.toml", "mini"}, reader_of(files));
}

template <class T>
std::vector<T> contents(const std::string& buffer, const Files& files = {}) {
    const Experiment experiment = workload(buffer, kLaunch, files);
    return values_in<T>(experiment.start(), experiment.buffer("b"));
}

std::string buffer_refusal(const std::string& buffer, const Files& files = {}) {
    return error_of([&] { workload(buffer, kLaunch, files); });
}

std::string launch_refusal(const std::string& from, const std::string& to) {
    std::string launch = kLaunch;
    return error_of([&] {
        workload("type = 'u8', count = 1", launch.replace(launch.find(from), from.size(), to));
    });
}

TEST(Workload, NamesATemplatesInstanceByTheValuesOfItsArguments) {
    const auto chosen = [](const std::string& name) {
        const Files files = {
            {"k.cu", R"(enum Mode { Sum, Most };
                template <unsigned N, bool B, Mode M, unsigned char C> __global__ void k() {}
                template __global__ void k<256, true, Most, 7>();
                template __global__ void k<256, false, Most, 7>();)"},
            {"w.toml",
             "source = 'k.cu'\n[[launch]]\ngrid = 1\nblock = 1\nkernel = '" + name + "'"}};
        const Experiment experiment = prepare_experiment({"w.toml", "mini"}, reader_of(files));
        Gpu gpu = experiment.start();
        gpu.run();
        return gpu.launch(0).kernel().source_name;
    };
    EXPECT_EQ(chosen("k<256, 1, 1, 7>"), "k<256u, true, (Mode)1, (unsigned char)7>");
    EXPECT_EQ(chosen("k<256, false, 1, 7>"), "k<256u, false, (Mode)1, (unsigned char)7>");
    // As format 1 spelt it.
    EXPECT_EQ(chosen("_Z1kILi256ELi0ELi1ELi7EEvv"), "k<256u, false, (Mode)1, (unsigned char)7>");
}

TEST(Workload, BuffersStartAsTheirInitSays) {
    EXPECT_EQ(contents<int>("type = 'i32', count = 2"), (Ints{0, 0}));
    EXPECT_EQ(contents<float>("type = 'F32', count = 3, init = 'iota'"), (Floats{0, 1, 2}));
    EXPECT_EQ(contents<double>("type = 'f64', count = 2, init = 0.1"), (std::vector{0.1, 0.1}));
    EXPECT_EQ(contents<std::int8_t>("type = 'i8', init = [-128, 127]"),
              (std::vector<std::int8_t>{-128, 127}));
    EXPECT_EQ(contents<std::uint16_t>("type = 'f16', init = [1, -2.5]"),
              (std::vector<std::uint16_t>{0x3c00, 0xc100}));
    EXPECT_EQ(contents<std::uint8_t>("type = 'u8', count = 300, init = 'iota'")[258], 2);

    const Floats random = contents<float>("type = 'f32', count = 1000, init = 'random'");
    EXPECT_GE(std::ranges::min(random), 0);
    EXPECT_LT(std::ranges::max(random), 1);
    EXPECT_NEAR(
        static_cast<double>(std::ranges::count_if(random, [](float x) { return x < 0.5F; })), 500,
        60);
}

TEST(Workload, FormulasFollowC) {
    const auto values = [](const char* text) {
        return contents<float>(fmt::format("type = 'f32', count = 3, init.formula = '{}'", text));
    };
    EXPECT_EQ(values("1 + 2 * i - -1"), (Floats{2, 4, 6}));
    EXPECT_EQ(values("i / 2 + i / 2.0"), (Floats{0, 0.5, 2}));
    EXPECT_EQ(values("i >= 1 ? previous << 2 | 1 : 1"), (Floats{1, 5, 21}));
    EXPECT_EQ(values("previous / 2 + 1.0"), (Floats{1, 1.5, 1.75}));
    EXPECT_EQ(values("lcg(i) % 1000"), (Floats{1, 748, 467}));  // 1, 1015568748, 1586005467.
}

TEST(Workload, ArgumentsTakeTheirParametersTypesAndLaunchesRunInOrder) {
    const Experiment experiment =
        workload("type = 'u8', count = 1", kLaunch + "stream = 1\nregisters = 40\n"s + kLaunch);
    const Gpu gpu = finished(experiment);
    EXPECT_EQ(values_in<int>(gpu, experiment.buffer("out")), (Ints{-3, 0x40000000, 2}));
    EXPECT_EQ(gpu.launch(0).occupancy.registers, 40U);
    EXPECT_EQ(gpu.launch(1).start_cycle, gpu.launch(0).cycles);
    EXPECT_EQ(gpu.launch(1).counters.total().warp_instructions,
              gpu.launch(0).counters.total().warp_instructions);
}

TEST(Workload, MistakesInABufferHaveTheirPlace) {
    for (const auto& [buffer, message] : std::map<std::string, std::string>{
             {"type = 'f33', count = 1", "4:14: error: unknown type 'f33'; did you mean 'f32'?"},
             {"type = 'u8'", "4:5: error: buffer 'b' needs 'count'"},
             {"type = 'u8', Count = 1", "4:20: error: unknown key 'Count'; did you mean 'count'?"},
             {"type = 'u8', count = -1", "4:28: error: count must be a whole number from 1"},
             {"type = 'u8', init = [1, 256]",
              "4:31: error: element 1 of 'b' is 256, which does not fit in u8"},
             {"type = 'i32', init = [0.5]",
              "4:29: error: element 0 of 'b' is 0.5, which does not fit in i32"},
             {"type = 'u8', count = 3, init = [1]",
              "4:28: error: count is 3, but the list has 1 value"},
             {"type = 'f64', count = 999999999999",
              "4:5: error: 'b' needs 7,999,999,999,992 bytes"},
             {"type = 'u8', file = 'gone.bin'", "4:27: error: dir/gone.bin: no such file"},
             {"type = 'u8', count = 2, init.formula = '1 / (1 - i)'",
              "4:46: error: the formula divides by 0 at i = 1"},
             {"type = 'u8', count = 2, init.formula = 'i + j'",
              "4:46: error: the formula needs a number, i, previous or lcg(n) at 'j'"}}) {
        EXPECT_TRUE(contains(buffer_refusal(buffer), "dir/w.toml:" + message));
    }
}

TEST(Workload, MistakesInALaunchHaveTheirPlace) {
    EXPECT_TRUE(contains(launch_refusal("'k'", "'kk'"),
                         "6:10: error: unknown kernel 'kk'; did you mean 'k'?"));
    EXPECT_TRUE(contains(launch_refusal(", 2]", "]"), "9:8: error: 'k' takes 3 arguments, not 2"));
    EXPECT_TRUE(contains(launch_refusal("'out'", "'oot'"), "9:9: error: unknown buffer 'oot'"));
    EXPECT_TRUE(contains(launch_refusal("-3", "'out'"), "argument 2 of 'k' is not a pointer"));
    EXPECT_TRUE(contains(launch_refusal("-3", "1.5"),
                         "argument 2 of 'k' is a 32-bit integer, and cannot hold 1.5"));
    EXPECT_TRUE(contains(launch_refusal("-3", "4294967296"), "cannot hold 4294967296"));
    EXPECT_TRUE(contains(launch_refusal("[1]", "[1, 1, 1, 1]"),
                         "7:8: error: grid takes one to three numbers"));
    EXPECT_TRUE(contains(launch_refusal("block = [1]", "block = [64, 64]"),
                         "5:1: error: cannot launch 'k' on mini: a block has 4096 threads"));
    EXPECT_TRUE(contains(launch_refusal("[[launch]]", "[launch]"), "double brackets"));
}

Floats from_file(const std::string& name, const std::string& bytes) {
    return contents<float>("type = 'f32', file = 'data\\" + name + "'",
                           {{"dir/data/" + name, bytes}});
}

std::string file_refusal(const std::string& name, const std::string& bytes) {
    return error_of([&] { from_file(name, bytes); });
}

std::string npy(const std::string& header, const std::string& data) {
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

// A bfloat16 is the upper half of a float: 1 is 0x3f80, -2.5 is 0xc020, and 2^100 is 0x7180.
TEST(Workload, Bfloat16RoundsToTheNearestEvenAndHasAFloatsRange) {
    using Bits = std::vector<std::uint16_t>;
    // 257 and 259 lie half way between 256, 258 and 260.
    EXPECT_EQ(contents<std::uint16_t>("type = 'bf16', init = [1, -2.5, 257, 259, 1.2676506e30]"),
              (Bits{0x3f80, 0xc020, 0x4380, 0x4382, 0x7180}));
    EXPECT_TRUE(contains(buffer_refusal("type = 'bf16', init = [3.4e38]"), "not fit in bf16"));
    EXPECT_LT(
        std::ranges::max(contents<std::uint16_t>("type = 'bf16', count = 5000, init = 'random'")),
        0x3f80);
    EXPECT_EQ(contents<std::uint16_t>("type = 'bf16', file = 'a.csv'", {{"dir/a.csv", "1,-2.5"}}),
              (Bits{0x3f80, 0xc020}));
    const auto array_of = [](const std::string& dtype) {
        return Files{{"dir/a.npy", npy("{'descr': '" + dtype + "', 'shape': (1,)}", "\x80\x3f")}};
    };
    EXPECT_EQ(contents<std::uint16_t>("type = 'bf16', file = 'a.npy'", array_of("<V2")),
              Bits{0x3f80});
    EXPECT_TRUE(contains(buffer_refusal("type = 'bf16', file = 'a.npy'", array_of("<f2")),
                         "astype(ml_dtypes.bfloat16)"));
    EXPECT_TRUE(contains(error_of([] {
                             workload("type = 'bf16', count = 4",
                                      "[textures.t]\nbuffer = 'b'\n"s + kLaunch);
                         }),
                         "a texture cannot hold bf16"));
}

TEST(Workload, OneAddressModeGivesAFilteredRowNoBorderAlongY) {
    const auto middle = [](const std::string& address) {
        const Files files = {
            {"k.ptx", R"(.version 9.0 .entry k(.param .u64 p, .param .u64 t) {
                .reg .b64 a, b; .reg .f32 x, y, z, w; ld.param.u64 a, [p]; ld.param.u64 b, [t];
                tex.1d.v4.f32.f32 {x, y, z, w}, [b, {2.0}]; st.f32 [a], x; })"},
            {"w.toml",
             "source = 'k.ptx'\nbuffers.b = { type = 'f32', count = 4, init = 'iota' }\n"
             "textures.t = { buffer = 'b', filter = 'linear', address = " +
                 address + " }\n[[launch]]\nkernel = 'k'\ngrid = 1\nblock = 1\nargs = ['b', 't']"}};
        const Experiment experiment = prepare_experiment({"w.toml", "mini"}, reader_of(files));
        Gpu gpu = experiment.start();
        gpu.run();
        return values_in<float>(gpu, experiment.buffer("b")).at(0);
    };
    EXPECT_EQ(middle("'border'"), 1.5F);
    EXPECT_EQ(middle("['border', 'border']"), 0.75F);
}

TEST(Workload, AHalfOrABfloat16IsPassedWithItsType) {
    const auto passed = [](const std::string& argument) {
        const Files files = {
            {"k.ptx", R"(.version 9.0 .entry k(.param .u64 p, .param .align 2 .b8 x[2]) {
                .reg .b64 a; .reg .b16 h;
                ld.param.u64 a, [p]; ld.param.b16 h, [x]; st.b16 [a], h; })"},
            {"w.toml",
             "source = 'k.ptx'\nbuffers.b = { type = 'u16', count = 1 }\n[[launch]]\nkernel = 'k'\n"
             "grid = 1\nblock = 1\nargs = ['b', " +
                 argument + "]"}};
        const Experiment experiment = prepare_experiment({"w.toml", "mini"}, reader_of(files));
        Gpu gpu = experiment.start();
        gpu.run();
        return values_in<std::uint16_t>(gpu, experiment.buffer("b")).at(0);
    };
    EXPECT_EQ(passed("{ bf16 = -2.5 }"), 0xc020);
    EXPECT_EQ(passed("{ f16 = -2.5 }"), 0xc100);
    for (const auto& refused : {std::pair("1.5", "write { f16 = 1.5 } or { bf16 = 1.5 }"),
                                {"{ f32 = 1 }", "has 2 bytes, cannot be given as f32"},
                                {"{ f16 = 1e6 }", "cannot hold"},
                                {"{}", "a type and a number"}}) {
        EXPECT_TRUE(contains(error_of([&] { passed(refused.first); }), refused.second));
    }
}

TEST(DataFiles, RawAndNpy) {
    const std::string one_two = "\0\0\x80\x3f\0\0\0\x40"s;
    EXPECT_EQ(from_file("a.bin", one_two), (Floats{1, 2}));
    EXPECT_EQ(from_file("a.npy", npy("{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }\n",
                                     one_two)),
              (Floats{1, 2}));
    EXPECT_EQ(from_file("a.NPY", npy("{'descr': '>f4', 'fortran_order': False, 'shape': (1, 1), }",
                                     "\x40\0\0\0"s)),
              Floats{2});

    EXPECT_TRUE(contains(file_refusal("a.bin", "abcde"), "not a whole number of f32 values"));
    EXPECT_TRUE(contains(file_refusal("a.npy", npy("{'descr': '<f8', 'shape': (1,)}", one_two)),
                         "dtype is '<f8'"));
    EXPECT_TRUE(contains(file_refusal("a.npy", npy("{'descr': '<f4', 'shape': (3,)}", one_two)),
                         "shape is (3,)"));
    EXPECT_TRUE(contains(
        file_refusal("a.npy", npy("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 2)}",
                                  one_two + one_two)),
        "Fortran"));
}

TEST(DataFiles, CsvAsPeopleSaveIt) {
    for (const char* text :
         {"1,2.5\n-3,4e1\n", "\xef\xbb\xbfx,y\r\n1, 2.5\r\n\r\n-3,+40", "1;2.5;\n-3;40;\n;;\n",
          "# note\n1\t2.5\n-3\t40", "\"1\",\"2.5\"\n\"-3\",\"40\"", "  1   2.5\n -3  40",
          "value\n1\n2.5\n-3\n40"}) {
        EXPECT_EQ(from_file("a.csv", text), (Floats{1, 2.5, -3, 40})) << text;
    }
}

TEST(DataFiles, AMissingValueIsRefusedHoweverItIsWritten) {
    for (const auto& [text, place] :
         std::vector<std::pair<std::string, std::string>>{{"value\n1\n\"\"\n3", "3:1"},
                                                          {"1\n2\n\"\"\n", "3:1"},
                                                          {"x\r\n1\r\n\r\n3\r\n", "3:1"},
                                                          {"x\n\n3", "2:1"},
                                                          {"\"\"\n1", "1:1"},
                                                          {"1 \"\" 3", "1:3"},
                                                          {"1,2,\"\"", "1:5"},
                                                          {"1,2\n,\n3,4", "2"},
                                                          {",\n3,4", "1"},
                                                          {"1\t2\n\t\n3\t4", "2"},
                                                          {"\t2\n3\t4", "1:1"},
                                                          {"x,y\n1,\n3,4", "2"}}) {
        const std::string refusal = file_refusal("a.csv", text);
        EXPECT_TRUE(contains(refusal, "a.csv:" + place + ": error:"));
        EXPECT_TRUE(contains(refusal, "empty"));
    }
    EXPECT_EQ(from_file("a.csv", ",\nx,y\n1,2\n,\n"), (Floats{1, 2}));
}

TEST(DataFiles, CsvThatCouldBeMisreadIsRefused) {
    EXPECT_TRUE(contains(file_refusal("a.csv", "1;2,5"),
                         "a.csv:1:3: error: '2,5' is not a number; write a decimal point"));
    EXPECT_TRUE(contains(file_refusal("a.csv", "\"1,000\",2"), "'1,000' is not a number"));
    EXPECT_TRUE(contains(file_refusal("a.csv", "value\n1,5\n2,5"),
                         "a.csv:2: error: this row has 2 cells, but the first has 1"));
    EXPECT_TRUE(
        contains(file_refusal("a.csv", "my value\n1,5\n2,5"), "a.csv:2: error: this row has 2"));
    EXPECT_TRUE(contains(file_refusal("a.csv", "1,2\n#N/A,4"), "'#N/A' is not a number"));
    EXPECT_TRUE(contains(file_refusal("a.csv", "NA\n2"), "'NA' is not a number"));
    EXPECT_TRUE(contains(file_refusal("a.csv", "1,,3"), "this cell is empty"));
    EXPECT_TRUE(contains(file_refusal("a.csv", "1,2\n3"), "a.csv:2: error: this row has 1 cell"));
    EXPECT_TRUE(contains(file_refusal("a.csv", "1\nx"), "a.csv:2:1: error: 'x' is not a number"));
}

}  // namespace
}  // namespace warpscope::test
