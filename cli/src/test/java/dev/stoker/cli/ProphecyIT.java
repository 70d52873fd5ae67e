package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProphecyIT {
    private static final String WHEEL = "pipelines/daily_load/code/dist/daily_load-1.0-py3-none-any.whl";
    private static final String DATA = "daily_load-1.0.data/data/";

    @TempDir
    Path folder;

    private TestProject project(String name, String entries) throws IOException {
        return sample(folder.resolve(name), entries);
    }

    /** {@code entries} follow those of its {@code dependencies}. */
    static TestProject sample(Path root, String entries) throws IOException {
        String code = "pipelines/daily_load/code/";
        return new TestProject(root)
                .variable("SPARK_VERSION", "3.5.0")
                .variable("SCALA_VERSION", "2.12")
                .file("pbt_project.yml", """
                        name: Shop
                        version: 1.10
                        language: python
                        pipelines:
                          pipelines/daily_load: {name: daily_load, language: python}
                        jobs: {}
                        dependencies:
                        - {type: plibMaven, name: plibMaven, version: 8.0.0}
                        - {type: coordinates, coordinates: 'com.example:sheets_2.12:1.4', exclusions: ['log4j:log4j'], repo: 'https://repo.example.com/maven'}
                        """ + entries)
                .file(code + ".prophecy/workflow.latest.json", """
                        {"metainfo": {"externalDependencies":
                        \t[{"type": "coordinates", "id": "k", "coordinates": "com.example:kafka:2", "enabled": true}]}}
                        """)
                .file(code + "main.py", "from daily_load.pipeline import main\nmain()\n")
                .file(code + "daily_load/__init__.py", "")
                .file(code + "daily_load/pipeline.py", "import pyspark\ndef main(): pass\n")
                .file(code + "daily_load/graph/__init__.py", "")
                .file(code + "test/__init__.py", "")
                .file(code + "configs/resources/config/__init__.py", "")
                .file(code + "configs/resources/config/default.json", "{}")
                .file(code + "setup.py", """
                        from setuptools import find_packages, setup
                        setup(
                            name="daily_load",
                            version="1.0",
                            description="Loads a day",
                            packages=find_packages(include=["daily_load*"]) + ["prophecy_config_instances"],
                            package_dir={"prophecy_config_instances": "configs/resources/config"},
                            package_data={"prophecy_config_instances": ["*.json"]},
                            install_requires=["six==1.16.0"],
                            extras_require={"test": ["pytest"]},
                            entry_points={"console_scripts": ["main=daily_load.pipeline:main"]},
                            data_files=[(".prophecy", [".prophecy/workflow.latest.json"])],
                        )
                        """);
    }

    private static Map<String, String> wheel(TestProject project) throws IOException {
        Map<String, String> entries = new TreeMap<>();
        try (ZipFile zip = new ZipFile(project.path(WHEEL).toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                entries.put(
                        entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8));
            }
        }
        return entries;
    }

    @Test
    void itBuildsWithNoManifestAndThenImports() throws Exception {
        TestProject project = project("shop", """
                - {type: coordinates, id: k, coordinates: 'com.example:kafka:1', enabled: false}
                - {type: coordinates, id: off, coordinates: 'com.example:off:1', enabled: false}
                - {type: pypi, package: requests}
                projectDependencies:
                  '7': {projectName: Basics, version: 0.2}
                """);
        String setup = project.read("pipelines/daily_load/code/setup.py");
        project.variable("SPARK_VERSION", "4.0.0")
                .stoker("build-v2", "--path", ".", "--add-pom-xml-python")
                .succeeds();
        assertThat(wheel(project))
                .containsKeys(
                        "daily_load/graph/__init__.py",
                        "prophecy_config_instances/default.json",
                        DATA + ".prophecy/workflow.latest.json")
                .doesNotContainKeys("test/__init__.py", "main.py")
                .containsEntry(
                        DATA + "MAVEN_COORDINATES",
                        "com.example:kafka:2\ncom.example:sheets_2.12:1.4\nio.prophecy:prophecy-libs_2.12:4.0.0-8.0.0");
        project.stoker("build-v2", "--path", ".", "--add-pom-xml-python")
                .succeeds()
                .says("Fresh");
        project.stoker("build-v2", "--pipelines", "daily").exitsWith(2).says("daily_load");
        assertThat(project.path("stoker.toml")).doesNotExist();
        assertThat(project.read("pipelines/daily_load/code/setup.py")).isEqualTo(setup);

        project.stoker("import", ".").succeeds().says("`Basics` 0.2", "pbt_project.yml:14");
        assertThat(project.read("stoker.toml"))
                .contains(
                        "version = \"1.10\"",
                        "com.example:kafka:2",
                        "sheets_{scala}:1.4",
                        "pypi = \"requests\"",
                        "six==1.16.0")
                .doesNotContain("com.example:off", "kafka:1");
    }

    @Test
    void aPipelineWithAPomGetsItsJarInTarget() throws Exception {
        try (TestProject project = new TestProject(folder)) {
            project.file("pbt_project.yml", "language: scala\ndependencies: '[]'\npipelines:\n  pipelines/load: {}\n")
                    .file(
                            "pipelines/load/code/pom.xml",
                            "<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>load</artifactId><version>1.0</version></project>")
                    .file(
                            "pipelines/load/code/src/main/java/a/Main.java",
                            "package a; public class Main { public static void main(String[] args) {} }")
                    .stoker("build-v2", "--path", ".")
                    .succeeds();
            try (ZipFile jar = new ZipFile(
                    project.path("pipelines/load/code/target/load-1.0.jar").toFile())) {
                assertThat(jar.getEntry("a/Main.class")).isNotNull();
            }
        }
    }

    @Test
    @Tag("full")
    void theWheelIsThatOfProphecyBuildTool() throws Exception {
        TestProject ours = project("ours", "");
        TestProject theirs = project("theirs", "");
        Path tool = folder.resolve("tool");
        theirs.startProgram(List.of(Apache.PYTHON, "-m", "venv", tool.toString()))
                .finish()
                .succeeds();
        theirs.startProgram(List.of(
                        tool + "/bin/pip", "install", "-U", "prophecy-build-tool==1.3.16", "setuptools", "wheel"))
                .finish()
                .succeeds();
        theirs.variable("PATH", tool + "/bin:" + System.getenv("PATH"))
                .startProgram(List.of(tool + "/bin/pbt", "build-v2", "--add-pom-python", "--path", "."))
                .finish()
                .succeeds();
        ours.stoker("build-v2", "--add-pom-python", "--path", ".").succeeds();

        Map<String, String> expected = wheel(theirs);
        Map<String, String> actual = wheel(ours);
        assertThat(actual.keySet()).isEqualTo(expected.keySet());
        expected.forEach((name, text) -> assertThat(essence(name, actual.getOrDefault(name, "")))
                .as(name)
                .isEqualTo(essence(name, text)));
    }

    /** Without what names the tool, and without layout. Prophecy Build Tool gives every repository one id. */
    private static String essence(String name, String text) {
        if (name.endsWith("pom.xml")) {
            return text.replaceAll("<\\?xml.*?>|<project.*?>|<exclusions />|<id>.*?</id>|\\s", "");
        } else if (name.contains(".dist-info/")) {
            return name.endsWith("RECORD")
                    ? ""
                    : text.replaceAll("(?m)^(Metadata-Version|Generator|Dynamic):.*\n", "")
                            .strip();
        }
        return text;
    }
}
