#include "cpu/evaluator.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "cpu/iterator.h"
#include "cpu/kernels/prefetch.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

using Step = Program::Step;

/// A longer strip of a leaf would leave memory idle while the steps run. Registers can be longer,
/// which spreads the cost of starting each step.
constexpr int64_t leaf_strips_in_a_tile = 16;
constexpr int64_t registers_in_a_tile = 8;

/// A copy moves bits, but makes any bool 0 or 1.
ConvertKernel conversion_for(DType from, DType to) {
  if (from != to) return convert_kernel(from, to);
  return convert_kernel(from == DType::boolean ? from : bits_dtype(from), bits_dtype(to));
}

}  // namespace

Evaluator::Evaluator(Arena& arena, const Grid& grid, int64_t capacity)
    : grid_(&grid), item_bytes_(item_bytes(grid.dtype())) {
  const Computation& computation = *grid.computation();
  const std::vector<Step>& steps = computation.program->steps();
  int64_t widest = 1;
  for (const Step& step : steps) widest = std::max(widest, item_bytes(step.dtype));
  int64_t widest_leaf = 1;
  for (const Grid& leaf : computation.leaves) {
    if (!leaf.is_constant()) widest_leaf = std::max(widest_leaf, item_bytes(leaf.dtype()));
    is_crossed_ = is_crossed_ || leaf.runs_down_columns();
  }
  piece_ = tile_elements(widest_leaf) * (is_crossed_ ? panel_tiles : 1);
  if (!computation.is_flat) piece_ = std::clamp<int64_t>(capacity, 1, piece_);
  strip_ = std::min(tile_elements(widest_leaf) / leaf_strips_in_a_tile,
                    tile_elements(widest) / registers_in_a_tile);
  strip_ = std::min(std::max<int64_t>(strip_, 4), piece_);

  const Program& program = *computation.program;
  const bool has_low_tiles = capacity <= tile_elements(item_bytes_);
  const int64_t leaf_count = std::ssize(computation.leaves);
  leaves_ = arena.make_each(leaf_count, [&](int64_t place) {
    const Grid& leaf = computation.leaves[place];
    return Leaf{Reader(arena, leaf, leaf.dtype(), leaf.is_constant() ? strip_ : piece_,
                       std::nullopt, 0, has_low_tiles),
                &leaf, !leaf.stored() && program.leaves()[place].reach() > settings().chunk_bytes};
  });
  streams_ = arena.make_each(leaf_count, [](int64_t) { return Stream{}; });
  plan_instructions(arena, program, strip_ * widest);
  connect_leaves(arena, program);
  covering_ = arena.take<std::byte>(computation.is_flat ? piece_ * item_bytes_ : 0);
}

/// One for each step but the loads. A register is free again once its last reader has run.
void Evaluator::plan_instructions(Arena& arena, const Program& program, int64_t register_bytes) {
  const std::vector<Step>& steps = program.steps();
  std::vector<int64_t> readers_left(steps.size());
  for (const Step& step : steps) {
    for (const int64_t operand : step.inputs()) ++readers_left[operand];
  }
  std::vector<std::byte*> registers(steps.size());
  std::vector<std::byte*> spare;
  int64_t place = -1;
  instructions_ = arena.make_each(std::ssize(steps) - std::ssize(program.leaves()), [&](int64_t) {
    while (steps[++place].kind == Step::Kind::load) continue;
    const Step& step = steps[place];
    if (spare.empty()) spare.push_back(arena.take<std::byte>(register_bytes));
    Instruction instruction{{}, registers[place] = spare.back(), nullptr, {}};
    spare.pop_back();
    for (size_t i = 0; const int64_t operand : step.inputs()) {
      instruction.inputs.at(i++) = registers[operand];
      if (--readers_left[operand] == 0 && steps[operand].kind != Step::Kind::load)
        spare.push_back(registers[operand]);
    }
    const DType first = steps[step.inputs().front()].dtype;
    const DType last = steps[step.inputs().back()].dtype;
    if (step.kind == Step::Kind::convert) {
      instruction.convert = conversion_for(first, step.dtype);
    } else {
      instruction.apply = MapKernel(step.op, first, last, grid_->bytes() / item_bytes_);
    }
    return instruction;
  });
}

void Evaluator::connect_leaves(Arena& arena, const Program& program) {
  const std::vector<Step>& steps = program.steps();
  Feed* const feeds = arena.take<Feed>(most_map_inputs * std::ssize(steps));
  if (!feeds) return;
  Feed* next = feeds;
  for (auto instruction = instructions_.begin(); const Step& step : steps) {
    if (step.kind == Step::Kind::load) continue;
    for (size_t i = 0; i < step.inputs().size(); ++i) {
      const Step& source = steps[step.inputs()[i]];
      if (source.kind == Step::Kind::load)
        *next++ = {&instruction->inputs.at(i), &streams_[source.operands[0]]};
    }
    ++instruction;
  }
  feeds_ = {feeds, next};
}

template <class Visitor>
void Evaluator::for_each_piece(const Tile& tile, const Visitor& visit) {
  for (size_t i = 0; i < leaves_.size(); ++i) {
    if (!leaves_[i].is_large) continue;
    // After a row of a tile comes the next row, and not the rest of its own.
    const Grid& grid = *leaves_[i].grid;
    const int64_t rows = ceil_div(prefetch_distance, tile.columns.count * item_bytes(grid.dtype()));
    streams_[i].lookahead = tile.rows.count > 1 ? rows * grid.rows().step() : prefetch_distance;
  }
  const int64_t least_rows = is_crossed_ ? std::min(tile.rows.count, cache_line_bytes) : 1;
  const Partition widths(tile.columns, piece_ / least_rows);
  for (const Span rows : Partition(tile.rows, piece_ / widths.size())) {
    for (const Span columns : widths) visit(Tile{tile.matrix, rows, columns});
  }
}

void Evaluator::compute(const Tile& tile, std::byte* to) {
  if (!grid_->computation()->is_flat) return compute_pieces(tile, to);
  grid_->for_each_patch(tile, Block::packed(to, tile),
                        [&](const Patch& patch) { compute_flat(patch); });
}

void Evaluator::compute(const Tile& tile, Writer& writer) {
  for_each_piece(tile, [&](const Tile& piece) {
    if (piece.rows.count > 1)
      return writer.produce(piece, [&](const Block& block) { run_rows(piece, block); });
    load(piece);
    writer.produce_row(piece, [&](Span columns, std::byte* results) { run(0, columns, results); });
  });
}

void Evaluator::compute_pieces(const Tile& tile, std::byte* to) {
  for_each_piece(tile, [&](const Tile& piece) {
    const int64_t start = (piece.rows.first - tile.rows.first) * tile.columns.count +
                          piece.columns.first - tile.columns.first;
    run_rows(piece,
             {to + start * item_bytes_, piece.rows.count, piece.columns.count, tile.columns.count});
  });
}

/// Goes the way in which the elements lie closest, and computes the stretches that cover them.
void Evaluator::compute_flat(const Patch& patch) {
  auto [offset, steps, in_block, block_steps, rows, columns] = patch;
  if (steps.row == steps.column * columns && block_steps.row == block_steps.column * columns)
    columns *= std::exchange(rows, 1);
  if (rows > 1 && (columns == 1 || std::abs(steps.row) < std::abs(steps.column))) {
    std::swap(steps.row, steps.column);
    std::swap(block_steps.row, block_steps.column);
    std::swap(rows, columns);
  }
  const MoveKernel move = move_kernel(grid_->dtype());
  const int64_t stride = steps.column / item_bytes_;
  const int64_t at_a_time = stride == 0 ? columns : piece_ / std::abs(stride);
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t start = grid_->computation()->operand.place() + offset + row * steps.row;
    for (const Span part : Partition(columns, at_a_time)) {
      const int64_t first = start / item_bytes_ + part.first * stride;
      const int64_t last = first + (part.count - 1) * stride;
      const Span stretch{std::min(first, last), std::abs(last - first) + 1};
      std::byte* to = in_block + row * block_steps.row + part.first * block_steps.column;
      const bool is_in_order = stride == 1 && block_steps.column == item_bytes_;
      compute_pieces(Grid::line_tile(0, stretch), is_in_order ? to : covering_);
      if (is_in_order) continue;
      move(covering_ + (first - stretch.first) * item_bytes_, {0, steps.column}, to,
           {0, block_steps.column}, 1, part.count);
    }
  }
}

bool Evaluator::load(const Tile& piece) {
  const bool has_short_rows = piece.rows.count > 1 && piece.columns.count < strip_ / 2;
  bool is_one_run = true;
  for (size_t i = 0; i < leaves_.size(); ++i) {
    Reader& reader = leaves_[i].reader;
    const Grid& grid = *leaves_[i].grid;
    Stream& stream = streams_[i];
    if (grid.is_constant()) {
      if (!stream.data) stream = {reader.repeated(piece, strip_)};
    } else if (grid.is_constant_over(piece)) {
      stream = {reader.repeated(piece, std::min(strip_, piece.size()))};
    } else {
      const Block block = has_short_rows ? reader.read_packed(piece) : reader.read(piece);
      const int64_t item = item_bytes(grid.dtype());
      stream = {block.data, block.pitch * item, item, stream.lookahead};
      is_one_run = is_one_run && block.is_packed();
    }
  }
  return is_one_run;
}

void Evaluator::run_rows(const Tile& piece, const Block& to) {
  if (load(piece) && to.is_packed()) return run(0, {0, piece.size()}, to.data);
  for (int64_t row = 0; row < to.rows; ++row)
    run(row, {0, to.columns}, to.data + row * to.pitch * item_bytes_);
}

void Evaluator::run(int64_t row, Span columns, std::byte* to) {
  const std::span instructions = instructions_;
  const std::span feeds = feeds_;
  const std::span streams = streams_;
  for (const Span strip : Partition(columns, strip_)) {
    for (const Feed& feed : feeds) *feed.input = feed.stream->at(row, strip.first);
    for (const Stream& stream : streams) {
      if (stream.lookahead == 0) continue;
      prefetch_beyond(stream.at(row, strip.first), strip.count * stream.element_bytes,
                      stream.lookahead);
    }
    instructions.back().result = to + (strip.first - columns.first) * item_bytes_;
    for (const Instruction& each : instructions) {
      if (each.convert) {
        each.convert(each.inputs[0], each.result, strip.count);
      } else {
        each.apply(each.inputs.data(), each.result, strip.count);
      }
    }
  }
}

}  // namespace lx::cpu
