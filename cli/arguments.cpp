// The commands and their options.
#include "arguments.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "budget.h"
#include "commands.h"
#include "options.h"
#include "output.h"

namespace lx::cli {
namespace {

void add_reading_options(Command& command, Reading& reading) {
  command.add_flag("--follow-external", reading.follow_external,
                   "Open the other files that an HDF5 or a Zarr names");
  const auto add_presence = [&](const std::string& name, const std::string& help,
                                std::optional<bool>& place) {
    return command.add_flag_function(
        "--" + name + ",!--no-" + name, [&place](int64_t votes) { place = votes > 0; }, help);
  };
  const auto append_to = [](std::vector<std::string>& list) {
    return [&list](const std::string& text) { list.push_back(text); };
  };
  for (CLI::Option* option : {
           add_value(
               command, "--separator", "CHARACTER", "What lies between cells; \\t for a tab",
               [&](const std::string& text) { reading.separator = text == "\\t" ? "\t" : text; }),
           add_text(command, "--decimal", "CHARACTER", "The decimal mark", reading.decimal),
           add_presence("header", "Whether the columns have names", reading.header),
           add_presence("row-names", "Whether the rows have names", reading.row_names),
           add_value(
               command, "--skip-lines", "N", "The lines before the table",
               [&](const std::string& text) { reading.skip_lines = number_in<int64_t>(text, 0); }),
           add_integers(command, "--columns", "The columns to read, from 0", reading.columns),
           add_values(command, "--named-columns", "NAME", "A column to read; may be repeated",
                      append_to(reading.named_columns)),
           add_values(command, "--missing-words", "WORD",
                      "A word for a missing value; may be repeated",
                      append_to(reading.missing_words)),
           add_dtype(command, "--text-dtype", "What to read the numbers as", reading.dtype),
       })
    option->group("Text files");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "longaxis " + version());
    app_.require_subcommand(0, 1);
    app_.footer("See 'longaxis COMMAND --help', or 'man longaxis'.");
    add_info();
    add_head();
    add_stats();
    add_hist();
    add_top();
    add_convert();
    add_diff();
  }

  int run(int count, const char* const* arguments) {
    if (count > 1 && arguments[1][0] != '-' && !has_command(arguments[1]))
      throw InvalidArgument("there is no command '" + std::string(arguments[1]) +
                            "'; see 'longaxis --help'");
    try {
      app_.parse(count, arguments);
    } catch (const CLI::Success& request) {
      std::ostringstream answer;
      app_.exit(request, answer);
      print(answer.str());
      return success;
    }
    if (!action_) throw InvalidArgument("a command is needed; see 'longaxis --help'");
    if (threads_ > 0) set_threads(threads_);
    if (memory_ > 0) set_memory_limit(memory_);
    allow_spilling();
    action_();
    return status_;
  }

 private:
  bool has_command(const std::string& name) const {
    return !app_.get_subcommands([&](const Command* each) { return each->check_name(name); })
                .empty();
  }

  Command& add(const std::string& name, const std::string& help, const std::string& file,
               const std::function<void()>& action) {
    Command& command = *app_.add_subcommand(name, help);
    command.callback([this, action] { action_ = action; });
    command.add_option(file, source_.path)->type_name("")->required();
    command.add_flag_callback("--json", [this] { style_ = Style::json; }, "Print JSON");
    add_value(command, "--threads", "N", "The most threads to use",
              [this](const std::string& text) {
                threads_ = std::min<int64_t>(number_in<int64_t>(text, 1), 1024);
              });
    add_value(command, "--memory", "SIZE", "The most memory to use, such as 2G",
              [this](const std::string& text) { memory_ = budget_in(text); });
    add_reading_options(command, source_.reading);
    return command;
  }

  void add_slice(Command& command) {
    add_value(command, "-s,--slice", "SLICE", "A part of the array, as in Python: 0:100,3",
              [this](const std::string& text) { source_.slice = parse_slice(text); });
  }

  Command& add_for_array(const std::string& name, const std::string& help,
                         const std::function<void()>& action, const std::string& file = "FILE") {
    Command& command = add(name, help, file, action);
    add_text(command, "-m,--member", "NAME", "One of the file's arrays", source_.member);
    add_slice(command);
    return command;
  }

  void add_info() {
    add("info", "List a file's arrays, with their shapes, dtypes, chunks and sizes", "FILE",
        [this] { info(source_, style_); });
  }

  void add_head() {
    Command& command = add_for_array("head", "Show the first rows of an array or a slice",
                                     [this] { head(Input(source_), head_, style_); });
    add_count(command, "-n,--rows", "How many rows", head_.rows);
    add_value(command, "-w,--width", "N", "How many columns (those that fit)",
              [this](const std::string& text) { head_.width = number_in<int64_t>(text, 1); });
  }

  void add_stats() {
    Command& command =
        add_for_array("stats", "Give the count, extremes, mean, deviation and exact quartiles",
                      [this] { stats(Input(source_), axes_, style_); });
    add_integers(command, "-a,--axis", "The axes to go along: 0 gives a line for each column",
                 axes_);
  }

  void add_hist() {
    Command& command =
        add_for_array("hist", "Draw a histogram", [this] { hist(Input(source_), hist_, style_); });
    add_count(command, "-n,--bins", "How many bins, at most", hist_.bins, 1);
    add_value(command, "--low", "X", "Where the first bin starts",
              [this](const std::string& text) { hist_.low = number_in<long double>(text); });
    add_value(command, "--high", "X", "Where the last bin ends",
              [this](const std::string& text) { hist_.high = number_in<long double>(text); });
  }

  void add_top() {
    Command& command = add_for_array("top", "Give the largest values, with their positions",
                                     [this] { top(Input(source_), top_, style_); });
    add_count(command, "-n,--count", "How many values", top_.count);
    command.add_flag("--smallest", top_.smallest, "Give the smallest instead");
  }

  void add_convert() {
    Command& command = add("convert", "Write a file's arrays in the format that OUT's ending names",
                           "IN", [this] { convert(source_, convert_, style_); });
    command.add_option("OUT", convert_.target)->type_name("")->required();
    add_values(command, "-m,--member", "NAME", "An array to take, not all; may be repeated",
               [this](const std::string& name) { convert_.members.push_back(name); });
    add_slice(command);
    add_dtype(command, "-t,--dtype", "What to convert the elements to", convert_.dtype);
    command.add_flag("--lossy", convert_.lossy, "Round and clamp what that dtype cannot hold");
    add_integers(command, "--chunks", "The shape of a chunk, for Zarr and HDF5", convert_.chunks);
    command.add_flag("-z,--compress", convert_.compress, "Compress an .npz or HDF5 file");
    command.add_flag("-f,--force", convert_.force, "Replace OUT if it exists");
  }

  void add_diff() {
    const auto compare = [this] {
      Source other = source_;
      other.path = other_path_;
      if (member_a_) source_.member = member_a_;
      if (member_b_) other.member = member_b_;
      const auto [a, b] = open_both(source_, other);
      if (!diff(a, b, tolerance_, style_)) status_ = different;
    };
    Command& command =
        add_for_array("diff", "Compare two arrays; exit with 1 if they differ", compare, "A");
    command.add_option("B", other_path_)->type_name("")->required();
    add_text(command, "--member-a", "NAME", "The array in A", member_a_);
    add_text(command, "--member-b", "NAME", "The array in B", member_b_);
    add_value(command, "--atol", "X", "Allow a difference of X",
              [this](const std::string& text) { tolerance_.absolute = number_in(text, 0.0); });
    add_value(command, "--rtol", "X", "Allow a further X times the magnitude in B",
              [this](const std::string& text) { tolerance_.relative = number_in(text, 0.0); });
  }

  Command app_{"Look into, summarize, convert and compare arrays of any size.", "longaxis"};
  std::function<void()> action_;
  int status_ = success;

  Source source_;
  Style style_ = Style::text;
  int64_t threads_ = 0;
  int64_t memory_ = 0;
  HeadRequest head_;
  std::vector<int64_t> axes_;
  HistRequest hist_;
  TopRequest top_;
  ConvertRequest convert_;
  std::string other_path_;
  std::optional<std::string> member_a_;
  std::optional<std::string> member_b_;
  Tolerance tolerance_;
};

}  // namespace

int run(int count, const char* const* arguments) { return CommandLine().run(count, arguments); }

}  // namespace lx::cli
