import io.extraesdk.EnumType;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;
import java.util.ArrayDeque;
import java.util.Queue;

/** The programs of test_java_pairs.py. The argument chooses one. */
@SuppressWarnings("try")
public final class Pairs {
  private static final Region PARSE = Region.named("parse");

  // Their names have one hash code.
  private enum Aa { FIRST }

  private enum BB { SECOND }

  private Pairs() {}

  public static void main(String[] words) throws Exception {
    if (words[0].equals("enums")) {
      EnumType.of(Aa.class).set(Aa.FIRST);
      EnumType.of(BB.class).set(BB.SECOND);
    } else if (words[0].equals("pause")) {
      listedPause();
      listedResume();
      listedAfter();
    } else if (words[0].equals("overlap")) {
      overlap();
    } else if (words[0].equals("overlap-virtual")) {
      Runnable work = Pairs::overlap;
      ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work)).join();
    } else if (words[0].equals("rename")) {
      Runnable work = Pairs::rename;
      ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work)).join();
    } else {
      overflow();
    }
  }

  // More are open at once than a thread reuses.
  private static void overlap() {
    Queue<Scope> open = new ArrayDeque<>();
    for (int request = 0; request < 100; request++) {
      open.add(Tracer.region("request"));
      PARSE.enter().close();
      if (open.size() == 20) {
        open.remove().close();
      }
    }
    open.forEach(Scope::close);
  }

  private static void rename() {
    for (String name : new String[] {"idle", "busy"}) {
      Thread.currentThread().setName(name);
      Tracer.mark("renamed");
    }
  }

  private static void overflow() {
    for (int round = 0; round < 30; round++) {
      try {
        recurse(round % 3 == 2);
      } catch (StackOverflowError expected) {
        Tracer.region("later").close();
      }
    }
  }

  private static void recurse(boolean asLeaves) {
    try (Scope scope = PARSE.enter()) {
      if (!asLeaves) {
        recurse(false);
      }
    }
    recurse(true);
  }

  private static void listedPause() {
    Tracer.pause();
  }

  private static void listedResume() {
    Tracer.resume();
  }

  private static void listedAfter() {
    Tracer.mark("after");
  }
}
