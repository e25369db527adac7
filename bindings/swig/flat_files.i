/* The file calls that take a struct of options, with its fields as parameters, so that no language
 * needs typemaps for the structs. Valid C and C++. */
%inline %{
static inline lx_status flat_load(const char* path, lx_load_mode mode, lx_array* result) {
  lx_load_options options = lx_load_defaults();
  options.mode = mode;
  return lx_load(path, &options, result);
}

static inline lx_status flat_load_member(const char* path, const char* name, lx_load_mode mode,
                                         lx_array* result) {
  lx_load_options options = lx_load_defaults();
  options.mode = mode;
  options.member = name;
  return lx_load(path, &options, result);
}

static inline lx_status flat_load_all(const char* path, lx_load_mode mode, lx_member** members,
                                      lx_dim_t* count) {
  lx_load_all_options options = lx_load_all_defaults();
  options.mode = mode;
  return lx_load_all(path, &options, members, count);
}

static inline lx_status flat_load_raw(const char* path, lx_dtype dtype, lx_dims shape,
                                      lx_order order, lx_dim_t offset, lx_load_mode mode,
                                      bool big_endian, lx_array* result) {
  lx_load_raw_options options = lx_load_raw_defaults();
  options.shape = shape;
  options.order = order;
  options.offset = offset;
  options.mode = mode;
  options.big_endian = big_endian;
  return lx_load_raw(path, dtype, &options, result);
}

static inline lx_status flat_save(const char* path, lx_array x, bool compress,
                                  lx_metadata metadata) {
  lx_save_options options = lx_save_defaults();
  options.compress = compress;
  options.metadata = metadata;
  return lx_save(path, x, &options);
}

static inline lx_status flat_save_all(const char* path, const lx_member* members, lx_dim_t count,
                                      bool compress, lx_metadata metadata) {
  lx_save_all_options options = lx_save_all_defaults();
  options.compress = compress;
  options.metadata = metadata;
  return lx_save_all(path, members, count, &options);
}

static inline lx_status flat_create_file(const char* path, lx_dims shape, lx_dtype dtype,
                                         lx_order order, bool overwrite, lx_array* result) {
  lx_create_file_options options = lx_create_file_defaults();
  options.dtype = dtype;
  options.order = order;
  options.overwrite = overwrite;
  return lx_create_file(path, shape, &options, result);
}
%}
