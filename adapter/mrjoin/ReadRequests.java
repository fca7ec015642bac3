package mrjoin;

import java.io.InterruptedIOException;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.conf.Configuration;

/** The reads that a task asks for, on their way from the thread that reads its output to the one that feeds it. */
final class ReadRequests {
  /** The task wants no more of this file. */
  static final String DONE = "";

  /** A job that runs in the client has all its tasks in one JVM. */
  private static final Map<String, ReadRequests> BY_ATTEMPT = new ConcurrentHashMap<>();

  private final BlockingQueue<String> waiting = new LinkedBlockingQueue<>();
  private volatile boolean hasEnded;

  static ReadRequests of(Configuration task) {
    return BY_ATTEMPT.computeIfAbsent(task.get("mapreduce.task.attempt.id"), attempt -> new ReadRequests());
  }

  /** A start and a length, with a space between them, or else DONE. */
  void add(String request) {
    waiting.add(request);
  }

  /** Says that the task's output has ended. A task that has found its answer may end before its input does. */
  void end() {
    hasEnded = true;
    add(DONE);
  }

  boolean hasEnded() {
    return hasEnded;
  }

  String take() throws InterruptedIOException {
    try {
      return waiting.take();
    } catch (InterruptedException stopped) {
      throw new InterruptedIOException();
    }
  }
}
