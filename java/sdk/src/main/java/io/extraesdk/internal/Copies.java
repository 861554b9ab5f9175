package io.extraesdk.internal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets the copies of the SDK in several class loaders write one trace. They have no class in common, so they find each
 * other through an empty thread group, which any code can look up by name and which keeps no class loader alive. Its
 * priority says whether a copy has a back end, and a copy that records in Java alone offers itself as a subgroup.
 */
public final class Copies {
  /** Held while a back end is chosen. The JVM has one object for each literal, whatever the class loader. */
  static final Object LOCK = "extrae: the lock of all copies of the SDK";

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

  /** The same, and it is to be this one. */
  @SuppressWarnings({"deprecation", "removal"})
  public static synchronized void offer(Backend backend) {
    try {
      if (GROUP != null && (offer == null || offer.isDestroyed())) {
        offer = new Offer(backend);
      }
      announce();
    } catch (SecurityException denied) {
      offer = null;
    }
  }

  /** Before JDK 19 a group holds on to its subgroups, which would keep this class loader alive. */
  @SuppressWarnings({"deprecation", "removal"})
  public static synchronized void withdraw() {
    setPriority(Thread.NORM_PRIORITY);
    try {
      if (offer != null && !offer.isDestroyed()) {
        offer.destroy();
      }
    } catch (SecurityException | UnsupportedOperationException kept) {
      return;
    }
  }

  /** The back end that a copy with the same interface offers, or null. */
  static Backend sharedBackend() {
    ThreadGroup found = hasBackend() ? subgroup(GROUP, offerName()) : null;
    return found instanceof InvocationHandler ? (Backend) Proxy.newProxyInstance(Backend.class.getClassLoader(),
        new Class<?>[] {Backend.class}, (InvocationHandler) found) : null;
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

  private static ThreadGroup subgroup(ThreadGroup parent, String name) {
    try {
      ThreadGroup[] groups = new ThreadGroup[parent.activeGroupCount() + 8];
      for (int index = parent.enumerate(groups, false) - 1; index >= 0; index--) {
        if (name.equals(groups[index].getName())) {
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

    Offer(Backend backend) {
      super(GROUP, offerName());
      this.backend = backend;
      for (Method method : Backend.class.getMethods()) {
        methods.put(method.getName(), method);
      }
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      try {
        return methods.getOrDefault(method.getName(), method).invoke(backend, arguments);
      } catch (InvocationTargetException wrapped) {
        throw wrapped.getCause();
      }
    }
  }
}
