package io.extraesdk.internal.pure;

import io.extraesdk.internal.Stderr;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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
  private RandomAccessFile file;
  private long size;
  private long sizeWithTail;
  private byte[] tail = {};

  private TraceFile(File path) {
    this.path = path;
  }

  /** Empties that file. If it is in use, or exists and must not be replaced, it takes {@code NAME.0001.pftrace}. */
  static TraceFile claim(File wanted, boolean replaces) throws IOException {
    if (wanted.getParentFile() != null) {
      wanted.getParentFile().mkdirs();
    }
    String stem = wanted.getPath().substring(0, wanted.getPath().length() - EXTENSION.length());
    for (int number = 0; number <= MOST_NUMBERED; number++) {
      File path = number == 0 ? wanted : new File(String.format(Locale.ROOT, "%s.%04d%s", stem, number, EXTENSION));
      TraceFile claimed = new TraceFile(path);
      if ((number == 0 && replaces || !path.exists()) && claimed.open(0)) {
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

  long sizeWithTail() {
    return sizeWithTail;
  }

  /** Takes the packets, of which the first {@code lasting} bytes stay. A failure leaves the trace as it was. */
  void append(Packets packets, int lasting) throws IOException {
    // Padding covers the rest of a longer tail before that is cut off, so that a kill leaves no end twice.
    long end = packets.offset();
    byte[] newTail = Arrays.copyOfRange(packets.bytes(), lasting, packets.size());
    if (sizeWithTail > end) {
      packets.padTo(Math.min(sizeWithTail + Packets.LEAST_PADDING, Packets.endOfPage(sizeWithTail)));
    }
    try {
      write(size, packets.bytes(), packets.size());
      if (packets.offset() > end) {
        file.setLength(end);
      }
    } catch (IOException failure) {
      restoreTail();
      throw failure;
    }
    tail = newTail;
    sizeWithTail = end;
    size += lasting;
    packets.restartAt(size);
  }

  void write(long offset, byte[] bytes, int count) throws IOException {
    file.seek(offset);
    file.write(bytes, 0, count);
  }

  void read(long offset, byte[] bytes, int count) throws IOException {
    file.seek(offset);
    file.readFully(bytes, 0, count);
  }

  /** Makes it the same as another, from which it differs in that stretch. Opening that again would release its lock. */
  void copyFrom(TraceFile other, long start, long end) throws IOException {
    long last = Math.min(end, other.sizeWithTail);
    byte[] bytes = new byte[(int) Math.min(last - start, 16 * Packets.PAGE)];
    for (long offset = start; offset < last; offset += bytes.length) {
      int count = (int) Math.min(bytes.length, last - offset);
      other.read(offset, bytes, count);
      write(offset, bytes, count);
    }
    if (sizeWithTail > other.sizeWithTail) {
      file.setLength(other.sizeWithTail);
    }
    takeSizes(other);
  }

  /** Adds another's lasting packets from that place on. That and this one's end must be the starts of pages. */
  void appendFrom(TraceFile other, long start) throws IOException {
    byte[] bytes = new byte[16 * Packets.PAGE];
    for (long offset = start; offset < other.size; offset += bytes.length) {
      int count = (int) Math.min(bytes.length, other.size - offset);
      other.read(offset, bytes, count);
      write(size, bytes, count);
      size += count;
    }
    sizeWithTail = size;
  }

  void clear() throws IOException {
    file.setLength(0);
  }

  /** Renames the other to its name, or else stays as it is. Windows renames no open file, so it closes itself. */
  void replaceWith(TraceFile other) throws IOException {
    other.close();
    Path target = path.toPath().toRealPath();
    Path source = other.path.toPath();
    if (target.getFileSystem().supportedFileAttributeViews().contains("posix")
        && !Files.getPosixFilePermissions(source).equals(Files.getPosixFilePermissions(target))) {
      Files.setPosixFilePermissions(source, Files.getPosixFilePermissions(target));
    }
    file.close();
    try {
      Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
      takeSizes(other);
    } finally {
      open(sizeWithTail);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void takeSizes(TraceFile other) {
    size = other.size;
    sizeWithTail = other.sizeWithTail;
    tail = other.tail;
  }

  // Keeps that many bytes. Returns false if it is in use, and then writing fails.
  private boolean open(long length) throws IOException {
    RandomAccessFile opened = new RandomAccessFile(path, "rw");
    try {
      if (!lock(opened)) {
        opened.close();
        return false;
      }
      if (opened.length() > length) {
        opened.setLength(length);
      }
      file = opened;
      return true;
    } catch (OverlappingFileLockException inUseHere) {
      synchronized (KEPT_OPEN) {
        KEPT_OPEN.add(opened);
      }
      return false;
    } catch (IOException failure) {
      opened.close();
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
      write(size, tail, tail.length);
    } catch (IOException stillFailing) {
      return;
    }
  }
}
