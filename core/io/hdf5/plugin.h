// Between the library and liblongaxis_hdf5.so, which are built together. Any thread may call in,
// and only one runs at a time. An error completes "array 'name': ".
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/chunked/codecs.h"
#include "io/chunked/conventions.h"
#include "math/box.h"

namespace lx::io::hdf5 {

/// What libhdf5 itself has reported.
class Failure : public Error {
 public:
  using Error::Error;
};

struct Description {
  /// The byte order is that in which its elements are given.
  StoredArray stored;
  /// A NetCDF variable may be longer than its dataset, and is missing from there on.
  Dims written_shape;
  bool is_netcdf = false;
  /// Whether they lie side by side in the file that was opened, at `stored.offset`.
  bool is_flat = false;
  std::optional<Dims> chunk_shape;
  /// None unless its chunks can be decoded without libhdf5.
  std::optional<Codecs> codecs;
  std::optional<Scalar> fill;
  Attributes attributes;
};

class Dataset {
 public:
  virtual ~Dataset() = default;

  /// The size of the chunk that starts at an element, or 0 if there is none to be had.
  virtual int64_t raw_bytes(const Dims& start) const = 0;
  /// Gives a bit for each codec that the writer passed over.
  virtual uint32_t read_raw(const Dims& start, std::span<std::byte> to) const = 0;
  /// By libhdf5's own means, into the start of a row-major array of shape `room`.
  virtual void read(const Box& box, const Dims& room, std::byte* to) const = 0;

  Description description;
};

class Reader {
 public:
  virtual ~Reader() = default;

  /// The paths of what may be datasets. It stops once they are too many.
  virtual std::vector<std::string> names() const = 0;
  /// Null if there is none of that name. It outlives this object.
  virtual std::shared_ptr<const Dataset> open(const std::string& name) const = 0;
};

class Writer {
 public:
  virtual ~Writer() = default;

  /// The next dataset. Its codecs are none, or a shuffle and zlib. A scalar is its one chunk.
  virtual void add(const std::string& name, const ChunkGrid& grid, bool is_deflated,
                   const std::optional<MissingCode>& missing) = 0;
  virtual void write_chunk(const Dims& start, std::span<const std::byte> encoded) = 0;
  virtual void close() = 0;
};

struct Plugin {
  /// `facts` are those of the file.
  std::unique_ptr<Reader> (*open)(const std::string& path, const struct stat& facts,
                                  bool follows_external);
  std::unique_ptr<Writer> (*create)(const std::string& path);
};

/// Null unless the version is the plug-in's own.
using PluginEntry = const Plugin* (*)(const char* version);

/// In the library: it opens the plug-in on first use, or says what to install.
const Plugin& plugin();

}  // namespace lx::io::hdf5
