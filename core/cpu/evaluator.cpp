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

constexpr int64_t strips_in_a_tile = 16;

bool runs_down_columns(const Grid& grid) {
  const int64_t down = std::abs(grid.rows().step());
  return down != 0 && down < std::abs(grid.columns().step());
}

/// For each step, the last one that reads it.
std::vector<int64_t> last_readers(const std::vector<Step>& steps) {
  std::vector<int64_t> last(steps.size());
  for (int64_t place = 0; place < std::ssize(steps); ++place) {
    for (int64_t i = 0; i < steps[place].arity(); ++i) last[steps[place].operands[i]] = place;
  }
  return last;
}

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
    is_crossed_ = is_crossed_ || runs_down_columns(leaf);
  }
  piece_ = tile_elements(widest_leaf) * (is_crossed_ ? panel_tiles : 1);
  if (!computation.is_flat) piece_ = std::clamp<int64_t>(capacity, 1, piece_);
  strip_ = std::min(std::max<int64_t>(tile_elements(widest) / strips_in_a_tile, 4), piece_);

  const int64_t leaf_count = std::ssize(computation.leaves);
  leaves_ = arena.make_each(leaf_count, [&](int64_t place) {
    const Grid& leaf = computation.leaves[place];
    const Step load{Step::Kind::load, leaf.dtype(), {}, {place}};
    return Leaf{Reader(arena, leaf, leaf.dtype(), leaf.is_constant() ? strip_ : piece_), &leaf,
                std::ranges::find(steps, load) - steps.begin(), item_bytes(leaf.dtype()),
                computation.program->leaves()[place].reach() > settings().chunk_bytes};
  });
  values_ = arena.take<const void*>(std::ssize(steps));
  plan_instructions(arena, *computation.program);
  covering_ = arena.take<std::byte>(computation.is_flat ? piece_ * item_bytes_ : 0);
}

/// A register is free again once its last reader has run.
void Evaluator::plan_instructions(Arena& arena, const Program& program) {
  const std::vector<Step>& steps = program.steps();
  const std::vector<int64_t> last_reader = last_readers(steps);
  int64_t widest = 1;
  for (const Step& step : steps) widest = std::max(widest, item_bytes(step.dtype));
  std::vector<std::byte*> registers(steps.size());
  std::vector<std::byte*> spare;
  int64_t place = -1;
  instructions_ = arena.make_each(std::ssize(steps) - std::ssize(program.leaves()), [&](int64_t) {
    while (steps[++place].kind == Step::Kind::load) continue;
    const Step& step = steps[place];
    if (spare.empty()) spare.push_back(arena.take<std::byte>(strip_ * widest));
    registers[place] = spare.back();
    spare.pop_back();
    if (values_) values_[place] = registers[place];
    const std::span operands = std::span(step.operands).first(step.arity());
    for (auto each = operands.begin(); each != operands.end(); ++each) {
      const bool is_first_mention = std::find(operands.begin(), each, *each) == each;
      if (is_first_mention && last_reader[*each] == place && steps[*each].kind != Step::Kind::load)
        spare.push_back(registers[*each]);
    }
    const DType first = steps[operands.front()].dtype;
    if (step.kind == Step::Kind::convert)
      return Instruction{{}, conversion_for(first, step.dtype), step.operands, registers[place]};
    const MapKernel kernel(step.op, first, steps[operands.back()].dtype,
                           grid_->bytes() / item_bytes_);
    return Instruction{kernel, nullptr, step.operands, registers[place]};
  });
}

template <class Visitor>
void Evaluator::for_each_piece(const Tile& tile, const Visitor& visit) const {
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
    run_rows(piece, {to + start * item_bytes_, piece.rows.count, piece.columns.count,
                     tile.columns.count});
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
  for (Leaf& leaf : leaves_) {
    const Grid& grid = *leaf.grid;
    if (grid.is_constant()) {
      if (!leaf.data) leaf.data = leaf.reader.repeated({0, {0, 1}, {0, 1}}, strip_);
    } else if (grid.is_constant_over(piece)) {
      leaf.data = leaf.reader.repeated(piece, std::min(strip_, piece.size()));
      leaf.row_bytes = leaf.element_bytes = 0;
    } else {
      const Block block = has_short_rows ? leaf.reader.read_packed(piece) : leaf.reader.read(piece);
      leaf.data = block.data;
      leaf.row_bytes = block.pitch * leaf.item_bytes;
      leaf.element_bytes = leaf.item_bytes;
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
  for (const Span strip : Partition(columns, strip_)) {
    for (const Leaf& leaf : leaves_) {
      const std::byte* first = leaf.data + row * leaf.row_bytes + strip.first * leaf.element_bytes;
      values_[leaf.step] = first;
      if (leaf.is_far) prefetch_beyond(first, strip.count * leaf.element_bytes);
    }
    instructions_.back().result = to + (strip.first - columns.first) * item_bytes_;
    for (const Instruction& each : instructions_) {
      const auto [a, b, c, d] = each.operands;
      if (each.convert) {
        each.convert(values_[a], each.result, strip.count);
      } else {
        const void* const inputs[] = {values_[a], values_[b], values_[c], values_[d]};
        each.apply(inputs, each.result, strip.count);
      }
    }
  }
}

}  // namespace lx::cpu
