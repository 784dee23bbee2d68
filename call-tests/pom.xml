<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.writablerpc</groupId>
    <artifactId>writable-rpc</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>call-tests</artifactId>
  <description>The tests of whole calls, from a proxy to a handler. Never published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <test.options>${leak.options}</test.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.writablerpc</groupId>
      <artifactId>rpc-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.writablerpc</groupId>
      <artifactId>rpc-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.writablerpc</groupId>
      <artifactId>rpc-boringssl</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-pkitesting</artifactId>
      <version>${netty.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.reactivestreams</groupId>
      <artifactId>reactive-streams-tck-flow</artifactId>
      <version>1.0.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
    </dependency>
    <!-- The classes of real code bases, which must arrive whole or be refused. -->
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
      <version>33.8.0-jre</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-collections4</artifactId>
      <version>4.6.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
      <version>3.9.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-compiler-embeddable</artifactId>
      <version>2.4.21</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <classpathDependencyExcludes>
            <exclude>org.writablerpc:rpc-boringssl</exclude>
          </classpathDependencyExcludes>
        </configuration>
        <executions>
          <!-- The default execution runs on epoll where it loads. -->
          <execution>
            <id>on-nio</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>nio</reportNameSuffix>
              <!-- These do not depend on the transport. -->
              <excludedGroups>values</excludedGroups>
              <systemPropertyVariables>
                <org.writablerpc.internal.io.netty.transport.noNative>true</org.writablerpc.internal.io.netty.transport.noNative>
                <test.nio>true</test.nio>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>on-boringssl</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>boringssl</reportNameSuffix>
              <groups>tls</groups>
              <classpathDependencyExcludes combine.self="override"/>
              <!-- No leak check: the garbage collector frees BoringSSL's keys and sessions. -->
              <argLine>-Dtest.boringssl=true -Djunit.jupiter.execution.timeout.default=60s</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
