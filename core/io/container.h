// The interface behind which each format lies: a Container to read, and a function to write.
// formats.cpp lists them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/atomic_file.h"
#include "io/options.h"
#include "runtime/function_ref.h"

namespace lx::io {

/// A file or folder of arrays, opened for one call. An error completes "cannot use 'path': ".
class Container {
 public:
  Container() = default;
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;
  virtual ~Container() = default;

  /// In the file's order. It may have a name twice, and is asked for at most once.
  virtual std::vector<Member> list() = 0;
  /// For a format that can tell without listing. None leaves it to the list.
  virtual std::optional<Member> find(const std::string& /*name*/) { return std::nullopt; }

  /// Why a member can only be read into memory, such as "it is big-endian". Empty if it can be
  /// mapped.
  virtual std::string obstacle_to_mapping(const Member& /*member*/) const { return {}; }
  /// An array whose elements stay in the file. It outlives this object.
  virtual Array map(const Member& member) = 0;
  /// One in memory: by default, a copy of that.
  virtual Array read(const Member& member);

  /// For a format of one matrix, and axis 0 or 1. The file need not have been listed.
  virtual Labels labels(int64_t /*axis*/) { return {}; }
  virtual std::shared_ptr<const MetadataText> metadata() const { return nullptr; }

 protected:
  /// Memory for a member. If there is none, the error says whether mapping would help.
  Array allocate_for(const Member& member, const Dims& axis_order) const;
};

/// The names and the options have been checked, and the work has been announced: a checkpoint for
/// each element.
struct SaveRequest {
  const std::string& path;
  std::span<const NamedArray> arrays;
  /// False if the caller gave one array, and no name.
  bool are_named;
  const SaveOptions& options;

  /// Puts the file in place once `write` has filled it, if no input has changed meanwhile.
  void write_file(FunctionRef<void(AtomicFile&)> write, bool is_named = false) const;
};

}  // namespace lx::io
