import es.bsc.cepbatools.extrae.Wrapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** The pipes to the C++ process. Each request and each answer is an arrow in the trace. */
final class WordCounter {
  private static final int ITS_TASK = 1;
  private static final int REQUEST_TAG = 1;
  private static final int ANSWER_TAG = 2;

  private final Process process;

  WordCounter(String program) throws IOException {
    process = new ProcessBuilder(program).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  synchronized void submit(long id, byte[] text) throws IOException {
    Wrapper.Comm(true, REQUEST_TAG, text.length, ITS_TASK, id);
    OutputStream requests = process.getOutputStream();
    requests.write((id + " " + text.length + "\n").getBytes(StandardCharsets.US_ASCII));
    requests.write(text);
    requests.flush();
  }

  /** Adds up the answers until the process ends. */
  long collectWords() throws IOException {
    long words = 0;
    try (BufferedReader answers =
        new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.US_ASCII))) {
      for (String line = answers.readLine(); line != null; line = answers.readLine()) {
        String[] fields = line.split(" ");
        Wrapper.Comm(false, ANSWER_TAG, line.length() + 1, ITS_TASK, Long.parseLong(fields[0]));
        words += Long.parseLong(fields[1]);
      }
    }
    return words;
  }

  void finish() throws IOException, InterruptedException {
    process.getOutputStream().close();
    if (process.waitFor() != 0) {
      throw new IOException("the word counter failed with status " + process.exitValue());
    }
  }
}
