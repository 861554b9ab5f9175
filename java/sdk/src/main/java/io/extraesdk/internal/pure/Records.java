package io.extraesdk.internal.pure;

/**
 * The layout of a record in a {@link Ring}. It is four words, and then as many as its kind needs. The first holds
 * the length, so a new kind may carry any numbers or text.
 */
final class Records {
  static final int HEAD = 0;
  static final int TRACK = 1;
  static final int TIME = 2;
  static final int VALUE = 3;
  static final int REST = 4;

  // The operand is the region. A scope's end has its beginning's id as its value, and a span its own end.
  static final int BEGIN_SCOPE = 1;
  static final int END_SCOPE = 2;
  static final int ENTER = 3;
  static final int LEAVE = 4;
  static final int SPAN = 5;
  // The operand is the type.
  static final int EVENT = 6;
  static final int REAL = 7;
  // The operand is the length of the text, which follows with four characters in a word.
  static final int MARK = 8;
  static final int TRACK_NAME = 9;
  // The operand is the tag, the value is the id, and the size and the partner follow.
  static final int SEND = 10;
  static final int RECEIVE = 11;
  // The value is the flow.
  static final int BEGIN_FLOW = 12;
  static final int END_FLOW = 13;

  private Records() {}

  static long head(int kind, int clock, int operand, int words) {
    return (long) operand << 32 | words << 16 | clock << 8 | kind;
  }

  static int kind(long head) {
    return (int) head & 0xFF;
  }

  static int clock(long head) {
    return (int) head >>> 8 & 0xFF;
  }

  static int words(long head) {
    return (int) head >>> 16;
  }

  static int operand(long head) {
    return (int) (head >>> 32);
  }
}
