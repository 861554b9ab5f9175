package io.extraesdk.agent;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.AllPermission;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Loads the agent and its copy of the SDK, which the jar keeps in a folder where the class path does not look. It
 * asks no loader but the boot loader, so it can neither wait for one of the program's nor see its classes.
 */
final class PrivateLoader extends ClassLoader {
  private static final String SDK_FOLDER = "META-INF/extrae-agent/";

  static {
    registerAsParallelCapable();
  }

  private final File path;
  private final ZipFile jar;
  private final ProtectionDomain domain;

  private PrivateLoader(File path) throws IOException {
    super(null);
    this.path = path;
    jar = new ZipFile(path);
    Permissions permissions = new Permissions();
    permissions.add(new AllPermission());
    domain = new ProtectionDomain(Agent.class.getProtectionDomain().getCodeSource(), permissions);
  }

  static ClassLoader ofOwnJar() throws IOException, URISyntaxException {
    return new PrivateLoader(new File(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    ZipEntry entry = find(name.replace('.', '/') + ".class");
    if (entry == null) {
      throw new ClassNotFoundException(name);
    }
    byte[] bytes = new byte[(int) entry.getSize()];
    try (DataInputStream input = new DataInputStream(jar.getInputStream(entry))) {
      input.readFully(bytes);
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    }
    return defineClass(name, bytes, 0, bytes.length, domain);
  }

  // The inherited methods for resources would search every module of the JDK first.
  @Override
  public URL getResource(String name) {
    ZipEntry entry = find(name);
    try {
      return entry == null ? null : URI.create("jar:" + path.toURI() + "!/" + entry.getName()).toURL();
    } catch (IOException malformed) {
      return null;
    }
  }

  @Override
  public InputStream getResourceAsStream(String name) {
    ZipEntry entry = find(name);
    try {
      return entry == null ? null : jar.getInputStream(entry);
    } catch (IOException unreadable) {
      return null;
    }
  }

  private ZipEntry find(String name) {
    ZipEntry entry = jar.getEntry(SDK_FOLDER + name);
    return entry != null ? entry : jar.getEntry(name);
  }
}
