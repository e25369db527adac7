#include "io/json.h"

#include <istream>
#include <nlohmann/json.hpp>
#include <streambuf>

#include "io/members.h"
#include "runtime/progress.h"

namespace lx::io {
namespace {

using nlohmann::json;
using Kind = JsonToken::Kind;

/// The parser keeps all that it has read since a string began, and copies that several times to
/// report an error. So it gets one space for each run of them, and only so much after each quote.
class BoundedInput final : public std::streambuf {
 public:
  BoundedInput(const Cursor& file, int64_t bytes, int64_t spare_bytes)
      : file_(file),
        end_(file.offset() + bytes),
        most_kept_(std::max<int64_t>(spare_bytes / copies, 1 << 20)) {}

  int64_t offset() const { return file_.offset() - std::ssize(unread_); }
  int64_t string_start() const { return string_start_; }

 private:
  static constexpr int64_t copies = 10;

  /// One character at a time, so that the offsets are the parser's.
  int_type underflow() override {
    const bool follows_space = !in_string_ && next_ == ' ';
    do {
      if (unread_.empty() && !refill()) return traits_type::eof();
      next_ = unread_.front();
      unread_.remove_prefix(1);
      if (!in_string_ && (next_ == '\n' || next_ == '\r' || next_ == '\t')) next_ = ' ';
    } while (follows_space && next_ == ' ');

    const bool is_quote = next_ == '"' && !is_escaped_;
    in_string_ = in_string_ != is_quote;
    if (is_quote && in_string_) {
      string_start_ = offset() - 1;
      kept_ = 0;
    }
    is_escaped_ = !is_escaped_ && next_ == '\\';
    if (++kept_ > most_kept_) {
      fail(Status::out_of_memory, "a value in its header has over ", most_kept_,
           " bytes, more than the limit (LONGAXIS_MEMORY_LIMIT) has room to read");
    }
    setg(&next_, &next_, &next_ + 1);
    return traits_type::to_int_type(next_);
  }

  bool refill() {
    poll();
    block_ = file_.text(std::min<int64_t>(64 << 10, end_ - file_.offset()));
    unread_ = block_;
    return !unread_.empty();
  }

  Cursor file_;
  int64_t end_;
  int64_t most_kept_;
  std::string block_;
  std::string_view unread_;
  char next_ = '\0';
  bool in_string_ = false;
  bool is_escaped_ = false;
  int64_t string_start_ = 0;
  int64_t kept_ = 0;
};

class Walk final : public nlohmann::json_sax<json> {
 public:
  Walk(const BoundedInput& input, FunctionRef<void(const JsonToken&)> visit)
      : input_(input), visit_(visit) {}

  bool start_object(size_t /*elements*/) override { return enter(Kind::object); }
  bool start_array(size_t /*elements*/) override { return enter(Kind::list); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool key(std::string& text) override { return give(Kind::key, text); }
  bool string(std::string& text) override { return give(Kind::string, text); }
  bool number_unsigned(uint64_t value) override {
    return give(value <= INT64_MAX ? Kind::count : Kind::other, {}, static_cast<int64_t>(value));
  }
  bool number_integer(int64_t /*negative*/) override { return give(Kind::other); }
  bool number_float(double /*value*/, const std::string& /*text*/) override {
    return give(Kind::other);
  }
  bool null() override { return give(Kind::other); }
  bool boolean(bool /*value*/) override { return give(Kind::other); }
  bool binary(binary_t& /*value*/) override { return give(Kind::other); }

  bool parse_error(size_t /*position*/, const std::string& token,
                   const json::exception& /*error*/) override {
    fail(Status::format_error, "its header is not JSON at byte ", input_.offset(), ": ",
         excerpt(token));
  }

 private:
  bool give(Kind kind, std::string_view text = {}, int64_t count = 0) {
    visit_({kind, depth_, input_.string_start(), input_.offset(), text, count});
    return true;
  }

  bool enter(Kind kind) {
    constexpr int max_depth = 128;
    give(kind);
    if (++depth_ > max_depth)
      fail(Status::format_error, "its header is nested more than ", max_depth, " deep");
    return true;
  }

  bool leave() {
    --depth_;
    return give(Kind::end);
  }

  const BoundedInput& input_;
  FunctionRef<void(const JsonToken&)> visit_;
  int depth_ = 0;
};

}  // namespace

void walk_json(Cursor file, int64_t bytes, int64_t spare_bytes,
               FunctionRef<void(const JsonToken&)> visit) {
  BoundedInput input(file, bytes, spare_bytes);
  Walk walk(input, visit);
  std::istream stream(&input);
  json::sax_parse(stream, &walk);
}

std::string json_quoted(std::string_view text) { return json(text).dump(); }

}  // namespace lx::io
