<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.stoker</groupId>
    <artifactId>stoker-parent</artifactId>
    <version>0.3.0-SNAPSHOT</version>
  </parent>

  <artifactId>stoker-cli</artifactId>
  <description>The stoker command</description>

  <dependencies>
    <dependency>
      <groupId>dev.stoker</groupId>
      <artifactId>stoker-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>commons-cli</groupId>
      <artifactId>commons-cli</artifactId>
      <version>1.11.0</version>
    </dependency>
    <!-- Not on the class path: the build copies it beside the command's jar. -->
    <dependency>
      <groupId>dev.stoker</groupId>
      <artifactId>stoker-driver</artifactId>
      <version>${project.version}</version>
      <classifier>whole</classifier>
      <scope>test</scope>
    </dependency>
    <!-- Also beside the command's jar, and on the class path of `serve` alone. -->
    <dependency>
      <groupId>dev.stoker</groupId>
      <artifactId>stoker-web</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.stoker</groupId>
      <artifactId>stoker-web</artifactId>
      <version>${project.version}</version>
      <classifier>whole</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.55.0</version>
      <scope>test</scope>
      <exclusions>
        <!-- It would download browsers. The tests use the one that is installed. -->
        <exclusion>
          <groupId>org.seleniumhq.selenium</groupId>
          <artifactId>selenium-manager</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/stoker.jar</outputFile>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>module-info.class</exclude>
                    <!-- Platforms on which the launcher or Spark does not run. -->
                    <exclude>org/sqlite/native/Windows/**</exclude>
                    <exclude>org/sqlite/native/Linux-Android/**</exclude>
                    <exclude>org/sqlite/native/*/arm*/**</exclude>
                    <exclude>org/sqlite/native/*/x86/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>lay-out-home</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="home" location="${project.basedir}/../target/home"/>
                <!-- Deleted, not overwritten: a command that is running keeps the files that it has open. -->
                <delete dir="${home}"/>
                <copy file="${project.build.directory}/stoker.jar" todir="${home}"/>
                <copy file="${dev.stoker:stoker-driver:jar:whole}" tofile="${home}/stoker-driver.jar"/>
                <copy file="${dev.stoker:stoker-web:jar:whole}" tofile="${home}/stoker-web.jar"/>
                <!-- The command's own class archive, from the classes that a rehearsal loads. -->
                <exec executable="${java.home}/bin/java" failonerror="true">
                  <env key="STOKER_CACHE_DIR" value="${project.build.directory}/rehearsal"/>
                  <arg value="-Dstoker.home=${home}"/>
                  <arg value="-XX:DumpLoadedClassList=${home}/classes.list"/>
                  <arg value="-XX:TieredStopAtLevel=1"/>
                  <arg value="-Xshare:off"/>
                  <arg value="--enable-native-access=ALL-UNNAMED"/>
                  <arg value="-cp"/>
                  <arg value="${home}/stoker.jar"/>
                  <arg value="dev.stoker.cli.Rehearsal"/>
                </exec>
                <exec executable="${java.home}/bin/java" output="${project.build.directory}/archive.log">
                  <arg value="-Xshare:dump"/>
                  <arg value="-XX:+UseG1GC"/>
                  <arg value="--enable-native-access=ALL-UNNAMED"/>
                  <arg value="-XX:SharedClassListFile=${home}/classes.list"/>
                  <arg value="-XX:SharedArchiveFile=${home}/stoker.jsa"/>
                  <arg value="-cp"/>
                  <arg value="${home}/stoker.jar"/>
                </exec>
                <copy file="${project.basedir}/src/main/bin/stoker" todir="${home}"/>
                <copy file="${project.basedir}/src/main/bin/find-java" todir="${home}"/>
                <echo file="${home}/java-home" message="${java.home}${line.separator}" encoding="UTF-8"/>
                <chmod file="${home}/stoker" perm="755"/>
                <touch file="${home}/built"/>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>release-archive</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <!-- The launcher's own build has no use for it. -->
              <skip>${maven.test.skip}</skip>
              <target>
                <property name="checkout" location="${project.basedir}/.."/>
                <property name="release" value="stoker-${project.version}"/>
                <tar destfile="${checkout}/target/${release}.tar.gz" compression="gzip">
                  <tarfileset dir="${checkout}" prefix="${release}" filemode="755" includes="install.sh"/>
                  <tarfileset file="${project.basedir}/src/main/bin/unpacked" fullpath="${release}/bin/stoker" filemode="755"/>
                  <tarfileset dir="${checkout}" prefix="${release}" includes="*.md LICENSE docs/**"/>
                  <tarfileset dir="${checkout}/target/home" prefix="${release}/lib" filemode="755" includes="stoker"/>
                  <tarfileset dir="${checkout}/target/home" prefix="${release}/lib" includes="*.jar classes.list find-java"/>
                </tar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
        <configuration>
          <!-- One test keeps little more than one core busy. -->
          <forkCount>2</forkCount>
          <!-- Neither JVM's tests may displace the other's warm drivers. -->
          <environmentVariables>
            <STOKER_DRIVER_DIR>/tmp/stoker-tests-${user.name}-${surefire.forkNumber}</STOKER_DRIVER_DIR>
          </environmentVariables>
          <argLine>-XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED</argLine>
          <systemPropertyVariables>
            <jqwik.database>${project.build.directory}/jqwik-database</jqwik.database>
            <stoker.checkout>${project.basedir}/..</stoker.checkout>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
