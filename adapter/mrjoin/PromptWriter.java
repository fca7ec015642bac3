package mrjoin;

import java.io.Flushable;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.streaming.PipeMapRed;
import org.apache.hadoop.streaming.io.RawBytesInputWriter;

/**
 * Streaming's writer of raw bytes, but it keeps no record back, since the task may be waiting for it. It also ignores a
 * broken pipe, as a task may end before its input does. ChannelReader fails any task whose output is not whole.
 */
public final class PromptWriter extends RawBytesInputWriter {
  private Flushable out;

  @Override
  public void initialize(PipeMapRed task) throws IOException {
    super.initialize(task);
    out = (Flushable) task.getClientOutput();
  }

  @Override
  public void writeKey(Writable key) {
    try {
      super.writeKey(key);
    } catch (IOException brokenPipe) {
      // The task's output decides whether it has failed.
    }
  }

  @Override
  public void writeValue(Writable value) {
    try {
      super.writeValue(value);
      out.flush();
    } catch (IOException brokenPipe) {
      // The task's output decides whether it has failed.
    }
  }
}
