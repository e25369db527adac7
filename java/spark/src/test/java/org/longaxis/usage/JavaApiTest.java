package org.longaxis.usage;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.longaxis.ArrayFiles;
import org.longaxis.NDArray;
import org.longaxis.Shape;
import org.longaxis.Statistic;
import org.longaxis.spark.FrameOptions;
import org.longaxis.spark.JavaShardedArray;

public class JavaApiTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private final JavaSparkContext context = new JavaSparkContext(Cluster.context());

  /** 0 to 9, in five rows. */
  private final JavaShardedArray x =
      JavaShardedArray.generate(
          context,
          Shape.of(5, 2),
          2,
          (shape, at) -> NDArray.arange(shape.size()).add(at).reshape(shape));

  @Test
  public void reductionsTakeAxesAndAMissingValue() {
    assertEquals(45, x.sum().getLong());
    assertLongs(x.sum(0), 20, 25);
    assertEquals(4.5, x.mean().getDouble(), 0);
    assertEquals(8.25, x.var().getDouble(), 1e-14);
    assertEquals(10, x.var(new long[] {0}, 1).getDouble(0), 1e-14);
    assertLongs(x.skipping(0).min(0), 2, 1);
    assertEquals(8, x.skipping(9).max().getLong());
    assertEquals(1, x.skipping(0L).argmin().getLong());
    assertEquals(9, x.skipping(Double.NaN).argmax().getLong());
  }

  @Test
  public void selectionsAndHistogramsGiveJavasRecords() {
    assertLongs(x.topk(1).values(), 1, 3, 5, 7, 9);
    assertLongs(x.topk(1, 0, true).indices(), 4, 4);
    assertLongs(x.topkFlat(2, false).indices(), 0, 1);
    assertLongs(x.histogram(2).counts(), 5, 5);
    assertLongs(x.histogram(2, 0, 3).counts(), 2, 2);
    assertLongs(x.histogram(NDArray.of(new long[] {1, 2, 4})).counts(), 1, 3);
  }

  @Test
  public void transformationsTakeLambdas() {
    NDArray weights = NDArray.of(new long[] {10, 1});
    assertLongs(x.matmul(weights).slice(1, 3).collect(), 23, 45);
    assertLongs(x.map(part -> part.multiply(weights)).sum(0), 200, 25);
    assertLongs(x.mapWithOffset((part, offset) -> part.add(offset)).max(0), 12, 13);
    assertLongs(x.flatMap(part -> part.maskSelect(part.greater(6))).cumsum().collect(), 7, 15, 24);
    assertLongs(x.cumsum(0, true).slice(0, 1).collect(), 20, 25);
    assertEquals(285, x.zip(x, (a, b) -> a.multiply(b)).sum().getLong());
    JavaShardedArray last = x.slice(4, 5);
    assertEquals(8, last.multiply(last).subtract(last).add(last).divide(last).min().getLong());
    assertEquals(List.of(0L, 2L, 4L), x.toRDD((part, offset) -> offset).collect());
  }

  @Test
  public void arraysComeFromRddsAndFiles() throws IOException {
    var arrays = context.parallelize(List.of(1, 2), 2).map(size -> NDArray.arange(size));
    Path saved = folder.newFolder().toPath().resolve("x");
    JavaShardedArray.fromRDD(arrays).save(saved);
    JavaShardedArray loaded = JavaShardedArray.load(context, saved);
    assertArrayEquals(new long[] {0, 1, 3}, loaded.offsets());
    assertLongs(loaded.collect(), 0, 0, 1);

    Path grid = saved.resolveSibling("grid.zarr");
    ArrayFiles.saveAll(grid, Map.of("a", NDArray.arange(4).reshape(2, 2)));
    assertLongs(JavaShardedArray.loadMember(context, "file:" + grid, "a").sum(0), 2, 4);
    JavaShardedArray.loadTransposed(context, "file:" + grid).save("file:" + saved + "2");
    assertLongs(JavaShardedArray.load(context, "file:" + saved + "2").sum(0), 1, 5);
  }

  @Test
  public void analysesRunOnDataFrames() {
    SparkSession spark = Cluster.session();
    var frame = spark.range(0, 4, 1, 2).selectExpr("id", "3 * id a", "4 * id b", "id % 2 odd");
    var options = new FrameOptions().id("id");
    var points = JavaShardedArray.fromDataFrame(frame, options.columns("a", "b"));
    var keys = JavaShardedArray.fromDataFrame(frame, options.column("odd")).reshard(3).persist();
    assertLongs(points.reduceBy(keys, Statistic.SUM), 6, 8, 12, 16);
    assertArrayEquals(new double[] {15, 20, 20, 80 / 3.0}, points.cov().toDoubleArray(), 1e-13);
    assertLongs(points.nearest(NDArray.of(new long[] {7, 8}), 2).indices(), 2, 3);
    var parts = points.truncatedSvd(1);
    assertArrayEquals(new double[] {0.6, 0.8}, parts.vt().toDoubleArray(), 1e-15);
    var last = parts.u().toDataFrame(spark, List.of("u")).where("id = 3").first();
    assertEquals(15, last.getDouble(1) * parts.s().getDouble(0), 1e-13);
  }

  private static void assertLongs(NDArray actual, long... expected) {
    assertArrayEquals(expected, actual.toLongArray());
  }
}
