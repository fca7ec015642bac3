package mrjoin;

import java.io.FileNotFoundException;
import java.nio.file.AccessDeniedException;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;

/** Turns an exception into what Node words its message from: a kind, and Hadoop's own reason. */
final class Failures {
  static String kindOf(Throwable thrown) {
    Throwable error = thrown instanceof RemoteException ? ((RemoteException) thrown).unwrapRemoteException() : thrown;
    if (error instanceof FileRange.ChangedException) return "changed";
    if (error instanceof FileNotFoundException) return "missing";
    if (error instanceof FileAlreadyExistsException) return "exists";
    if (error instanceof AccessControlException || error instanceof AccessDeniedException) return "denied";
    return "failed";
  }

  /** A server's exception has its stack in its message, so only the first line is kept. */
  static String reasonOf(Throwable error) {
    String reason = error.getMessage() == null || error instanceof Error ? error.toString() : error.getMessage();
    return reason.trim().split("\n", 2)[0];
  }
}
