import es.bsc.cepbatools.extrae.Wrapper;
import io.extraesdk.Region;
import io.extraesdk.Scope;
import io.extraesdk.Tracer;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;

/**
 * The writers of tests/system/campaign/ledger.h. The arguments are the way into the runtime (jni or virtual), a
 * shape for each thread, and the step at which the first prints a line to ask for the kill.
 */
public final class Writers {
  private static final int LEDGER_SIZE = 2048;
  private static final int ACCOUNT_SIZE = 64;
  private static final int STEPS = 0;
  private static final int ENTERS = 8;
  private static final int LEAVES = 16;
  private static final int LABELS = 24;
  private static final int SHAPE = 40;
  private static final int STEPS_IN_A_TURN = 3000;
  private static final int STEPS_AT_FULL_SPEED_AFTER_ASKING = 60_000;

  private final ByteBuffer ledger;
  private final int number;
  private final char shape;
  private final Region region;

  private Writers(ByteBuffer ledger, int number, char shape) {
    this.ledger = ledger;
    this.number = number;
    this.shape = shape;
    this.region = Region.named("writer " + number);
    note(SHAPE, shape);
  }

  public static void main(String[] arguments) throws Exception {
    ByteBuffer ledger;
    try (RandomAccessFile file = new RandomAccessFile("progress", "rw")) {
      ledger = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, LEDGER_SIZE).order(ByteOrder.nativeOrder());
    }
    long lastStep = Long.parseLong(arguments[2]);
    Phaser start = new Phaser(arguments[1].length());
    for (int number = 0; number < arguments[1].length(); number++) {
      Writers writer = new Writers(ledger, number, arguments[1].charAt(number));
      Runnable work = () -> {
        start.arriveAndAwaitAdvance();
        writer.write(lastStep);
      };
      if (arguments[0].equals("virtual")) {
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
      } else {
        new Thread(work).start();
      }
    }
    Thread.currentThread().join();
  }

  private void write(long lastStep) {
    for (long value = 1; ; value++) {
      step(value);
      if (number == 0 && value == lastStep) {
        System.out.println();
      }
      if (value % STEPS_IN_A_TURN == 0) {
        Thread.yield();
        if (value > lastStep + STEPS_AT_FULL_SPEED_AFTER_ASKING) {
          LockSupport.parkNanos(5_000_000);
        }
      }
    }
  }

  private void step(long value) {
    int type = 1000 + number;
    if (shape == 'r') {
      try (Scope scope = region.enter()) {
        note(ENTERS, value);
        Tracer.event(type, value);
        note(STEPS, value);
      }
      note(LEAVES, value);
      return;
    }
    if (shape == 'n') {
      Wrapper.nEvent(new int[] {type, 1100 + number}, new long[] {value, value + (1L << 40)});
    } else {
      Wrapper.Event(type, value);
    }
    note(STEPS, value);
    if (shape == 'l' && value % 64 == 0) {
      Wrapper.defineEventType(type, "Steps", new long[] {value / 64}, new String[] {"label"});
      note(LABELS, value / 64);
      Tracer.flush();
    }
  }

  private void note(int field, long value) {
    ledger.putLong(number * ACCOUNT_SIZE + field, value);
  }
}
