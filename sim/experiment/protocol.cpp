// Messages as CBOR. Both ends come from one build, so fields go by position.
#include "experiment/protocol.h"

#include <nlohmann/json.hpp>
#include <tuple>

namespace warpscope::protocol {
namespace {

using Json = nlohmann::json;

// Each message's members, in one list that serves both directions.
// clang-format off
auto fields(LaunchForm::Argument& v) { return std::tie(v.name, v.type, v.value, v.contents); }
auto fields(LaunchForm& v) { return std::tie(v.kernels, v.kernel, v.grid, v.block, v.shared_bytes, v.arguments); }
auto fields(ProgramOptions& v) { return std::tie(v.keep_branches, v.check, v.arguments, v.form); }
auto fields(Load& v) { return std::tie(v.input, v.gpu, v.scheduler, v.settings, v.files, v.program); }
auto fields(Look& v) { return std::tie(v.cycle, v.sm, v.slot); }
auto fields(TimelineRange& v) { return std::tie(v.sm, v.first_cycle, v.cycles_per_column, v.columns); }
auto fields(Choice& v) { return std::tie(v.name, v.summary); }
auto fields(Catalogue& v) { return std::tie(v.examples, v.gpus, v.schedulers); }
auto fields(SettingInfo& v) { return std::tie(v.key, v.kind, v.unit, v.min, v.max, v.choices, v.help, v.value); }
auto fields(Preset& v) { return std::tie(v.settings); }
auto fields(Loaded& v) { return std::tie(v.sms, v.warp_slots, v.launch_latency); }
auto fields(Failed& v) { return std::tie(v.message); }
auto fields(Explored& v) { return std::tie(v.cycles, v.fraction, v.status, v.fault, v.result, v.printed, v.remarks); }
auto fields(InstructionSource& v) { return std::tie(v.file, v.line, v.column, v.ptx_line, v.text); }
auto fields(SourceFile& v) { return std::tie(v.name, v.text); }
auto fields(Listing& v) { return std::tie(v.instructions, v.files); }
auto fields(Dim3& v) { return std::tie(v.x, v.y, v.z); }
auto fields(StackEntry& v) { return std::tie(v.pc, v.mask, v.reconvergence, v.meeting); }
auto fields(BufferEntry& v) { return std::tie(v.valid, v.pc, v.ready); }
auto fields(WarpReport& v) {
    return std::tie(v.slot, v.scheduler, v.block, v.index_in_block, v.stall, v.threads, v.live,
                    v.stack, v.buffer, v.pending_accesses, v.launch);
}
auto fields(SummaryRow& v) { return std::tie(v.label, v.value, v.meaning); }
auto fields(Finding& v) { return std::tie(v.rule, v.message, v.file, v.line); }
auto fields(Summary& v) { return std::tie(v.title, v.rows, v.stall_shares, v.findings); }
auto fields(View& v) {
    return std::tie(v.cycle, v.sm, v.launch, v.launch_start, v.launch_end, v.warps, v.so_far,
                    v.whole, v.slot);
}
auto fields(WarpState& v) { return std::tie(v.stall, v.pc, v.launch); }
auto fields(Timeline& v) { return std::tie(v.range, v.cells); }
// clang-format on

using Dictionary = std::map<std::string, std::string>;

/// Flattens a value into one array. Text goes as bytes, since a file's need not be UTF-8.
class Writer {
public:
    template <class T>
    void put(T& value) {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            items_.push_back(value);
        } else if constexpr (std::is_same_v<std::remove_const_t<T>, std::string>) {
            items_.push_back(Json::binary(std::vector<std::uint8_t>(value.begin(), value.end())));
        } else if constexpr (requires { value.first; }) {
            put(value.first);
            put(value.second);
        } else if constexpr (requires { value.size(); }) {
            items_.push_back(value.size());
            for (auto& element : value) {
                put(element);
            }
        } else {
            std::apply([this](auto&... members) { (this->put(members), ...); }, fields(value));
        }
    }

    Message finish() const {
        Message message;
        Json::to_cbor(items_, message);
        return message;
    }

private:
    Json items_ = Json::array();
};

class Reader {
public:
    explicit Reader(const Message& message) : items_(Json::from_cbor(message)) {}

    template <class T>
    T take() {
        T value = {};
        get(value);
        return value;
    }

    /// The alternative of `Variant` whose index is `kind`.
    template <class Variant, std::size_t kIndex = 0>
    Variant take_alternative(std::size_t kind) {
        if constexpr (kIndex + 1 < std::variant_size_v<Variant>) {
            if (kind != kIndex) {
                return take_alternative<Variant, kIndex + 1>(kind);
            }
        }
        return take<std::variant_alternative_t<kIndex, Variant>>();
    }

private:
    template <class T>
    void get(T& value) {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            value = items_.at(next_++).get<T>();
        } else if constexpr (std::is_same_v<T, std::string>) {
            const auto& bytes = items_.at(next_++).get_binary();
            value.assign(bytes.begin(), bytes.end());
        } else if constexpr (std::is_same_v<T, Dictionary>) {
            for (auto left = take<std::size_t>(); left > 0; --left) {
                const auto key = take<std::string>();
                get(value[key]);
            }
        } else if constexpr (requires { value.size(); }) {
            [[maybe_unused]] const auto size = take<std::size_t>();
            if constexpr (requires { value.resize(size); }) {
                value.resize(size);
            }
            for (auto& element : value) {
                get(element);
            }
        } else {
            std::apply([this](auto&... members) { (this->get(members), ...); }, fields(value));
        }
    }

    Json items_;
    std::size_t next_ = 0;
};

template <class Body>
Message encode_envelope(Envelope<Body> envelope) {
    Writer writer;
    std::size_t kind = envelope.body.index();
    writer.put(envelope.generation);
    writer.put(kind);
    std::visit([&writer](auto& body) { writer.put(body); }, envelope.body);
    return writer.finish();
}

template <class Body>
Envelope<Body> decode_envelope(const Message& message) {
    Reader reader(message);
    const auto generation = reader.take<std::uint32_t>();
    const auto kind = reader.take<std::size_t>();
    return {generation, reader.take_alternative<Body>(kind)};
}

}  // namespace

Message encode_request(Envelope<Request> request) {
    return encode_envelope(std::move(request));
}
Message encode_reply(Envelope<Reply> reply) {
    return encode_envelope(std::move(reply));
}
Envelope<Request> decode_request(const Message& message) {
    return decode_envelope<Request>(message);
}
Envelope<Reply> decode_reply(const Message& message) {
    return decode_envelope<Reply>(message);
}

}  // namespace warpscope::protocol
