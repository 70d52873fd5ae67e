package dev.stoker.plan;

import dev.stoker.project.Language;
import dev.stoker.project.Pipeline;
import dev.stoker.project.Project;
import dev.stoker.project.Settings;
import dev.stoker.protocol.Data;
import dev.stoker.protocol.StokerException;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.placeholder.Placeholders;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds the <code>{run.time}</code> placeholders that reach a pipeline, directly or through parameters. */
public final class TimePlaceholders {
    private TimePlaceholders() {}

    public static List<Text> find(Project project, Choices choices, Pipeline pipeline) {
        Planner planner = new Planner(project, choices, Map.of());
        Settings settings = planner.mergeSettings(pipeline);
        List<Text> texts = new ArrayList<>(pipeline.args());
        texts.addAll(pipeline.files());
        texts.addAll(settings.conf().values());
        texts.addAll(settings.env().values());
        for (List<Data> declared : List.of(pipeline.inputs(), pipeline.outputs())) {
            for (Data data : declared) {
                texts.add(new Text(data.address(), data.location()));
                data.options().values().forEach(value -> texts.add(new Text(value, data.location())));
            }
        }
        String script = readScript(planner, pipeline);
        settings.params().forEach((name, value) -> {
            if (Planner.mentions(script, name)) {
                texts.add(value);
            }
        });
        return new Placeholders(choices.time(), settings.params()).findTimePlaceholders(texts);
    }

    private static String readScript(Planner planner, Pipeline pipeline) {
        try {
            return pipeline.language() == Language.SQL ? Files.readString(planner.script(pipeline)) : "";
        } catch (IOException | StokerException unreadable) {
            // Planning the pipeline reports this, and no run starts before it is corrected.
            return "";
        }
    }
}
