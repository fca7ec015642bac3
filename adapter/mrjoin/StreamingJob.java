package mrjoin;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobStatus;
import org.apache.hadoop.mapred.TaskCompletionEvent;
import org.apache.hadoop.streaming.StreamJob;

/** Hadoop Streaming's own main class, but asked for the job's state, so that no log has to be read. */
public final class StreamingJob extends StreamJob implements Callable<String[]>, Closeable {
  private int eventsSeen;
  private volatile boolean ended;

  @Override
  public int submitAndMonitorJob() throws IOException {
    jc_ = new JobClient(jobConf_);
    running_ = jc_.submitJob(jobConf_);
    return 0;
  }

  /** The job's id, state, progress in map and reduce, and why it failed; then why each further attempt did. */
  @Override
  public String[] call() throws IOException {
    String id = running_.getID().toString();
    JobStatus status;
    try {
      status = running_.getJobStatus();
    } catch (IOException error) {
      // With the history server down, nobody answers for a job that has ended.
      Path mark = new Path(output_, "_SUCCESS");
      if (!mark.getFileSystem(jobConf_).exists(mark)) throw error;
      ended = true;
      return new String[] {id, "SUCCEEDED", "1", "1", ""};
    }
    ended = status.isJobComplete();
    List<String> answer = new ArrayList<>(Arrays.asList(id, status.getState().name()));
    answer.addAll(Arrays.asList("" + status.getMapProgress(), "" + status.getReduceProgress(), status.getFailureInfo()));
    if (status.getRunState() != JobStatus.SUCCEEDED) addFailedAttempts(answer);
    return answer.toArray(new String[0]);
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
