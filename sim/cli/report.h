// A finished run, for a person to read.
#pragma once

#include "cli/report_content.h"

namespace warpscope::cli {

std::string report_text(const ReportContent& content, const Experiment& experiment, double seconds);
/// One page that needs no other file and runs no script.
std::string report_html(const ReportContent& content, const Experiment& experiment);

/// A misspelt kernel would otherwise pass for a very fast one.
void note_if_nothing_timed(const Gpu& gpu);

}  // namespace warpscope::cli
