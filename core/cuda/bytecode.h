// An expression in the form that the interpreter runs, among the parameters of a kernel.
//
// Values lie in shared memory, in cells of 16 bytes that each belong to one thread. A quad is four
// neighbours on a line: one cell, or two if they have 64 bits. Narrower elements take 32 bits each,
// with integers extended and half precision as its bits, so functions are compiled for six types.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/gpu.h"
#include "cuda/operand.h"
#include "math/key_codec.h"
#include "math/map_op.h"

namespace lx::cuda {

inline constexpr int quad_items = 4;
/// With the constants and the 8 KiB of a scan over the block, no more fit in a kernel's 48 KiB.
inline constexpr int thread_cells = 9;
/// A row has one cell for each thread.
inline constexpr int row_bytes = block_threads * packet_bytes;
/// Each constant fills a cell after the rows, which all threads read.
inline constexpr int constants_start = thread_cells * row_bytes;
inline constexpr int most_constants = 16;

/// The offsets of a constant, or of the rows of a value's first quad. Further quads follow each.
struct Register {
  uint16_t low;
  /// For the last two elements, if they have 64 bits.
  uint16_t high;
};

struct alignas(8) Instruction {
  enum class Kind : uint8_t {
    unpack,   // gives narrow elements of the dtype `last` 32 bits each
    convert,  // from the dtype `first` to `last`
    apply,    // `op`, whose first and last operands have those dtypes
    blank,    // operands[1], but operands[2] where operands[0] is missing
    pack,
  };

  Kind kind;
  MapOp op;
  uint8_t first;
  uint8_t last;
  Register result;
  Register operands[most_map_inputs];
};

struct Bytecode {
  struct Axis {
    int64_t extent;
    int64_t stride;  // in bytes
  };

  /// An `Operand` in short, and the register that has its elements as they are stored.
  struct Transfer {
    std::byte* data;
    int64_t first_line;
    Register cells;
    /// Places in `axes`.
    uint8_t first_axis;
    uint8_t line_axis;
    uint8_t end_axis;
    uint8_t item_bytes;
    bool is_aligned;
  };

  /// The leaves, and then the array that is stored to, if there is one.
  Transfer transfers[thread_cells + 1];
  /// The first `evaluation_length` leave the elements in `result`. The rest make what is stored.
  Instruction instructions[28];
  uint8_t leaves;
  uint8_t evaluation_length;
  uint8_t length;
  /// How many quads each register holds, and so a thread computes at a time.
  uint8_t quads;
  Register result;

  Match missing;
  /// Those of 32 bits are there twice.
  uint64_t constants[most_constants];
  /// Enough for any one function, of up to three arrays, and its result.
  Axis axes[4 * (max_rank + 2)];
};

}  // namespace lx::cuda
