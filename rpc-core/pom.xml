<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.writablerpc</groupId>
    <artifactId>writable-rpc</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rpc-core</artifactId>
  <description>What client and server share: errors, protocols, frames and the event loop.</description>

  <properties>
    <test.options>${leak.options}</test.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.writablerpc</groupId>
      <artifactId>writable-io</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-all</artifactId>
      <version>${netty.version}</version>
      <!-- What remains is TCP over NIO or epoll, and TLS. -->
      <exclusions>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-dns</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-haproxy</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-compression</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-http</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-http2</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-http3</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-memcache</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-mqtt</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-redis</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-smtp</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-socks</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-stomp</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-xml</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-protobuf</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-marshalling</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-classes-quic</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-codec-native-quic</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-handler-proxy</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-handler-ssl-ocsp</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-resolver-dns</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-resolver-dns-classes-macos</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-resolver-dns-native-macos</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-transport-rxtx</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-transport-sctp</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-transport-udt</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-transport-classes-kqueue</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-transport-native-kqueue</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-transport-classes-io_uring</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>netty-transport-native-io_uring</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The default execution runs on epoll where it loads. -->
          <execution>
            <id>on-nio</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/Loop*Test.java</include>
              </includes>
              <reportNameSuffix>nio</reportNameSuffix>
              <systemPropertyVariables>
                <io.netty.transport.noNative>true</io.netty.transport.noNative>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
