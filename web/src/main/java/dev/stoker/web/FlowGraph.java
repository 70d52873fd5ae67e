package dev.stoker.web;

import dev.stoker.history.RunRecord;
import dev.stoker.ops.Flow;
import dev.stoker.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Draws what the pipelines read and write. */
final class FlowGraph {
    private static final int GAP = 48;
    private static final int MOST_TITLE = 20;
    private static final int MOST_SUBTITLE = 24;

    private FlowGraph() {}

    static Drawing of(Flow flow, Project project, Map<String, RunRecord> last) {
        List<Drawing.Node> nodes = new ArrayList<>();
        for (Flow.Node node : flow.nodes()) {
            String title = Show.brief(node.name(), MOST_TITLE);
            String address = node.address();
            if (address != null) {
                nodes.add(new Drawing.Node(
                        title, Show.brief(address, MOST_SUBTITLE), node.name() + ": " + address, "data", null));
                continue;
            }
            RunRecord run = last.get(node.name());
            String status = run == null ? "never run" : run.status().id();
            String facts = project.pipeline(node.name()).language().id() + " · " + status;
            nodes.add(new Drawing.Node(
                    title,
                    facts,
                    "Pipeline " + node.name() + ": " + facts,
                    "work " + Show.tone(status),
                    "/pipelines/" + Show.url(node.name())));
        }
        List<Drawing.Edge> edges = flow.edges().stream()
                .map(edge ->
                        new Drawing.Edge(edge.from(), edge.to(), 1.5, "", "", edge.after() ? "after" : "flow", null))
                .toList();
        return Layout.of(nodes, edges, GAP);
    }
}
