// warpscope serve: the installed site, on loopback.
#include "cli/commands.h"
#include "cli/course_site.h"
#include "support/os/processes.h"

namespace warpscope::cli {

int serve(const Arguments& arguments) {
    const std::string site = find_site();
    const std::string server = find_installed("lib/warpscope/warpscope-serve");
    if (server.empty()) {
        throw InputError({}, "the server is not installed with this program; use the package");
    }
    return Child({server, site, arguments.port}, [] {}).wait();
}

}  // namespace warpscope::cli
