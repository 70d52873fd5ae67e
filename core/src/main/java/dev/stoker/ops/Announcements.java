package dev.stoker.ops;

import dev.stoker.maven.Jar;
import dev.stoker.project.Legacy;
import dev.stoker.project.Pin;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.StateFolder;
import dev.stoker.report.Amounts;
import dev.stoker.runtime.Catalog;
import dev.stoker.runtime.Release;
import dev.stoker.runtime.SparkRuntime;
import dev.stoker.store.Aside;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells each project once what a release changes, and for which of its pipelines. */
final class Announcements {
    private static final String FILE = "announced-v1";
    private static final int MOST_NOTES = 3;

    private final Workspace workspace;
    private final Catalog catalog;

    Announcements(Workspace workspace, Catalog catalog) {
        this.workspace = workspace;
        this.catalog = catalog;
    }

    /** For a release that has just entered the catalog. */
    void added(Release release, @Nullable Project project) throws IOException {
        show("Added", release, project);
        if (project != null) {
            showUnseen(project, release);
        }
    }

    /** For the releases that have entered it since the project last looked. To a new checkout only recent ones are news. */
    void showUnseen(Project project, @Nullable Release shown) throws IOException {
        Path file = StateFolder.of(project.root()).resolve(FILE);
        List<String> seen = Files.exists(file) ? Files.readAllLines(file) : null;
        LocalDate today = workspace.today();
        List<String> ids = new ArrayList<>();
        for (Release release : catalog.releases()) {
            ids.add(release.id());
            boolean news = seen != null
                    ? !seen.contains(release.id())
                    : !release.date().isAfter(today) && !Notices.isOverdue(release, today);
            if (news && !release.equals(shown) && !behind(release, project).isEmpty()) {
                show("Released", release, project);
            }
        }
        if (!ids.equals(seen)) {
            StateFolder.create(project.root());
            Aside.write(file, String.join("\n", ids).getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Tells of a release again, if any pipeline is behind it. Returns whether one is. */
    boolean repeat(Release release, Project project) {
        boolean concerns = !behind(release, project).isEmpty();
        if (concerns) {
            show("Released", release, project);
        }
        return concerns;
    }

    private void show(String verb, Release release, @Nullable Project project) {
        SparkRuntime runtime = catalog.get(release.id(), null);
        SparkRuntime previous = null;
        for (Release other : catalog.releases()) {
            if (other.isApache() && !other.equals(release) && !other.isNewerThan(release.spark())) {
                previous = catalog.get(other.id(), null);
            }
        }
        workspace
                .reporter()
                .status(
                        verb,
                        "runtime " + release.id() + ", Spark " + release.spark() + " of " + release.date()
                                + (previous == null ? "" : "; since " + previous + ": " + changes(previous, runtime)));
        if (project == null) {
            return;
        }
        Map<String, List<String>> behind = behind(release, project);
        behind.forEach((id, names) -> {
            SparkRuntime from = catalog.get(id, null);
            workspace
                    .reporter()
                    .status("Concerns", String.join(", ", names) + " on " + id + ": " + changes(from, runtime));
            List<String> notes = Legacy.between(from.spark(), runtime.spark()).stream()
                    .map(Legacy.Change::note)
                    .toList();
            notes.stream()
                    .limit(MOST_NOTES)
                    .forEach(note -> workspace.reporter().status("", note));
            if (notes.size() > MOST_NOTES) {
                workspace
                        .reporter()
                        .status("", "and " + Amounts.count(notes.size() - MOST_NOTES, "more change") + " of behaviour");
            }
        });
        if (!behind.isEmpty()) {
            workspace.reporter().status("Next", "`stoker upgrade --to " + release.id() + "` tries it on the side");
        }
    }

    /** By runtime, the pipelines that are on an older Spark. */
    private Map<String, List<String>> behind(Release release, Project project) {
        Map<String, List<String>> behind = new LinkedHashMap<>();
        for (Pipeline pipeline : project.pipelines().values()) {
            String id = pipeline.runtime().value();
            if (catalog.has(id) && release.isNewerThan(catalog.release(id, null).spark())) {
                Pin pin = project.pinOf(pipeline, workspace.today());
                behind.computeIfAbsent(id, key -> new ArrayList<>())
                        .add("`" + pipeline.name() + "`" + (pin == null ? "" : " (pinned until " + pin.until() + ")"));
            }
        }
        return behind;
    }

    private static String changes(SparkRuntime from, SparkRuntime to) {
        List<String> changes = new ArrayList<>();
        change(changes, "Scala", from.scala(), to.scala());
        change(changes, "Hadoop", from.hadoop(), to.hadoop());
        change(changes, "Java", from.javaRange(), to.javaRange());
        change(changes, "Python", from.pythonRange(), to.pythonRange());
        Set<String> before = from.jars().stream().map(Jar::sha256).collect(Collectors.toSet());
        long others =
                to.jars().stream().filter(jar -> !before.contains(jar.sha256())).count();
        changes.add(others + " of " + to.jars().size() + " jars new or changed");
        return String.join(", ", changes);
    }

    private static void change(List<String> changes, String what, String from, String to) {
        if (!from.equals(to)) {
            changes.add(what + " " + from + " -> " + to);
        }
    }
}
