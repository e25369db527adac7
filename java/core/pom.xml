<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.longaxis</groupId>
    <artifactId>longaxis-parent</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>longaxis</artifactId>
  <description>The Java API of longaxis, with its native libraries</description>

  <properties>
    <longaxis.module>org.longaxis</longaxis.module>
    <longaxis.generated>${longaxis.tree}/generated/core</longaxis.generated>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${longaxis.output}</directory>
    <resources>
      <resource>
        <directory>${longaxis.tree}/resources</directory>
      </resource>
      <resource>
        <directory>../..</directory>
        <includes>
          <include>LICENSE</include>
          <include>NOTICE</include>
        </includes>
        <targetPath>META-INF</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- A library's name changes with its content, so earlier ones would pile up in the JAR. -->
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.4.1</version>
        <executions>
          <execution>
            <id>earlier-libraries</id>
            <phase>initialize</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.outputDirectory}/org/longaxis/native</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Apart from the plain build, which a later JDK's new warnings must not break. -->
    <profile>
      <id>lint</id>
      <properties>
        <longaxis.output>${longaxis.tree}/lint</longaxis.output>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs>
                <arg>-Xlint:all</arg>
                <arg>-Xdoclint:all/protected</arg>
                <arg>-Werror</arg>
              </compilerArgs>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
