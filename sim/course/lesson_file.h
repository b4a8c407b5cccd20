// Reads a lesson, or what the window shows of an exercise.
#pragma once

#include "config/toml_file.h"
#include "reports/course.h"

namespace warpscope {

/// Throws InputError.
Lesson read_lesson(const std::string& name, const std::string& path, const FileReader& read_file);

/// Its label is under the key `label_key`. The GPU and any settings of the whole file apply to it.
Lesson::Run read_run(const TomlFile& file, const toml::table& table, std::string_view label_key);

}  // namespace warpscope
