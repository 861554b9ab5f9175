package io.extraesdk.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The 64-bit XXH3 hash. The runtime numbers types and tracks by it, and Java must agree without loading that. */
public final class Xxh3 {
  private static final long[] SECRET_WORDS = {
      0xBE4BA423396CFEB8L, 0x1CAD21F72C81017CL, 0xDB979083E96DD4DEL, 0x1F67B3B7A4A44072L,
      0x78E5C0CC4EE679CBL, 0x2172FFCC7DD05A82L, 0x8E2443F7744608B8L, 0x4C263A81E69035E0L,
      0xCB00C391BB52283CL, 0xA32E531B8B65D088L, 0x4EF90DA297486471L, 0xD8ACDEA946EF1938L,
      0x3F349CE33F76FAA8L, 0x1D4F0BC7C7BBDCF9L, 0x3159B4CD4BE0518AL, 0x647378D9C97E9FC8L,
      0xC3EBD33483ACC5EAL, 0xEB6313FAFFA081C5L, 0x49DAF0B751DD0D17L, 0x9E68D429265516D3L,
      0xFCA1477D58BE162BL, 0xCE31D07AD1B8F88FL, 0x280416958F3ACB45L, 0x7E404BBBCAFBD7AFL};
  private static final long PRIME32_1 = 0x9E3779B1L;
  private static final long PRIME64_1 = 0x9E3779B185EBCA87L;
  private static final long PRIME64_2 = 0xC2B2AE3D27D4EB4FL;
  private static final long PRIME64_3 = 0x165667B19E3779F9L;
  private static final long LOW_HALF = 0xFFFFFFFFL;
  private static final int STRIPE = 64;
  private static final int STRIPES_IN_A_BLOCK = 16;
  private static final ByteBuffer SECRET = secretFor(0);

  private final ByteBuffer input;
  private final int length;
  private final long seed;

  private Xxh3(byte[] bytes, long seed) {
    input = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    length = bytes.length;
    this.seed = seed;
  }

  static long hash(String text, long seed) {
    Xxh3 hash = new Xxh3(Texts.utf8(text), seed);
    if (hash.length <= 16) {
      return hash.length <= 3 ? hash.ofUpTo3() : hash.length <= 8 ? hash.ofUpTo8() : hash.ofUpTo16();
    }
    return avalanche(hash.length <= 128 ? hash.ofUpTo128() : hash.length <= 240 ? hash.ofUpTo240() : hash.ofMore());
  }

  private long ofUpTo3() {
    long hash = seed ^ SECRET.getLong(56) ^ SECRET.getLong(64);
    if (length > 0) {
      int combined = (input.get(0) & 0xFF) << 16 | input.get(length / 2) << 24 | input.get(length - 1) & 0xFF;
      hash = (combined | length << 8) & LOW_HALF ^ ((SECRET.getInt(0) ^ SECRET.getInt(4)) & LOW_HALF) + seed;
    }
    hash = (hash ^ hash >>> 33) * PRIME64_2;
    hash = (hash ^ hash >>> 29) * PRIME64_3;
    return hash ^ hash >>> 32;
  }

  private long ofUpTo8() {
    long multiplier = 0x9FB21C651E98DF25L;
    long key = (SECRET.getLong(8) ^ SECRET.getLong(16)) - (seed ^ (long) Integer.reverseBytes((int) seed) << 32);
    long hash = ((long) input.getInt(0) << 32 | input.getInt(length - 4) & LOW_HALF) ^ key;
    hash = (hash ^ Long.rotateLeft(hash, 49) ^ Long.rotateLeft(hash, 24)) * multiplier;
    hash = (hash ^ (hash >>> 35) + length) * multiplier;
    return hash ^ hash >>> 28;
  }

  private long ofUpTo16() {
    long low = input.getLong(0) ^ (SECRET.getLong(24) ^ SECRET.getLong(32)) + seed;
    long high = input.getLong(length - 8) ^ (SECRET.getLong(40) ^ SECRET.getLong(48)) - seed;
    return avalanche(length + Long.reverseBytes(low) + high + foldedProduct(low, high));
  }

  private long ofUpTo128() {
    long sum = length * PRIME64_1;
    for (int pair = 0; 32 * pair < length; pair++) {
      sum += mix(16 * pair, 32 * pair) + mix(length - 16 * (pair + 1), 32 * pair + 16);
    }
    return sum;
  }

  private long ofUpTo240() {
    long sum = length * PRIME64_1;
    for (int offset = 0; offset < 128; offset += 16) {
      sum += mix(offset, offset);
    }
    sum = avalanche(sum);
    for (int offset = 128; offset + 16 <= length; offset += 16) {
      sum += mix(offset, offset - 125);
    }
    return sum + mix(length - 16, 119);
  }

  private long ofMore() {
    ByteBuffer secret = secretFor(seed);
    long[] sums = {0xC2B2AE3DL, PRIME64_1, PRIME64_2, PRIME64_3, 0x85EBCA77C2B2AE63L, 0x85EBCA77L, 0x27D4EB2F165667C5L,
        PRIME32_1};
    for (int stripe = 0; stripe < (length - 1) / STRIPE; stripe++) {
      accumulate(sums, stripe * STRIPE, secret, 8 * (stripe % STRIPES_IN_A_BLOCK));
      for (int index = 0; (stripe + 1) % STRIPES_IN_A_BLOCK == 0 && index < sums.length; index++) {
        sums[index] = (sums[index] ^ sums[index] >>> 47 ^ secret.getLong(128 + 8 * index)) * PRIME32_1;
      }
    }
    accumulate(sums, length - STRIPE, secret, 121);
    long sum = length * PRIME64_1;
    for (int index = 0; index < sums.length; index += 2) {
      sum += foldedProduct(sums[index] ^ secret.getLong(11 + 8 * index),
          sums[index + 1] ^ secret.getLong(19 + 8 * index));
    }
    return sum;
  }

  private void accumulate(long[] sums, int offset, ByteBuffer secret, int secretOffset) {
    for (int index = 0; index < sums.length; index++) {
      long word = input.getLong(offset + 8 * index);
      long keyed = word ^ secret.getLong(secretOffset + 8 * index);
      sums[index ^ 1] += word;
      sums[index] += (keyed & LOW_HALF) * (keyed >>> 32);
    }
  }

  private long mix(int offset, int secretOffset) {
    return foldedProduct(input.getLong(offset) ^ SECRET.getLong(secretOffset) + seed,
        input.getLong(offset + 8) ^ SECRET.getLong(secretOffset + 8) - seed);
  }

  // The two halves of the unsigned 128-bit product, combined by exclusive or.
  private static long foldedProduct(long left, long right) {
    long middle = (left >>> 32) * (right & LOW_HALF) + ((left & LOW_HALF) * (right & LOW_HALF) >>> 32);
    long carry = (left & LOW_HALF) * (right >>> 32) + (middle & LOW_HALF) >>> 32;
    return left * right ^ (left >>> 32) * (right >>> 32) + (middle >>> 32) + carry;
  }

  private static long avalanche(long sum) {
    long hash = (sum ^ sum >>> 37) * 0x165667919E3779F9L;
    return hash ^ hash >>> 32;
  }

  private static ByteBuffer secretFor(long seed) {
    ByteBuffer secret = ByteBuffer.allocate(8 * SECRET_WORDS.length).order(ByteOrder.LITTLE_ENDIAN);
    for (int index = 0; index < SECRET_WORDS.length; index++) {
      secret.putLong(SECRET_WORDS[index] + (index % 2 == 0 ? seed : -seed));
    }
    return secret;
  }
}
