// The window, as the page's script sees it. www/src/wasm/window.d.ts has its types.
#include <emscripten/bind.h>

#include <memory>

#include "messages.h"
#include "platform/window.h"

namespace warpscope::web {
namespace {

using emscripten::val;

/// From an array of [name, contents] pairs.
std::map<std::string, std::string> to_map(const val& pairs) {
    std::map<std::string, std::string> map;
    for (const val& pair : emscripten::vecFromJSArray<val>(pairs)) {
        map[pair[0].as<std::string>()] = pair[1].as<std::string>();
    }
    return map;
}

val to_rows(const Summary& summary) {
    val rows = val::array();
    for (const SummaryRow& row : summary.rows) {
        rows.call<void>("push", val::array(std::vector{row.label, row.value}));
    }
    for (const Finding& finding : summary.findings) {
        rows.call<void>("push", val::array(std::vector{"Line " + std::to_string(finding.line),
                                                       finding.message}));
    }
    return rows;
}

class Page {
public:
    explicit Page(const val& send)
        : model_([send](const protocol::Message& request) { send(to_bytes(request)); }) {}

    /// Returns why not, if the window cannot be shown. Everything else works without it.
    std::string show() {
        try {
            window_ = std::make_unique<gui::Window>(model_, nullptr);
            return "";
        } catch (const std::runtime_error& error) {
            return error.what();
        }
    }

    /// Returns whether anything was drawn.
    bool frame() {
        for (SDL_Event event; window_ && SDL_PollEvent(&event) != 0;) {
            window_->handle(event);
        }
        const bool draws = window_ && window_->needs_frame();
        if (draws) {
            window_->draw_frame();
        }
        return draws;
    }

    void receive(const std::string& reply) { changed().receive(reply); }
    void fail(const std::string& message) { changed().fail(message); }
    void open(const val& files) { changed().open(to_map(files), true); }
    void edit(const std::string& text) { changed().edit(text); }
    void run_source() { changed().run_source(); }
    void step(double cycles) { changed().step(static_cast<std::int64_t>(cycles)); }

    void seek(double cycle) {
        changed().pause();
        model_.seek(static_cast<Cycle>(cycle));
    }

    /// An empty string keeps the present choice.
    void load(const std::string& input, const std::string& gpu, const std::string& scheduler,
              const val& settings, const val& files) {
        protocol::Load setup = model_.setup();
        setup.input = input.empty() ? setup.input : input;
        setup.gpu = gpu.empty() ? setup.gpu : gpu;
        setup.scheduler = scheduler.empty() ? setup.scheduler : scheduler;
        setup.settings = to_map(settings);
        for (auto& [name, bytes] : to_map(files)) {
            setup.files[name] = std::move(bytes);
        }
        changed().load(std::move(setup));
    }

    val state() const {
        val state = val::object();
        state.set("generation", model_.generation());
        state.set("loaded", model_.loaded().has_value());
        state.set("settled", model_.settled());
        state.set("ended", model_.run_ended());
        state.set("cycle", static_cast<double>(model_.view().cycle));
        state.set("error", model_.error());
        state.set("title", model_.view().whole.title);
        state.set("printed", model_.explored().printed);
        state.set("remarks", model_.explored().remarks);
        state.set("sourceVersion", model_.source_version());
        return state;
    }

    val source() const {
        val source = val::object();
        source.set("name", model_.source().name);
        source.set("text", model_.source().text);
        return source;
    }

    val figures() const { return to_rows(model_.view().whole); }
    std::string result() const { return model_.explored().result; }

private:
    gui::Model& changed() {
        if (window_) {
            window_->invalidate();
        }
        return model_;
    }

    gui::Model model_;
    std::unique_ptr<gui::Window> window_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(window) {
    emscripten::class_<Page>("Page")
        .constructor<val>()
        .function("show", &Page::show)
        .function("frame", &Page::frame)
        .function("receive", &Page::receive)
        .function("fail", &Page::fail)
        .function("open", &Page::open)
        .function("edit", &Page::edit)
        .function("runSource", &Page::run_source)
        .function("source", &Page::source)
        .function("step", &Page::step)
        .function("seek", &Page::seek)
        .function("load", &Page::load)
        .function("state", &Page::state)
        .function("figures", &Page::figures)
        .function("result", &Page::result);
    emscripten::function("widgetReport", &gui::widget_report);
}

}  // namespace warpscope::web
