// The conformance suite, interpreted. tests/e2e also runs it through nvcc, and compares the two.
#include "harness/files.h"
#include "harness/testing.h"
#include "runtime/runtime.h"
#include "session/run.h"
#include "support/presets/embedded.h"

namespace warpscope::test {
namespace {

std::string conformance_output(ExperimentRequest request,
                               const std::vector<std::string>& arguments) {
    request.input = tests_folder() + "/runtime/conformance/" + request.input;
    request.host = {arguments};
    const Experiment experiment = prepare_experiment(request, read_host_file);
    warpscope::Run run(experiment);
    run.run();
    return status_of(run.gpu, run.host.get()) == RunStatus::Faulted
               ? fault_of(run.gpu, run.host.get()).text()
               : run.host->result().output;
}

void expect_all_parts_pass(const ExperimentRequest& request, const char* one_part) {
    const std::string parts = conformance_output(request, {});
    ASSERT_TRUE(contains(parts, one_part));
    for (const std::string_view part : split(trim(parts), '\n')) {
        const std::string output = conformance_output(request, {std::string(part)});
        EXPECT_TRUE(output.ends_with("PASS\n")) << part << ": " << output;
    }
}

TEST(Runtime, DoesWhatCudasHeadersSay) {
    expect_all_parts_pass({.input = "main.cu", .set = {"sm.count=2"}}, "pinned\n");
}

TEST(Runtime, HasHoppersClustersAndTensorMaps) {
    expect_all_parts_pass({.input = "hopper.cu", .gpu = "h100"}, "multicast\n");
}

TEST(Runtime, OffersInterpretedProgramsEveryCall) {
    std::string library;
    for (const EmbeddedFile& file : embedded_files()) {
        library += file.path.starts_with("library/") ? file.text : "";
    }
    for (const std::string_view name : runtime::Runtime::call_names()) {
        EXPECT_NE(library.find(" " + std::string(name) + "("), std::string::npos) << name;
    }
}

}  // namespace
}  // namespace warpscope::test
