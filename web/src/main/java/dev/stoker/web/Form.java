package dev.stoker.web;

import io.javalin.http.Context;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what a request says. An empty field is one that was not given. */
final class Form {
    private Form() {}

    static String field(Context context, String name) {
        return Objects.toString(context.formParam(name), "").strip();
    }

    static @Nullable String optional(Context context, String name) {
        return orNull(field(context, name));
    }

    static @Nullable String query(Context context, String name) {
        return orNull(Objects.toString(context.queryParam(name), "").strip());
    }

    static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    static long number(Context context, String name, long otherwise) {
        String typed = query(context, name);
        if (typed != null && !typed.matches("\\d{1,18}")) {
            throw WebError.BAD_REQUEST.of("`" + typed + "` is not a number", "`" + name + "` takes a whole number");
        }
        return typed == null ? otherwise : Long.parseLong(typed);
    }

    /** The constant whose name this is, in any letter case. */
    static <E extends Enum<E>> E choice(Class<E> type, String typed) {
        for (E constant : type.getEnumConstants()) {
            if (constant.name().equalsIgnoreCase(typed)) {
                return constant;
            }
        }
        throw WebError.BAD_REQUEST.of(
                "`" + typed + "` is not a choice here",
                "choose one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT));
    }

    /** Adds the field as an option of a command, if it is filled. In this spelling no value is taken for an option. */
    static void option(Context context, String name, List<String> arguments) {
        String value = optional(context, name);
        if (value != null) {
            arguments.add("--" + name + "=" + value);
        }
    }
}
