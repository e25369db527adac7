#pragma once

#include <cstdlib>
#include <span>
#include <vector>

#include "io/cursor.h"
#include "io/members.h"
#include "runtime/progress.h"

namespace lx::io {

/// A parser may refuse its input, but must read only within it, and list only data that is there.
inline int fuzz(const uint8_t* data, size_t size, FunctionRef<std::vector<Member>(Cursor&)> list) {
  const auto file = std::as_bytes(std::span(data, size));
  const auto part = [&](int64_t offset, int64_t bytes) {
    if (offset < 0 || bytes < 0 || bytes > std::ssize(file) - offset) std::abort();
    return file.subspan(offset, bytes);
  };
  const auto read = [&](int64_t offset, std::span<std::byte> to) {
    std::ranges::copy(part(offset, std::ssize(to)), to.begin());
  };
  Call call("fuzz");
  const Call::Scope scope(call, Call::Scope::Role::caller);
  Cursor cursor(read, std::ssize(file));
  std::vector<Member> members;
  try {
    members = list(cursor);
  } catch (const Error& refusal) {
    if (refusal.status() == Status::internal_error) throw;
  }
  for (const Member& member : members) {
    if (!member.refusal) part(member.stored.offset, member.stored.bytes());
  }
  return 0;
}

}  // namespace lx::io
