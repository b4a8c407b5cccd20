// Runs one input under a built-in scheduler and under ours.
#include <warpscope/warpscope.h>

#include <iostream>

int main(int argc, char** argv) {
    try {
        for (const char* scheduler : {"gto", "youngest"}) {
            const warpscope::SimulationResult result = warpscope::simulate(
                {.input = argc > 1 ? argv[1] : "reduce", .gpu = "gtx480", .scheduler = scheduler});
            std::cout << scheduler << ": " << result.cycles << " cycles\n";
        }
    } catch (const warpscope::SimulationError& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
