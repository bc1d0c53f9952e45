package dev.pools;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.io.IOException;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The package table of docs/architecture.md, and the tables of docs/api.md. */
class ArchitectureTest {

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.pools");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dev.pools                  |                   | org.springframework.core.task
            dev.pools.sizing           | .                 |
            dev.pools.settings         | .                 | org.springframework.boot.convert org.springframework.core.convert
            dev.pools.history          | .                 |
            dev.pools.engine.queue     |                   |
            dev.pools.engine.waiting   | engine.queue      |
            dev.pools.engine.stats     | .                 | org.apache.commons.logging
            dev.pools.engine.task      | . engine.queue engine.waiting engine.stats | org.apache.commons.logging org.springframework.core.task org.springframework.util
            dev.pools.engine           | . engine.queue engine.waiting engine.stats engine.task | org.apache.commons.logging org.springframework.core.task org.springframework.scheduling
            dev.pools.control          | . settings history engine sizing | org.apache.commons.logging
            dev.pools.diagnosis        | . settings history sizing | org.apache.commons.logging org.springframework.boot..
            dev.pools.spring.binding   | . settings        | org.apache.commons.logging org.springframework..
            dev.pools.spring.beans     | . settings spring.binding | org.apache.commons.logging org.springframework..
            dev.pools.spring.tasks     | . settings engine.task        | org.apache.commons.logging org.springframework.. org.aopalliance.. org.slf4j io.micrometer.context io.micrometer.observation
            dev.pools.spring.reload    | . settings control spring.binding | org.apache.commons.logging org.springframework..
            dev.pools.spring.lifecycle | . history control engine | org.apache.commons.logging org.springframework..
            dev.pools.metrics          | . settings history control diagnosis | org.springframework.context.event io.micrometer.. io.prometheus..
            dev.pools.actuate          | . settings history control diagnosis | org.springframework.. jakarta.servlet.. reactor..
            dev.pools.alerts           | . settings history control diagnosis | org.apache.commons.logging org.springframework.. javax.crypto..
            dev.pools.adopt            | . settings control | org.apache.. org.springframework.. org.eclipse.jetty..
            """)
    void aPackageUsesOnlyWhatItsJobNeeds(String name, @Nullable String ours, @Nullable String outside) {
        String[] allowed = Stream.of(
                        Stream.of(name, "", "java..", "org.jspecify.annotations"),
                        words(ours).map(part -> part.equals(".") ? "dev.pools" : "dev.pools." + part),
                        words(outside))
                .flatMap(packages -> packages)
                .toArray(String[]::new);

        classes()
                .that()
                .resideInAPackage(name)
                // The one way from the API into the rest, for a program that has no context to wire it.
                .and()
                .doNotBelongToAnyOf(Pools.class)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(PRODUCT);
    }

    @Test
    void theQueuesKnowNoFuture() {
        noClasses()
                .that()
                .resideInAPackage("dev.pools.engine.queue")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Future.class)
                .check(PRODUCT);
    }

    @Test
    void theEnginesClassesFormNoCycle() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return type.getPackageName().startsWith("dev.pools.engine")
                                ? SliceIdentifier.of(type.getName().replaceFirst("[$].*", ""))
                                : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "each class of the engine, with those nested in it";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void thereIsNoStaticState() {
        fields().that().areStatic().should().beFinal().check(PRODUCT);
    }

    @Test
    void theApiIsWhatTheManualLists() throws IOException {
        Map<String, Set<String>> documented = new TreeMap<>();
        for (String line : Files.readAllLines(Path.of("../docs/api.md"))) {
            if (line.startsWith("| `")) {
                String[] cells = line.split("\\|", -1);
                quoted(cells[1]).forEach(type -> documented.put(type, quoted(cells[2])));
            }
        }

        Map<String, Set<String>> actual = PRODUCT.getPackage("dev.pools").getClasses().stream()
                .map(JavaClass::reflect)
                .filter(type -> Modifier.isPublic(type.getModifiers()) && !type.isArray())
                .collect(
                        toMap(type -> type.getCanonicalName().replace("dev.pools.", ""), ArchitectureTest::ownMembers));

        assertThat(actual).containsExactlyInAnyOrderEntriesOf(documented);
    }

    /** Leaves out what is inherited, and the constants that other pages list: those of enums, and the settings. */
    private static Set<String> ownMembers(Class<?> type) {
        Set<String> names = Stream.<Member>concat(
                        Stream.of(type.getDeclaredMethods()),
                        Stream.of(type.getDeclaredFields()).filter(field -> field.getType() != type))
                .filter(member -> Modifier.isPublic(member.getModifiers()))
                .map(Member::getName)
                .collect(toCollection(TreeSet::new));
        names.removeAll(Set.of("values", "valueOf"));
        Stream.concat(Stream.of(Object.class), Stream.of(type.getInterfaces()))
                .flatMap(parent -> Stream.of(parent.getMethods()))
                .forEach(inherited -> names.remove(inherited.getName()));
        return names;
    }

    private static Set<String> quoted(String cell) {
        return Pattern.compile("`(.+?)`")
                .matcher(cell)
                .results()
                .map(name -> name.group(1))
                .collect(toSet());
    }

    private static Stream<String> words(@Nullable String text) {
        return text == null ? Stream.empty() : Stream.of(text.split(" "));
    }
}
