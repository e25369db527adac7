/**
 * N-dimensional arrays with {@code long} shapes, kept outside the Java heap. Start at {@link
 * org.longaxis.NDArray}.
 *
 * <p>A null argument throws {@link NullPointerException}, and anything else that the library
 * refuses throws a {@link org.longaxis.LongaxisException}.
 */
package org.longaxis;
