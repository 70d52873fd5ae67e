package dev.stoker.adopt;

import dev.stoker.protocol.Location;
import dev.stoker.protocol.StokerException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A value in a YAML or JSON file, with its line. What is absent or of another kind reads as empty. */
record Tree(@Nullable Node node, String file) {
    private static final int MOST_ALIASES = 50;
    private static final int MOST_DEPTH = 200;

    static Tree parse(String text, String file) {
        LoadSettings settings = LoadSettings.builder()
                .setMaxAliasesForCollections(MOST_ALIASES)
                .setCodePointLimit(UserFiles.MOST_BYTES)
                .setBufferSize(Math.max(1024, text.length() + 1))
                .build();
        try {
            int depth = 0;
            for (Event event : new Parse(settings).parseString(text)) {
                depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
                if (depth > MOST_DEPTH) {
                    throw invalid("it nests more than " + MOST_DEPTH + " deep", new Location(file, 0));
                }
            }
            return new Tree(new Compose(settings).composeString(text).orElse(null), file);
        } catch (MarkedYamlEngineException wrong) {
            throw invalid(wrong.getProblem(), new Location(file, lineOf(wrong.getProblemMark())));
        } catch (YamlEngineException wrong) {
            throw invalid(String.valueOf(wrong.getMessage()), new Location(file, 0));
        }
    }

    private static StokerException invalid(String why, Location place) {
        return UserFiles.unreadable("this file cannot be read: " + why, place)
                .hint("mend it, or take it again from Prophecy")
                .exception();
    }

    Tree get(String key) {
        return entries().getOrDefault(key, new Tree(null, file));
    }

    Map<String, Tree> entries() {
        Map<String, Tree> entries = new LinkedHashMap<>();
        if (node instanceof MappingNode mapping) {
            for (NodeTuple pair : mapping.getValue()) {
                entries.put(new Tree(pair.getKeyNode(), file).text(), new Tree(pair.getValueNode(), file));
            }
        }
        return entries;
    }

    List<Tree> items() {
        return node instanceof SequenceNode sequence
                ? sequence.getValue().stream().map(item -> new Tree(item, file)).toList()
                : List.of();
    }

    /** As it is written, so that version 1.10 is not 1.1. */
    String text() {
        return node instanceof ScalarNode scalar && !scalar.getTag().equals(Tag.NULL)
                ? scalar.getValue().strip()
                : "";
    }

    Location location() {
        return new Location(file, node == null ? 0 : lineOf(node.getStartMark()));
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(known -> known.getLine() + 1).orElse(0);
    }
}
