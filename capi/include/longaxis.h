/* longaxis: n-dimensional arrays with 64-bit shapes. Valid C99 and C++; see also <longaxis.hpp>.
 *
 * Errors.    A call returns a status. After any status but LX_OK, lx_last_error() gives the cause,
 *            and the call's result parameters are as they were. A refused call has changed nothing.
 * Ownership. Every lx_array that a call hands out is the caller's, to give to lx_release() or to
 *            leave to a scope. A view keeps its storage alive, and a running call its operands.
 * Threads.   Any thread may call at any time, in a forked child too. Writing elements while
 *            another call reads or writes the same ones is the caller's data race.
 * Deferring. A large result of an elementwise operator is computed by the calls that read it, with
 *            the values that its inputs had when it was asked for. See lx_evaluate() and lx_lazy().
 * Operators. Each is a typed function in <longaxis_operators.h>, included below, and a name for
 *            lx_invoke().
 */
#ifndef LONGAXIS_H
#define LONGAXIS_H

#include <longaxis_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The library ---- */

/* The version of the loaded library, as "major.minor.patch". */
LX_API const char* lx_version(void);

/* The message of this thread's latest failed call, or "". Valid until its next failed call. */
LX_API const char* lx_last_error(void);

/* A status in words, such as "out of range"; "unknown" for any other number. */
LX_API const char* lx_status_name(lx_status status);

/* The name and the element size of a dtype. Either result may be NULL. */
LX_CHECKED lx_status lx_dtype_describe(lx_dtype dtype, const char** name, lx_dim_t* item_bytes);

/* The instruction set that the CPU kernels use: "avx512", "avx2", "neon" or "baseline". */
LX_CHECKED lx_status lx_simd_target(const char** name);

/* The most threads that one call may use, 1 to 1024. Setting 0 restores the default. */
LX_CHECKED lx_status lx_threads(lx_dim_t* count);
LX_CHECKED lx_status lx_set_threads(lx_dim_t count);

/* The host bytes that arrays, handles, the record of gradients and running calls hold. Wrapped
 * memory and mapped files do not count. */
LX_CHECKED lx_status lx_live_bytes(lx_dim_t* bytes);

/* Stores each deferred result that alone keeps larger inputs alive, which frees those. Calls do so
 * by themselves before they take much memory; a host may after its garbage collector has run. */
LX_CHECKED lx_status lx_reclaim_memory(void);

/* The budget for live bytes. An allocation past it gives LX_OUT_OF_MEMORY. */
LX_CHECKED lx_status lx_memory_limit(lx_dim_t* bytes);
LX_CHECKED lx_status lx_set_memory_limit(lx_dim_t bytes);

/* With a folder set, an array that would pass the budget lives in an unnamed file there instead,
 * and does not count. NULL means none. The path that you get is absolute, and valid until this
 * thread asks again. */
LX_CHECKED lx_status lx_spill_directory(const char** path);
LX_CHECKED lx_status lx_set_spill_directory(const char* path);

/* The bytes that such files hold. A host with a garbage collector should watch these too. */
LX_CHECKED lx_status lx_spilled_bytes(lx_dim_t* bytes);

/* Restarts the process-wide stream that random operators use when they get no seed. */
LX_CHECKED lx_status lx_seed(uint64_t seed);

/* Runs on the calling thread about every 20 ms of a long call, with the operator's name and an
 * estimate, from 0 to 1, that never falls. Returning true cancels the call: it gives LX_CANCELLED,
 * its inputs are intact, and the array that it was writing holds unspecified values. The callback
 * may call the library, and must return normally. */
typedef bool (*lx_progress_callback)(void* context, const char* name, double fraction);

/* This thread's callback, or NULL. Code that sets one for a while can put the earlier one back. */
LX_CHECKED lx_status lx_progress(lx_progress_callback* callback, void** context);
LX_CHECKED lx_status lx_set_progress(lx_progress_callback callback, void* context);

/* ---- Gradients: lx_track(), lx_grad() and lx_detach() are operators ---- */

/* Whether this thread records its calls on tracked arrays, as it does at first. While it does not,
 * no result is tracked. Code that turns it off for a while should put the earlier state back. */
LX_CHECKED lx_status lx_recording(bool* on);
LX_CHECKED lx_status lx_set_recording(bool on);

/* Whether x came from lx_track(), or was computed from such an array while recording. */
LX_CHECKED lx_status lx_array_tracked(lx_array x, bool* tracked);

/* ---- Devices ---- */

/* How many devices of a kind can be used: for CUDA, 0 if the plug-in, the driver or a GPU is
 * missing. Asking for such a device then gives LX_DEVICE_ERROR, with the reason. */
LX_CHECKED lx_status lx_device_count(lx_device_kind kind, lx_dim_t* count);

/* Any result may be NULL. The name is static. The CPU's figures are those of the budget. */
LX_CHECKED lx_status lx_device_describe(lx_device device, const char** name, lx_dim_t* total_bytes,
                                        lx_dim_t* free_bytes);

/* Calls on a CUDA device are queued in order, and may return before their work is done. This waits
 * for all of it. Calls that give you elements wait by themselves. */
LX_CHECKED lx_status lx_synchronize(lx_device device);

/* The cudaStream_t that they are queued on, or NULL for the CPU. */
LX_CHECKED lx_status lx_device_stream(lx_device device, void** stream);

/* ---- Arrays ---- */

/* Ends a handle. Releasing NULL does nothing; releasing twice gives LX_BAD_HANDLE. */
LX_API lx_status lx_release(lx_array x);

LX_CHECKED lx_status lx_array_dtype(lx_array x, lx_dtype* dtype);
LX_CHECKED lx_status lx_array_device(lx_array x, lx_device* device);
LX_CHECKED lx_status lx_array_read_only(lx_array x, bool* read_only);
LX_CHECKED lx_status lx_array_rank(lx_array x, lx_dim_t* rank);
LX_CHECKED lx_status lx_array_size(lx_array x, lx_dim_t* size);

/* Write one number per axis into a buffer with room for `capacity`. Strides count elements. */
LX_CHECKED lx_status lx_array_shape(lx_array x, lx_dim_t* shape, lx_dim_t capacity);
LX_CHECKED lx_status lx_array_strides(lx_array x, lx_dim_t* strides, lx_dim_t capacity);

/* One element, by one index per axis; a negative index counts from the end. lx_get() gives a bool,
 * an int, a float or, for uint64 alone, a uint. lx_set() refuses a value that an integer dtype
 * cannot hold. */
LX_CHECKED lx_status lx_get(lx_array x, lx_dims index, lx_value* value);
LX_CHECKED lx_status lx_set(lx_array x, lx_dims index, lx_value value);

/* Copy `count` elements of x's dtype out of or into x, from position `offset` in `order`. */
LX_CHECKED lx_status lx_read(lx_array x, lx_order order, lx_dim_t offset, lx_dim_t count, void* to);
LX_CHECKED lx_status lx_write(lx_array x, lx_order order, lx_dim_t offset, lx_dim_t count,
                              const void* from);

/* The elements as text, laid out as NumPy prints them. Past 1,000 elements it shows only the ends
 * of each axis, so it is quick at any size. The text is valid until this thread's next such call.
 */
LX_CHECKED lx_status lx_array_text(lx_array x, const char** text);

/* Whether a and b are views of one storage, whether or not their elements meet. */
LX_CHECKED lx_status lx_shares_storage(lx_array a, lx_array b, bool* shares);

/* Where x's first element lies, in bytes from some point that is the same for all views of its
 * storage. Unlike lx_data(), it computes and decodes nothing. */
LX_CHECKED lx_status lx_array_offset(lx_array x, lx_dim_t* bytes);

/* Whether x is a view of a stored array: a file whose chunks are decoded as they are read. */
LX_CHECKED lx_status lx_array_stored(lx_array x, bool* is_stored);

/* Whether x is such a view, or a result that is deferred from one. */
LX_CHECKED lx_status lx_array_reads_stored(lx_array x, bool* reads_stored);

/* How many positions along an axis of a stored array, from this one on, lie in the same chunk. A
 * program that cuts its work there decodes each chunk once. For any other array it is 1. */
LX_CHECKED lx_status lx_array_chunk_run(lx_array x, lx_dim_t axis, lx_dim_t position,
                                        lx_dim_t* count);

/* Views elements that lie between the lowest and the highest of x, from `offset` elements past its
 * first, with one stride per axis. The view is read-only if x is, if asked, or if it may reach an
 * element twice. It is not tracked, and has no missing-value code. */
LX_CHECKED lx_status lx_strided_view(lx_array x, lx_dim_t offset, lx_dims shape,
                                     const lx_dim_t* strides, bool read_only, lx_array* result);

/* ---- Scopes ----
 *
 * A handle that a thread makes while it has a scope open belongs to the innermost one, which
 * releases it when it closes. It may still be released earlier.
 */

typedef int64_t lx_scope;

LX_API lx_scope lx_scope_open(void);

/* Closes a scope of this thread's, once, and any that are still open within it. */
LX_API void lx_scope_close(lx_scope scope);

/* Lets x outlive the innermost scope: the next one owns it, or with none the caller. A handle from
 * outside that scope stays as it is. */
LX_CHECKED lx_status lx_scope_keep(lx_array x);

/* Takes x from whichever scope owns it, for a handle that is stored for later. */
LX_CHECKED lx_status lx_scope_forget(lx_array x);

static inline void lx_scope_close_at(const lx_scope* scope) { lx_scope_close(*scope); }

/* Opens a scope that closes when the block is left, unless by longjmp or pthread_exit. */
#define LX_SCOPE LX_SCOPE_ON(__LINE__)
#define LX_SCOPE_ON(line) LX_SCOPE_NAMED(lx_scope_, line)
#define LX_SCOPE_NAMED(prefix, line) \
  const lx_scope prefix##line __attribute__((cleanup(lx_scope_close_at), unused)) = lx_scope_open()

/* Returns the status of a call that fails. */
#define LX_TRY(call)                        \
  do {                                      \
    const lx_status lx_tried = (call);      \
    if (lx_tried != LX_OK) return lx_tried; \
  } while (0)

/* ---- Missing values ----
 *
 * An integer array may have a code that stands for a missing value. Saves record it, and loads set
 * it. Operators do not compute with it: pass it as `skip`. A view keeps it, and so does a result
 * that only moves an array's elements, such as that of lx_copy(), lx_to_device() or lx_take(), or
 * that joins arrays of one dtype and code. No other result has one, whatever `out` has. A handle's
 * own code never changes.
 */

LX_CHECKED lx_status lx_array_missing(lx_array x, lx_missing* missing);

/* A new handle to the same elements, with that code or with none. It has the storage, the read-only
 * flag and the tracking of x. */
LX_CHECKED lx_status lx_with_missing(lx_array x, lx_missing missing, lx_array* result);

/* ---- Other people's memory ---- */

/* The address of element (0, ..., 0), valid while a handle to x or to a view of it lives. On a
 * CUDA device, call lx_synchronize() before using it. It stores a deferred x, and unless x is
 * read-only, makes its storage volatile for good. */
LX_CHECKED lx_status lx_data(lx_array x, void** data);

/* Whether others may write to x unnoticed, so that operators read it at once and defer nothing: it
 * is wrapped, given out by lx_data() or DLPack, or in a file that is mapped for writing. A view
 * from lx_lazy() is never volatile. */
LX_CHECKED lx_status lx_array_volatile(lx_array x, bool* is_volatile);

typedef void (*lx_deleter)(void* context);

/* Adopts memory without a copy. `data` need not be aligned. `strides` has one entry per axis, in
 * elements, or is NULL for row-major. Strides that may reach an element twice make the array
 * read-only. `deleter`, unless NULL, runs once, on any thread, when the last view is gone; it does
 * not run if this call fails. Finish your own writes to device memory first. */
LX_CHECKED lx_status lx_wrap(void* data, lx_dtype dtype, lx_dims shape, const lx_dim_t* strides,
                             lx_device device, bool read_only, lx_deleter deleter, void* context,
                             lx_array* result);

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* Share x as a DLPack tensor, whose deleter the consumer calls. `stream` is NULL on the CPU. On a
 * CUDA device it is the consumer's, which is made to wait for our work, or (void*)-1, and then this
 * call waits for that. The deleter waits for all streams of the device. The legacy form has no
 * read-only flag, so it refuses a read-only array. */
LX_CHECKED lx_status lx_to_dlpack(lx_array x, void* stream,
                                  struct DLManagedTensorVersioned** tensor);
LX_CHECKED lx_status lx_to_dlpack_legacy(lx_array x, void* stream, struct DLManagedTensor** tensor);

/* Adopt a DLPack tensor. On failure it is still the caller's. The producer of a CUDA tensor must
 * have finished its writes, or ordered them before lx_device_stream(). */
LX_CHECKED lx_status lx_from_dlpack(struct DLManagedTensorVersioned* tensor, lx_array* result);
LX_CHECKED lx_status lx_from_dlpack_legacy(struct DLManagedTensor* tensor, lx_array* result);

/* ---- Files ----
 *
 * Paths are bytes, as the system takes them, and names of arrays are UTF-8. A file that is read may
 * be .npy, .npz, safetensors, Zarr, HDF5, NetCDF, PLINK's .bed, MXNet's .params or a table of text:
 * its first bytes tell which. Mapping a chunked or packed file gives a stored array, whose chunks
 * are decoded as they are read. A file that is written replaces the one at `path` only when it is
 * whole and on the disk. Writing is refused for a URL, an ending that names another format, such as
 * ".parquet", and a file that is mapped for writing; but saving such a mapping to its own file
 * flushes it, and records a changed missing-value code if the header has room.
 *
 * lx_load(), lx_save(), lx_members() and the other calls that take options are in
 * <longaxis_files.h>, included below. Their options are passed as an operator's are: NULL, or the
 * result of lx_NAME_defaults() with some fields changed.
 */

/* Frees the list that lx_load_all() gave and its names, but not its arrays. Freeing NULL does
 * nothing. */
LX_API void lx_free_members(lx_member* members);

/* These free what lx_members() and lx_load_labels() gave. */
LX_API void lx_free_member_infos(lx_member_info* infos);
LX_API void lx_free_texts(lx_texts texts);

/* How many chunks of stored arrays this process has decoded. */
LX_CHECKED lx_status lx_decoded_chunks(lx_dim_t* count);

/* Reads a file's metadata, in its order. Other formats have none. Give it to lx_free_metadata(). */
LX_CHECKED lx_status lx_load_metadata(const char* path, lx_metadata* metadata);
LX_API void lx_free_metadata(lx_metadata metadata);

/* Waits until writes to a file that is mapped for writing are on the disk, and fails if that file
 * has been deleted or replaced. Does nothing to any other array. */
LX_CHECKED lx_status lx_flush(lx_array x);

/* ---- Operators by name ---- */

LX_API lx_dim_t lx_operator_count(void);

/* What operator `index` is. The text is static. Any result may be NULL. A signature reads
 * "sort(x: array, axis: axis? = -1, ...) -> (result: array)". Where the one result is a list of
 * arrays, the count is LX_NONE. */
LX_CHECKED lx_status lx_operator_describe(lx_dim_t index, const char** name, const char** signature,
                                          const char** doc, lx_dim_t* result_count);

/* An argument whose name is NULL goes by its position. */
typedef struct lx_argument {
  const char* name;
  lx_value value;
} lx_argument;

/* Runs an operator. Arguments left out take their defaults. `results` has room for `capacity`
 * handles, and gets one for each result in the signature. A dtype, an order or any other enum is
 * an int. An operator whose result is a list is refused. */
LX_CHECKED lx_status lx_invoke(const char* name, const lx_argument* arguments, lx_dim_t count,
                               lx_array* results, lx_dim_t capacity);

/* Runs any operator, and gives all its results as a list. */
LX_CHECKED lx_status lx_invoke_list(const char* name, const lx_argument* arguments, lx_dim_t count,
                                    lx_arrays* results);

/* Frees a list that a call has given, but not its arrays. */
LX_API void lx_free_arrays(lx_arrays list);

#ifdef __cplusplus
}
#endif

#include <longaxis_files.h>
#include <longaxis_operators.h>

#endif
