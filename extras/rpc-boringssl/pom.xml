<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.writablerpc</groupId>
    <artifactId>writable-rpc</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>rpc-boringssl</artifactId>
  <description>BoringSSL's native libraries, under the names that the Netty in rpc-core loads.</description>

  <dependencies>
    <!-- Its libraries are copied into the jar. Being optional, it does not reach a user. -->
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-tcnative-boringssl-static</artifactId>
      <version>${tcnative.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <!-- The jar is made as that of rpc-core is, whose pom gives the reasons. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <phase>${tools.compile.phase}</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>${tools.compile.phase}</phase>
            <configuration>
              <forceCreation>true</forceCreation>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>rename-libraries</id>
            <phase>${tools.compile.phase}</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>io.netty:netty-tcnative-boringssl-static</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>io.netty:*</artifact>
                  <includes>
                    <include>META-INF/native/**</include>
                    <include>META-INF/LICENSE.txt</include>
                    <include>META-INF/NOTICE.txt</include>
                    <include>META-INF/license/**</include>
                  </includes>
                </filter>
                <!-- Each platform's jar has the same licences. Those of linux-x86_64 are kept. -->
                <filter>
                  <artifact>io.netty:*:jar:linux-aarch_64</artifact>
                  <includes><include>META-INF/native/**</include></includes>
                </filter>
                <filter>
                  <artifact>io.netty:*:jar:osx-*</artifact>
                  <includes><include>META-INF/native/**</include></includes>
                </filter>
                <filter>
                  <artifact>io.netty:*:jar:windows-*</artifact>
                  <includes><include>META-INF/native/**</include></includes>
                </filter>
                <filter>
                  <artifact>org.writablerpc:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>META-INF/native/libnetty</pattern>
                  <shadedPattern>META-INF/native/lib${netty.library}</shadedPattern>
                </relocation>
                <!-- On Windows a library's name has no "lib". -->
                <relocation>
                  <pattern>META-INF/native/netty</pattern>
                  <shadedPattern>META-INF/native/${netty.library}</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>module-info.class</resource>
                  <file>${project.build.outputDirectory}/module-info.class</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
