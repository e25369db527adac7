package org.longaxis;

import java.util.Optional;

/**
 * What a file says of one of its arrays. One that cannot be read has only a name and a refusal.
 *
 * @param name what {@link ArrayFiles#loadMember} knows it by
 * @param dtype the type of the elements, as a load gives them
 * @param shape the extents
 * @param chunks the shape of a chunk, if the file has chunks
 * @param missing the code for a missing value, if it has one
 * @param refusal why it cannot be read
 */
public record MemberInfo(
    String name,
    Optional<DType> dtype,
    Optional<Shape> shape,
    Optional<Shape> chunks,
    Optional<MissingCode> missing,
    Optional<String> refusal) {

  /** Reads item {@code i} of a list of lx_member_info. */
  static MemberInfo at(long infos, long i) {
    Optional<Shape> shape = Optional.ofNullable(CApi.info_shape(infos, i)).map(Shape::of);
    long[] missing = new long[MissingCode.WORDS];
    CApi.info_missing(infos, i, missing);
    return new MemberInfo(
        CApi.info_name(infos, i),
        shape.map(readable -> DType.values()[CApi.info_dtype(infos, i)]),
        shape,
        Optional.ofNullable(CApi.info_chunks(infos, i)).map(Shape::of),
        MissingCode.decode(missing),
        shape.isPresent() ? Optional.empty() : Optional.of(CApi.info_refusal(infos, i)));
  }
}
