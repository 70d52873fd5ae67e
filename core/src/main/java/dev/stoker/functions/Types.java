package dev.stoker.functions;

import dev.stoker.linkage.ScalaMethods.Declared;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Maps the types of methods to SQL's, and numbers each mapping once. A type's parts come before it. */
final class Types {
    private static final String CONVERTERS = "scala.collection.JavaConverters.";
    private static final String TO_SCALA = "org.apache.spark.api.python.PythonUtils.";

    /** How each collection is made of a {@code java.util.List}. */
    private static final Map<String, String> COLLECTIONS = Map.ofEntries(
            Map.entry("java.util.List", "%s"),
            Map.entry("java.util.ArrayList", "(java.util.ArrayList) %s"),
            Map.entry("java.util.Collection", "%s"),
            Map.entry("java.lang.Iterable", "%s"),
            Map.entry("java.util.Set", "new java.util.LinkedHashSet(%s)"),
            Map.entry("scala.collection.Seq", TO_SCALA + "toList(%s).toVector()"),
            Map.entry("scala.collection.IndexedSeq", TO_SCALA + "toList(%s).toVector()"),
            Map.entry("scala.collection.immutable.Seq", TO_SCALA + "toList(%s).toVector()"),
            Map.entry("scala.collection.immutable.IndexedSeq", TO_SCALA + "toList(%s).toVector()"),
            Map.entry("scala.collection.immutable.Vector", TO_SCALA + "toList(%s).toVector()"),
            Map.entry("scala.collection.immutable.List", TO_SCALA + "toList(%s)"),
            Map.entry("scala.collection.immutable.Set", TO_SCALA + "toList(%s).toSet()"));

    private final Map<String, Mapping> known = new LinkedHashMap<>();
    private final Set<Class<?>> open = new HashSet<>();

    /** Says which type has no counterpart, and why. */
    static final class Unsupported extends Exception {
        private static final long serialVersionUID = 1;

        Unsupported(Type type, String why) {
            super(type.getTypeName() + " " + why);
        }
    }

    List<Mapping> all() {
        return List.copyOf(known.values());
    }

    /** {@code scala} is the same type as Scala declared it, if it did. */
    Mapping of(Type type, Declared scala) throws Unsupported, IOException {
        if (type instanceof WildcardType wildcard) {
            return of(wildcard.getUpperBounds()[0], scala);
        } else if (type instanceof GenericArrayType array) {
            return array(of(array.getGenericComponentType(), scala.argument(0)));
        } else if (type instanceof ParameterizedType generic) {
            return generic(generic, scala);
        } else if (!(type instanceof Class<?>)) {
            throw new Unsupported(type, "is a type variable");
        }
        Class<?> plain = (Class<?>) type;
        String name = plain == Object.class ? scala.name().toLowerCase(Locale.ROOT) : plain.getTypeName();
        Mapping scalar = Scalars.of(name);
        if (scalar != null) {
            return numbered(scalar);
        } else if (plain.isArray()) {
            return array(of(plain.getComponentType(), scala.argument(0)));
        } else if (name.matches("java\\.util\\.Optional(Int|Long|Double)")) {
            String kind = name.substring("java.util.Optional".length());
            Mapping inner = of(kind.equals("Int") ? int.class : kind.equals("Long") ? long.class : double.class, scala);
            return option(name, inner, ".of", "isPresent() ? ", "getAs" + kind);
        } else if (plain.getTypeParameters().length > 0) {
            throw new Unsupported(type, "does not say what it holds");
        } else if (!Modifier.isPublic(plain.getModifiers()) || plain.getCanonicalName() == null) {
            throw new Unsupported(type, "is not public");
        }
        return plain.isEnum() ? numbered(Scalars.ofEnum(plain.getCanonicalName())) : struct(plain);
    }

    private Mapping generic(ParameterizedType type, Declared scala) throws Unsupported, IOException {
        String name = type.getRawType().getTypeName();
        Type[] parts = type.getActualTypeArguments();
        String collection = COLLECTIONS.get(name);
        boolean isScala = name.startsWith("scala.");
        if (name.equals("java.util.Optional")) {
            return option(name, of(parts[0], scala.argument(0)), ".of", "isPresent() ? ", "get");
        } else if (name.equals("scala.Option")) {
            return option(name, of(parts[0], scala.argument(0)), ".apply", "isDefined() ? ", "get");
        } else if (collection != null) {
            Mapping element = of(parts[0], scala.argument(0));
            String elements = isScala ? CONVERTERS + "asJavaIterable(value)" : "value";
            return sequence(
                    name,
                    element,
                    collection.formatted(list(element)),
                    "Values.arrayData(" + elements + ", " + element.writer() + ")",
                    name.endsWith(".List") ? 0 : name.contains("Set") ? 3 : 1);
        } else if (!name.matches("java\\.util\\.(Linked)?(Hash)?Map|scala\\.collection\\.(immutable\\.)?Map")) {
            throw new Unsupported(type, "has no counterpart in SQL");
        }
        Mapping key = of(parts[0], scala.argument(0));
        Mapping value = of(parts[1], scala.argument(1));
        String dataType = "DataTypes.createMapType(" + key.type() + ", " + value.type() + ")";
        String map = "Values.map(value, " + key.type() + ", " + value.type() + ", " + key.reader() + ", "
                + value.reader() + ")";
        return numbered(new Mapping(
                0,
                name,
                "map<" + key.sql() + "," + value.sql() + ">",
                dataType,
                "MapData",
                isScala ? TO_SCALA + "toScalaMap(" + map + ")" : "(" + name + ") " + map,
                "Values.mapData(" + (isScala ? CONVERTERS + "mapAsJavaMap(value)" : "value") + ", " + key.writer()
                        + ", " + value.writer() + ")",
                "null",
                key.rank() + value.rank()));
    }

    private Mapping option(String name, Mapping inner, String make, String test, String get) {
        return numbered(new Mapping(
                0,
                name,
                inner.sql(),
                inner.type(),
                inner.internal(),
                name + make + "(toJava" + inner.number() + "(value))",
                "value." + test + "toSpark" + inner.number() + "(value." + get + "()) : null",
                name + ".empty()",
                inner.rank() + 2));
    }

    private Mapping array(Mapping element) {
        String name = element.java() + "[]";
        return sequence(
                name,
                element,
                "(" + name + ") Values.array(" + list(element) + ", " + element.java() + ".class)",
                "Values.arrayDataOf(value, " + element.writer() + ")",
                2);
    }

    private static String list(Mapping element) {
        return "Values.list(value, " + element.type() + ", " + element.reader() + ")";
    }

    private Mapping sequence(String name, Mapping element, String toJava, String toSpark, int rank) {
        String dataType = "DataTypes.createArrayType(" + element.type() + ")";
        return numbered(new Mapping(
                0,
                name,
                "array<" + element.sql() + ">",
                dataType,
                "ArrayData",
                toJava,
                toSpark,
                "null",
                element.rank() + rank));
    }

    /** A record or a case class. */
    private Mapping struct(Class<?> type) throws Unsupported, IOException {
        List<String> names;
        Type[] types;
        List<Declared> scala = List.of();
        if (type.isRecord()) {
            RecordComponent[] components = type.getRecordComponents();
            names = Arrays.stream(components).map(RecordComponent::getName).toList();
            types = Arrays.stream(components)
                    .map(RecordComponent::getGenericType)
                    .toArray(Type[]::new);
        } else {
            Constructor<?> constructor = primaryConstructor(type);
            ClassFile file = new ClassFile(constructor);
            names = file.names();
            types = constructor.getGenericParameterTypes();
            scala = file.scalaTypes();
        }
        if (!open.add(type)) {
            throw new Unsupported(type, "holds itself");
        }
        List<String> sql = new ArrayList<>();
        StringBuilder dataType = new StringBuilder("new StructType()");
        List<String> toJava = new ArrayList<>();
        List<String> toSpark = new ArrayList<>();
        try {
            for (int index = 0; index < types.length; index++) {
                Mapping field = of(types[index], scala.isEmpty() ? Declared.UNKNOWN : scala.get(index));
                String name = names.get(index);
                sql.add(name + ":" + field.sql());
                dataType.append(".add(" + Bridge.quoted(name) + ", " + field.type() + ")");
                toJava.add("toJava" + field.number() + "(Values.field(value, " + index + ", " + field.type() + "))");
                toSpark.add("toSpark" + field.number() + "(value."
                        + (type.isRecord() ? name + "()" : "productElement(" + index + ")") + ")");
            }
        } finally {
            open.remove(type);
        }
        return numbered(new Mapping(
                0,
                type.getCanonicalName(),
                "struct<" + String.join(",", sql) + ">",
                dataType.toString(),
                "InternalRow",
                "new " + type.getCanonicalName() + "(" + String.join(", ", toJava) + ")",
                "new GenericInternalRow(new Object[] {" + String.join(", ", toSpark) + "})",
                "null",
                0));
    }

    /** That of a case class, which takes what its {@code copy} does. */
    private static Constructor<?> primaryConstructor(Class<?> type) throws Unsupported {
        boolean isProduct = Arrays.stream(type.getInterfaces())
                .anyMatch(each -> each.getName().equals("scala.Product"));
        for (Constructor<?> constructor : isProduct ? type.getConstructors() : new Constructor<?>[0]) {
            if (Arrays.stream(type.getMethods())
                    .anyMatch(method -> method.getName().equals("copy")
                            && Arrays.equals(method.getParameterTypes(), constructor.getParameterTypes()))) {
                return constructor;
            }
        }
        throw new Unsupported(type, "has no counterpart in SQL");
    }

    private Mapping numbered(Mapping draft) {
        return known.computeIfAbsent(
                draft.java() + draft.toJava(),
                key -> new Mapping(
                        known.size(),
                        draft.java(),
                        draft.sql(),
                        draft.dataType(),
                        draft.internal(),
                        draft.toJava(),
                        draft.toSpark(),
                        draft.empty(),
                        draft.rank()));
    }
}
