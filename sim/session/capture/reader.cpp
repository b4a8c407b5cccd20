#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "runtime/textures.h"
#include "session/capture/capture.h"
#include "session/ptx_file.h"
#include "support/suggest.h"

namespace warpscope {
namespace {

using Json = nlohmann::json;

/// The checksum finds accidents. The checks here keep any other file from harming the simulator.
class Reader {
public:
    Reader(const std::string& path, std::string& file, CommandLog& log)
        : where_{path}, file_(file), log_(log) {}

    std::map<std::string, std::string> read(std::string_view rest) && {
        for (; !rest.empty(); ++record_) {
            const std::size_t space = rest.find(' ');
            const std::size_t end = rest.find('\n');
            const auto size = parse_integer<std::size_t>(rest.substr(0, space)).value_or(rest.npos);
            require(space < end && end != rest.npos && size < rest.size() - end);
            data_ = rest.substr(end + 1, size);
            try {
                header_ = Json::parse(rest.substr(space, end - space));
                add(header_.at("is"));
            } catch (const Json::exception&) {
                require(false);
            }
            rest.remove_prefix(end + 1 + size);
            give_back_up_to(rest.data());
        }
        return std::move(sources_);
    }

private:
    static constexpr std::size_t kPieceBytes = 1 << 20;

    /// So that a large file and the pages made of it are not both held in full.
    void give_back_up_to(const char* place) {
        const auto end = static_cast<std::size_t>(place - file_.data());
        if (end >= given_back_ + kPieceBytes) {
            give_back_memory(std::span(file_).subspan(given_back_, end - given_back_));
            given_back_ = end;
        }
    }

    void require(bool holds) const {
        if (!holds) {
            throw InputError(where_,
                             fmt::format("record {} of this capture is not valid", record_));
        }
    }

    std::uint64_t number(const char* key) const {
        require(header_.at(key).is_number_unsigned());
        return header_.at(key);
    }
    std::uint32_t word(const char* key) const {
        require(number(key) >> 32 == 0);
        return static_cast<std::uint32_t>(number(key));
    }
    /// For a field that format 1 does not have.
    std::uint64_t number_or(const char* key, std::uint64_t absent) const {
        return header_.contains(key) ? number(key) : absent;
    }
    std::uint64_t nanoseconds() {
        constexpr std::uint64_t kMostInAll = std::uint64_t{1} << 60;
        require(number("nanoseconds") < kMostInAll - nanoseconds_);
        nanoseconds_ += number("nanoseconds");
        return number("nanoseconds");
    }
    std::uint32_t stream() const {
        require(word("stream") != kHostStream);
        return word("stream");
    }
    Dim3 shape(const char* key) const {
        const std::array<std::uint32_t, 3> sizes = header_.at(key);
        return {sizes[0], sizes[1], sizes[2]};
    }
    std::vector<std::byte> bytes() const {
        const std::span<const std::byte> all = std::as_bytes(std::span(data_));
        return {all.begin(), all.end()};
    }
    std::optional<std::size_t> earlier_command() const {
        if (!header_.contains("after")) {
            return std::nullopt;
        }
        require(number("after") < log_.size());
        return static_cast<std::size_t>(number("after"));
    }
    const Allocation& buffer_with(Address address, Bytes count) const {
        const auto after = buffers_.upper_bound(address);
        require(after != buffers_.begin() && std::prev(after)->second.holds(address, count));
        return std::prev(after)->second;
    }

    void add(const std::string& kind) {
        require((kind == "header") == (record_ == 1));
        if (kind == "header") {
            if (number("format") == 0 || number("format") > kCaptureFormat) {
                throw InputError(where_, "a later release of Warpscope made this capture");
            }
        } else if (kind == "source") {
            sources_[header_.at("path")] = data_;
        } else if (kind == "module") {
            add_module();
        } else if (kind == "allocate") {
            allocate();
        } else if (kind == "free") {
            const auto freed = buffers_.extract(number("address"));
            require(!freed.empty());
            device_bytes_ -=
                freed.mapped().placement == Placement::Pinned ? 0 : freed.mapped().bytes;
            log_.add(FreeCommand{number("address")});
        } else if (kind == "write") {
            buffer_with(number("address"), data_.size());
            log_.add(CopyCommand{number("address"), pages(data_)});
        } else if (kind == "host_write") {
            host_write();
        } else if (kind == "upload" || kind == "download") {
            transfer(kind == "upload");
        } else if (kind == "fill") {
            fill();
        } else if (kind == "texture") {
            texture();
        } else if (kind == "launch") {
            launch();
        } else if (kind == "mark") {
            log_.add(MarkCommand{word("stream"), earlier_command()});
        } else if (kind == "migrate") {
            Allocation part =
                buffer_with(number("address"), number("bytes")).from(number("address"));
            part.bytes = number("bytes");
            log_.add(MigrateCommand{std::move(part), number("to_device") != 0, word("stream")});
        } else if (kind == "non_blocking") {
            require(stream() != 0);
            log_.add(NonBlockingCommand{stream()});
        } else if (kind == "host_work") {
            log_.add(HostWorkCommand{nanoseconds()});
        } else if (kind == "host_call") {
            log_.add(HostCallCommand{stream()});
        } else if (kind == "host_return") {
            host_return();
        } else {
            require(kind == "wait");
            log_.add(WaitCommand{earlier_command()});
        }
    }

    void add_module() {
        const std::string path = header_.at("path");
        LowerOptions options = lower_options(log_.config());
        options.checks_limits = false;  // It has run once, and replays on any GPU.
        options.unused_variables = true;
        options.arrays_by_line = header_.contains("arrays")
                                     ? header_.at("arrays").get<ArraysByLine>()
                                     : arrays_in_ptx_file(data_);
        Module module = {std::make_shared<Program>(lower_ptx(data_, path, options)), {}};
        for (const Variable& variable : module.program->variables) {
            module.variables.push_back(header_.at("variables").at(variable.name));
        }
        modules_.push_back(std::move(module));
        sources_[path] = data_;
    }

    /// At the same address, since the program's data holds pointers.
    void allocate() {
        Allocation buffer = {header_.at("name"), number("address"), number("bytes"),
                             number("initialised") != 0};
        buffer.is_mapped = number("mapped") != 0;
        require(number_or("placement", 0) <= static_cast<std::uint64_t>(Placement::Managed));
        buffer.placement = static_cast<Placement>(number_or("placement", 0));
        const Address own = buffer.address >> kBufferNumberShift;
        require(buffer.is_mapped ? own - (kMappedStart >> kBufferNumberShift) < kMappedWindows &&
                                       first_number_ > kNumbersInReach
                                 : own > last_number_ && own <= kMaxBuffers &&
                                       (own > kNumbersInReach || !any_mapped_));
        require(buffer.address % kAllocationAlignment == 0 && buffer.bytes >> 40 == 0);
        const Bytes end = physical_of(buffer.address) + buffer.bytes;
        device_bytes_ += buffer.placement == Placement::Pinned ? 0 : buffer.bytes;
        if (end > address_space_bytes(log_.config()) ||
            device_bytes_ > Bytes{log_.config().chip.memory_mib} << 20) {
            throw InputError(where_, fmt::format("it needs {} MiB of memory, and {} has {} "
                                                 "(chip.memory_mib)",
                                                 divide_up<Bytes>(end, 1 << 20), log_.config().name,
                                                 log_.config().chip.memory_mib));
        }
        any_mapped_ = any_mapped_ || buffer.is_mapped;
        if (!buffer.is_mapped) {
            last_number_ = static_cast<std::uint32_t>(own);
            first_number_ = std::min(first_number_, last_number_);
        } else {
            require(buffers_.lower_bound(buffer.address) ==
                    buffers_.lower_bound(buffer.address + buffer.bytes + kMappedGap));
        }
        buffers_[buffer.address] = buffer;
        log_.add(buffer);
    }

    void host_write() {
        buffer_with(number("address"), number("bytes"));
        require(data_.size() == number("bytes") || data_.size() == 2 * number("bytes"));
        const auto middle = static_cast<std::size_t>(number("bytes"));
        log_.add(HostWriteCommand{number("address"), pages(data_.substr(0, middle)),
                                  pages(data_.substr(middle)).joined()});
    }

    /// Nothing before the end of `data` can be read after this.
    PagedBytes pages(std::string_view data) {
        PagedBytes all(number("address"));
        for (std::size_t done = 0; done < data.size(); done += kPieceBytes) {
            const std::string_view piece = data.substr(done, kPieceBytes);
            all.append(std::as_bytes(std::span(piece)));
            give_back_up_to(piece.data() + piece.size());
        }
        return all;
    }

    /// Each store's bytes are followed by as many that they replace.
    void host_return() {
        HostReturnCommand done = {earlier_command().value_or(SIZE_MAX), nanoseconds()};
        require(done.call != SIZE_MAX && log_.find<HostCallCommand>(done.call) != nullptr);
        std::span<const std::byte> rest = std::as_bytes(std::span(data_));
        for (const Json& place : header_.at("stores")) {
            const Address address = place.at(0);
            require(place.at(1).get<Bytes>() <= rest.size() / 2);
            const std::size_t count = place.at(1);
            buffer_with(address, count);
            const std::byte* start = rest.data();
            done.stores.push_back({address,
                                   PagedBytes(address, rest.first(count)),
                                   {start + count, start + 2 * count}});
            rest = rest.subspan(2 * count);
        }
        log_.add(std::move(done));
    }

    void transfer(bool to_device) {
        const Allocation& buffer = buffer_with(number("address"), number("bytes"));
        TransferCommand copy = {buffer,          to_device,      number("address") - buffer.address,
                                number("bytes"), word("stream"), pages(data_),
                                false,           word("rows"),   word("pitch")};
        require(copy.rows != 0);
        copy.is_pageable = number_or("pageable", 0) != 0;
        copy.continues = number_or("continues", 0) != 0;
        if (header_.contains("pinned")) {
            copy.pinned = number("pinned");
            copy.pinned_pitch = word("pinned_pitch");
            buffer_with(copy.pinned, (copy.rows - 1) * copy.pinned_pitch + copy.bytes / copy.rows);
        }
        require(data_.size() == (to_device && copy.pinned == 0 ? copy.bytes : 0));
        log_.transfer(std::move(copy), where_);
    }

    void fill() {
        FillCommand fill = {number("address"), number("bytes"), number("source"),
                            static_cast<std::byte>(word("value")), word("stream")};
        if (header_.contains("rows")) {
            fill.rows = word("rows");
            fill.pitch = number("pitch");
            fill.source_pitch = number("source_pitch");
            fill.continues = number("continues") != 0;
        }
        const auto check = [&](Address start, Bytes pitch) {
            const Allocation& buffer = buffer_with(start, fill.bytes);
            const Bytes spare = buffer.from(start).bytes - fill.bytes;
            require(fill.rows == 1 ||
                    (pitch >= std::max<Bytes>(fill.bytes, 1) && fill.rows - 1 <= spare / pitch));
        };
        check(fill.destination, fill.pitch);
        if (fill.source != 0) {
            check(fill.source, fill.source_pitch);
        }
        log_.add(fill);
    }

    void texture() {
        add_texture(log_, buffer_with(number("address"), 1),
                    {number("address"),
                     word("width"),
                     word("height"),
                     word("pitch"),
                     word("bits"),
                     word("channels"),
                     word("format"),
                     word("linear"),
                     {word("edge_x"), word("edge_y")},
                     word("normalised_coordinates"),
                     word("normalised_values"),
                     header_.value("border", std::array<std::uint32_t, 4>()),
                     header_.contains("depth") ? word("depth") : 1,
                     header_.contains("edge_z") ? word("edge_z") : 1});
    }

    void launch() {
        require(number("module") < modules_.size());
        const Module& module = modules_[word("module")];
        const std::vector<Kernel>& kernels = module.program->kernels;
        const auto kernel =
            std::ranges::find(kernels, header_.at("kernel").get<std::string>(), &Kernel::name);
        require(kernel != kernels.end());
        const Address heap = number_or("heap", 0);
        require((heap != 0) == kernel->calls_driver || kernel->unsupported.has_value());
        require(heap == 0 ||
                (buffer_with(heap, 1).address == heap && !buffer_with(heap, 1).is_mapped));
        log_.launch(
            module,
            {static_cast<std::size_t>(kernel - kernels.begin()),
             shape("grid"),
             shape("block"),
             bytes(),
             word("shared_bytes"),
             {},
             word("stream"),
             heap,
             number_or("grid_barrier", 0),
             number_or("in_graph", 0) != 0,
             header_.contains("carve_out") ? std::optional(std::min(word("carve_out"), 100U))
                                           : std::nullopt,
             header_.contains("cluster") ? std::optional(shape("cluster")) : std::nullopt},
            where_);
    }

    SourceLocation where_;
    std::string& file_;
    std::size_t given_back_ = 0;
    std::size_t record_ = 1;
    CommandLog& log_;
    Json header_;
    std::string_view data_;
    std::vector<Module> modules_;
    std::map<std::string, std::string> sources_;
    std::map<Address, Allocation> buffers_;  ///< Those that are not freed.
    std::uint32_t first_number_ = ~0U;
    std::uint32_t last_number_ = 0;
    Bytes device_bytes_ = 0;
    std::uint64_t nanoseconds_ = 0;
    bool any_mapped_ = false;
};

}  // namespace

std::map<std::string, std::string> read_capture(std::string bytes, const std::string& path,
                                                CommandLog& log) {
    return Reader(path, bytes, log).read(unseal(bytes, kCaptureMagic, path, "capture"));
}

}  // namespace warpscope
