// What an entry point does with arguments that may be deferred. The table's key `streams` chooses.
#pragma once

#include "grad/step.h"
#include "source/deferred.h"
#include "source/storing.h"

namespace lx::capi {

template <class T>
void will_stream(const T& argument) {
  grad::for_each_array(argument, [](const Array& x) {
    if (x.is_deferred()) expect_reads(x);
  });
}

template <class T>
void will_read_in_memory(const T& argument) {
  grad::for_each_array(argument, [](const Array& x) {
    if (x.is_deferred()) expect_random_reads(x);
  });
}

}  // namespace lx::capi
