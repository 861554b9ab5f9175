package io.extraesdk.agent.internal;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Java 8 has no {@code InputStream.readAllBytes}. */
final class Streams {
  private Streams() {}

  static byte[] readAll(InputStream input, int limit) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] block = new byte[8192];
    for (int size = input.read(block); size >= 0; size = input.read(block)) {
      bytes.write(block, 0, size);
      if (bytes.size() > limit) {
        throw new IOException("it is larger than " + limit + " bytes");
      }
    }
    return bytes.toByteArray();
  }
}
