<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stoker</groupId>
    <artifactId>stoker-parent</artifactId>
    <version>0.3.0-SNAPSHOT</version>
  </parent>

  <artifactId>stoker-protocol</artifactId>
  <description>What the command and the Spark driver say to each other. It uses the JDK alone.</description>

  <properties>
    <!-- It runs inside Spark, and 17 is the one Java that every runtime supports. -->
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

</project>
