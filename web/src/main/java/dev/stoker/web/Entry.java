package dev.stoker.web;

import dev.stoker.ops.Add;
import dev.stoker.ops.Workspace;
import dev.stoker.project.Dependency;
import dev.stoker.project.Scope;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A dependency as its form has it.
 *
 * @param scope as {@link Scope#toString} writes it
 * @param formerName empty, like {@code formerScope}, for a new one
 */
public record Entry(
        String scope,
        Dependency.Type type,
        String name,
        String source,
        String repository,
        String exclusions,
        boolean manual,
        String formerScope,
        String formerName) {
    private static final String PIPELINE = "pipeline ";

    static Entry blank(Scope scope, Dependency.Type type) {
        return new Entry(scope.toString(), type, "", "", "", "", false, "", "");
    }

    static Entry of(Scope scope, Dependency dependency) {
        return new Entry(
                scope.toString(),
                dependency.type(),
                dependency.name(),
                dependency.source(),
                Objects.toString(dependency.repository(), ""),
                String.join("\n", dependency.exclude()),
                dependency.manual(),
                scope.toString(),
                dependency.name());
    }

    static Entry of(Context context) {
        return new Entry(
                Form.field(context, "scope"),
                Form.choice(Dependency.Type.class, Form.field(context, "type")),
                Form.field(context, "name"),
                Form.field(context, "source"),
                Form.field(context, "repository"),
                Form.field(context, "exclusions"),
                Form.optional(context, "manual") != null,
                Form.field(context, "formerScope"),
                Form.field(context, "formerName"));
    }

    static Scope scope(String text) {
        if (text.startsWith(PIPELINE)) {
            return Scope.of(text.substring(PIPELINE.length()));
        }
        return Stream.of(Scope.PROJECT, Scope.DEV)
                .filter(scope -> scope.toString().equals(text))
                .findFirst()
                .orElseThrow(() -> WebError.BAD_REQUEST.of("`" + text + "` is not a scope", "choose one in the form"));
    }

    /** The fields that the form hides for its type do not count. */
    void save(Workspace workspace, boolean force) throws IOException {
        List<String> exclude = type.hasCoordinates() && !exclusions.isEmpty()
                ? Stream.of(exclusions.split("[\\s,]+"))
                        .filter(each -> !each.isEmpty())
                        .distinct()
                        .toList()
                : List.of();
        Add.perform(
                workspace,
                new Add.Request(
                        type == Dependency.Type.HUB && !source.startsWith("hub:") ? "hub:" + source : source,
                        scope(scope),
                        Form.orNull(name),
                        type == Dependency.Type.JAR ? null : Form.orNull(repository),
                        exclude,
                        null,
                        manual && type == Dependency.Type.MAVEN,
                        force),
                new Add.Whole(type, scope(formerName.isEmpty() ? scope : formerScope), Form.orNull(formerName)));
    }
}
