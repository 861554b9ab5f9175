import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Span;
import io.extraesdk.Tracer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * An HTTP service that answers its own client in three ways. One request is slow, and the report finds it. It needs
 * JDK 21 or later.
 *
 * <pre>
 * java -cp $EXTRAE_HOME/share/java/extrae-sdk.jar -Dextrae.output=service.prv Service.java [SLOW_ID...]
 * extrae report service.prv
 * </pre>
 *
 * <p>The remainder of an id by 3 picks the way: 0 a pool of threads, 1 futures, and 2 a virtual thread.
 */
public final class Service {
  private static final int REQUESTS = 3000;
  private static final int CLIENTS = 8;
  private static final Region REQUEST = Region.named("request");
  private static final Region QUERY = Region.named("database", "query");
  private static final Region RENDER = Region.named("render");

  private final List<String> slowIds;
  private final ExecutorService workers = Tracer.wrap("task", Executors.newFixedThreadPool(4));

  private Service(List<String> slowIds) {
    this.slowIds = slowIds;
  }

  /** A request that stays on its thread, virtual or not, is a region. */
  private void answerNow(HttpExchange exchange, String way) {
    int id = idOf(exchange);
    try (Scope scope = REQUEST.enter().attribute("id", id).attribute("way", way)) {
      send(exchange, render(query(id)));
    }
  }

  /** One that moves between threads is a span. The wrapped executor makes its tasks work for that span. */
  private void answerLater(HttpExchange exchange) {
    int id = idOf(exchange);
    Span span = REQUEST.span().attribute("id", id).attribute("way", "futures");
    try (Scope scope = span.enter()) {
      span.endWith(CompletableFuture.supplyAsync(() -> query(id), workers)
          .thenApplyAsync(Service::render, workers)
          .thenAcceptAsync(page -> send(exchange, page), workers));
    }
  }

  /** Stands for a database, which has no index for one of the queries. */
  private int query(int id) {
    boolean isSlow = slowIds.contains(Integer.toString(id));
    String sql = "SELECT * FROM orders WHERE customer = " + id % 500 + (isSlow ? " OR note LIKE '%gift%'" : "");
    try (Scope scope = QUERY.enter().attribute("sql", sql)) {
      Thread.sleep(isSlow ? 2000 : 1);
      int rows = id % 7;
      scope.attribute("rows", rows);
      return rows;
    } catch (InterruptedException interrupted) {
      throw new IllegalStateException(interrupted);
    }
  }

  private static String render(int rows) {
    try (Scope scope = RENDER.enter()) {
      return "<ul>" + "<li>An order</li>".repeat(rows) + "</ul>";
    }
  }

  private static int idOf(HttpExchange exchange) {
    return Integer.parseInt(exchange.getRequestURI().getQuery());
  }

  private static void send(HttpExchange exchange, String page) {
    byte[] body = page.getBytes(StandardCharsets.UTF_8);
    try {
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      exchange.close();
    }
  }

  /** With a null executor the server's one thread calls the handler, as an event loop does. */
  private static HttpServer serve(Executor executor, HttpHandler handler) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", handler);
    server.setExecutor(executor);
    server.start();
    return server;
  }

  private static int fetch(HttpServer server, int id) throws Exception {
    InetSocketAddress address = server.getAddress();
    URI uri = new URI("http", null, address.getAddress().getHostAddress(), address.getPort(), "/", "" + id, null);
    try (InputStream page = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return page.readAllBytes().length;
    }
  }

  public static void main(String[] arguments) throws Exception {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    Service service = new Service(arguments.length > 0 ? List.of(arguments) : List.of("1729"));
    ExecutorService pool = Executors.newFixedThreadPool(4);
    ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor();
    List<HttpServer> servers = List.of(
        serve(pool, exchange -> service.answerNow(exchange, "threads")),
        serve(null, service::answerLater),
        serve(virtual, exchange -> service.answerNow(exchange, "virtual")));

    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try {
      List<Future<Integer>> sizes = new ArrayList<>();
      for (int request = 0; request < REQUESTS; request++) {
        int id = request;
        sizes.add(clients.submit(() -> fetch(servers.get(id % servers.size()), id)));
      }
      long bytes = 0;
      for (Future<Integer> size : sizes) {
        bytes += size.get();
      }
      System.out.println(REQUESTS + " requests, " + bytes + " bytes");
    } finally {
      servers.forEach(server -> server.stop(0));
      List.of(clients, pool, virtual, service.workers).forEach(ExecutorService::close);
    }
  }
}
