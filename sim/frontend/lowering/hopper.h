// Hopper's asynchronous products and copies, whose operands the table of forms cannot describe.
#pragma once

#include "lowering/frame.h"

namespace warpscope {

// `operation` has its guard and source already. These throw InputError or ir::Unsupported.

inline bool is_warpgroup_product(const ptx::Statement& statement) {
    return statement.opcode == "wgmma" && statement.has("mma_async");
}
void append_warpgroup_product(KernelContext context, Frame& frame, const ptx::Statement& statement,
                              ir::Operation operation);

inline bool is_bulk_copy(const ptx::Statement& statement) {
    return statement.opcode == "cp" && statement.has("bulk") && !statement.has("commit_group") &&
           !statement.has("wait_group");
}
void append_bulk_copy(KernelContext context, Frame& frame, const ptx::Statement& statement,
                      ir::Operation operation);

/// st.async and red.async as an access and the signal that follows it. None for other statements.
std::vector<ptx::Statement> split_signalling_access(const ptx::Statement& statement);

}  // namespace warpscope
