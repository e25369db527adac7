<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.longaxis</groupId>
    <artifactId>longaxis-parent</artifactId>
    <version>1.1.0</version>
  </parent>
  <artifactId>longaxis-spark</artifactId>
  <description>Arrays that are sharded over an Apache Spark cluster</description>

  <properties>
    <longaxis.module>org.longaxis.spark</longaxis.module>
    <skipTests>false</skipTests>
    <spark.version>4.0.5</spark.version>
    <spark.home>${project.build.directory}/home</spark.home>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.longaxis</groupId>
      <artifactId>longaxis-scala</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <!-- The version of Spark's own Hadoop client. -->
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-minicluster</artifactId>
      <version>3.4.1</version>
      <scope>test</scope>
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
        <executions>
          <execution>
            <id>generated-sources</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>generated-tests</id>
            <configuration>
              <sources>
                <source>../../examples/spark</source>
                <source>../../bench/spark</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>net.alchim31.maven</groupId>
        <artifactId>scala-maven-plugin</artifactId>
        <configuration>
          <javacArgs>
            <arg>-Xlint:all,-path,-processing,-options</arg>
            <arg>-Werror</arg>
          </javacArgs>
        </configuration>
      </plugin>
      <plugin>
        <!-- The plug-in above compiles the Java test too. -->
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <plugin>
        <!-- A worker starts its executors from the JARs of a Spark installation. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>process-test-classes</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <excludeGroupIds>org.longaxis</excludeGroupIds>
              <outputDirectory>${spark.home}/jars</outputDirectory>
              <stripVersion>true</stripVersion>
              <prependGroupId>true</prependGroupId>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>
            -Xmx768m -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED
            --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
            --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
            --add-opens=java.base/sun.security.action=ALL-UNNAMED
          </argLine>
          <environmentVariables>
            <SPARK_HOME>${spark.home}</SPARK_HOME>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
          </environmentVariables>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
