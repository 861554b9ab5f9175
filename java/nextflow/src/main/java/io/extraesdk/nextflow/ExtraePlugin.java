package io.extraesdk.nextflow;

import nextflow.plugin.BasePlugin;
import org.pf4j.PluginWrapper;

/** The class that the manifest must name. The work starts in {@link ObserverFactory}. */
public final class ExtraePlugin extends BasePlugin {
  public ExtraePlugin(PluginWrapper wrapper) {
    super(wrapper);
  }
}
