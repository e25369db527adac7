#include "io/container.h"

#include "backend/devices.h"
#include "runtime/progress.h"

namespace lx::io {

Array Container::read(const Member& member) {
  const Array mapped = map(member);
  Array x = allocate_for(member, mapped.axis_order());
  if (x.size() > 0) copy_between(mapped, x);
  return x;
}

Array Container::allocate_for(const Member& member, const Dims& axis_order) const try {
  return allocate(member.stored.shape, member.stored.dtype, Device{}, axis_order);
} catch (const Error& error) {
  if (error.status() != Status::out_of_memory || !obstacle_to_mapping(member).empty()) throw;
  fail(error.status(), error.what(), "; map the file instead, since a mapping needs no memory");
}

void SaveRequest::write_file(FunctionRef<void(AtomicFile&)> write, bool is_named) const {
  AtomicFile file(path, /*overwrite=*/true, is_named);
  write(file);
  Call::current().confirm_inputs();
  file.commit();
}

}  // namespace lx::io
