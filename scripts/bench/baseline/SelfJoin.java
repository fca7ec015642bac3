import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * A yardstick of the benchmark: each child with its grandparents, from a TSV table of children and parents. An edge is
 * shuffled under both of its names, and a name's parents come before its children, which are streamed past them. It
 * works on bytes, reuses its buffers and keeps repeated edges. It is no part of mrjoin.
 *
 * <p>Usage: hadoop jar baseline.jar SelfJoin [-D …] EDGES OUTPUT
 */
public class SelfJoin {
  // These sort before any byte of a name.
  private static final byte[] HAS_PARENT = {0};
  private static final byte[] HAS_CHILD = {1};

  public static void main(String[] words) throws Exception {
    Configuration settings = new Configuration();
    String[] args = new GenericOptionsParser(settings, words).getRemainingArgs();
    Job job = Job.getInstance(settings, "self-join");
    job.setJarByClass(SelfJoin.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    job.setMapperClass(EdgeMapper.class);
    job.setPartitionerClass(ReduceSideJoin.KeyPartitioner.class);
    job.setReducerClass(GrandparentReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }

  public static class EdgeMapper extends Mapper<LongWritable, Text, Text, Text> {
    private final Text key = new Text();
    private final Text other = new Text();

    @Override
    protected void map(LongWritable offset, Text row, Context context) throws IOException, InterruptedException {
      byte[] bytes = row.getBytes();
      int tab = 0;
      while (bytes[tab] != '\t') tab++;
      int parentLength = row.getLength() - tab - 1;
      key.set(bytes, 0, tab);
      key.append(HAS_PARENT, 0, 1);
      other.set(bytes, tab + 1, parentLength);
      context.write(key, other);
      key.set(bytes, tab + 1, parentLength);
      key.append(HAS_CHILD, 0, 1);
      other.set(bytes, 0, tab);
      context.write(key, other);
    }
  }

  public static class GrandparentReducer extends Reducer<Text, Text, Text, Text> {
    private final Text name = new Text();
    /** The first `count` are those of `name`. The rest wait to be used again. */
    private final List<Text> parents = new ArrayList<>();
    private int count;

    @Override
    protected void reduce(Text key, Iterable<Text> others, Context context) throws IOException, InterruptedException {
      int length = key.getLength() - 1;
      if (key.getBytes()[length] == HAS_PARENT[0]) {
        name.set(key.getBytes(), 0, length);
        count = 0;
        for (Text parent : others) {
          if (count == parents.size()) parents.add(new Text());
          parents.get(count++).set(parent);
        }
      } else if (name.compareTo(key.getBytes(), 0, length) == 0) {
        for (Text child : others) for (int at = 0; at < count; at++) context.write(child, parents.get(at));
      }
    }
  }
}
