package io.extraesdk;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A protobuf message, read without a schema. tests/java/test_maven.py reads the same traces with Perfetto's. */
final class Message {
  private final Map<Integer, List<Object>> fields = new HashMap<>();

  Message(byte[] bytes) {
    ByteBuffer input = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    while (input.hasRemaining()) {
      int key = (int) varint(input);
      Object value = (key & 7) == 1 ? input.getLong() : varint(input);
      if ((key & 7) == 2) {
        value = new byte[((Long) value).intValue()];
        input.get((byte[]) value);
      }
      fields.computeIfAbsent(key >> 3, field -> new ArrayList<>()).add(value);
    }
  }

  boolean has(int field) {
    return fields.containsKey(field);
  }

  long number(int field) {
    return has(field) ? (Long) fields.get(field).get(0) : 0;
  }

  String text(int field) {
    return has(field) ? new String((byte[]) fields.get(field).get(0), StandardCharsets.UTF_8) : "";
  }

  Message message(int field) {
    return new Message(has(field) ? (byte[]) fields.get(field).get(0) : new byte[0]);
  }

  List<Message> messages(int field) {
    List<Message> messages = new ArrayList<>();
    for (Object bytes : fields.getOrDefault(field, Collections.emptyList())) {
      messages.add(new Message((byte[]) bytes));
    }
    return messages;
  }

  private static long varint(ByteBuffer input) {
    long number = 0;
    for (int shift = 0;; shift += 7) {
      byte next = input.get();
      number |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }
}
