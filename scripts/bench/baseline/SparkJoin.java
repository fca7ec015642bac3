import java.util.Map;
import java.util.StringJoiner;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;

/**
 * A yardstick of the benchmark: one query in Spark SQL, on the tables l and r, with every column of a text file as
 * text. Unlike the spark-sql command it starts no metastore, and unlike PySpark no Python. It is no part of mrjoin.
 *
 * <p>Usage: spark-submit --class SparkJoin JAR LEFT COLUMNS RIGHT COLUMNS OUTPUT tsv|csv|parquet QUERY, where
 * CSV has a header
 */
public class SparkJoin {
  public static void main(String[] args) {
    boolean isCsv = args[5].equals("csv");
    String format = args[5].equals("parquet") ? "parquet" : "csv";
    Map<String, String> dialect = isCsv ? Map.of("escape", "\"") : Map.of("sep", "\t", "quote", "");
    SparkSession spark = SparkSession.builder().appName("Spark SQL join").getOrCreate();
    for (int table = 0; table < 2; table++) {
      StringJoiner schema = new StringJoiner(", ");
      for (String column : args[2 * table + 1].split(",")) schema.add(column + " STRING");
      DataFrameReader reader = spark.read().format(format);
      if (format.equals("csv")) reader.options(dialect).option("header", isCsv).schema(schema.toString());
      reader.load(args[2 * table]).createOrReplaceTempView(table == 0 ? "l" : "r");
    }
    spark.sql(args[6]).write().options(dialect)
        .option("ignoreLeadingWhiteSpace", false)
        .option("ignoreTrailingWhiteSpace", false)
        .format(format)
        .save(args[4]);
    spark.stop();
  }
}
