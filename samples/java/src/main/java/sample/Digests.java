package sample;

import io.extraesdk.Counter;
import io.extraesdk.EnumType;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;
import io.extraesdk.Track;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the SHA-256 of each file under a directory, working on four threads. */
public final class Digests {
  private enum Phase { LIST, SUBMIT, PRINT }

  private static final EnumType<Phase> PHASE = EnumType.of(Phase.class);
  private static final Region READ = Region.named("read");
  private static final Region HASH = Region.named("hash");
  private static final Counter SIZE = Counter.named("File size", "bytes");
  private static final Counter DONE = Counter.named("Done", "%");
  private static final Track PROGRESS = Track.named("Progress");

  private Digests() {}

  public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
    PHASE.set(Phase.LIST);
    List<Path> files;
    try (Stream<Path> all = Files.walk(Paths.get(arguments.length > 0 ? arguments[0] : "."))) {
      files = all.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
    }

    PHASE.set(Phase.SUBMIT);
    // Each task gets a region, and an arrow from here to the thread that runs it.
    ExecutorService pool = Tracer.wrap("digest", Executors.newFixedThreadPool(4));
    List<Future<String>> lines = new ArrayList<>();
    for (Path file : files) {
      lines.add(pool.submit(() -> digest(file) + "  " + file));
    }
    pool.shutdown();

    PHASE.set(Phase.PRINT);
    for (int index = 0; index < lines.size(); index++) {
      System.out.println(lines.get(index).get());
      PROGRESS.set(DONE, 100.0 * (index + 1) / lines.size(), System.nanoTime());
    }
    PHASE.end();
  }

  private static String digest(Path file) throws IOException, NoSuchAlgorithmException {
    if (Tracer.isRecording()) {
      Tracer.mark(file.getFileName().toString());
    }
    byte[] content;
    try (Scope scope = READ.enter()) {
      content = Files.readAllBytes(file);
    }
    SIZE.set(content.length);
    try (Scope scope = HASH.enter()) {
      return String.format("%064x", new BigInteger(1, MessageDigest.getInstance("SHA-256").digest(content)));
    }
  }
}
