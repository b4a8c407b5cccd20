// The open course, and the open exercise.
#include "model/setup_json.h"
#include "model/workspace.h"
#include "support/paths.h"

namespace warpscope::gui {

void Workspace::ask_tutor(protocol::Request request) {
    send_(kTutorChannel, protocol::encode_request({++tutor_generation_, std::move(request)}));
}

void Workspace::hear_tutor(const protocol::Message& message) {
    auto [generation, body] = protocol::decode_reply(message);
    if (generation != tutor_generation_) {
        return;
    }
    if (auto* read = std::get_if<protocol::CourseRead>(&body)) {
        take_course(std::move(*read));
    } else if (auto* graded = std::get_if<protocol::Graded>(&body)) {
        take_grade(std::move(*graded));
    } else if (const auto* failed = std::get_if<protocol::Failed>(&body)) {
        homework_.problem = failed->message;
    }
}

void Workspace::open_course(const CourseFiles& files) {
    CourseFiles placed;
    for (const auto& [path, bytes] : files) {
        placed[std::string(kCourseFolder) + path] = bytes;
    }
    coming_course_ = std::make_shared<const CourseFiles>(placed);
    // A link's runs may start before the course has been read.
    course_files_ = course_files_ ? course_files_ : coming_course_;
    for (Run& run : runs_) {
        run.model.course = course_files_;
    }
    ask_tutor(protocol::ReadCourse{std::move(placed)});
}

void Workspace::take_course(protocol::CourseRead reply) {
    const std::shared_ptr<const CourseFiles> files = std::exchange(coming_course_, nullptr);
    course_problem_ = replaced(std::move(reply.problem), kCourseFolder, "");
    homework_.graded_source.reset();
    if (course_problem_.empty()) {
        // An author who opens the folder again stays at the same lesson.
        if (lesson() != nullptr && (is_own_work_ || !course_.title.empty())) {
            const bool is_there =
                std::ranges::count(reply.course.lessons, lesson_, &Lesson::name) != 0;
            wanted_lesson_ = wanted_lesson_.empty() && is_there ? lesson_ : wanted_lesson_;
            close_lesson();
        }
        course_ = std::move(reply.course);
        course_files_ = files;
    } else if (course_.title.empty()) {
        course_files_ = nullptr;
    }
    for (Run& run : runs_) {
        run.model.course = course_files_;
    }
    if (!course_problem_.empty()) {
        wanted_lesson_.clear();
        shows_lessons = true;
    }
    start_lesson();
}

void Workspace::close_course() {
    close_lesson();
    course_ = {};
    course_problem_.clear();
}

/// A finding may lead to a built-in lesson from any course.
const Lesson* Workspace::find_lesson(const std::string& name) const {
    for (const Course* each : {&course_, &built_in_}) {
        if (const auto found = std::ranges::find(each->lessons, name, &Lesson::name);
            found != each->lessons.end()) {
            return &*found;
        }
    }
    return nullptr;
}

std::string Workspace::key_of(const Lesson& lesson) const {
    return lesson.path.starts_with(kCourseFolder) ? course_.title + "/" + lesson.name : lesson.name;
}

bool Workspace::has_done(const Lesson& lesson) const {
    const Homework::Work* work = work_on(lesson);
    return lesson.is_exercise() ? work != nullptr && work->has_passed
                                : lessons_done_.contains(key_of(lesson));
}

const Lesson* Workspace::exercise() const {
    return lesson() != nullptr && lesson()->is_exercise() ? lesson() : nullptr;
}

const std::string& Workspace::exercise_source() const {
    const Files& files = model().setup().files;
    const auto own = files.find(exercise()->starter);
    return own != files.end() ? own->second : exercise()->starter_text;
}

void Workspace::show_test(const Lesson::Run& test, const std::string& source) {
    protocol::Load setup = {test.input, test.gpu, test.scheduler, test.settings,
                            model().setup().files};
    setup.files[exercise()->starter] = source;
    model().load(std::move(setup));
}

void Workspace::restart_exercise() {
    protocol::Load setup = model().setup();
    for (const auto& edit : edits_to_exercise(model())) {
        setup.files.erase(edit.first);
    }
    setup.files[exercise()->starter] = exercise()->starter_text;
    model().load(std::move(setup));
}

bool Workspace::is_submission(const Files& files) const {
    return does_homework() && files.size() == 1 && !files.begin()->second.empty() &&
           to_lower(file_name(files.begin()->first)) == to_lower(file_name(exercise()->starter));
}

void Workspace::start_exercise() {
    const Lesson& open = *exercise();
    const Homework::Work* work = work_on(open);
    runs_[0].label.clear();
    model().breaks = {};
    model().is_exercise = is_own_work_ = true;
    homework_.graded_source.reset();
    const Lesson::Run& test = open.tests[open.shown_test];
    Files files = work != nullptr ? work->edits : Files();
    files[open.starter] = work != nullptr ? work->source : open.starter_text;
    model().load({test.input, test.gpu, test.scheduler, test.settings, std::move(files)});
}

/// The files of the open exercise's folder that the editor has changed, but for its starter.
Files Workspace::edits_to_exercise(const Model& run) const {
    Files edits = run.setup().files;
    std::erase_if(edits, [folder = path_beside(exercise()->path, ""), this](const auto& file) {
        return !file.first.starts_with(folder) || file.first == exercise()->starter;
    });
    return edits;
}

void Workspace::keep_homework() {
    // An earlier version that stands beside the latest is only there to be compared.
    if (!does_homework() || (runs_.size() > 1 && runs_[focus_].is_attempt())) {
        return;
    }
    const Lesson& open = *exercise();
    const unsigned run = runs_[focus_].channel;
    const bool is_typed = std::exchange(kept_channel_, run) == run && model().edited();
    if (work_on(open) != nullptr || exercise_source() != open.starter_text) {
        homework_.note_source(key_of(open), exercise_source(), is_typed);
    }
    homework_.note_edits(key_of(open), exercise_source(), edits_to_exercise(model()));
}

void Workspace::follow_exercise() {
    const Lesson* open = exercise();
    for (Run& run : runs_) {
        run.model.is_exercise = open != nullptr;
    }
    if (open == nullptr || coming_course_) {
        return;
    }
    if (std::ranges::count(open->tests, model().setup().input, &Lesson::Run::input) == 0) {
        return close_lesson();
    }
    const std::string& source = exercise_source();
    keep_homework();
    if (!model().edited() && homework_.graded_source != source) {
        homework_.graded_source = source;
        homework_.grade = {};
        homework_.problem.clear();
        const bool is_built_in = !open->path.starts_with(kCourseFolder);
        ask_tutor(
            protocol::Submit{open->path, source, is_built_in ? CourseFiles() : *course_files_});
    }
}

void Workspace::take_grade(protocol::Graded reply) {
    if (exercise() == nullptr || !homework_.graded_source) {
        return;
    }
    homework_.grade = std::move(reply.grade);
    if (!homework_.grade.has_ended()) {
        return;
    }
    const std::string& source = *homework_.graded_source;
    if (is_own_work_) {
        homework_.note_grade(key_of(*exercise()), source, homework_.grade);
    }
    Json result = {{"kind", "exercise"}, {"name", lesson_}, {"source", source}};
    result.update(Json::parse(reply.result));
    results_.push_back(result.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void Workspace::restore_homework(const std::string& json) {
    const std::string key = homework_.restore(json);
    if (does_homework() && key == key_of(*exercise()) &&
        work_on(*exercise())->source != exercise_source()) {
        model().replace_file(exercise()->starter, work_on(*exercise())->source);
    }
}

/// Its source is kept as homework, so it leaves the user's files.
void Workspace::end_exercise() {
    if (!does_homework()) {
        return;
    }
    const Lesson& open = *exercise();
    if (model().setup().files.contains(open.starter)) {
        keep_homework();
    }
    is_own_work_ = false;
    for (std::size_t index = runs_.size(); index-- > 0;) {
        Model& each = runs_[index].model;
        protocol::Load setup = each.setup();
        setup.files.erase(open.starter);
        for (const auto& edit : edits_to_exercise(each)) {
            setup.files.erase(edit.first);
        }
        if (std::ranges::count(open.tests, setup.input, &Lesson::Run::input) != 0) {
            const protocol::Load usual = Model::default_setup();
            const std::string program = program_among(setup.files);
            setup = {program.empty() ? usual.input : program,
                     usual.gpu,
                     usual.scheduler,
                     {},
                     setup.files};
        }
        each.is_exercise = false;
        each.load(std::move(setup));
    }
}

}  // namespace warpscope::gui
