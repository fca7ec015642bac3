import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * A yardstick of the benchmark: a map-only inner join of two tables on their first columns. Each task holds one table
 * as a single array of bytes with an index of integers, and makes no object for a row. It takes a row to be a line, and
 * reads no quotes, which is enough for TPC-H's CSV. It is no part of mrjoin.
 *
 * <p>Usage: hadoop jar baseline.jar MapSideJoin [-D …] LEFT RIGHT OUTPUT tsv|csv left|right, where CSV has a header
 * and the last word says which table is held.
 */
public class MapSideJoin {
  private static final String HELD = "held";

  public static void main(String[] words) throws Exception {
    Configuration settings = new Configuration();
    String[] args = new GenericOptionsParser(settings, words).getRemainingArgs();
    boolean holdsLeft = args[4].equals("left");
    settings.setBoolean("join.csv", args[3].equals("csv"));
    settings.setBoolean("join.holds.left", holdsLeft);
    Job job = Job.getInstance(settings, "map-side join");
    job.setJarByClass(MapSideJoin.class);
    job.addCacheFile(new URI(args[holdsLeft ? 0 : 1] + "#" + HELD));
    FileInputFormat.addInputPath(job, new Path(args[holdsLeft ? 1 : 0]));
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    job.setMapperClass(JoinMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }

  public static class JoinMapper extends Mapper<LongWritable, Text, Text, NullWritable> {
    private final Text joined = new Text();
    private boolean hasHeader;
    private boolean holdsLeft;
    private byte[] separator;
    private byte[] held;
    /** Open addressing. A slot is three numbers: the key's hash, and its row's start and end. An end of 0 is free. */
    private int[] slots;
    private int mask;

    @Override
    protected void setup(Context context) throws IOException {
      hasHeader = context.getConfiguration().getBoolean("join.csv", false);
      holdsLeft = context.getConfiguration().getBoolean("join.holds.left", true);
      separator = new byte[] {(byte) (hasHeader ? ',' : '\t')};
      held = Files.readAllBytes(Paths.get(HELD));
      int rows = 1;
      for (byte sign : held) if (sign == '\n') rows++;
      mask = 4 * Integer.highestOneBit(rows) - 1;
      slots = new int[3 * (mask + 1)];
      for (int start = hasHeader ? find(held, '\n', 0, held.length) + 1 : 0, end; start < held.length; start = end + 1) {
        end = find(held, '\n', start, held.length);
        int hash = hash(held, start, find(held, separator[0], start, end));
        int slot = hash & mask;
        while (slots[3 * slot + 2] != 0) slot = (slot + 1) & mask;
        slots[3 * slot] = hash;
        slots[3 * slot + 1] = start;
        slots[3 * slot + 2] = end;
      }
    }

    @Override
    protected void map(LongWritable offset, Text row, Context context) throws IOException, InterruptedException {
      if (hasHeader && offset.get() == 0) return;
      byte[] bytes = row.getBytes();
      int keyLength = find(bytes, separator[0], 0, row.getLength());
      int hash = hash(bytes, 0, keyLength);
      for (int slot = hash & mask; slots[3 * slot + 2] != 0; slot = (slot + 1) & mask) {
        if (slots[3 * slot] != hash) continue;
        int start = slots[3 * slot + 1];
        int end = slots[3 * slot + 2];
        int heldKeyLength = find(held, separator[0], start, end) - start;
        if (WritableComparator.compareBytes(bytes, 0, keyLength, held, start, heldKeyLength) != 0) continue;
        if (holdsLeft) joined.set(held, start, end - start);
        else joined.set(row);
        joined.append(separator, 0, 1);
        if (holdsLeft) joined.append(bytes, 0, row.getLength());
        else joined.append(held, start, end - start);
        context.write(joined, NullWritable.get());
      }
    }

    private static int find(byte[] bytes, int sign, int from, int end) {
      int at = from;
      while (at < end && bytes[at] != sign) at++;
      return at;
    }

    private static int hash(byte[] bytes, int start, int end) {
      int hash = WritableComparator.hashBytes(bytes, start, end - start) * 0x9e3779b1;
      return hash ^ (hash >>> 15);
    }
  }
}
