import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Executors;

/**
 * The soak's Java server: the JDK's own, on the loopback, with a named virtual thread for each request. It prints its
 * port. A request is GET /?ID,STEPS,MILLISECONDS. For each line of input it prints the bytes of its live objects.
 */
public final class Server {
  private static final Region REQUEST = Region.named("request");
  private static final Region STEP = Region.named("step");

  private Server() {}

  private static void answer(HttpExchange exchange) throws IOException {
    String[] words = exchange.getRequestURI().getQuery().split(",");
    int steps = Integer.parseInt(words[1]);
    int milliseconds = Integer.parseInt(words[2]);
    Thread.currentThread().setName("request-" + words[0]);
    try (exchange; Scope request = REQUEST.enter().attribute("id", Long.parseLong(words[0]))) {
      for (int step = 0; step < steps; step++) {
        STEP.enter().attribute("step", step).close();
      }
      if (milliseconds > 0) {
        try (Scope query = Tracer.region("query")) {
          Thread.sleep(Duration.ofMillis(milliseconds));
        } catch (InterruptedException interruption) {
          throw new IOException(interruption);
        }
      }
      exchange.sendResponseHeaders(204, -1);
    }
  }

  public static void main(String[] arguments) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", Server::answer);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.start();
    System.out.println(server.getAddress().getPort());
    while (System.in.read() >= 0) {
      System.gc();
      System.out.println(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    }
    server.stop(0);
  }
}
