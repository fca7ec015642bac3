package mrjoin;

import static org.apache.hadoop.mapreduce.MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS;
import static org.apache.hadoop.mapreduce.MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS;
import static org.apache.hadoop.mapreduce.MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS;
import static org.apache.hadoop.mapreduce.MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobStatus;
import org.apache.hadoop.mapred.TaskCompletionEvent;
import org.apache.hadoop.streaming.StreamJob;

/** Hadoop Streaming's own main class, but asked for the job's state, so that no log has to be read. */
public final class StreamingJob extends StreamJob implements Callable<String[]>, Closeable {
  private static final long STATUS_NANOS = TimeUnit.SECONDS.toNanos(1);

  private int eventsSeen;
  private JobStatus status;
  private long statusTime;
  private volatile boolean ended;

  /** With no -file to add, Streaming's jar is the job's as it is. */
  @Override
  protected String packageJobJar() {
    return null;
  }

  @Override
  public int submitAndMonitorJob() throws IOException {
    putFirst("mrjoin.task.java.opts", MAPRED_MAP_ADMIN_JAVA_OPTS, DEFAULT_MAPRED_ADMIN_JAVA_OPTS);
    putFirst("mrjoin.task.java.opts", MAPRED_REDUCE_ADMIN_JAVA_OPTS, DEFAULT_MAPRED_ADMIN_JAVA_OPTS);
    putFirst("mrjoin.am.java.opts", MR_AM_ADMIN_COMMAND_OPTS, "");
    jc_ = new JobClient(jobConf_);
    running_ = jc_.submitJob(jobConf_);
    return 0;
  }

  /** Of two options that differ, a JVM obeys the later, so whatever the site or the user has set still holds. */
  private void putFirst(String own, String property, String stock) {
    String site = jobConf_.getRaw(property);
    jobConf_.set(property, jobConf_.get(own, "") + " " + (site == null ? stock : site));
  }

  /** The job's id, state, progress in map and reduce, and why it failed; then why each further attempt did. */
  @Override
  public String[] call() throws IOException {
    String id = running_.getID().toString();
    boolean isDue = status == null || System.nanoTime() - statusTime > STATUS_NANOS;
    try {
      if (isCommitted()) return succeeded(id);
      if (isDue) status = running_.getJobStatus();
    } catch (IOException error) {
      // With the history server down, nobody answers for a job that has just ended.
      if (isCommitted()) return succeeded(id);
      throw error;
    }
    ended = status.isJobComplete();
    List<String> answer = new ArrayList<>(Arrays.asList(id, status.getState().name()));
    answer.addAll(Arrays.asList("" + status.getMapProgress(), "" + status.getReduceProgress(), status.getFailureInfo()));
    if (isDue) statusTime = System.nanoTime();
    if (isDue && status.getRunState() != JobStatus.SUCCEEDED) addFailedAttempts(answer);
    return answer.toArray(new String[0]);
  }

  /** The output is whole once it has its mark. The app master says so only after it has filed the job's history. */
  private boolean isCommitted() throws IOException {
    Path mark = new Path(output_, "_SUCCESS");
    return mark.getFileSystem(jobConf_).exists(mark);
  }

  private String[] succeeded(String id) {
    ended = true;
    return new String[] {id, "SUCCEEDED", "1", "1", ""};
  }

  private void addFailedAttempts(List<String> answer) {
    try {
      for (TaskCompletionEvent[] events; (events = running_.getTaskCompletionEvents(eventsSeen)).length > 0; ) {
        eventsSeen += events.length;
        for (TaskCompletionEvent event : events) {
          if (!event.getTaskStatus().name().endsWith("FAILED")) continue;
          answer.add(String.join("\n", running_.getTaskDiagnostics(event.getTaskAttemptId())));
        }
      }
    } catch (IOException unanswered) {
      // The job's state says whether it failed. These only add the reason.
    }
  }

  /** Kills the job, and waits for its tasks to stop writing. */
  @Override
  public void close() throws IOException {
    if (running_ == null || ended) return;
    running_.killJob();
    try {
      for (int tries = 0; tries < 100 && !running_.isComplete(); tries++) Thread.sleep(100);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }
}
