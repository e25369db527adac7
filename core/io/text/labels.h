// Reads the names of a table's rows and columns. Neither reads on if there are none.
#pragma once

#include "io/members.h"
#include "io/text/layout.h"

namespace lx::io::text {

Labels read_row_names(const TextFile& file, const Layout& layout);
Labels read_column_names(const TextFile& file, const Layout& layout);

}  // namespace lx::io::text
