package shop;

import io.extraesdk.Traced;
import java.util.function.IntSupplier;

/** An ordinary program for the agent to trace. */
public final class Shop {
  @interface Timed {}

  static class Item {
    Item(Object name) {
      if (name == null) {
        throw new IllegalArgumentException();
      }
    }
  }

  static final class Book extends Item {
    Book(boolean isNamed) {
      super(isNamed ? new StringBuilder("book") : null);
    }
  }

  @Traced
  static final class Till {
    void open() {}
  }

  private Shop() {}

  static synchronized double total(long count, double price) {
    IntSupplier tax = () -> 2;
    return count * price + tax.getAsInt();
  }

  static void order() {
    refuse();
  }

  static void refuse() {
    throw new IllegalStateException("sold out");
  }

  @Traced("Paying")
  static void pay() {}

  @Timed
  static void ship() {}

  public static void main(String[] arguments) throws InterruptedException {
    System.out.println(total(4, 2.5));
    try {
      order();
    } catch (IllegalStateException expected) {
      System.out.println(expected.getStackTrace()[0]);
    }
    new Book(true);
    try {
      new Book(false);
    } catch (IllegalArgumentException expected) {
      pay();
    }
    new Till().open();
    Thread courier = new Thread(Shop::ship, "courier");
    courier.start();
    courier.join();
    try {
      Integer.parseInt("x");
    } catch (NumberFormatException expected) {
      System.gc();
    }
  }
}
