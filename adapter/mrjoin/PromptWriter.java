package mrjoin;

import java.io.Flushable;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.streaming.PipeMapRed;
import org.apache.hadoop.streaming.io.RawBytesInputWriter;

/** Streaming's writer of raw bytes, but it keeps no record back, since the task may be waiting for it. */
public final class PromptWriter extends RawBytesInputWriter {
  private Flushable out;

  @Override
  public void initialize(PipeMapRed task) throws IOException {
    super.initialize(task);
    out = (Flushable) task.getClientOutput();
  }

  @Override
  public void writeValue(Writable value) throws IOException {
    super.writeValue(value);
    out.flush();
  }
}
