package dev.stoker.project;

import dev.stoker.protocol.Data;
import dev.stoker.protocol.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a pipeline reads and writes under any profile, so that no archive of its code takes it along. */
public final class DeclaredData {
    private DeclaredData() {}

    /** Parameters are filled in, and the placeholders of a run are left. */
    public static List<Data> of(Project project, Pipeline pipeline) {
        List<Settings> profiles = new ArrayList<>(List.of(Settings.NONE));
        profiles.addAll(project.profiles().values());
        List<Data> all = new ArrayList<>();
        for (Settings profile : profiles) {
            Map<String, Text> params = project.settings()
                    .overriddenBy(profile)
                    .overriddenBy(pipeline.settings())
                    .params();
            for (List<Data> side : List.of(pipeline.inputs(), pipeline.outputs())) {
                side.forEach(each -> all.add(each.expand(text -> settled(text, params))));
            }
        }
        return all;
    }

    private static String settled(String address, Map<String, Text> params) {
        String path = address;
        // A parameter may name others.
        for (int pass = 0; pass < params.size() && path.contains("{params."); pass++) {
            for (Map.Entry<String, Text> param : params.entrySet()) {
                if (!param.getValue().value().contains("{params." + param.getKey() + "}")) {
                    path = path.replace(
                            "{params." + param.getKey() + "}", param.getValue().value());
                }
            }
        }
        return path;
    }
}
