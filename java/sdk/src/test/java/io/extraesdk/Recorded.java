package io.extraesdk;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.function.Executable;

/** What a piece of code recorded, read back from a Perfetto trace, which both back ends write. */
final class Recorded {
  private final List<String> events = new ArrayList<>();
  private final List<Long> times = new ArrayList<>();
  private final List<String> arrows = new ArrayList<>();
  private final Map<Long, Message> tracks = new HashMap<>();
  private final Map<Long, String> senders = new HashMap<>();
  private final List<Call> calls = new ArrayList<>();
  private final Map<Long, Deque<Call>> openCalls = new HashMap<>();

  /** A slice or a mark. The type is the name of its track, such as "Region". */
  static final class Call {
    private final String row;
    private final String type;
    private final String name;
    private final long begin;
    private final Map<String, Object> attributes = new TreeMap<>();
    private long end;

    Call(String row, String type, String name, long begin) {
      this.row = row;
      this.type = type;
      this.name = name;
      this.begin = begin;
    }

    String row() {
      return row;
    }

    long duration() {
      return end - begin;
    }

    boolean isAround(Call other) {
      return begin <= other.begin && other.end <= end;
    }

    Object get(String key) {
      return attributes.get(key);
    }

    /** Its name and attributes, without the numbers that differ from run to run. */
    @Override
    public String toString() {
      Map<String, Object> shown = new TreeMap<>(attributes);
      shown.keySet().removeIf(key -> key.matches("span|for_span|queued_ns|cpu_ns"));
      return shown.isEmpty() ? name : name + shown;
    }
  }

  private Recorded(Path file) throws IOException {
    Map<String, String> names = new HashMap<>();
    Map<Message, String> nameOfPacket = new HashMap<>();
    Map<Message, Map<String, Object>> attributesOfPacket = new HashMap<>();
    List<Message> packets = new ArrayList<>();
    for (Message packet : new Message(Files.readAllBytes(file)).messages(1)) {
      // The tables of the names of events and of attributes, and of texts.
      for (int table : new int[] {2, 3, 29}) {
        for (Message name : packet.message(12).messages(table)) {
          names.put(packet.number(10) + " " + table + " " + name.number(1), name.text(2));
        }
      }
      tracks.put(packet.message(60).number(1), packet.message(60));
      if (packet.has(11)) {
        packets.add(packet);
        nameOfPacket.put(packet, names.get(packet.number(10) + " 2 " + packet.message(11).number(10)));
        attributesOfPacket.put(packet, attributesOf(packet, names));
      }
    }
    List<Message> inOrder = new ArrayList<>(packets);
    // Of one time, the ends come first, whichever tracks they are on.
    packets.sort(Comparator.<Message>comparingLong(packet -> packet.number(8))
        .thenComparing(packet -> packet.message(11).number(9) != 2));
    for (Message packet : packets) {
      add(packet.message(11), packet.number(8), nameOfPacket.get(packet));
    }
    // Here a slice of no length must keep the order of the file.
    inOrder.sort(Comparator.comparingLong(packet -> packet.number(8)));
    for (Message packet : inOrder) {
      addToCall(packet.message(11), packet.number(8), nameOfPacket.get(packet), attributesOfPacket.get(packet));
    }
  }

  /** The property {@code traces} names a directory that gets a copy of each trace. */
  static Recorded by(Path directory, Executable code) throws Throwable {
    return by(directory, new Options(), code);
  }

  static Recorded by(Path directory, Options options, Executable code) throws Throwable {
    Path file = directory.resolve("out.pftrace");
    Tracer tracer = Tracer.start(options.directory(directory.toString()).output(file.toString()));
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

  /** Those of a type, in order of beginning. */
  List<Call> calls(String type) {
    return calls.stream().filter(call -> call.type.equals(type)).collect(Collectors.toList());
  }

  /** The regions and spans of that name. */
  List<Call> named(String name) {
    return calls("Region").stream().filter(call -> call.name.equals(name)).collect(Collectors.toList());
  }

  /** The first of those. */
  Call call(String name) {
    return named(name).get(0);
  }

  String regions() {
    return calls("Region").toString();
  }

  private static Map<String, Object> attributesOf(Message packet, Map<String, String> names) {
    Map<String, Object> attributes = new HashMap<>();
    for (Message each : packet.message(11).messages(4)) {
      Object number = each.has(5) ? (Object) Double.longBitsToDouble(each.number(5)) : each.number(3) + each.number(4);
      Object text = each.has(17) ? names.get(packet.number(10) + " 29 " + each.number(17)) : each.text(6);
      String key = names.get(packet.number(10) + " 3 " + each.number(1));
      attributes.put(key, each.has(6) || each.has(17) ? text : number);
    }
    return attributes;
  }

  private void addToCall(Message event, long time, String name, Map<String, Object> attributes) {
    Message track = tracks.get(event.number(11));
    Deque<Call> open = openCalls.computeIfAbsent(event.number(11), id -> new ArrayDeque<>());
    boolean isEnd = event.number(9) == 2;
    Call call = isEnd ? open.pop() : new Call(tracks.get(track.number(5)).text(2), track.text(2), name, time);
    call.attributes.putAll(attributes);
    call.end = time;
    if (!isEnd) {
      calls.add(call);
    }
    if (event.number(9) == 1) {
      open.push(call);
    }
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
