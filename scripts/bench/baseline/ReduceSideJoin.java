import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * The benchmark's yardstick: a plain inner join of two TSV tables on their first columns. It works on bytes
 * and reuses its buffers, as a careful author would. It is no part of mrjoin.
 *
 * <p>Usage: hadoop jar baseline.jar ReduceSideJoin LEFT RIGHT OUTPUT REDUCERS
 */
public class ReduceSideJoin {
  private static final byte LEFT = 'L';
  private static final byte RIGHT = 'R';

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJobName("reduce-side join");
    job.setJarByClass(ReduceSideJoin.class);
    MultipleInputs.addInputPath(job, new Path(args[0]), TextInputFormat.class, LeftMapper.class);
    MultipleInputs.addInputPath(job, new Path(args[1]), TextInputFormat.class, RightMapper.class);
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    job.setNumReduceTasks(Integer.parseInt(args[3]));
    job.setReducerClass(JoinReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }

  private abstract static class TaggingMapper extends Mapper<LongWritable, Text, Text, Text> {
    private final byte[] tag;
    private final Text key = new Text();
    private final Text taggedRow = new Text();

    TaggingMapper(byte tag) {
      this.tag = new byte[] {tag};
    }

    @Override
    protected void map(LongWritable offset, Text row, Context context) throws IOException, InterruptedException {
      byte[] bytes = row.getBytes();
      int keyEnd = 0;
      while (keyEnd < row.getLength() && bytes[keyEnd] != '\t') keyEnd++;
      key.set(bytes, 0, keyEnd);
      taggedRow.set(tag, 0, 1);
      taggedRow.append(bytes, 0, row.getLength());
      context.write(key, taggedRow);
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

  public static class JoinReducer extends Reducer<Text, Text, Text, Text> {
    private final List<Text> leftRows = new ArrayList<>();
    private final List<Text> rightRows = new ArrayList<>();

    @Override
    protected void reduce(Text key, Iterable<Text> taggedRows, Context context)
        throws IOException, InterruptedException {
      leftRows.clear();
      rightRows.clear();
      for (Text taggedRow : taggedRows) {
        // Hadoop reuses the value, so it has to be copied.
        Text row = new Text();
        row.set(taggedRow.getBytes(), 1, taggedRow.getLength() - 1);
        (taggedRow.getBytes()[0] == LEFT ? leftRows : rightRows).add(row);
      }
      for (Text left : leftRows) {
        for (Text right : rightRows) context.write(left, right);
      }
    }
  }
}
