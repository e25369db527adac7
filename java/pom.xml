<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.longaxis</groupId>
  <artifactId>longaxis-parent</artifactId>
  <version>1.0.0</version>
  <packaging>pom</packaging>
  <description>N-dimensional arrays with 64-bit shapes</description>

  <modules>
    <module>core</module>
    <module>scala</module>
  </modules>

  <properties>
    <!-- A CMake tree, built with -DLONGAXIS_BINDINGS=java. Maven's output goes there too. -->
    <longaxis.build>${project.basedir}/../../build</longaxis.build>
    <longaxis.tree>${longaxis.build}/java</longaxis.tree>
    <longaxis.output>${longaxis.tree}/${project.artifactId}</longaxis.output>
    <longaxis.onlySpark>false</longaxis.onlySpark>
    <skipTests>${longaxis.onlySpark}</skipTests>
    <maven.compiler.release>17</maven.compiler.release>
    <!-- That of Spark 4.0: code compiled by a later one may not run on its library. -->
    <scala.version>2.13.16</scala.version>
    <munit.version>1.1.1</munit.version>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
  </properties>

  <build>
    <finalName>${project.artifactId}</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <argLine>
              -Xcheck:jni -Xmx512m --enable-native-access=ALL-UNNAMED
              -XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput
              "-XX:LogFile=${project.build.directory}/jvm.log"
            </argLine>
            <failIfNoTests>true</failIfNoTests>
            <environmentVariables>
              <LC_ALL>C.UTF-8</LC_ALL>
            </environmentVariables>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
          <configuration>
            <archive>
              <manifestEntries>
                <Automatic-Module-Name>${longaxis.module}</Automatic-Module-Name>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>3.6.1</version>
          <executions>
            <execution>
              <id>generated-sources</id>
              <goals>
                <goal>add-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>${longaxis.generated}/main</source>
                </sources>
              </configuration>
            </execution>
            <execution>
              <id>generated-tests</id>
              <goals>
                <goal>add-test-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>${longaxis.generated}/test</source>
                </sources>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>net.alchim31.maven</groupId>
          <artifactId>scala-maven-plugin</artifactId>
          <version>4.9.10</version>
          <executions>
            <execution>
              <goals>
                <goal>compile</goal>
                <goal>testCompile</goal>
              </goals>
            </execution>
          </executions>
          <configuration>
            <args>
              <arg>-feature</arg>
              <arg>-Xlint</arg>
              <arg>-Werror</arg>
            </args>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Apart from the rest, which builds without downloading Spark. -->
    <profile>
      <id>spark</id>
      <modules>
        <module>spark</module>
      </modules>
    </profile>
  </profiles>
</project>
