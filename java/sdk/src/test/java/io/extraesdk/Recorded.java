package io.extraesdk;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.function.Executable;

/** What a piece of code recorded, read back from a Perfetto trace, which both back ends write. */
final class Recorded {
  private final List<String> events = new ArrayList<>();
  private final List<Long> times = new ArrayList<>();
  private final List<String> arrows = new ArrayList<>();
  private final Map<Long, Message> tracks = new HashMap<>();
  private final Map<Long, String> senders = new HashMap<>();

  private Recorded(Path file) throws IOException {
    Map<String, String> names = new HashMap<>();
    Map<Message, String> nameOfPacket = new HashMap<>();
    List<Message> packets = new ArrayList<>();
    for (Message packet : new Message(Files.readAllBytes(file)).messages(1)) {
      for (Message name : packet.message(12).messages(2)) {
        names.put(packet.number(10) + " " + name.number(1), name.text(2));
      }
      tracks.put(packet.message(60).number(1), packet.message(60));
      if (packet.has(11)) {
        packets.add(packet);
        nameOfPacket.put(packet, names.get(packet.number(10) + " " + packet.message(11).number(10)));
      }
    }
    // Of one time, the ends come first, whichever tracks they are on.
    packets.sort(Comparator.<Message>comparingLong(packet -> packet.number(8))
        .thenComparing(packet -> packet.message(11).number(9) != 2));
    for (Message packet : packets) {
      add(packet.message(11), packet.number(8), nameOfPacket.get(packet));
    }
  }

  /** The property {@code traces} names a directory that gets a copy of each trace. */
  static Recorded by(Path directory, Executable code) throws Throwable {
    Path file = directory.resolve("out.pftrace");
    Tracer tracer = Tracer.start(new Options().directory(directory.toString()).output(file.toString()));
    try {
      code.execute();
    } finally {
      assertTrue(tracer.stop());
    }
    if (System.getProperty("traces") != null) {
      Path copy = Files.createTempFile(Paths.get(System.getProperty("traces")), "", ".pftrace");
      Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
    }
    return new Recorded(file);
  }

  /** As "row: type=value", in order of time, and without the tracer's own. The value of an end is "End". */
  List<String> events() {
    return events;
  }

  /** Of each of the events, in nanoseconds after the first. */
  List<Long> times() {
    List<Long> offsets = new ArrayList<>();
    times.forEach(time -> offsets.add(time - times.get(0)));
    return offsets;
  }

  /** As "row>row size tag". */
  List<String> arrows() {
    return arrows;
  }

  private void add(Message event, long time, String name) {
    Message track = tracks.get(event.number(11));
    String row = tracks.get(track.number(5)).text(2);
    if (event.has(47)) {
      senders.put(event.number(47), row);
    } else if (event.has(48)) {
      long[] sizeAndTag = new long[2];
      for (Message annotation : event.messages(4)) {
        sizeAndTag[(int) annotation.number(1) % 2 ^ 1] = annotation.number(3) + annotation.number(4);
      }
      arrows.add(senders.get(event.number(48)) + ">" + row + " " + sizeAndTag[0] + " " + sizeAndTag[1]);
    } else if (track.text(14).matches("Event type (?!4\\d{7}$).*")) {
      Object number = event.has(44) ? (Object) Double.longBitsToDouble(event.number(44)) : (Object) event.number(30);
      Object value = event.number(9) == 2 ? "End" : event.number(9) == 4 ? number : name;
      events.add(row + ": " + track.text(2) + "=" + value);
      times.add(time);
    }
  }
}
