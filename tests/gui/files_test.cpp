// The user's files in the window: what a run reads, and that none is lost or taken for another.
#include "harness/kernel_run.h"
#include "harness/testing.h"
#include "headless/workbench.h"
#include "model/project.h"

namespace warpscope::test {
namespace {

constexpr const char* kPrintsN = "#include \"n.h\"\nint main() { printf(\"%d\", N); }";

class OwnFiles : public ::testing::Test, public Workbench {
protected:
    gui::Model& open(const gui::Files& files) {
        workspace.open(files, true);
        settle();
        return workspace.model();
    }

    /// From here on the first run is as on the desktop.
    void use_disk() {
        servers.try_emplace(0, [this](const std::string& path) {
            return disk_.contains(path) ? disk_.at(path) : throw InputError({path}, "no such file");
        });
    }

    gui::Model& open_path(const std::string& path) {
        workspace.open({{path, ""}}, false);
        settle();
        return workspace.model();
    }

    gui::Model& run_as_edited(const std::string& file, const std::string& text) {
        workspace.model().show_source(file);
        workspace.model().edit(text);
        workspace.model().run_source();
        settle();
        return workspace.model();
    }

    gui::Files disk_ = {{"/a/p.cu", kPrintsN},
                        {"/a/n.h", "#define N 1"},
                        {"/b/p.cu", kPrintsN},
                        {"/b/n.h", "#define N 2"}};
};

TEST_F(OwnFiles, ARunReadsItsHeadersItsDataAndItsGpuAndNothingElse) {
    gui::Model& model = open({{"p.cu", "#include \"sub/N.h\"\nint main() { fopen(\"d\", \"r\"); }"},
                              {"n.h", ""},
                              {"d", "1"},
                              {"g.toml", "extends = 'mini'"},
                              {"unused.h", ""},
                              {"vecadd.cu", ""}});
    const auto files_read = [&] {
        std::string names;
        for (const auto& file : model.setup().files) {
            names += model.has_read(file.first) ? file.first + " " : "";
        }
        return names;
    };
    EXPECT_EQ(files_read(), "d g.toml n.h p.cu ") << model.error();

    protocol::Load setup = model.setup();
    setup.input = "vecadd";
    load(setup);
    EXPECT_EQ(files_read(), "g.toml ");
    model.remove_unused_files();
    model.edit("mine");
    EXPECT_EQ(model.setup().files,
              (gui::Files{{"g.toml", "extends = 'mini'"}, {"vecadd-edited.cu", "mine"}}));
}

TEST_F(OwnFiles, OnlyAProgramThatTheRunDoesNotLackIsAnotherProgram) {
    EXPECT_FALSE(is_another_program(workspace, {{"p.cu", ""}}));
    const gui::Files first = {{"p.cu", "#include \"k.cu\"\nint main() { puts(K); }"}};
    open(first);
    EXPECT_FALSE(is_another_program(workspace, first));
    EXPECT_FALSE(is_another_program(workspace, {{"n.h", ""}, {"g.toml", "extends = 'mini'"}}));
    EXPECT_FALSE(is_another_program(workspace, {{"k.cu", ""}}));
    EXPECT_TRUE(is_another_program(workspace, {{"p.cu", "int main() {}"}}));
    EXPECT_EQ(open({{"k.cu", "#define K \"k\""}}).explored().printed, "k\n");
}

TEST_F(OwnFiles, ARenamedProgramStillRunsAndARemovedHeaderIsMissed) {
    gui::Model& model = open({{"p.cu", kPrintsN}, {"n.h", "#define N 1"}});
    for (const char* name : {"", "N.H", "a/q.cu", "q"}) {
        EXPECT_NE(error_of([&] { model.rename_file("p.cu", name); }), "") << name;
    }
    model.rename_file("p.cu", "q.cu");
    settle();
    EXPECT_EQ(model.source().name + model.explored().printed, "q.cu1");
    model.remove_file("n.h");
    settle();
    EXPECT_TRUE(model.lacks("n.h"));
    model.remove_file("q.cu");
    EXPECT_EQ(model.setup().input, "reduce");
}

TEST_F(OwnFiles, ArgumentsWaitForTheirProgramAndPassToNoOther) {
    protocol::Load setup = {"p.cu", "mini", "gto", {}, {{"p.cu", "int main() {}"}}};
    setup.program.arguments = "private";
    setup = load(setup).setup();
    setup.input = "vecadd";
    setup = load(setup).setup();
    EXPECT_EQ(setup.program.arguments, "");
    setup.input = "p.cu";
    EXPECT_EQ(load(setup).setup().program.arguments, "private");
}

TEST_F(OwnFiles, AnEditKeepsTheLegacyBytesOfOtherLines) {
    gui::Model& model = open({{"p.cu", "// \xe9\n// \xe8\nint main() {}"}});
    EXPECT_EQ(model.source().text, "// \uFFFD\n// \uFFFD\nint main() {}");
    model.edit("\n" + model.source().text + "\n");
    EXPECT_EQ(model.setup().files.at("p.cu"), "\n// \xe9\n// \xe8\nint main() {}\n");
}

TEST_F(OwnFiles, OnTheDiskAnEditedHeaderStaysInItsFolder) {
    use_disk();
    open_path("/a/p.cu");
    EXPECT_EQ(run_as_edited("n.h", "#define N 3").explored().printed, "3");
    EXPECT_EQ(open_path("/b/p.cu").explored().printed, "2");
    EXPECT_EQ(run_as_edited("n.h", "#define N 4").explored().printed, "4");
    EXPECT_EQ(open_path("/a/p.cu").explored().printed, "3");
}

TEST_F(OwnFiles, OnTheDiskAReopenedFileLeavesItsEditsBesideTheirHeaders) {
    use_disk();
    open_path("/a/p.cu").edit("#include \"n.h\"\nint main() { printf(\"%d\", -N); }");
    gui::Model& model = open_path("/a/p.cu");
    EXPECT_EQ(model.explored().printed, "1");
    protocol::Load setup = model.setup();
    setup.input = "/a/p-earlier.cu";
    EXPECT_EQ(load(setup).explored().printed, "-1") << model.error();
    EXPECT_TRUE(model.came_from_disk("/a/p.cu"));
    EXPECT_FALSE(model.came_from_disk("/a/p-earlier.cu"));
}

TEST_F(OwnFiles, ARemovedRunsEditDoesNotChangeWhatTheOtherReadsFromTheDisk) {
    use_disk();
    gui::Model& model = open_path("/a/p.cu");
    model.keep_files({{"/a/n.h", "#define N 9"}});
    EXPECT_EQ(load(model.setup()).explored().printed, "1");
    EXPECT_EQ(model.setup().files, (gui::Files{{"/a/n-edited.h", "#define N 9"}}));
}

}  // namespace
}  // namespace warpscope::test
