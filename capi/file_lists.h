// The lists that the file calls give out. Each is one block, with what its items point to.
#pragma once

#include <longaxis.h>

#include <vector>

#include "io/members.h"
#include "io/metadata.h"

namespace lx::capi {

/// With a handle for each array, or for none.
lx_member* new_members(const std::vector<io::NamedArray>& arrays);
lx_member_info* new_member_infos(const std::vector<io::Member>& members);
lx_metadata new_metadata(const io::Metadata& metadata);
lx_texts new_texts(const io::Labels& texts);

}  // namespace lx::capi
