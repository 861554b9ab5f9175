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
  // The value is the span, and then the id of that record.
  static final int ENTER_SPAN = 14;
  static final int LEAVE_SPAN = 15;
  // Attributes. The key is in the place of the time, and the value is the scope, INNERMOST or NEXT_MARK. A number
  // follows in one word, and a text as in a mark. Such a mark has the value 1.
  static final int INTEGER_ATTRIBUTE = 16;
  static final int REAL_ATTRIBUTE = 17;
  static final int TEXT_ATTRIBUTE = 18;

  static final long INNERMOST = 0;
  static final long NEXT_MARK = -1;

  private Records() {}

  static long head(int kind, int clock, int operand, int words) {
    return (long) operand << 32 | words << 16 | clock << 8 | kind;
  }

  static int kind(long head) {
    return (int) head & 0xFF;
  }

  static boolean isAttribute(long head) {
    return kind(head) >= INTEGER_ATTRIBUTE;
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
