package io.extraesdk.internal.pure;

import java.util.ArrayDeque;
import java.util.Iterator;

/** Rows that spans or virtual threads take turns on. One has a row only while it has an open slice. */
final class SharedRows {
  // Records come nearly in order of time, so a row that fits is among those that were freed last.
  private static final int MOST_TRIES = 64;

  private final String name;
  private final int mostFree;
  private final ArrayDeque<Row> free = new ArrayDeque<>();
  private int count;

  SharedRows(String name, int mostFree) {
    this.name = name;
    this.mostFree = mostFree;
  }

  /** A row whose slices all ended by that time. */
  Row take(long time) {
    Iterator<Row> rows = free.iterator();
    for (int tries = 0; tries < MOST_TRIES && rows.hasNext(); tries++) {
      Row row = rows.next();
      if (row.latest() <= time) {
        rows.remove();
        return row;
      }
    }
    Row row = new Row(name + " " + (count + 1), this);
    count++;
    return row;
  }

  void giveBack(Row row) {
    if (free.size() == mostFree) {
      free.removeLast();
    }
    free.addFirst(row);
  }
}
