package dev.stoker.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The arrows of docs/architecture.md. */
class ArchitectureTest {
    /** Each may call only those before it. */
    private static final List<String> LAYERS = List.of(
            "protocol",
            "compiler",
            "report",
            "project",
            "store",
            "maven",
            "runtime",
            "python",
            "resolve",
            "linkage",
            "functions",
            "plan",
            "build",
            "hub",
            "template",
            "shuffle",
            "history",
            "launch",
            "trial",
            "testing",
            "schedule",
            "adopt",
            "ops",
            "web",
            "cli");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.stoker");

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "dev.stoker." + name + "..").toArray(String[]::new);
    }

    @Test
    void everyPackageHasItsPlace() {
        List<String> known = new ArrayList<>(LAYERS);
        known.add("driver");
        assertThat(CLASSES)
                .extracting(type -> type.getPackageName().split("\\.")[2])
                .isSubsetOf(known)
                .contains("driver", "ops");
    }

    @Test
    void eachPackageCallsOnlyThoseBeforeIt() {
        for (int index = 0; index < LAYERS.size(); index++) {
            List<String> later = new ArrayList<>(LAYERS.subList(index + 1, LAYERS.size()));
            later.add("driver");
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LAYERS.subList(index, index + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(later))
                    .allowEmptyShould(true)
                    .check(CLASSES);
        }
    }

    @Test
    void onlyTheDriverMentionsSpark() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.stoker.driver..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..", "scala..")
                .check(CLASSES);
    }

    @Test
    void whatGoesIntoSparkBringsNoLibraryOfItsOwn() {
        classes()
                .that()
                .resideInAnyPackage(packages(List.of("protocol", "compiler")))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.stoker.protocol..",
                        "dev.stoker.compiler..",
                        "java..",
                        "javax..",
                        "com.sun.source..",
                        "org.jspecify..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage("dev.stoker.driver..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(LAYERS.subList(LAYERS.indexOf("report"), LAYERS.size())))
                .check(CLASSES);
    }

    @Test
    void theCommandLineAndThePagesReachTheMachineryThroughOperations() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.stoker.cli", "dev.stoker.web")
                .and()
                .haveSimpleNameNotEndingWith("Rehearsal")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(Environments|Repositories|Drivers|History|Planner|Cache|Manifest)")
                .check(CLASSES);
    }
}
