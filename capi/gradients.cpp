#include <longaxis.h>

#include "grad/tape.h"
#include "guard.h"
#include "handles.h"

using namespace lx;
using namespace lx::capi;

lx_status lx_recording(bool* on) {
  return guarded("recording", [&] { required(on, "on") = grad::is_recording(); });
}

lx_status lx_set_recording(bool on) {
  return guarded("set_recording", [&] { grad::set_recording(on); });
}

lx_status lx_array_tracked(lx_array x, bool* tracked) {
  return guarded("array_tracked",
                 [&] { required(tracked, "tracked") = grad::is_tracked(lookup(x, "x")); });
}
