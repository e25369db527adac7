<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project. tools/test_maven.sh copies it out of the checkout, and sets the properties. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <repositories>
    <repository>
      <id>longaxis</id>
      <url>${longaxis.repository}</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>org.longaxis</groupId>
      <artifactId>${longaxis.artifact}</artifactId>
      <version>${longaxis.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
    </plugins>
  </build>
</project>
