<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stoker</groupId>
    <artifactId>stoker-parent</artifactId>
    <version>0.3.0-SNAPSHOT</version>
  </parent>

  <artifactId>stoker-compiler</artifactId>
  <description>Incremental compilation, in the command or in a warm driver. It uses the JDK's compiler.</description>

  <properties>
    <!-- It runs inside Spark, and 17 is the one Java that every runtime supports. -->
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.stoker</groupId>
      <artifactId>stoker-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
