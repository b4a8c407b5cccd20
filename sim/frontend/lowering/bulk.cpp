// cp.async.bulk and cp.reduce.async.bulk, with or without a tensor map; st.async and red.async.
#include "isa/tensor_map.h"
#include "lowering/hopper.h"
#include "lowering/matrix.h"
#include "lowering/statement_reader.h"
#include "support/text.h"

namespace warpscope {
namespace {

constexpr std::string_view kSignalsBytes = "mbarrier::complete_tx::bytes";

class BulkCopyReader : StatementReader {
public:
    using StatementReader::StatementReader;

    void append() {
        require(take("async") && take("bulk"));
        Instruction& form = operation_.form;
        form.opcode = Opcode::BulkCopy;
        read_route();
        read_dimensions();
        if (take("reduce")) {
            read_reduction();
        }
        const bool signals = form.route == Route::Load || form.route == Route::Peer;
        require(form.route == Route::Prefetch || take(signals ? kSignalsBytes : "bulk_group"));
        const bool multicasts = form.route == Route::Load && take("multicast::cluster");
        const bool has_hint = take("L2::cache_hint");
        require_operands((form.route == Route::Prefetch ? 1 : 2) + (form.dimensions == 0 ? 1 : 0) +
                         (signals ? 1 : 0) + (multicasts ? 1 : 0) + (has_hint ? 1 : 0));

        auto operand = statement_.operands.begin();
        std::array<ir::Value, 5>& sources = operation_.sources;
        if (signals) {
            sources[BulkOperands::kShared] = address(*operand++, true);
        }
        sources[BulkOperands::kOther] = form.dimensions != 0
                                            ? read_tensor(*operand)
                                            : address(*operand, form.route == Route::Peer);
        ++operand;
        if (form.route == Route::Store) {
            sources[BulkOperands::kShared] = address(*operand++, true);
        }
        if (form.dimensions == 0) {
            sources[BulkOperands::kSize] = frame_.source(*operand++, Type::U32);
        }
        if (signals) {
            sources[BulkOperands::kMbarrier] = address(*operand++, true);
        }
        if (multicasts) {
            sources[BulkOperands::kBlocks] = frame_.source(*operand, Type::U16);
        }
        context_.function.code.push_back(std::move(operation_));
    }

private:
    /// The destination's space comes first.
    void read_route() {
        std::string spaces;
        for (const std::string& word : statement_.modifiers) {
            if (word == "global" || word == "shared::cta" || word == "shared::cluster") {
                spaces += word[0];
                take(word);
            }
        }
        Route& route = operation_.form.route;
        if (take("prefetch")) {
            require(spaces == "g" && take("L2"));
            route = Route::Prefetch;
        } else {
            require(spaces == "sg" || spaces == "gs" || spaces == "ss");
            route = spaces == "sg" ? Route::Load : (spaces == "gs" ? Route::Store : Route::Peer);
        }
    }

    void read_dimensions() {
        if (!take("tensor")) {
            return;
        }
        take("tile");
        std::uint8_t& rank = operation_.form.dimensions;
        for (rank = kMaxTensorRank; rank != 0 && !take(fmt::format("{}d", rank));) {
            --rank;
        }
        require(rank != 0 && operation_.form.route != Route::Peer);
    }

    /// With a tensor map, that gives the type.
    void read_reduction() {
        Instruction& form = operation_.form;
        for (const char* word : {"add", "min", "max", "inc", "dec", "and", "or", "xor"}) {
            if (form.mode == Mode::None && take(word)) {
                form.mode = decode_modifiers(Opcode::Atomic, {word}).mode;
            }
        }
        const std::vector<Type> types = take_types();
        require(form.mode != Mode::None && types.size() == (form.dimensions == 0 ? 1U : 0U) &&
                (form.route == Route::Store || form.route == Route::Peer));
        if (form.dimensions == 0) {
            form.type = types[0];
            take("noftz");
            require(reduces_in_bulk(form.mode, form.type));
        }
    }

    ir::Value address(const ptx::Operand& operand, bool is_shared) {
        const AddressOperand given = frame_.address(operand);
        const std::uint8_t rows =
            given.parameter != nullptr ? 0 : context_.function.rows(given.base);
        if (rows == 0 || (given.space && (given.space == Space::Shared) != is_shared)) {
            fail(operand.place, "this variable is not in the instruction's state space");
        }
        if (rows != 2 && !is_shared) {
            fail(operand.place, "a global address needs 64 bits");
        }
        const std::uint64_t offset = static_cast<std::uint64_t>(given.offset) +
                                     (given.space == Space::Parameter ? kParameterWindow : 0);
        if (offset == 0) {
            return given.base;
        }
        const ir::Builder builder(context_.function, operation_.source, operation_.guard);
        const bool is_long = rows == 2;
        return builder.compute(is_long ? "add.u64" : "add.u32",
                               {.opcode = Opcode::Add, .type = is_long ? Type::U64 : Type::U32},
                               rows, {given.base, builder.constant(offset, rows)});
    }

    ir::Value read_tensor(ptx::Operand operand) {
        if (operand.kind != ptx::Operand::Kind::Address || operand.elements.size() != 2) {
            fail(operand.place, "a tensor is given as [map, {coordinates}]");
        }
        if (const ptx::Operand list = frame_.expanded(operand.elements[1]);
            list.kind == ptx::Operand::Kind::Vector &&
            list.elements.size() != operation_.form.dimensions) {
            fail(list.place, fmt::format("this copy takes {}, not {}",
                                         counted(operation_.form.dimensions, "coordinate"),
                                         list.elements.size()));
        }
        operation_.more_sources = read_fragment(context_, frame_, operand.elements[1],
                                                operation_.form.dimensions, Type::S32, false);
        operand.elements.pop_back();
        return address(operand, false);
    }
};

}  // namespace

void append_bulk_copy(KernelContext context, Frame& frame, const ptx::Statement& statement,
                      ir::Operation operation) {
    BulkCopyReader(context, frame, statement, std::move(operation)).append();
}

std::vector<ptx::Statement> split_signalling_access(const ptx::Statement& statement) {
    if ((statement.opcode != "st" && statement.opcode != "red") || !statement.has("async") ||
        !statement.has(kSignalsBytes) || statement.operands.size() != 3) {
        return {};
    }
    ptx::Statement access = statement;
    access.operands.pop_back();
    std::erase_if(access.modifiers,
                  [](const std::string& word) { return word == "async" || word == kSignalsBytes; });
    ptx::Statement signal = statement;
    signal.opcode = "mbarrier";
    signal.modifiers = {"complete_tx", "b64"};
    if (statement.has("shared::cluster")) {
        signal.modifiers.insert(signal.modifiers.end() - 1, "shared::cluster");
    }
    signal.operands = {statement.operands[2],
                       {.kind = ptx::Operand::Kind::Integer,
                        .place = statement.place,
                        .bits = decode_modifiers(Opcode::Store, access.modifiers).access_bytes()}};
    return {access, signal};
}

}  // namespace warpscope
