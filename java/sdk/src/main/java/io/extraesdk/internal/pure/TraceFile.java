package io.extraesdk.internal.pure;

import io.extraesdk.internal.Stderr;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * A trace that is being written, and that no other process writes meanwhile. After its lasting packets comes a tail,
 * which makes the trace complete as it stands and which the next write replaces.
 *
 * <p>It is not written through a channel, since an interrupt would close that.
 */
final class TraceFile implements Closeable {
  static final String EXTENSION = ".pftrace";

  private static final int MOST_NUMBERED = 9999;
  // Windows keeps readers out of a locked stretch, so the lock is on a byte that no trace has.
  private static final long LOCKED_BYTE = Long.MAX_VALUE - 1;
  // Closing these would release the lock that other code of this process has on the same file.
  private static final List<RandomAccessFile> KEPT_OPEN = new ArrayList<>();

  private final File path;
  private final RandomAccessFile file;
  private long size;
  private long sizeWithTail;
  private byte[] tail = {};

  private TraceFile(File path, RandomAccessFile file) {
    this.path = path;
    this.file = file;
  }

  /** Empties that file. If it is in use, or exists and must not be replaced, it takes {@code NAME.0001.pftrace}. */
  static TraceFile claim(File wanted, boolean replaces) throws IOException {
    if (wanted.getParentFile() != null) {
      wanted.getParentFile().mkdirs();
    }
    String stem = wanted.getPath().substring(0, wanted.getPath().length() - EXTENSION.length());
    for (int number = 0; number <= MOST_NUMBERED; number++) {
      File path = number == 0 ? wanted : new File(String.format(Locale.ROOT, "%s.%04d%s", stem, number, EXTENSION));
      TraceFile claimed = number == 0 && replaces || !path.exists() ? tryToClaim(path) : null;
      if (claimed != null) {
        if (number > 0) {
          Stderr.warn(wanted + (replaces ? " is being written by another run" : " has an earlier trace")
              + ", so this one goes to " + path.getName());
        }
        return claimed;
      }
    }
    throw new IOException("it is taken, and so is every numbered name");
  }

  File path() {
    return path;
  }

  /** Without the tail. */
  long size() {
    return size;
  }

  /** Takes the packets, of which the first {@code lasting} bytes stay. A failure leaves the trace as it was. */
  void append(Packets packets, int lasting) throws IOException {
    packets.padTo(sizeWithTail);
    try {
      file.seek(size);
      file.write(packets.bytes(), 0, packets.size());
    } catch (IOException failure) {
      restoreTail();
      throw failure;
    }
    tail = Arrays.copyOfRange(packets.bytes(), lasting, packets.size());
    sizeWithTail = size + packets.size();
    size += lasting;
    packets.restartAt(size);
  }

  void read(long offset, byte[] bytes, int count) throws IOException {
    file.seek(offset);
    file.readFully(bytes, 0, count);
  }

  /** Makes it the same as another. Opening that one again would release its lock. */
  void copyFrom(TraceFile other) throws IOException {
    byte[] bytes = new byte[16 * Packets.PAGE];
    file.seek(0);
    for (long offset = 0; offset < other.sizeWithTail; offset += bytes.length) {
      int count = (int) Math.min(bytes.length, other.sizeWithTail - offset);
      other.read(offset, bytes, count);
      file.write(bytes, 0, count);
    }
    file.setLength(other.sizeWithTail);
    size = other.size;
    sizeWithTail = other.sizeWithTail;
    tail = other.tail;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  // Null if it is in use.
  private static TraceFile tryToClaim(File path) throws IOException {
    RandomAccessFile file = new RandomAccessFile(path, "rw");
    try {
      if (!lock(file)) {
        file.close();
        return null;
      }
      if (file.length() > 0) {
        file.setLength(0);
      }
      return new TraceFile(path, file);
    } catch (OverlappingFileLockException inUseHere) {
      synchronized (KEPT_OPEN) {
        KEPT_OPEN.add(file);
      }
      return null;
    } catch (IOException failure) {
      file.close();
      throw failure;
    }
  }

  private static boolean lock(RandomAccessFile file) {
    try {
      return file.getChannel().tryLock(LOCKED_BYTE, 1, false) != null;
    } catch (IOException noLocksOnThisFileSystem) {
      return true;
    }
  }

  // The old tail needs no new space.
  private void restoreTail() {
    try {
      file.setLength(sizeWithTail);
      file.seek(size);
      file.write(tail);
    } catch (IOException stillFailing) {
      return;
    }
  }
}
