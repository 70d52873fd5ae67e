package dev.stoker.adopt;

import dev.stoker.plan.Conf;
import dev.stoker.project.Cluster;
import dev.stoker.protocol.Diagnostic;
import dev.stoker.protocol.Location;
import dev.stoker.protocol.Text;
import dev.stoker.protocol.cluster.Manager;
import dev.stoker.protocol.placeholder.Placeholders;
import dev.stoker.resolve.Naming;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Carries over a command's cluster, settings, variables and arguments, and none of its credentials. */
final class SubmitSettings {
    private static final Pattern FOR_CLUSTER =
            Pattern.compile("spark\\.(yarn|kubernetes|kerberos)\\..*|spark\\.driver\\.supervise");
    private static final Pattern OF_MACHINE = Pattern.compile(
            "PATH|HOME|JAVA_HOME|CLASSPATH|PYTHONPATH|PYSPARK_\\w*PYTHON\\w*|SPARK_(HOME|CONF_DIR|SUBMIT\\w*)|(HADOOP|YARN)_(HOME|CONF_DIR)");

    private final Draft draft;
    private final Part part;

    SubmitSettings(Draft draft, Part part) {
        this.draft = draft;
        this.part = part;
    }

    void carry(SubmitOptions options, Map<String, Text> environment) {
        Text master = options.take(Cluster.MASTER);
        Text mode = options.take(Cluster.DEPLOY_MODE);
        options.settings.forEach(this::conf);
        if (master != null) {
            master(master, mode == null ? "" : mode.value().toLowerCase(Locale.ROOT));
        }
        environment.forEach(this::variable);
        String previous = "";
        for (Text argument : options.arguments) {
            argument(previous, argument);
            previous = argument.value();
        }
    }

    private void conf(String key, Text value) {
        Diagnostic refusal = Conf.problems(Map.of(key, new Text("", value.location()))).stream()
                .findFirst()
                .orElse(null);
        Matcher unknown = ShellScript.UNKNOWN.matcher(value.value());
        if (refusal != null) {
            draft.omit(value.location(), refusal.message(), String.valueOf(refusal.hint()));
        } else if (key.equals("spark.archives")
                || key.startsWith("spark.jars.ivy")
                || key.endsWith(".PYSPARK_PYTHON")) {
            draft.omit(
                    value.location(),
                    "`" + key + "` is left out, since Stoker fetches libraries and makes Python's environment",
                    "add packages with `stoker add`, and list other files under the pipeline's `files`");
        } else if (key.endsWith("JavaOptions") && isSecret("", value.value())) {
            List<String> kept = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++")
                    .matcher(value.value())
                    .results()
                    .map(MatchResult::group)
                    .filter(option -> option.startsWith("-") && !isSecret("", option))
                    .toList();
            part.conf.put(key, filled(new Text(String.join(" ", kept), value.location())));
            draft.omit(
                    value.location(),
                    "a credential in `" + key + "` is left out",
                    "have the program read it from a variable that `secrets` names");
        } else if (unknown.matches() && isSecret(key, value.value())) {
            part.conf.put(key, "{secrets." + unknown.group(1) + "}");
            secret(unknown.group(1), value.location());
        } else if (isSecret(key, value.value())) {
            draft.secretConf(part, key, value.location());
        } else {
            part.conf.put(key, filled(value));
        }
    }

    private static boolean isSecret(String name, String value) {
        return Credentials.isOne(name, value)
                || ShellScript.UNKNOWN.matcher(value).results().anyMatch(each -> Credentials.isName(each.group(1)));
    }

    private void master(Text master, String mode) {
        String address = master.value().replaceFirst("^yarn-(client|cluster)$", "yarn");
        Manager manager = Manager.of(address);
        if (address.matches("local(\\[[\\d*, ]+])?")) {
            if (!address.equals("local[*]")) {
                part.conf.put(Cluster.MASTER, address);
            }
            return;
        } else if (manager == null || ShellScript.UNKNOWN.matcher(address).find() || Credentials.isIn(address)) {
            draft.omit(
                    master.location(),
                    "master " + SubmitOptions.shown(address) + " is left out",
                    "write a [clusters.NAME] table whose `master` is spark://HOST:PORT, yarn or k8s://https://HOST:PORT");
            return;
        }
        Map<String, String> conf = new LinkedHashMap<>(part.conf);
        conf.entrySet()
                .removeIf(entry -> !FOR_CLUSTER.matcher(entry.getKey()).matches()
                        || entry.getValue().contains("{"));
        part.conf.keySet().removeAll(conf.keySet());
        boolean remote = mode.equals("cluster") || master.value().equals("yarn-cluster");
        if (!mode.matches("client|cluster|")) {
            draft.omit(master.location(), "the deploy mode is not known", "set the cluster's `deploy-mode`");
        }
        Map<String, Object> keys = new LinkedHashMap<>();
        keys.put("master", address);
        keys.put("deploy-mode", remote ? "cluster" : "");
        keys.put("runtime", manager == Manager.YARN ? "" : part.runtime.id());
        keys.put("conf", conf);
        Map<String, Cluster> present = draft.existing == null ? Map.of() : draft.existing.clusters();
        boolean known = draft.clusters.containsValue(keys)
                || present.values().stream()
                        .anyMatch(cluster -> cluster.master().equals(address)
                                && cluster.remoteDriver() == remote
                                && cluster.runs(part.runtime.id())
                                && conf.equals(cluster.settings().conf().entrySet().stream()
                                        .collect(Collectors.toMap(
                                                Map.Entry::getKey,
                                                each -> each.getValue().value()))));
        if (!known) {
            String name = Naming.unused(
                    manager.name().toLowerCase(Locale.ROOT),
                    each -> present.containsKey(each) || draft.clusters.containsKey(each));
            draft.clusters.put(name, keys);
            draft.omit(
                    master.location(),
                    "`stoker run` runs on this machine, and the master is now cluster `" + name + "`",
                    "submit to it with `stoker run " + part.name + " --cluster " + name + "`");
        }
    }

    private void variable(String name, Text value) {
        if (OF_MACHINE.matcher(name).matches()) {
            draft.omit(
                    value.location(),
                    name + " is left out, since it describes one machine",
                    name.contains("PYTHON")
                            ? "list folders of modules in `sources`, and name an interpreter in STOKER_PYTHON"
                            : "export it in your shell if it is still needed");
        } else if (isSecret(name, value.value())) {
            secret(name, value.location());
        } else {
            part.env.put(name, filled(value));
        }
    }

    private void secret(String name, Location place) {
        part.secrets.add(name);
        draft.omit(
                place,
                "the value of " + name + " is left out, since it is a credential",
                "export " + name + " before `stoker run`");
    }

    private void argument(String previous, Text argument) {
        String value = argument.value();
        String[] halves = value.split("=", 2);
        boolean joined = halves.length == 2 && halves[0].matches("[\\w.-]+");
        String option = joined ? halves[0] : previous.matches("-[\\w.-]+") && !value.startsWith("--") ? previous : "";
        if (value.equals("\uE000arguments\uE001")) {
            draft.omit(
                    argument.location(),
                    "the script's own arguments cannot be known",
                    "add them to the pipeline's `args`");
        } else if (isSecret(option, joined ? halves[1] : value)) {
            String name = option.isEmpty()
                    ? "argument_" + (part.args.size() + 1)
                    : option.replaceAll("^-+", "").replaceAll("\\W", "_");
            part.args.add((joined ? halves[0] + "=" : "") + "{params." + name + "}");
            part.manual = true;
            draft.omit(
                    argument.location(),
                    "an argument is left out, since it holds a credential",
                    "pass `--param " + name
                            + "=VALUE`, which the history records; better, read it from a variable that `secrets` names");
        } else {
            part.args.add(filled(argument));
        }
    }

    /** What cannot be known becomes a parameter with no value, so that no run starts with a wrong one. */
    private String filled(Text text) {
        return ShellScript.UNKNOWN.matcher(Placeholders.literal(text.value())).replaceAll(unknown -> {
            String name = unknown.group(1);
            part.manual = true;
            draft.omit(
                    text.location(),
                    "the value of `" + name + "` cannot be known, so it is a parameter and the pipeline is `manual`",
                    "set it under [params], or pass `--param " + name + "=VALUE`");
            return "{params." + name + "}";
        });
    }
}
