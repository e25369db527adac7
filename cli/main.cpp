// The longaxis command: how it starts and how it ends.
#include <clocale>
#include <cstdio>
#include <exception>

#include "arguments.h"
#include "interrupt.h"
#include "output.h"
#include "text.h"

namespace {

/// The library starts a message with the name of its call, which the user did not make.
std::string_view without_call(std::string_view message) {
  const size_t end = message.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
  return end < message.size() && message.substr(end).starts_with(": ") ? message.substr(end + 2)
                                                                       : message;
}

}  // namespace

int main(int count, char** arguments) {
  using namespace lx::cli;
  std::setlocale(LC_CTYPE, "C.UTF-8");  // names are UTF-8, whatever the user's locale
  catch_interrupts();
  try {
    const int status = run(count, arguments);
    finish_output();
    return status;
  } catch (const std::exception& error) {
    end_if_interrupted();
    std::fprintf(stderr, "longaxis: %s\n", printable(without_call(error.what())).c_str());
    return trouble;
  }
}
