#pragma once

namespace lx::cli {

/// The exit statuses, which are those of diff.
enum : int { success = 0, different = 1, trouble = 2 };

/// Does what the command line says, and gives the exit status.
int run(int count, const char* const* arguments);

}  // namespace lx::cli
