// What the window shows and what the user has chosen. It draws nothing, and reaches the simulator
// only through messages.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "experiment/protocol.h"

namespace warpscope::gui {

class Model {
public:
    using Send = std::function<void(protocol::Message)>;

    static constexpr unsigned kTileColumns = 128;

    explicit Model(Send send) : send_(std::move(send)) {}

    /// The first thing that a newcomer sees: small enough to watch, with barriers and divergence.
    static protocol::Load default_setup() { return {"reduce", "mini", "gto"}; }

    void receive(const protocol::Message& message);
    /// Moves the cursor on by `seconds` of play.
    void advance(double seconds);

    // The experiment. Each change starts a new run.
    const protocol::Load& setup() const { return setup_; }
    void load(protocol::Load setup);
    /// As `load`, for a change after which the same cycle is worth seeing again.
    void reload(protocol::Load setup);
    /// Makes a workload the input and a preset the GPU. With `keep` off the simulator will read
    /// the files from disk by itself.
    void open(const std::map<std::string, std::string>& files, bool keep);
    void fail(std::string message);

    // The CUDA C, which has no name if there is none.
    const protocol::SourceFile& source() const { return source_; }
    /// Changes when the source is replaced by anything but `edit`.
    unsigned source_version() const { return source_version_; }
    /// Keeps the text among the opened files. An example's goes under a new name.
    void edit(std::string text);
    void run_source();
    /// The file on disk now holds the text.
    void note_saved() { setup_.files.erase(source_.name); }

    // The cursor.
    Cycle cursor() const { return look_.cycle; }
    void seek(Cycle cycle);
    void step(std::int64_t cycles);
    bool playing() const { return playing_; }
    void play();
    void pause() { playing_ = false; }
    double speed() const { return speed_; }
    void set_speed(double cycles_per_second) { speed_ = cycles_per_second; }

    // The selection.
    unsigned sm() const { return look_.sm; }
    void select_sm(unsigned sm);
    unsigned slot() const { return look_.slot; }
    void select_slot(unsigned slot);
    /// Null if the slot holds no warp at the cursor.
    const WarpReport* warp(unsigned slot) const;

    // What the simulator has sent.
    std::uint32_t generation() const { return generation_; }
    const protocol::Catalogue& catalogue() const { return catalogue_; }
    const protocol::Preset& preset() const { return preset_; }
    const std::optional<protocol::Loaded>& loaded() const { return loaded_; }
    const protocol::Explored& explored() const { return explored_; }
    const protocol::Listing& listing() const { return listing_; }
    /// Changes whenever the listing does.
    unsigned listing_version() const { return listing_version_; }
    const protocol::View& view() const { return view_; }
    /// Why the input was refused or the kernel stopped. Empty if neither happened.
    const std::string& error() const { return failure_.empty() ? explored_.fault : failure_; }
    bool run_ended() const { return explored_.status != RunStatus::Running; }
    /// Whether the view is that of the cursor.
    bool settled() const { return loaded_ && !awaited_look_; }

    /// Tile `index` of the selected SM's timeline. Asks for it, and returns null, if it is not
    /// here.
    const Timeline* tile(Cycle cycles_per_column, Cycle index);

private:
    void look();
    void take(protocol::Catalogue reply) { catalogue_ = std::move(reply); }
    void take(protocol::Preset reply) { preset_ = std::move(reply); }
    void take(protocol::Failed reply) { fail(std::move(reply.message)); }
    void take(protocol::Loaded reply);
    void take(protocol::Explored reply);
    void take(protocol::Listing reply);
    void take(protocol::View reply);
    void take(Timeline reply);
    void take(protocol::SourceFile reply);
    void take(LaunchForm reply) { setup_.program.form = std::move(reply); }

    Send send_;
    protocol::Load setup_ = default_setup();
    std::uint32_t generation_ = 0;

    protocol::SourceFile source_;
    unsigned source_version_ = 0;
    bool edited_ = false;           ///< Since the run began.
    bool source_is_input_ = false;  ///< It is no longer the example or workload that is running.

    protocol::Look look_;
    bool playing_ = false;
    double speed_ = 30;
    double part_cycle_ = 0;

    // One look and one tile are asked for at a time, so that a slow answer builds no backlog.
    std::optional<protocol::Look> awaited_look_;
    bool awaiting_tile_ = false;
    bool view_is_stale_ = false;

    protocol::Catalogue catalogue_;
    protocol::Preset preset_;
    std::optional<protocol::Loaded> loaded_;
    protocol::Explored explored_;
    protocol::Listing listing_;
    unsigned listing_version_ = 0;
    protocol::View view_;
    std::string failure_;
    std::map<TimelineRange, Timeline> tiles_;
};

}  // namespace warpscope::gui
