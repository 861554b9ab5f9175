import es.bsc.cepbatools.extrae.Wrapper;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.Deflater;

/** Task 0 of the demo: compresses the files of a directory, and has a C++ process count their words. */
public final class TextSurvey {
  private static final int WORKERS = 3;
  private static final int MOST_FILES = 2000;
  private static final long LARGEST_FILE = 16 << 20;

  private static final int PHASE = 1000;
  private static final int FILE_SIZE = 1001;
  private static final int FILE = 1003;
  private static final long END = 0;
  private static final long LIST = 1;
  private static final long READ = 2;
  private static final long COMPRESS = 3;
  private static final long SEND = 4;
  private static final long WAIT = 5;

  private final List<Path> files = new ArrayList<>();
  private final AtomicInteger nextFile = new AtomicInteger();
  private final LongAdder bytes = new LongAdder();
  private final LongAdder compressedBytes = new LongAdder();

  private TextSurvey() {}

  private void list(Path directory) throws IOException {
    Files.walkFileTree(directory.toRealPath(), new SimpleFileVisitor<Path>() {
      @Override
      public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        if (attributes.isRegularFile() && attributes.size() <= LARGEST_FILE && Files.isReadable(file)) {
          files.add(file);
        }
        return files.size() < MOST_FILES ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
      }

      @Override
      public FileVisitResult visitFileFailed(Path file, IOException cause) {
        System.err.println("skipping " + file + ", which cannot be read");
        return FileVisitResult.CONTINUE;
      }
    });
  }

  private static long compressedSize(byte[] text) {
    Deflater deflater = new Deflater();
    deflater.setInput(text);
    deflater.finish();
    byte[] discarded = new byte[8192];
    while (!deflater.finished()) {
      deflater.deflate(discarded);
    }
    long size = deflater.getBytesWritten();
    deflater.end();
    return size;
  }

  private Void work(WordCounter counter) throws IOException {
    for (int id = nextFile.incrementAndGet(); id <= files.size(); id = nextFile.incrementAndGet()) {
      Path file = files.get(id - 1);
      Wrapper.defineEventType(FILE, "File", new long[] {id}, new String[] {file.toString()});
      Wrapper.nEvent(new int[] {FILE, PHASE}, new long[] {id, READ});
      byte[] text = Files.readAllBytes(file);
      bytes.add(text.length);
      Wrapper.nEvent(new int[] {PHASE, FILE_SIZE}, new long[] {COMPRESS, text.length});
      compressedBytes.add(compressedSize(text));
      Wrapper.Event(PHASE, SEND);
      counter.submit(id, text);
      Wrapper.nEvent(new int[] {PHASE, FILE}, new long[] {END, END});
    }
    return null;
  }

  private static <T> FutureTask<T> start(String name, Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  private void run(String counterProgram, Path directory) throws IOException, InterruptedException, ExecutionException {
    Wrapper.Event(PHASE, LIST);
    list(directory);
    Wrapper.Event(PHASE, WAIT);
    WordCounter counter = new WordCounter(counterProgram);
    FutureTask<Long> words = start("collector", counter::collectWords);
    List<FutureTask<Void>> workers = new ArrayList<>();
    for (int number = 1; number <= WORKERS; number++) {
      workers.add(start("worker " + number, () -> work(counter)));
    }
    for (FutureTask<Void> worker : workers) {
      worker.get();
    }
    counter.finish();
    System.out.printf("%s: %d files, %d bytes, %d words; %d bytes when compressed%n", directory, files.size(),
        bytes.sum(), words.get(), compressedBytes.sum());
    Wrapper.Event(PHASE, END);
  }

  /** Takes the path of word_counter, and a directory. */
  public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
    Wrapper.SetTaskID(0);
    Wrapper.SetNumTasks(2);
    Wrapper.Init();
    Wrapper.defineEventType(PHASE, "Phase", new long[] {END, LIST, READ, COMPRESS, SEND, WAIT},
        new String[] {"End", "List files", "Read", "Compress", "Send", "Wait for workers"});
    Wrapper.defineEventType(FILE_SIZE, "Bytes in the file", null, null);
    new TextSurvey().run(arguments[0], Paths.get(arguments[1]));
    Wrapper.Fini();
  }
}
