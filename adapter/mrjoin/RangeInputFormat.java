package mrjoin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.security.TokenCache;

/**
 * Gives each task the ranges of files that the driver chose for it, byte for byte. The job's one input is the list of
 * splits. A task gets the record "range" with the driver's label, then records "bytes", and so on for each range.
 * A range that is marked "asked" has no bytes of its own: the task asks for any of its file's, until it is done.
 */
public final class RangeInputFormat implements InputFormat<BytesWritable, BytesWritable> {
  private static final int STRIDE = FileRange.FIELDS + 2;
  private static final int RECORD_BYTES = 1 << 18;

  @Override
  public InputSplit[] getSplits(JobConf job, int wanted) throws IOException {
    Path list = FileInputFormat.getInputPaths(job)[0];
    Map<String, Path> onEachFileSystem = new HashMap<>();
    try (DataInputStream in = new DataInputStream(new BufferedInputStream(list.getFileSystem(job).open(list)))) {
      Split[] splits = new Split[(int) Fields.read(in).number(0)];
      List<FileRange> longestRanges = new ArrayList<>();
      for (int index = 0; index < splits.length; index++) {
        Split split = splits[index] = new Split();
        split.readFields(in);
        FileRange longest = null;
        for (int at = 0; at < split.fields.size(); at += STRIDE) {
          FileRange range = new FileRange(split.fields, at);
          onEachFileSystem.put(range.path.toUri().getScheme() + ":" + range.path.toUri().getAuthority(), range.path);
          if (longest == null || range.length > longest.length) longest = range;
        }
        longestRanges.add(longest);
      }
      List<String[]> hosts = SplitHosts.of(longestRanges, job);
      for (int index = 0; index < splits.length; index++) splits[index].hosts = hosts.get(index);
      TokenCache.obtainTokensForNamenodes(job.getCredentials(), onEachFileSystem.values().toArray(new Path[0]), job);
      return splits;
    }
  }

  @Override
  public RecordReader<BytesWritable, BytesWritable> getRecordReader(InputSplit split, JobConf job, Reporter reporter) {
    return new Reader((Split) split, job);
  }

  public static final class Split implements InputSplit {
    private Fields fields;
    private String[] hosts = {};

    @Override
    public long getLength() {
      long length = 0;
      for (int at = 0; at < fields.size(); at += STRIDE) length += new FileRange(fields, at).length;
      return length;
    }

    @Override
    public String[] getLocations() {
      return hosts;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      fields.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      fields = Fields.read(in);
    }
  }

  private static final class Reader implements RecordReader<BytesWritable, BytesWritable> {
    private final Fields fields;
    private final long length;
    private final JobConf job;
    private final ReadRequests requests;
    private FileRange range;
    private int at;
    private boolean isAsked;
    private long position;

    Reader(Split split, JobConf job) {
      fields = split.fields;
      length = split.getLength();
      this.job = job;
      requests = ReadRequests.of(job);
    }

    @Override
    public boolean next(BytesWritable key, BytesWritable value) throws IOException {
      if (requests.hasEnded()) return false;
      if (range != null && range.left > 0) return nextBytes(key, value);
      close();
      if (isAsked) {
        String request = requests.take();
        if (!request.equals(ReadRequests.DONE)) {
          String[] numbers = request.split(" ");
          range = new FileRange(fields, at - STRIDE, Long.parseLong(numbers[0]), Long.parseLong(numbers[1]));
          return nextBytes(key, value);
        }
      }
      if (at == fields.size() || requests.hasEnded()) return false;
      isAsked = fields.text(at + FileRange.FIELDS + 1).equals("asked");
      range = isAsked ? null : new FileRange(fields, at);
      set(key, "range");
      set(value, fields.text(at + FileRange.FIELDS));
      at += STRIDE;
      return true;
    }

    private boolean nextBytes(BytesWritable key, BytesWritable value) {
      try {
        value.setSize(range.read(job, value.getBytes()));
        position += value.getLength();
        set(key, "bytes");
      } catch (IOException error) {
        // Thrown here, it would close the task's input, and the task would complain of a row that is cut short.
        set(key, Failures.kindOf(error));
        set(value, Failures.reasonOf(error));
        range.left = 0;
        isAsked = false;
        at = fields.size();
      }
      return true;
    }

    private static void set(BytesWritable writable, String text) {
      byte[] bytes = text.getBytes(UTF_8);
      writable.set(bytes, 0, bytes.length);
    }

    @Override
    public BytesWritable createKey() {
      return new BytesWritable();
    }

    @Override
    public BytesWritable createValue() {
      return new BytesWritable(new byte[RECORD_BYTES]);
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public float getProgress() {
      return position >= length ? 1 : (float) position / length;
    }

    @Override
    public void close() throws IOException {
      if (range != null) range.close();
    }
  }
}
