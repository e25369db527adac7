// The calls that concern the library as a whole.
#include <longaxis.h>

#include <filesystem>

#include "backend/devices.h"
#include "guard.h"
#include "ops/support/random_stream.h"
#include "runtime/memory.h"
#include "runtime/progress.h"
#include "runtime/spill.h"
#include "runtime/threads.h"
#include "source/storing.h"
#include "values.h"

using namespace lx;
using namespace lx::capi;

const char* lx_version(void) { return LONGAXIS_VERSION; }

lx_status lx_dtype_describe(lx_dtype dtype, const char** name, lx_dim_t* item_bytes) {
  return guarded("dtype_describe", [&] {
    const DTypeFacts& known = facts(from_value<DType>(lx_int(dtype), "dtype"));
    if (name) *name = known.name;
    if (item_bytes) *item_bytes = known.bytes;
  });
}

lx_status lx_simd_target(const char** name) {
  return guarded("simd_target", [&] { required(name, "name") = cpu::simd_name(); });
}

lx_status lx_threads(lx_dim_t* count) {
  return guarded("threads", [&] { required(count, "count") = thread_limit(); });
}

lx_status lx_set_threads(lx_dim_t count) {
  return guarded("set_threads", [&] { set_thread_limit(count); });
}

lx_status lx_spilled_bytes(lx_dim_t* bytes) {
  return guarded("spilled_bytes", [&] { required(bytes, "bytes") = spilled_bytes(); });
}

lx_status lx_live_bytes(lx_dim_t* bytes) {
  return guarded("live_bytes", [&] { required(bytes, "bytes") = live_bytes(); });
}

lx_status lx_reclaim_memory(void) {
  return guarded("reclaim_memory", [] { reclaim_memory_of(std::nullopt); });
}

lx_status lx_memory_limit(lx_dim_t* bytes) {
  return guarded("memory_limit", [&] { required(bytes, "bytes") = memory_limit(); });
}

lx_status lx_set_memory_limit(lx_dim_t bytes) {
  return guarded("set_memory_limit", [&] { set_memory_limit(bytes); });
}

lx_status lx_spill_directory(const char** path) {
  thread_local std::string latest;
  return guarded("spill_directory", [&] {
    const char*& place = required(path, "path");
    const std::string folder = spill_directory();
    latest = folder.empty() ? "" : std::filesystem::absolute(folder).string();
    place = latest.empty() ? nullptr : latest.c_str();
  });
}

lx_status lx_set_spill_directory(const char* path) {
  return guarded("set_spill_directory", [&] {
    if (path && !*path) fail(Status::invalid_argument, "path is empty");
    set_spill_directory(path ? path : "");
  });
}

lx_status lx_seed(uint64_t seed) {
  return guarded("seed", [&] { ops::seed_shared_stream(seed); });
}

lx_status lx_progress(lx_progress_callback* callback, void** context) {
  return guarded("progress", [&] {
    void*& place = required(context, "context");
    required(callback, "callback") = progress_callback().report;
    place = progress_callback().context;
  });
}

lx_status lx_set_progress(lx_progress_callback callback, void* context) {
  return guarded("set_progress", [&] { set_progress_callback({callback, context}); });
}
