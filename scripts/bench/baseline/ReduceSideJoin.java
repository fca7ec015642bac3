import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * A yardstick of the benchmark: an inner join of two TSV tables on their first columns, through the shuffle. A key ends
 * with its side, so its left rows come first and its right rows are streamed past them. It works on bytes, reuses its
 * buffers and shuffles a key only once for each row. It is no part of mrjoin.
 *
 * <p>Usage: hadoop jar baseline.jar ReduceSideJoin [-D …] LEFT RIGHT OUTPUT
 */
public class ReduceSideJoin {
  // These sort before any byte of a key.
  private static final byte LEFT = 0;
  private static final byte RIGHT = 1;
  private static final byte[] TAB = {'\t'};

  public static void main(String[] words) throws Exception {
    Configuration settings = new Configuration();
    String[] args = new GenericOptionsParser(settings, words).getRemainingArgs();
    Job job = Job.getInstance(settings, "reduce-side join");
    job.setJarByClass(ReduceSideJoin.class);
    MultipleInputs.addInputPath(job, new Path(args[0]), TextInputFormat.class, LeftMapper.class);
    MultipleInputs.addInputPath(job, new Path(args[1]), TextInputFormat.class, RightMapper.class);
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Text.class);
    job.setPartitionerClass(KeyPartitioner.class);
    job.setReducerClass(JoinReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }

  private abstract static class TaggingMapper extends Mapper<LongWritable, Text, Text, Text> {
    private final byte[] tag;
    private final Text key = new Text();
    private final Text rest = new Text();

    TaggingMapper(byte tag) {
      this.tag = new byte[] {tag};
    }

    @Override
    protected void map(LongWritable offset, Text row, Context context) throws IOException, InterruptedException {
      byte[] bytes = row.getBytes();
      int keyEnd = 0;
      while (keyEnd < row.getLength() && bytes[keyEnd] != '\t') keyEnd++;
      key.set(bytes, 0, keyEnd);
      key.append(tag, 0, 1);
      rest.set(bytes, keyEnd, row.getLength() - keyEnd);
      context.write(key, rest);
    }
  }

  public static class LeftMapper extends TaggingMapper {
    public LeftMapper() {
      super(LEFT);
    }
  }

  public static class RightMapper extends TaggingMapper {
    public RightMapper() {
      super(RIGHT);
    }
  }

  public static class KeyPartitioner extends Partitioner<Text, Text> {
    @Override
    public int getPartition(Text key, Text rest, int reducers) {
      return Math.floorMod(WritableComparator.hashBytes(key.getBytes(), key.getLength() - 1), reducers);
    }
  }

  public static class JoinReducer extends Reducer<Text, Text, Text, NullWritable> {
    private final Text leftKey = new Text();
    /** The first `leftCount` are those of `leftKey`. The rest wait to be used again. */
    private final List<Text> leftRows = new ArrayList<>();
    private int leftCount;
    private final Text joined = new Text();

    @Override
    protected void reduce(Text key, Iterable<Text> rests, Context context) throws IOException, InterruptedException {
      byte[] bytes = key.getBytes();
      int length = key.getLength() - 1;
      if (bytes[length] == LEFT) {
        leftKey.set(bytes, 0, length);
        leftCount = 0;
        for (Text rest : rests) {
          if (leftCount == leftRows.size()) leftRows.add(new Text());
          Text row = leftRows.get(leftCount++);
          row.set(leftKey);
          row.append(rest.getBytes(), 0, rest.getLength());
        }
      } else if (leftKey.compareTo(bytes, 0, length) == 0) {
        for (Text rest : rests) {
          for (int left = 0; left < leftCount; left++) {
            joined.set(leftRows.get(left));
            joined.append(TAB, 0, 1);
            joined.append(bytes, 0, length);
            joined.append(rest.getBytes(), 0, rest.getLength());
            context.write(joined, NullWritable.get());
          }
        }
      }
    }
  }
}
