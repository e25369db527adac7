<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.longaxis</groupId>
    <artifactId>longaxis-parent</artifactId>
    <version>1.1.0</version>
  </parent>
  <artifactId>longaxis-scala</artifactId>
  <description>The Scala API of longaxis, for Scala 2.13 and 3</description>

  <properties>
    <longaxis.module>org.longaxis.scaladsl</longaxis.module>
    <longaxis.generated>${longaxis.tree}/generated/scala</longaxis.generated>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.longaxis</groupId>
      <artifactId>longaxis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.scala-lang</groupId>
      <artifactId>scala-library</artifactId>
      <version>${scala.version}</version>
    </dependency>
    <dependency>
      <groupId>org.scalameta</groupId>
      <artifactId>munit_2.13</artifactId>
      <version>${munit.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${longaxis.output}</directory>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>net.alchim31.maven</groupId>
        <artifactId>scala-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
