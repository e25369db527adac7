#include "io/text/table.h"

namespace lx::io {

bool starts_like_table(std::string_view) { return false; }
std::unique_ptr<Container> open_table(const std::string&, const LoadOptions&) { return nullptr; }
void write_table(const SaveRequest&) { fail(Status::unsupported, "text is not written"); }

}  // namespace lx::io
