package io.extraesdk.internal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets the copies of the SDK in several class loaders write one trace. They have no class in common, so they find each
 * other through an empty thread group, which any code can look up by name and which keeps no class loader alive. Its
 * priority says whether a copy has a back end, and a copy that records in Java alone offers itself as a subgroup.
 */
public final class Copies {
  /**
   * Held while a back end is chosen, and while a run in Java alone starts or ends. The JVM has one object for each
   * literal, whatever the class loader. The agent takes the exceptions of its holder not to be the program's.
   */
  public static final Object LOCK = "extrae: the lock of all copies of the SDK";

  private static final int WITHDRAWN = Thread.MIN_PRIORITY + 1;
  private static final String GROUP_NAME = "extrae-sdk";
  // Null if a security manager forbids it.
  private static final ThreadGroup GROUP = findGroup();
  private static Offer offer;

  private Copies() {}

  /** It costs one read of memory. */
  static boolean hasBackend() {
    return GROUP != null && GROUP.getMaxPriority() == Thread.MIN_PRIORITY;
  }

  /** Makes the other copies load a back end at their next call. */
  static void announce() {
    setPriority(Thread.MIN_PRIORITY);
  }

  /** Whether a copy has recorded in Java alone, and has been left to go with its class loader. */
  public static boolean isWithdrawn() {
    return GROUP != null && GROUP.getMaxPriority() == WITHDRAWN;
  }

  /** As {@link #announce}, and it is to be this one. The caller holds the lock. */
  public static void offer(Backend backend) {
    try {
      if (GROUP != null && subgroup(GROUP, offerName()) == null) {
        offer = new Offer(backend);
        announce();
      }
    } catch (SecurityException denied) {
      offer = null;
    }
  }

  /**
   * Before JDK 19 a group holds on to its subgroups, which would keep this class loader alive. An offer that another
   * copy has taken stays, so that later ones find the same back end. The caller holds the lock.
   */
  @SuppressWarnings({"deprecation", "removal"})
  public static void withdraw() {
    if (offer == null || offer.isTaken || offer.isDaemon()) {
      return;
    }
    setPriority(WITHDRAWN);
    Backends.awaitOffer();
    try {
      offer.setDaemon(true);
      offer.destroy();
    } catch (SecurityException | UnsupportedOperationException kept) {
      return;
    }
  }

  /** The back end that another copy with the same interface offers, or null. */
  static Backend sharedBackend() {
    ThreadGroup found = hasBackend() ? subgroup(GROUP, offerName()) : null;
    return found instanceof InvocationHandler && found != offer ? (Backend) Proxy.newProxyInstance(
        Backend.class.getClassLoader(), new Class<?>[] {Backend.class}, new Client((InvocationHandler) found)) : null;
  }

  /** The group of the JVM's own threads, which programs neither wait for nor interrupt. */
  public static ThreadGroup systemGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }

  private static void setPriority(int priority) {
    try {
      if (GROUP != null) {
        GROUP.setMaxPriority(priority);
      }
    } catch (SecurityException denied) {
      return;
    }
  }

  private static ThreadGroup findGroup() {
    synchronized (LOCK) {
      try {
        ThreadGroup found = subgroup(systemGroup(), GROUP_NAME);
        return found != null ? found : new ThreadGroup(systemGroup(), GROUP_NAME);
      } catch (SecurityException denied) {
        return null;
      }
    }
  }

  // From JDK 19 on a group cannot be destroyed, so a withdrawn offer is also marked as a daemon.
  @SuppressWarnings({"deprecation", "removal"})
  private static ThreadGroup subgroup(ThreadGroup parent, String name) {
    try {
      ThreadGroup[] groups = new ThreadGroup[parent.activeGroupCount() + 8];
      for (int index = parent.enumerate(groups, false) - 1; index >= 0; index--) {
        if (name.equals(groups[index].getName()) && !groups[index].isDaemon()) {
          return groups[index];
        }
      }
      return null;
    } catch (SecurityException denied) {
      return null;
    }
  }

  // Releases whose interfaces differ do not find each other's.
  private static String offerName() {
    int sum = 0;
    for (Method method : Backend.class.getMethods()) {
      sum += Arrays.asList(method.getName(), method.getReturnType().getName(),
          Arrays.toString(method.getParameterTypes())).hashCode();
    }
    return Integer.toHexString(sum);
  }

  private static final class Offer extends ThreadGroup implements InvocationHandler {
    private final Backend backend;
    private final Map<String, Method> methods = new HashMap<>();
    // The first call of another copy comes under the lock.
    private boolean isTaken;

    Offer(Backend backend) {
      super(GROUP, offerName());
      this.backend = backend;
      for (Method method : Backend.class.getMethods()) {
        methods.put(method.getName(), method);
      }
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      if (!isTaken) {
        isTaken = true;
      }
      try {
        return methods.getOrDefault(method.getName(), method).invoke(backend, arguments);
      } catch (InvocationTargetException wrapped) {
        throw wrapped.getCause();
      }
    }
  }

  /** Numbers regions in the order of this copy's definitions, so those that it had before it joined keep theirs. */
  private static final class Client implements InvocationHandler {
    private final InvocationHandler server;
    private final Map<Object, Object> ours = new HashMap<>();
    private final Map<Object, Object> theirs = new ConcurrentHashMap<>();

    Client(InvocationHandler server) {
      this.server = server;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      switch (method.getName()) {
        case "defineRegion":
          return number(server.invoke(proxy, method, arguments));
        case "beginScope": case "endScope": case "beginSpan": case "integerAttribute": case "realAttribute":
        case "textAttribute": case "packedAttributes":
          arguments[1] = theirs.getOrDefault(arguments[1], 0);
          break;
        case "enter": case "leave": case "span":
          arguments[3] = theirs.getOrDefault(arguments[3], 0);
          break;
        default:
          break;
      }
      return server.invoke(proxy, method, arguments);
    }

    private synchronized Object number(Object region) {
      ours.putIfAbsent(region, ours.size() + 1);
      theirs.put(ours.get(region), region);
      return ours.get(region);
    }
  }
}
