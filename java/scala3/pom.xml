<?xml version="1.0" encoding="UTF-8"?>
<!-- Not a module: it fetches the compiler with which the package test uses the JARs from Scala 3. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.longaxis</groupId>
  <artifactId>longaxis-scala3-check</artifactId>
  <version>1.1.0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.scala-lang</groupId>
      <artifactId>scala3-compiler_3</artifactId>
      <version>3.3.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>
</project>
