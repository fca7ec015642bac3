package mrjoin;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;

/**
 * Finds the workers that hold most of a split's bytes, which YARN then prefers for its task. Each look-up is a call to
 * the NameNode, and a split may have thousands of small files. So only its longest range is looked up.
 */
final class SplitHosts {
  private static final int MOST_HOSTS = 3;
  private static final int THREADS = 16;

  /** Returns the hosts of each of these ranges, in their order. */
  static List<String[]> of(List<FileRange> ranges, Configuration conf) throws IOException {
    List<Callable<String[]>> lookUps = new ArrayList<>();
    for (FileRange range : ranges) lookUps.add(() -> range == null ? new String[0] : hostsOf(range, conf));
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      List<String[]> hosts = new ArrayList<>();
      for (Future<String[]> found : threads.invokeAll(lookUps)) hosts.add(found.get());
      return hosts;
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof IOException ? (IOException) failed.getCause() : new IOException(failed.getCause());
    } catch (InterruptedException stopped) {
      throw new IOException(stopped);
    } finally {
      threads.shutdownNow();
    }
  }

  /** A host counts if it has more than half as many of the bytes as the host that has most. */
  private static String[] hostsOf(FileRange range, Configuration conf) throws IOException {
    BlockLocation[] blocks = range.path.getFileSystem(conf).getFileBlockLocations(range.path, range.start, range.length);
    Map<String, Long> bytes = new HashMap<>();
    for (BlockLocation block : blocks == null ? new BlockLocation[0] : blocks) {
      long end = Math.min(block.getOffset() + block.getLength(), range.start + range.length);
      for (String host : block.getHosts()) bytes.merge(host, end - Math.max(block.getOffset(), range.start), Long::sum);
    }
    long most = bytes.isEmpty() ? 0 : Collections.max(bytes.values());
    return bytes.keySet().stream()
        .filter(host -> 2 * bytes.get(host) > most)
        .sorted(Comparator.comparing(host -> -bytes.get(host)))
        .limit(MOST_HOSTS)
        .toArray(String[]::new);
  }
}
