/* The values that cross the longaxis ABI. Include <longaxis.h> instead of this file. */
#ifndef LONGAXIS_TYPES_H
#define LONGAXIS_TYPES_H

#include <longaxis_dtypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LX_API __attribute__((visibility("default")))

/* A call whose status is not to be ignored. */
#if defined(__cplusplus) && __cplusplus >= 201703L
#define LX_CHECKED [[nodiscard]] LX_API
#else
#define LX_CHECKED __attribute__((warn_unused_result)) LX_API
#endif

/* Every extent, stride, index, count and k. */
typedef int64_t lx_dim_t;

#define LX_MAX_RANK 32

/* "Not given", as an axis, as a bound of a range, or as the count of an lx_dims. */
#define LX_NONE INT64_MIN

typedef int32_t lx_status;
enum {
  LX_OK = 0,
  LX_INVALID_ARGUMENT = 1, /* a null pointer, a negative extent, shapes or dtypes that do not fit */
  LX_OUT_OF_RANGE = 2,     /* an axis, an index or a k */
  LX_OVERFLOW = 3,         /* a size past 2^63 - 1, or a value that its dtype cannot hold */
  LX_OUT_OF_MEMORY = 4,
  LX_IO_ERROR = 5,
  LX_FORMAT_ERROR = 6,
  LX_DEVICE_ERROR = 7,
  LX_CANCELLED = 8,
  LX_BAD_HANDLE = 9,
  LX_READ_ONLY = 10,
  LX_UNSUPPORTED = 11,
  LX_INTERNAL_ERROR = 12
};

typedef int32_t lx_dtype;

typedef int32_t lx_order;
enum { LX_ROW_MAJOR = 0, LX_COLUMN_MAJOR = 1 };

typedef int32_t lx_device_kind;
enum { LX_NO_DEVICE = -1, LX_CPU = 0, LX_CUDA = 1 };

typedef struct lx_device {
  lx_device_kind kind;
  int32_t index;
} lx_device;

/* A handle, not an address: one that was released gives LX_BAD_HANDLE. */
typedef struct lx_array_handle* lx_array;

typedef struct lx_arrays {
  const lx_array* items;
  lx_dim_t count;
} lx_arrays;

/* A shape, a list of axes, or the index of an element. */
typedef struct lx_dims {
  const lx_dim_t* items;
  lx_dim_t count;
} lx_dims;

/* start:stop:step, as in Python. Each may be LX_NONE. */
typedef struct lx_range {
  lx_dim_t start;
  lx_dim_t stop;
  lx_dim_t step;
} lx_range;

typedef int32_t lx_subscript_kind;
enum {
  LX_SUBSCRIPT_INDEX = 0,    /* picks position range.start, and drops the axis */
  LX_SUBSCRIPT_RANGE = 1,    /* keeps the positions in range */
  LX_SUBSCRIPT_NEW_AXIS = 2, /* adds an axis of extent 1 */
  LX_SUBSCRIPT_ELLIPSIS = 3  /* keeps the axes that the other subscripts leave over */
};

typedef struct lx_subscript {
  lx_subscript_kind kind;
  lx_range range;
} lx_subscript;

typedef struct lx_subscripts {
  const lx_subscript* items;
  lx_dim_t count;
} lx_subscripts;

typedef int32_t lx_kind;
enum {
  LX_KIND_NONE = 0,
  LX_KIND_BOOL = 1, /* in as.integer; nonzero is true */
  LX_KIND_INT = 2,
  LX_KIND_UINT = 3,
  LX_KIND_FLOAT = 4,
  LX_KIND_ARRAY = 5,
  LX_KIND_ARRAYS = 6,
  LX_KIND_DIMS = 7,
  LX_KIND_RANGE = 8,
  LX_KIND_SUBSCRIPTS = 9,
  LX_KIND_DEVICE = 10
};

/* A tagged value. It borrows what it points to. */
typedef struct lx_value {
  lx_kind kind;
  union {
    lx_range range;
    int64_t integer;
    uint64_t unsigned_integer;
    double real;
    lx_array array;
    lx_arrays arrays;
    lx_dims dims;
    lx_subscripts subscripts;
    lx_device device;
  } as;
} lx_value;

/* The code that stands for a missing value in an integer array. */
typedef struct lx_missing {
  lx_value code; /* none, or an integer (int, or uint for uint64) that the dtype holds */
  bool logical;  /* the other elements are truth values, 0 or 1; ignored without a code */
} lx_missing;

typedef int32_t lx_load_mode;
enum {
  LX_LOAD_COPY = 0,        /* read the file into memory */
  LX_LOAD_MAP = 1,         /* map it, read-only */
  LX_LOAD_MAP_WRITABLE = 2 /* map it; writes reach the file */
};

/* One of the arrays in a file. Those that a file leaves unnamed are arr_0, arr_1 and so on. */
typedef struct lx_member {
  const char* name;
  lx_array array;
} lx_member;

/* What a file says of one of its arrays. */
typedef struct lx_member_info {
  const char* name;
  lx_dtype dtype; /* as a load gives it; LX_NO_DTYPE if it cannot be read */
  lx_dims shape;  /* its count is LX_NONE if it cannot be read */
  lx_dims chunks; /* the shape of a chunk; its count is LX_NONE if the file has none */
  lx_missing missing;
  const char* refusal; /* why it cannot be read, or NULL */
} lx_member_info;

/* A list of UTF-8 strings. As an option, it is not given if its count is LX_NONE. */
typedef struct lx_texts {
  const char* const* items;
  lx_dim_t count;
} lx_texts;

/* Whether a table of text has some part, such as a header. */
typedef int32_t lx_presence;
enum { LX_DETECT = 0, LX_ABSENT = 1, LX_PRESENT = 2 };

typedef struct lx_metadata_entry {
  const char* key;
  const char* value;
} lx_metadata_entry;

/* The __metadata__ of a safetensors file, in UTF-8. Arrays that are loaded from the file carry it,
 * as do their views. Where its count is LX_NONE, a save writes all that its arrays carry, but for
 * keys on which they differ. */
typedef struct lx_metadata {
  const lx_metadata_entry* items;
  lx_dim_t count;
} lx_metadata;

static inline lx_device lx_cpu(void) {
  const lx_device device = {LX_CPU, 0};
  return device;
}

static inline lx_device lx_no_device(void) {
  const lx_device device = {LX_NO_DEVICE, 0};
  return device;
}

static inline lx_dims lx_dims_of(const lx_dim_t* items, lx_dim_t count) {
  const lx_dims dims = {items, count};
  return dims;
}

static inline lx_value lx_none(void) {
  const lx_value value = {LX_KIND_NONE, {{0, 0, 0}}};
  return value;
}

static inline lx_missing lx_no_missing(void) {
  const lx_missing missing = {{LX_KIND_NONE, {{0, 0, 0}}}, false};
  return missing;
}

static inline lx_texts lx_texts_of(const char* const* items, lx_dim_t count) {
  const lx_texts texts = {items, count};
  return texts;
}

static inline lx_metadata lx_carried_metadata(void) {
  const lx_metadata metadata = {NULL, LX_NONE};
  return metadata;
}

#define LX_DEFINE_VALUE(function, type, tag, member) \
  static inline lx_value function(type content) {    \
    lx_value value = lx_none();                      \
    value.kind = tag;                                \
    value.as.member = content;                       \
    return value;                                    \
  }

LX_DEFINE_VALUE(lx_bool, bool, LX_KIND_BOOL, integer)
LX_DEFINE_VALUE(lx_int, int64_t, LX_KIND_INT, integer)
LX_DEFINE_VALUE(lx_uint, uint64_t, LX_KIND_UINT, unsigned_integer)
LX_DEFINE_VALUE(lx_float, double, LX_KIND_FLOAT, real)
LX_DEFINE_VALUE(lx_array_value, lx_array, LX_KIND_ARRAY, array)
LX_DEFINE_VALUE(lx_arrays_value, lx_arrays, LX_KIND_ARRAYS, arrays)
LX_DEFINE_VALUE(lx_dims_value, lx_dims, LX_KIND_DIMS, dims)
LX_DEFINE_VALUE(lx_range_value, lx_range, LX_KIND_RANGE, range)
LX_DEFINE_VALUE(lx_subscripts_value, lx_subscripts, LX_KIND_SUBSCRIPTS, subscripts)
LX_DEFINE_VALUE(lx_device_value, lx_device, LX_KIND_DEVICE, device)

#undef LX_DEFINE_VALUE

#endif
