package mrjoin;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Some of a file's bytes. Reading them fails unless the file is still as it was when it was listed. */
final class FileRange implements Closeable {
  /** How many fields describe a range. */
  static final int FIELDS = 5;

  static final class ChangedException extends IOException {}

  final Path path;
  final long start;
  final long length;
  private final long size;
  private final long modified;
  private FileSystem files;
  private FSDataInputStream in;
  long left;

  FileRange(Fields fields, int at) {
    this(fields, at, fields.number(at + 3), fields.number(at + 4));
  }

  /** Another range of the same file. */
  FileRange(Fields fields, int at, long start, long length) {
    path = new Path(fields.text(at));
    size = fields.number(at + 1);
    modified = fields.number(at + 2);
    this.start = start;
    this.length = length;
    left = length;
  }

  /** Fills the buffer, or reads all that is left. Returns the count. */
  int read(Configuration conf, byte[] buffer) throws IOException {
    int count = (int) Math.min(buffer.length, left);
    try {
      if (in == null) {
        files = path.getFileSystem(conf);
        in = files.open(path, 1 << 16);
        if (start > 0) in.seek(start);
      }
      in.readFully(buffer, 0, count);
    } catch (EOFException shrunk) {
      throw new ChangedException();
    }
    left -= count;
    if (left == 0 && !isUnchanged(files.getFileStatus(path))) throw new ChangedException();
    return count;
  }

  private boolean isUnchanged(FileStatus now) {
    // An object store may give milliseconds in a listing, and whole seconds for one file.
    long time = now.getModificationTime();
    return now.getLen() == size && (time == modified || time == modified - modified % 1000);
  }

  @Override
  public void close() throws IOException {
    if (in != null) in.close();
    in = null;
  }
}
