<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.writablerpc</groupId>
    <artifactId>writable-rpc</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rpc-client</artifactId>
  <description>Calls interfaces through proxies.</description>

  <dependencies>
    <dependency>
      <groupId>org.writablerpc</groupId>
      <artifactId>rpc-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
    </dependency>
  </dependencies>
</project>
