package mrjoin;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.MessageDigest;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.crypto.KeyGenerator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * The driver's one JVM. It answers requests on a connection of its own, since launchers and JVMs print to stdout. When
 * the connection ends, however the driver did, it kills the jobs that still run and removes the temporary files.
 */
public final class Client {
  private static final int THREADS = 8;

  private final Configuration conf;
  private final FileRequests files;
  private final Map<String, Tool> jobs = new ConcurrentHashMap<>();

  private Client(Configuration conf) {
    this.conf = conf;
    // HDFS would start a thread that waits in native code, and a JVM waits 300 ms for such a thread before it exits.
    // That thread only serves shared memory for short-circuit reads, which tasks still get.
    Configuration own = new Configuration(conf);
    own.setInt("dfs.short.circuit.shared.memory.watcher.interrupt.check.ms", 0);
    files = new FileRequests(own);
  }

  /**
   * Standard input has the driver's port, two secrets, and the names and values of properties. Any user of the machine can
   * listen on a port or connect to one. So this JVM greets the driver with the first secret, and obeys it only if it answers
   * with the second.
   */
  public static void main(String[] none) throws Exception {
    Fields invitation = Fields.read(new DataInputStream(System.in));
    Configuration conf = new Configuration();
    for (int at = 3; at < invitation.size(); at += 2) conf.set(invitation.text(at), invitation.text(at + 1));
    Socket socket = new Socket(Proxy.NO_PROXY);
    socket.connect(new InetSocketAddress("127.0.0.1", (int) invitation.number(0)));
    socket.setTcpNoDelay(true);
    socket.getOutputStream().write(invitation.bytes(1));
    byte[] answer = new byte[invitation.bytes(2).length];
    new DataInputStream(socket.getInputStream()).readFully(answer);
    if (!MessageDigest.isEqual(answer, invitation.bytes(2))) throw new IOException("another program has the driver's port");
    new Client(conf).serve(socket);
    System.exit(0);
  }

  private void serve(Socket socket) throws Exception {
    DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      while (true) {
        Fields request = Fields.read(in);
        threads.submit(() -> reply(request, out));
      }
    } catch (IOException ended) {
      // A job that is on its way in can be killed only once it is there.
      threads.shutdown();
      threads.awaitTermination(30, TimeUnit.SECONDS);
      threads.shutdownNow();
      threads.awaitTermination(5, TimeUnit.SECONDS);
    }
    try {
      for (Tool job : jobs.values()) ((Closeable) job).close();
    } finally {
      files.close();
    }
  }

  /** A request is an id, a verb and arguments. A reply is the id, "ok" or a kind of failure, and the answer. */
  private Void reply(Fields request, DataOutputStream out) throws IOException {
    Fields reply = new Fields().add(request.text(0), "ok");
    try {
      String verb = request.text(1);
      if (verb.equals("submit")) submit(request);
      else if (verb.equals("warmUp")) warmUp();
      else if (verb.equals("status")) reply.add((Object[]) ((Callable<?>) jobs.get(request.text(2))).call());
      else if (verb.equals("kill")) ((Closeable) jobs.remove(request.text(2))).close();
      else files.answer(request, reply);
    } catch (Throwable error) {
      // A job's failure is about no file that the driver could name.
      String kind = jobs.containsKey(request.text(2)) ? "failed" : Failures.kindOf(error);
      reply = new Fields().add(request.text(0), kind, Failures.reasonOf(error));
    }
    synchronized (out) {
      reply.write(out);
      out.flush();
    }
    return null;
  }

  /** Loads what submitting a job needs, while the driver is still reading its tables. It reaches no server. */
  private void warmUp() throws Exception {
    JobConf job = new JobConf(conf);
    new JobClient(job).close();
    job.writeXml(new IOUtils.NullOutputStream());
    KeyGenerator.getInstance("HmacSHA1").generateKey();
  }

  /** The arguments are a name to ask about the job by, the streaming jar, and what `hadoop jar` would pass to it. */
  private void submit(Fields request) throws Exception {
    URL own = Client.class.getProtectionDomain().getCodeSource().getLocation();
    URL[] jars = {own, new File(request.text(3)).toURI().toURL()};
    // Streaming is not on Hadoop's class path, so the class that extends it needs a loader that has both.
    ClassLoader loader = new URLClassLoader(jars, Configuration.class.getClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    Tool job = (Tool) loader.loadClass("mrjoin.StreamingJob").getConstructor().newInstance();
    String[] arguments = new String[request.size() - 4];
    for (int at = 0; at < arguments.length; at++) arguments[at] = request.text(at + 4);
    jobs.put(request.text(2), job);
    // A copy, as a new one would parse Hadoop's files again.
    Configuration jobConf = new Configuration(conf);
    jobConf.setClassLoader(loader);
    if (ToolRunner.run(jobConf, job, arguments) != 0) throw new IOException("Streaming refused its options");
  }
}
