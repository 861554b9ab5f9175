// The sample in ../java, built with Gradle. After scripts/install-java, this writes run.pftrace:
//   gradle run --args=DIRECTORY
plugins {
  application
}

repositories {
  mavenLocal()
}

dependencies {
  implementation("io.extraesdk:extrae-sdk:0.1.0")
}

sourceSets.main {
  java.srcDir("../java/src/main/java")
}

application {
  mainClass = "sample.Digests"
  // JDK 24 and later warn without it. Leave it out before JDK 17, which is the first to know it.
  applicationDefaultJvmArgs = listOf("--enable-native-access=ALL-UNNAMED")
}

tasks.run.configure {
  systemProperty("extrae.output", "run.pftrace")
}
