// The launch form. Expected values follow from C's rules, or are the host compiler's.
#include <cstdint>

#include "harness/answers.h"
#include "harness/files.h"
#include "support/random.h"
#include "viewer/form_experiment.h"

namespace warpscope::test {
namespace {

/// A file, and its form as the window would hold it.
class TypedForm {
public:
    explicit TypedForm(std::string text) : source(std::move(text)) { run(); }

    /// Types into fields by name, and runs. A buffer's contents go by "*" and its name.
    std::string run(const std::vector<std::pair<std::string, std::string>>& fields = {}) {
        for (const auto& [name, text] : fields) {
            field(name) = text;
        }
        answers = answers_to(load_of(source, form));
        form = answers.form;
        return answers.outcome();
    }

    std::string& field(const std::string& name) {
        for (LaunchForm::Argument& row : form.arguments) {
            if (row.name == name || "*" + row.name == name) {
                return row.name == name ? row.value : row.contents;
            }
        }
        return *std::map<std::string, std::string*>{{"kernel", &form.kernel},
                                                    {"grid", &form.grid},
                                                    {"block", &form.block},
                                                    {"shared", &form.shared_bytes}}
                    .at(name);
    }

    std::string rows() const {
        std::string text;
        for (const LaunchForm::Argument& row : form.arguments) {
            text += fmt::format("{} {} = {}{}; ", row.type, row.name, row.value,
                                row.contents.empty() ? "" : " of " + row.contents);
        }
        return text;
    }

    Bytes bytes_of(const std::string& buffer) {
        return prepare_from_form({"k.cu", "mini"}, form, reader_of({{"k.cu", source}}))
            .buffer(buffer)
            .bytes;
    }

    std::string source;
    LaunchForm form;
    Answers answers;
};

/// The kernel prints once, whatever its shape.
std::string printing(const std::string& parameters, const std::string& print) {
    return fmt::format(
        "#include <cooperative_groups.h>\n#include <cuda_fp16.h>\n"
        "#define TILE 16\n#define DIV_UP(a, b) (((a) + (b) - 1) / (b))\nconstexpr int N = 1000;\n"
        "enum Colour {{ Red = 3, Green }};\nenum class Mode : short {{ Add, Multiply = -2 }};\n"
        "int changing = 5;\n"
        "{} {{ if (cooperative_groups::this_grid().thread_rank() == 0) printf({}); }}",
        parameters, print);
}

TEST(LaunchForm, ScalarsHaveTheValuesThatCGivesThem) {
    TypedForm typed(printing("__global__ void k(long long w, double r)", R"("%lld %.9g", w, r)"));
    const std::vector<std::array<std::string, 3>> cases = {
        {"1<<20", "2.0f", "1048576 2"},
        {"0x1F + 010 + 0b11", "0.1f", "42 0.100000001"},
        {"'a' + '\\n' + true", "1/2", "108 0"},
        {"-7 / 2 * 10 + -7 % 2", "1/2.", "-31 0.5"},
        {"1ull << 40", "1e3", "1099511627776 1000"},
        {"0u - 1", "(float)1 / 4", "4294967295 0.25"},
        {"(int)2.9 + (unsigned char)300", "sqrt(6.25)", "46 2.5"},
        {"TILE*TILE*sizeof(float)", "N / 3", "1024 333"},
        {"DIV_UP(N, TILE) + Green", "-inf", "67 -inf"},
        {"pow(2, 10)", "log2f(8) * M_PI", "1024 9.42477796"},
        {"1e6", "w >> 1", "1000000 500000"},
        {"r > 1 ? 5 : 1 / 0", "ceil(N / 256.0)", "5 4"},
        {"1'000 /* a comment */", "(int)Mode::Multiply", "1000 -2"}};
    for (const auto& [whole, real, expected] : cases) {
        EXPECT_EQ(typed.run({{"w", whole}, {"r", real}}), expected);
    }
}

TEST(LaunchForm, ABfloat16HasAFloatsRangeAndEightBits) {
    TypedForm typed(
        "#include <cuda_bf16.h>\n" +
        printing("__global__ void k(__nv_bfloat16 x, __nv_bfloat162 p, __nv_bfloat16* a)",
                 R"("%g %g %g", (float)x, (float)p.y, (float)a[259])"));
    // 259 lies half way between 258 and 260, and the nearest to 100,000 is 195 * 512.
    EXPECT_EQ(typed.answers.outcome(), "1 1 260");
    EXPECT_EQ(typed.run({{"x", "100000"}, {"p", "{2, -2.5}"}}), "99840 -2.5 260");
    EXPECT_TRUE(contains(typed.run({{"x", "3.4e38"}}), "does not fit"));
}

TEST(LaunchForm, NarrowTypesAndEnumsArriveWhole) {
    TypedForm typed(
        printing("__global__ void k(char c, bool b, half h, Mode m, Colour o, unsigned short u)",
                 R"("%d %d %g %d %d %d", c, b, (float)h, (int)m, o, u)"));
    EXPECT_EQ(typed.answers.outcome(), "64 1 1 0 3 64");
    EXPECT_EQ(typed.run({{"c", "-128"}, {"b", "4"}, {"h", "0.1f"}, {"m", "Multiply"}, {"o", "4"}}),
              "-128 1 0.0999756 -2 4 64");  // The nearest half is 1638 / 16384.
    EXPECT_TRUE(contains(typed.run({{"h", "65520"}}), "Argument 'h': 65520 does not fit"));
    EXPECT_TRUE(typed.run({{"h", "1"}, {"u", "-1"}}).ends_with(" 65535"));
    EXPECT_TRUE(contains(typed.answers.explored.remarks,
                         "warning: Argument 'u': -1 becomes 65535 in 'unsigned short'"));
}

TEST(LaunchForm, ShapesAndCountsNameArguments) {
    TypedForm typed(printing("__global__ void k(float* a, int n, int N)",
                             R"("%d %d %d, %d %d %d, %g", gridDim.x, gridDim.y, gridDim.z,
                                blockDim.x, blockDim.y, blockDim.z, a ? a[7] : -1)"));
    EXPECT_EQ(typed.run({{"n", "300"}, {"grid", "(n + 255) / 256"}, {"block", "8, 4"}}),
              "2 1 1, 8 4 1, 7");
    EXPECT_EQ(typed.run({{"grid", "dim3(2, 3)"}, {"block", "{2, 3, 4}"}, {"*a", "n / 8.0f"}}),
              "2 3 1, 2 3 4, 37.5");
    // An argument's own row sees the source's N, and the others see the argument.
    EXPECT_EQ(typed.run({{"N", "N / 10"}, {"grid", "DIV_UP(N, blockDim.x)"}, {"block", "32"}}),
              "4 1 1, 32 1 1, 37.5");
    typed.field("a") = "n*n / sizeof(*a)";
    EXPECT_EQ(typed.bytes_of("a"), 90000U);
    EXPECT_EQ(typed.run({{"a", "nullptr"}}), "4 1 1, 32 1 1, -1");
}

TEST(LaunchForm, AWrongValueIsRefusedByItsFieldAndTheFormStays) {
    const TypedForm sound(printing(
        "__global__ void k(float* a, int n, unsigned char u, float x, int2 v)", "\"ran\""));
    const std::vector<std::array<std::string, 3>> cases = {
        {"n", "3000000000", "Argument 'n': 3000000000 does not fit in 'int'"},
        {"n", "2.5", "Argument 'n': 2.5 is not a whole number"},
        {"n", "65536 * 65536", "Argument 'n': the arithmetic overflows 'int'"},
        {"n", "1 << 31", "Argument 'n': the arithmetic overflows 'int'"},
        {"n", "1 << 40", "Argument 'n': a shift of 'int' must be by 0 to 31 bits, not 40"},
        {"n", "(int)1e10", "Argument 'n': 10000000000 does not fit in 'int'"},
        {"n", "1 / 0", "Argument 'n': this divides by zero"},
        {"n", "1, 2", "Argument 'n': it takes one value, not 2"},
        {"n", "n + 1", "Argument 'n': its value depends on itself"},
        {"n", "changing", "Argument 'n': this is not a constant"},
        {"n", "threadIdx.x", "Argument 'n': this is not a constant"},
        {"n", "TILES", "Argument 'n': unknown name 'TILES'"},
        {"n", "a", "Argument 'n': 'a' is a buffer"},
        {"n", "(1", "Argument 'n': expected ')' at the end"},
        {"n", "1; int z", "Argument 'n': expected nothing more before ';'"},
        {"n", "DIV_UP(1)", "Argument 'n': the macro 'DIV_UP' takes 2 arguments"},
        {"n", "/* 1", "Argument 'n': "},
        {"n", "\u22121", "Argument 'n': \u2212 is a typographic dash"},
        {"n", " ", "Argument 'n': it is empty"},
        {"u", "256", "Argument 'u': 256 does not fit in 'unsigned char', which holds 0 to 255"},
        {"x", "1e39", "Argument 'x': 1e+39 does not fit in 'float'"},
        {"x", "1e39f", "Argument 'x': '1e39f' is too large"},
        {"v", "{1.5, 2}", "Argument 'v': 1.5 is not a whole number"},
        {"v", "1, 2, 3", "Argument 'v': there are too many values for 'int2'"},
        {"a", "n - 68", "Count of 'a': it must be at least 1, not -4"},
        {"a", "1L << 40", "Count of 'a': 'a' needs"},
        {"*a", "ramdom", "Contents of 'a': unknown name 'ramdom'"},
        {"grid", "n / 256", "Grid: it must be at least 1, not 0"},
        {"grid", "dim3(1, 0)", "Grid: it must be at least 1, not 0"},
        {"grid", "dim3(-1)", "Grid: -1 does not fit in 'unsigned int'"},
        {"grid", "(8, 8)", "Grid: a comma in round brackets"},
        {"grid", "1,024", "Grid: a number takes no commas"},
        {"block", "1, 1, 1, 1", "Block: it takes one to three sizes, not 4"},
        {"block", "64, 64", "a block has 4096 threads"},
        {"shared", "-1", "Shared bytes: it must be at least 0, not -1"}};
    for (const auto& [field, text, expected] : cases) {
        TypedForm typed = sound;
        const std::string message = typed.run({{field, text}});
        EXPECT_TRUE(message.starts_with("Setup panel: error: ")) << message;
        EXPECT_TRUE(contains(message, expected));
        EXPECT_EQ(typed.form.kernels.size(), 1U);
        EXPECT_EQ(typed.field(field), text);
    }
}

TEST(LaunchForm, AStructHasARowForEachMember) {
    TypedForm typed(printing(
        "struct Base { char tag; };\nstruct Matrix { int width; double* data; };\n"
        "struct P : Base { Matrix m; float w[3]; int small : 3, next : 9; float4 v; int* rows[2];\n"
        "union { int i; float f; }; };\n__global__ void k(P p, dim3 size, float4* q, Base* mixed)",
        R"("%c %d %g %g %d %d %g %d %g %d %g", p.tag, p.m.width, p.m.data[8], p.w[1], p.small,
           p.next, p.v.w, p.rows[1][2], p.f, size.z, q[3].y)"));
    EXPECT_EQ(typed.rows(),
              "char p.tag = 64; int p.m.width = 64; double* p.m.data = 4096 of iota; "
              "float[3] p.w = {1, 1, 1}; int p.small = 0; int p.next = 64; "
              "float4 p.v = {1, 1, 1, 1}; int* p.rows[0] = 4096 of iota; "
              "int* p.rows[1] = 4096 of iota; (unnamed) p.(union) = {64}; "
              "dim3 size = {64, 64, 1}; float4* q = 4096 of iota; Base* mixed = 4096 of iota; ");
    EXPECT_EQ(typed.run({{"p.tag", "'x'"},
                         {"p.m.width", "size.y + 1"},
                         {"p.m.data", "p.m.width * p.m.width"},
                         {"p.w", "1, p.v.x / 4"},
                         {"p.small", "-4"},
                         {"p.next", "255"},
                         {"p.v", "make_float4(1, 2, 3, 4)"},
                         {"*p.rows[1]", "0x10"},
                         {"p.(union)", "{.f = 1.5f}"},
                         {"size", "dim3(1, 2, 7)"},
                         {"*q", "{5, 6, 7, 8}"}}),
              "x 3 8 0.25 -4 255 4 16 1.5 7 6");
    EXPECT_EQ(typed.bytes_of("p.m.data"), 72U);
    EXPECT_TRUE(contains(typed.run({{"p.small", "4"}}),
                         "Argument 'p.small': 4 does not fit in a field of 3 bits"));
}

TEST(LaunchForm, EveryFirstValueCanBeLaunched) {
    TypedForm typed(
        printing("struct Mixed { float x; int id; Mode mode; char name[4]; };\nstruct Empty {};\n"
                 "class Hidden { int n; public: Hidden(int m) : n(m) {} };\nstruct Opaque;\n"
                 "struct Large { float many[100]; Mixed two[2]; Hidden hidden[2]; };\n"
                 "__global__ void k(const Mixed* m, Empty, Large l, half2 h, void* raw, Opaque* o, "
                 "half* hs,\n"
                 "int (*f)(int), float (*rows)[3], float** table, volatile int)",
                 R"("%g %d %g", m[9].x, m[9].id, rows[1][1])"));
    EXPECT_EQ(typed.answers.outcome(), "1 64 0");  // Beside a const input, `rows` holds 0.
    EXPECT_TRUE(contains(
        TypedForm("struct V { virtual void f() {} };\n__global__ void k(V v) {}").answers.outcome(),
        "Argument 'v': 'V' holds an address on the host"));
}

TEST(LaunchForm, ATensorMapIsRefusedByName) {
    for (const std::string type : {"const __grid_constant__ CUtensorMap", "const CUtensorMap*"}) {
        TypedForm typed("#include <cuda.h>\n__global__ void k(" + type + " map) {}");
        EXPECT_TRUE(contains(typed.answers.outcome(), "'map': a tensor map cannot be typed in"));
    }
}

TEST(LaunchForm, ATemplateStartsFromAGuessAndTakesWhatIsTyped) {
    TypedForm typed(
        printing("template <typename T, int BLOCK, bool Flag = (BLOCK > 99)> __global__ void "
                 "reduce(T* a, T x)",
                 R"("%d %d %d %g", (int)sizeof(T), blockDim.x, Flag, (double)(a[2] + x))"));
    EXPECT_EQ(typed.form.kernel, "reduce<T, BLOCK, Flag>");
    EXPECT_EQ(typed.answers.outcome(), "4 64 0 3");
    EXPECT_EQ(typed.run({{"x", "5"}, {"T", "double"}, {"BLOCK", "TILE * 8"}}), "8 128 1 7");
    EXPECT_EQ(typed.run({{"kernel", "reduce<short, 32>"}, {"x", "sizeof(T) + BLOCK"}}),
              "2 32 0 36");
    EXPECT_TRUE(contains(typed.run({{"T", "flaot"}}), "Template argument 'T': unknown name"));
    EXPECT_TRUE(contains(typed.run({{"T", "3"}}), "Template argument 'T': it needs a type"));
    EXPECT_TRUE(contains(typed.run({{"T", "int2"}}), "does not compile with T = int2, BLOCK = 32"));
    EXPECT_EQ(typed.run({{"T", "int"}}), "4 32 0 38");
}

TEST(LaunchForm, ATemplateThatFloatsDoNotSuitGetsIntsOrAsks) {
    EXPECT_EQ(TypedForm(printing("template <class T> __global__ void k(T* a)", R"("%d", a[7] % 4)"))
                  .answers.outcome(),
              "3");
    TypedForm typed(
        printing("struct Twice { int by; __device__ int operator()(int x) { return by * x; } };\n"
                 "template <class Op, Mode M> __global__ void k(Op op)",
                 R"("%d %d", op(2), (int)M)"));
    EXPECT_TRUE(contains(typed.answers.outcome(), "Template argument 'Op': type the name of"));
    EXPECT_EQ(typed.run({{"Op", "Twice"}, {"M", "Multiply"}}), "128 -2");
    const TypedForm broken("template <class T> __global__ void k(T* a) { a[0] = missing; }");
    EXPECT_TRUE(contains(broken.answers.outcome(), "k.cu:1:53: error: unknown name 'missing'"));
    EXPECT_EQ(broken.rows(), "typename T = float; ");
}

TEST(LaunchForm, TheFirstShapeCoversTheDataOnTheAxesThatAreRead) {
    const auto shape = [](const std::string& body) {
        const TypedForm typed(
            "__device__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }\n"
            "__global__ void k(float* a, int n) { " +
            body + " }");
        return typed.form.grid + " x " + typed.form.block + typed.answers.outcome() +
               typed.answers.checked.message;
    };
    const std::string column = "blockIdx.x * blockDim.x + threadIdx.x";
    EXPECT_EQ(shape("a[" + column + "] = 0;"), "1 x 64");
    EXPECT_EQ(shape("a[row() * n + " + column + "] = 0;"), "4, 4 x 16, 16");
    EXPECT_EQ(shape("__shared__ float t[8][9]; a[row() * n + " + column + "] = 0;"), "8, 8 x 8, 8");
    EXPECT_EQ(shape("a[blockIdx.y * n + threadIdx.x] = 0;"), "1, 64 x 64, 1");
    EXPECT_EQ(
        shape("extern __shared__ double s[]; s[threadIdx.x] = 1; a[threadIdx.x] = s[threadIdx.x];"),
        "1 x 64");
}

TEST(LaunchForm, ABlockFollowsItsTemplatesTile) {
    TypedForm typed(
        "namespace mine { constexpr int Half = 4;\n"
        "template <int TILE> __global__ void k(float* a, int n) { __shared__ float t[TILE][TILE];\n"
        "float& own = t[threadIdx.y][threadIdx.x]; own = 1;\n"
        "a[(blockIdx.y * TILE + threadIdx.y) * n + blockIdx.x * TILE + threadIdx.x] = own; } }");
    EXPECT_EQ(typed.answers.outcome() + typed.form.grid + " x " + typed.form.block,
              "4, 4 x 16, 16");
    EXPECT_EQ(typed.run({{"TILE", "2 * Half"}}), "");
    EXPECT_EQ(typed.form.grid + " x " + typed.form.block, "8, 8 x 8, 8");
}

TEST(LaunchForm, AShapeFollowsTheKernelUntilItIsTyped) {
    TypedForm typed(
        "__global__ void flat() {}\n"
        "__global__ void square(int* a) { a[threadIdx.y * 16 + threadIdx.x] = 0; }");
    typed.run({{"kernel", "square"}});
    EXPECT_EQ(typed.form.block, "16, 16");
    typed.run({{"block", "4, 4"}, {"kernel", "flat"}});
    EXPECT_EQ(typed.form.block, "4, 4");
}

TEST(LaunchForm, ASavedFormKeepsItsMeaning) {
    // As links hold it: an instance by its name, counts of whole elements, and plain numbers.
    const LaunchForm saved = {{},
                              "k<float>",
                              "1",
                              "64",
                              "0",
                              {{"v", "float4*", "3", "2.5"},
                               {"i", "unsigned int*", "+8", "IOTA"},
                               {"mask", "unsigned int", "-1", ""},
                               {"x", "float", "1e-3", ""}}};
    const std::string source =
        "__global__ void first() {}\n"
        "template <class T> __global__ void k(float4* v, unsigned* i, unsigned mask, T x) {\n"
        "if (threadIdx.x + threadIdx.y == 0) printf(\"%d %g %u %x %g\", blockDim.y, v[2].w, i[7], "
        "mask, x); }\n"
        "template __global__ void k<float>(float4*, unsigned*, unsigned, float);";
    const Answers answers = answers_to(load_of(source, saved));
    EXPECT_EQ(answers.outcome(), "1 2.5 7 ffffffff 0.001");
    EXPECT_EQ(answers.form.kernels, (std::vector<std::string>{"first", "k<float>", "k<T>"}));
}

/// An expression of int and unsigned, with the value that C gives it, or none if it is undefined.
struct Worked {
    std::string text;
    std::optional<std::int64_t> value;
    bool is_unsigned = false;
};

Worked random_expression(Random& random, unsigned depth) {
    if (depth == 0) {
        const std::uint32_t number = random.below(1U << random.below(20));
        const bool is_unsigned = random.below(4) == 0;
        const std::array spellings = {fmt::format("{}", number), fmt::format("{:#x}", number),
                                      fmt::format("0{:o}", number)};
        return {spellings[random.below(3)] + (is_unsigned ? "u" : ""), number, is_unsigned};
    }
    const Worked left = random_expression(random, depth - 1);
    const Worked right = random_expression(random, random.below(depth));
    const char op = "+-*/%&^"[random.below(7)];
    Worked whole = {fmt::format("({} {} {})", left.text, op, right.text), std::nullopt,
                    left.is_unsigned || right.is_unsigned};
    if (!left.value || !right.value || ((op == '/' || op == '%') && *right.value == 0)) {
        return whole;
    }
    const auto apply = [op](auto a, auto b) -> std::int64_t {
        switch (op) {
            case '+': return a + b;
            case '-': return a - b;
            case '*': return static_cast<decltype(a)>(a * b);
            case '/': return a / b;
            case '%': return a % b;
            case '&': return a & b;
            default: return a ^ b;
        }
    };
    const std::int64_t value = whole.is_unsigned ? apply(static_cast<std::uint32_t>(*left.value),
                                                         static_cast<std::uint32_t>(*right.value))
                                                 : apply(*left.value, *right.value);
    if (whole.is_unsigned || value == static_cast<std::int32_t>(value)) {
        whole.value = value;
    }
    return whole;
}

TEST(LaunchForm, RandomExpressionsAgreeWithTheHostOrAreRefusedAsUndefined) {
    TypedForm typed("__global__ void k(long long n) { printf(\"%lld\", n); }");
    Random random(1);
    for (int round = 0; round < 40; ++round) {
        const Worked worked = random_expression(random, 4);
        const std::string outcome = typed.run({{"block", "1"}, {"n", worked.text}});
        if (worked.value) {
            EXPECT_EQ(outcome, std::to_string(*worked.value)) << worked.text;
        } else {
            EXPECT_TRUE(contains(outcome, "error: Argument 'n': ")) << worked.text;
        }
    }
}

TEST(LaunchForm, RandomWordsRunOrAreRefusedByTheirField) {
    const TypedForm sound(
        "struct S { int a; float* p; };\ntemplate <class T> __global__ void k(S s, int2 v, T n) "
        "{}");
    const std::array words = {"1", "n",  "s",   "v",      ".", "a", "p", "x",    "(",   ")", "{",
                              "}", ",",  "int", "sizeof", "*", "[", "]", "&",    "=",   "<", ">",
                              "k", "\"", "new", "struct", "S", "T", "#", "dim3", "auto"};
    const std::array fields = {"T", "s.a", "s.p", "*s.p", "v", "n", "grid", "shared"};
    Random random(2);
    for (int round = 0; round < 60; ++round) {
        std::string text;
        for (unsigned count = 1 + random.below(4); count > 0; --count) {
            text += std::string(words[random.below(words.size())]) + " ";
        }
        TypedForm typed = sound;
        const std::string outcome = typed.run({{fields[random.below(fields.size())], text}});
        EXPECT_TRUE(outcome.empty() || outcome.starts_with("Setup panel: error: "))
            << text << outcome;
    }
}

}  // namespace
}  // namespace warpscope::test
