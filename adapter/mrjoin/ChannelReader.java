package mrjoin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.streaming.PipeMapRed;
import org.apache.hadoop.streaming.io.IdentifierResolver;
import org.apache.hadoop.streaming.io.OutputReader;

/**
 * Reads a task's stdout as messages, each a channel's name and some bytes. "record" has one key for the reducers, "read"
 * asks for input, "fault" says why the task fails, and "end" that its output is whole. Any other name is that of a file in
 * the job's output, which gets the bytes as they are, and is kept only if the attempt succeeds.
 */
public final class ChannelReader extends OutputReader<Text, NullWritable> {
  /** Adds this reader to Streaming's, under the name "channels", and the writer "ranges". */
  public static final class Resolver extends IdentifierResolver {
    @Override
    public void resolve(String name) {
      super.resolve(name.equals("channels") ? KEY_ONLY_TEXT_ID : name.equals("ranges") ? RAW_BYTES_ID : name);
      if (name.equals("ranges")) setInputWriterClass(PromptWriter.class);
      if (name.equals("channels")) setOutputReaderClass(ChannelReader.class);
    }
  }

  private static final int PIECE_BYTES = 1 << 20;

  private final Map<String, OutputStream> files = new HashMap<>();
  private final Text key = new Text();
  private DataInput in;
  private JobConf job;
  private byte[] bytes = new byte[PIECE_BYTES];

  @Override
  public void initialize(PipeMapRed task) throws IOException {
    in = task.getClientInput();
    job = new JobConf(task.getConfiguration());
  }

  @Override
  public boolean readKeyValue() throws IOException {
    try {
      return readToNextKey();
    } catch (Throwable error) {
      ReadRequests.of(job).end();
      if (error instanceof EOFException) throw new IOException("the task's process ended before its output was whole", error);
      throw error;
    }
  }

  /** Returns false at the end of the task's output. */
  private boolean readToNextKey() throws IOException {
    while (true) {
      int length = readField();
      String channel = new String(bytes, 0, length, UTF_8);
      switch (channel) {
        case "record":
          length = readField();
          key.set(bytes, 0, length);
          return true;
        case "read":
          length = readField();
          ReadRequests.of(job).add(new String(bytes, 0, length, UTF_8));
          break;
        case "end":
          readField();
          for (OutputStream file : files.values()) file.close();
          ReadRequests.of(job).end();
          return false;
        case "fault":
          throw fault(readField());
        default:
          copyField(fileOf(channel));
      }
    }
  }

  private int readField() throws IOException {
    int length = in.readInt();
    if (length > bytes.length) bytes = new byte[length];
    in.readFully(bytes, 0, length);
    return length;
  }

  /** Copies a field in pieces, as a row group of Parquet may be too large for this JVM's small heap. */
  private void copyField(OutputStream file) throws IOException {
    for (int left = in.readInt(); left > 0; left -= PIECE_BYTES) {
      int length = Math.min(left, PIECE_BYTES);
      in.readFully(bytes, 0, length);
      file.write(bytes, 0, length);
    }
  }

  private OutputStream fileOf(String channel) throws IOException {
    if (!files.containsKey(channel)) {
      // The task's number goes before the name's ending, if it has one.
      String number = String.format(Locale.ROOT, "-%05d", job.getInt("mapreduce.task.partition", 0));
      String name = channel.replaceFirst("(?=\\.)|$", number);
      files.put(channel, create(new Path(FileOutputFormat.getWorkOutputPath(job), name)));
    }
    return files.get(channel);
  }

  /** A failed attempt's files are thrown away, so this one goes where the driver looks, and appears there whole. */
  private IOException fault(int length) throws IOException {
    Path folder = new Path(job.get("mrjoin.faults"));
    String attempt = job.get("mapreduce.task.attempt.id");
    Path draft = new Path(folder, "_" + attempt);
    try (OutputStream file = create(draft)) {
      file.write(bytes, 0, length);
    }
    draft.getFileSystem(job).rename(draft, new Path(folder, attempt));
    return new IOException(new String(bytes, 0, length, UTF_8));
  }

  /** An attempt that lost to a speculative one may outlive its job, and must not bring back folders that are gone. */
  private OutputStream create(Path path) throws IOException {
    Path output = FileOutputFormat.getOutputPath(job);
    FileSystem outputs = output.getFileSystem(job);
    if (outputs.exists(new Path(output, "_SUCCESS")) || !outputs.exists(output)) throw new IOException("the job has ended");
    return path.getFileSystem(job).create(path);
  }

  @Override
  public Text getCurrentKey() {
    return key;
  }

  @Override
  public NullWritable getCurrentValue() {
    return NullWritable.get();
  }

  @Override
  public String getLastOutput() {
    return null;
  }
}
