package io.extraesdk.internal.pure;

import io.extraesdk.internal.Backend;
import io.extraesdk.internal.Category;
import io.extraesdk.internal.Definitions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The gates of the categories, which follow {@code enable} and else the setting, by the runtime's rule. */
final class Categories {
  private final Definitions definitions;
  private final Map<String, ByteBuffer> gates = new HashMap<>();
  private String choice = "";

  Categories(Definitions definitions) {
    this.definitions = definitions;
  }

  synchronized ByteBuffer gate(String category) {
    ByteBuffer gate = gates.get(category);
    if (gate == null) {
      gate = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder());
      if (gates.size() < Category.MOST) {
        gates.put(category, gate);
        update(category);
      } else {
        definitions.refuse("there is room for " + Category.MOST + " categories; later ones cannot be switched off");
      }
    }
    return gate;
  }

  /** Takes the setting of a run that starts. */
  synchronized void choose(String setting) {
    choice = setting;
    for (String category : gates.keySet()) {
      update(category);
    }
  }

  synchronized void update(String category) {
    if (gates.containsKey(category)) {
      Boolean switched = definitions.switchOf(category);
      gates.get(category).putInt(0, (switched != null ? switched : isChosen(category)) ? 0 : Backend.CLOSED);
    }
  }

  private boolean isChosen(String category) {
    Boolean decision = null;
    boolean isOnByDefault = true;
    for (String item : choice.split("\\s*,\\s*")) {
      boolean isOn = !item.startsWith("-");
      isOnByDefault &= item.isEmpty() || !isOn;
      if (category.matches("(?s)" + Pattern.quote(isOn ? item : item.substring(1)).replace("*", "\\E.*\\Q"))) {
        decision = isOn;
      }
    }
    return decision != null ? decision : isOnByDefault;
  }
}
