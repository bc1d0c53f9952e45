<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Only for the plugins' versions and the checks: the parent manages no dependency. -->
  <parent>
    <groupId>dev.pools</groupId>
    <artifactId>pools-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>com.example</groupId>
  <artifactId>pools-compat</artifactId>
  <name>Pools compatibility check</name>
  <description>An application that uses the installed starter. The script beside it runs it on each Boot.</description>

  <properties>
    <boot.version>${boot.newest}</boot.version>
    <servlet.jars>*:*tomcat*,*:*webmvc*</servlet.jars>
    <reactive.jars>*:*webflux*,*:*reactor*,*:*reactive*,io.netty:*</reactive.jars>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.pools</groupId>
      <artifactId>pools-spring-boot-starter</artifactId>
      <version>${project.parent.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
    </dependency>

    <!-- Tests -->
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webflux</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-jms</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.jms</groupId>
      <artifactId>jakarta.jms-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.aspectj</groupId>
      <artifactId>aspectjweaver</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Each kind of application gets a JVM with only its own jars, so that a class we must not need is missed. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx128m</argLine>
          <failIfNoTests>true</failIfNoTests>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <includes>Mvc*Test.java</includes>
              <classpathDependencyExcludes>${reactive.jars}</classpathDependencyExcludes>
            </configuration>
          </execution>
          <execution>
            <id>webflux</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>WebFlux*Test.java</includes>
              <classpathDependencyExcludes>${servlet.jars},*:spring-boot-servlet</classpathDependencyExcludes>
            </configuration>
          </execution>
          <execution>
            <id>no-web</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>NoWeb*Test.java</includes>
              <classpathDependencyExcludes>
                ${servlet.jars},${reactive.jars},*:spring-boot-servlet,*:*web*,*:*http*,*:*prometheus*
              </classpathDependencyExcludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>aot</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.springframework.boot</groupId>
            <artifactId>spring-boot-maven-plugin</artifactId>
            <version>${boot.version}</version>
            <executions>
              <execution>
                <goals>
                  <goal>process-aot</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>aot</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <includes>Aot*Test.java</includes>
                  <classpathDependencyExcludes>${reactive.jars}</classpathDependencyExcludes>
                  <systemPropertyVariables>
                    <spring.aot.enabled>true</spring.aot.enabled>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
