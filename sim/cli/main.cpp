// The command line's grammar, and its exit statuses.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <limits>

#include "base/suggest.h"
#include "base/text.h"
#include "cli/commands.h"
#include "experiment/examples.h"

namespace warpscope::cli {
namespace {

constexpr std::uint64_t kMaxWord = std::numeric_limits<std::uint32_t>::max();

/// CLI11's own conversion takes "-1" as a huge number and "010" as octal.
template <class T>
CLI::Option* add_number(CLI::App& command, const std::string& flag, T& target, std::uint64_t min,
                        std::uint64_t max, const std::string& help) {
    const auto convert = [&target, flag, min, max](const std::string& text) {
        const std::optional<std::uint64_t> value = parse_integer<std::uint64_t>(text);
        if (!value || *value < min || *value > max) {
            throw InputError({}, flag + " takes a whole number from " + std::to_string(min) +
                                     " to " + std::to_string(max) + ", not " + quote(text));
        }
        target = static_cast<T>(*value);
    };
    return command.add_option_function<std::string>(flag, convert, help)->type_name("N");
}

void add_list(CLI::App& command, const std::string& flag, std::vector<std::string>& target,
              const std::string& type, const std::string& help) {
    command.add_option(flag, target, help + "; may be repeated")
        ->type_name(type)
        ->take_all()
        ->allow_extra_args(false);
}

void add_gpu_options(CLI::App& command, Arguments& arguments) {
    command
        .add_option("--gpu", arguments.request.gpu, "A preset (default rtx3090), or a TOML file")
        ->type_name("NAME|FILE");
    add_list(command, "--set", arguments.request.set, "KEY=VALUE", "Override one setting");
    command.add_flag("--json", arguments.json, "Print one JSON document and nothing else");
}

void add_compile_options(CLI::App& command, cuda::CompileOptions& options) {
    add_list(command, "-I", options.include_folders, "DIR", "Look for headers in this folder");
    add_list(command, "-D", options.defines, "NAME[=VALUE]", "Define a macro");
    add_list(command, "--with", options.more_sources, "FILE", "Compile this source file too");
    command.add_flag("--keep-branches", options.keep_branches,
                     "Keep branches and loops as written, for teaching");
}

CLI::Option* add_run_options(CLI::App& command, Arguments& arguments) {
    RunOptions& options = arguments.request.options;
    add_gpu_options(command, arguments);
    add_number(command, "--seed", options.seed, 0, ~std::uint64_t{0},
               "For the random scheduler (default 1)");
    add_number(command, "--threads", options.threads, 1, 1024,
               "Host threads (default 1); never changes a result");
    add_number(command, "--max-cycles", options.max_cycles, 1, kNever - 1,
               "Stop with a diagnosis after this many cycles");
    command.add_flag("--functional", options.functional,
                     "Values and instruction counts, no timing");
    command.add_flag("--check", options.check,
                     "Also find races, uninitialised reads and divergent barriers");
    add_compile_options(command, arguments.request.compile);
    add_list(command, "--file", arguments.files, "PATH",
             "Let the program read this file or folder");
    command.add_option("--stdin", arguments.standard_input, "The program's standard input")
        ->type_name("FILE");
    add_number(command, "--max-host-steps", arguments.request.host.max_steps, 1, kNever - 1,
               "Stop the program's host code after this many steps");
    return command.add_option("--scheduler", options.scheduler, "The warp scheduler (default gto)")
        ->type_name("NAME");
}

CLI::Option* add_names(CLI::App& command, const std::string& flag, std::vector<std::string>& target,
                       const std::string& help) {
    return command.add_option(flag, target, help)
        ->type_name("A,B,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->take_all();
}

void declare_study(CLI::App& app, Arguments& arguments) {
    Arguments::Study& wanted = arguments.study;
    CLI::App& study =
        *app.add_subcommand("study", "The warp-scheduling study, with its tables and plots");
    study
        .add_option("inputs", arguments.inputs,
                    "Examples or your own files (default all the examples)")
        ->take_all();
    add_names(study, "--gpus,--gpu", wanted.gpus, "Presets or TOML files (default gtx480,rtx3090)");
    add_names(study, "--schedulers", arguments.schedulers,
              "Only these and rr, and no ideal machines");
    add_list(study, "--set", arguments.request.set, "KEY=VALUE", "Override one setting");
    study.add_option("--size", wanted.size, "Of the examples (default full)")
        ->type_name("small|full");
    study.add_option("--out", wanted.folder, "Write here (default study)")->type_name("DIR");
    add_number(study, "--seeds", wanted.seeds, 1, 1000, "For the random scheduler (default 10)");
    add_number(study, "--jobs", wanted.jobs, 1, 1024, "Runs at once (default one for each core)");
}

void declare(CLI::App& app, Arguments& arguments) {
    app.set_version_flag("--version", "Warpscope " WARPSCOPE_VERSION);
    app.require_subcommand(0, 1);
    app.option_defaults()->take_last();

    CLI::App& run =
        *app.add_subcommand("run", "Run CUDA C, an example or a workload file, and report on it");
    run.add_option(
           "input", arguments.request.input,
           "A .cu file, an example's name or a workload .toml; a program's arguments follow --")
        ->required();
    add_run_options(run, arguments);
    add_list(run, "--dump", arguments.dumps, "BUFFER=FILE", "Write a buffer's final bytes");
    run.add_option("--output-dir", arguments.output_folder,
                   "Save the files that the program writes here")
        ->type_name("DIR");
    run.add_option("--ptx", arguments.request.ptx, "Launch the kernels of this PTX, such as nvcc's")
        ->type_name("FILE");
    run.add_flag("--quiet", arguments.quiet, "Print what the program prints, and no report");
    run.add_option("--trace", arguments.trace, "Write a timeline that Perfetto opens")
        ->type_name("FILE.json");
    run.add_option("--dram-trace", arguments.dram_trace, "Write every DRAM command, as CSV")
        ->type_name("FILE")
        ->each([&arguments](const std::string&) { arguments.request.options.trace_dram = true; });

    CLI::App& compare =
        *app.add_subcommand("compare", "One table, with a row for each input and scheduler");
    compare
        .add_option("inputs", arguments.inputs, "CUDA C files, examples' names or workload files")
        ->required()
        ->take_all();
    CLI::Option* one_scheduler = add_run_options(compare, arguments);
    add_names(compare, "--schedulers", arguments.schedulers,
              "The schedulers to compare (default all)")
        ->excludes(one_scheduler);
    compare.callback([&arguments, one_scheduler] {
        if (one_scheduler->count() > 0) {
            arguments.schedulers = {arguments.request.options.scheduler};
        }
    });

    declare_study(app, arguments);

    CLI::App& compile = *app.add_subcommand("compile", "Compile CUDA C to PTX");
    compile.add_option("input", arguments.request.input, "A .cu file")->required();
    compile.add_option("-o", arguments.output, "Write here, and not to standard output")
        ->type_name("FILE");
    compile.add_option("--gpu", arguments.request.gpu, "The preset that sets __CUDA_ARCH__")
        ->type_name("NAME|FILE");
    add_compile_options(compile, arguments.request.compile);

    CLI::App& list = *app.add_subcommand("list", "List what is built in");
    list.add_option("what", arguments.listed, "gpus, schedulers, examples or settings")->required();
    add_gpu_options(list, arguments);

    CLI::App& occupancy =
        *app.add_subcommand("occupancy", "How many blocks fit on an SM, and what stops more");
    add_gpu_options(occupancy, arguments);
    add_number(occupancy, "--block", arguments.block.threads, 1, kMaxWord, "Threads in a block")
        ->required();
    add_number(occupancy, "--registers", arguments.block.registers, 0, kMaxWord,
               "Registers for each thread")
        ->required();
    add_number(occupancy, "--shared", arguments.block.shared_bytes, 0, kMaxWord,
               "Bytes of shared memory in a block");
}

int dispatch(int argc, char** argv) {
    CLI::App app("Warpscope: a cycle-level GPU simulator", "warpscope");
    Arguments arguments;
    declare(app, arguments);
    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) {
        commands.push_back(command->get_name());
    }
    if (argc > 1 && argv[1][0] != '-' && std::ranges::count(commands, argv[1]) == 0) {
        throw InputError({}, unknown_name("command", argv[1], commands));
    }
    // What follows "--" is the program's, unless the input itself comes there.
    char** const end = argv + argc;
    char** const divider = std::find(argv, end, std::string_view("--"));
    const bool has_program = std::any_of(argv, divider, [](const char* word) {
        return is_cuda_source(word) ||
               std::ranges::count(list_examples(), word, &Example::name) != 0;
    });
    if (has_program && divider != end) {
        arguments.request.host.arguments.assign(divider + 1, end);
    }
    try {
        app.parse(has_program ? static_cast<int>(divider - argv) : argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw InputError({}, std::string(error.what()) + "; see --help");
    }
    if (app.get_subcommands().empty()) {
        std::fputs(app.help().c_str(), stderr);
        throw InputError({}, "no command was given; try 'warpscope run vecadd'");
    }
    const std::map<std::string, int (*)(const Arguments&)> handlers = {
        {"run", run},         {"compare", compare}, {"study", run_study},
        {"compile", compile}, {"list", list},       {"occupancy", occupancy}};
    const int status = handlers.at(app.get_subcommands()[0]->get_name())(arguments);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw InputError({}, "cannot write to standard output");
    }
    return status;
}

int fail(const char* message, int status) {
    std::fprintf(stderr, "%s\n", message);
    return status;
}

}  // namespace
}  // namespace warpscope::cli

int main(int argc, char** argv) {
    using namespace warpscope;
    try {
        return cli::dispatch(argc, argv);
    } catch (const InputError& error) {
        return cli::fail(error.what(), cli::kExitBadInput);
    } catch (const std::bad_alloc&) {
        return cli::fail(kOutOfMemory, cli::kExitFault);
    } catch (const std::exception& error) {
        std::fputs("warpscope: internal error: ", stderr);
        return cli::fail(error.what(), 1);
    }
}
