#include "cli/commands.h"

int main(int argc, char** argv) {
    return warpscope::cli::command_line(argc, argv);
}
