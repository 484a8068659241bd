package diorama;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Declares, reads and writes the members of scripts and groups. */
final class Members {
    private static final Map<Class<?>, String> KINDS = Map.ofEntries(
            Map.entry(float.class, "number"), Map.entry(Float.class, "number"),
            Map.entry(double.class, "number"), Map.entry(Double.class, "number"),
            Map.entry(int.class, "integer"), Map.entry(Integer.class, "integer"),
            Map.entry(long.class, "integer"), Map.entry(Long.class, "integer"),
            Map.entry(boolean.class, "boolean"), Map.entry(Boolean.class, "boolean"),
            Map.entry(String.class, "text"), Map.entry(Vec3.class, "vector"), Map.entry(Color.class, "color"),
            Map.entry(GameObject.class, "object"), Map.entry(Component.class, "component"),
            Map.entry(Asset.class, "asset"));
    /** For a field that starts as null, and for a list's new item. */
    private static final Map<String, Object> DEFAULTS =
            Map.of("number", 0, "integer", 0, "boolean", false, "text", "", "vector", Vec3.ZERO, "color", Color.WHITE);
    private static final Map<Class<?>, Map<String, java.lang.reflect.Field>> KNOWN = new LinkedHashMap<>();

    private Members() {}

    /** The members that are plain data, by their names in snake case. */
    private static synchronized Map<String, java.lang.reflect.Field> of(Class<?> owner) {
        Map<String, java.lang.reflect.Field> members = KNOWN.get(owner);
        if (members != null) {
            return members;
        }
        members = new LinkedHashMap<>();
        for (Class<?> type = owner; type != Script.class && type != Object.class; type = type.getSuperclass()) {
            for (java.lang.reflect.Field member : type.getDeclaredFields()) {
                boolean isOwn = (member.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0;
                if (isOwn && isPlain(member.getGenericType())) {
                    member.setAccessible(true);
                    members.putIfAbsent(snakeCase(member.getName()), member);
                } else if (member.isAnnotationPresent(Field.class)) {
                    throw new DioramaException("the field " + member.getName() + " is static or not plain data");
                }
            }
        }
        KNOWN.put(owner, members);
        return members;
    }

    private static boolean isPlain(Type type) {
        Class<?> raw = raw(type);
        if (raw == List.class || raw == Map.class) {
            return isPlain(argument(type, 0)) && (raw == List.class || isPlain(argument(type, 1)));
        }
        return KINDS.containsKey(raw) || raw == Value.class || raw.isEnum() || Group.class.isAssignableFrom(raw);
    }

    private static Class<?> raw(Type type) {
        Type bare = type instanceof ParameterizedType generic ? generic.getRawType() : type;
        return bare instanceof Class<?> known ? known : Object.class;
    }

    private static Type argument(Type type, int index) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : Object.class;
    }

    static Map<String, Object> declare(Object owner, int depth) {
        Map<String, Object> declarations = new LinkedHashMap<>();
        Map<String, Object> values = read(owner);
        for (Map.Entry<String, java.lang.reflect.Field> member : of(owner.getClass()).entrySet()) {
            Field options = member.getValue().getAnnotation(Field.class);
            if (options == null && !(owner instanceof Group)) {
                continue;
            }
            Type type = member.getValue().getGenericType();
            Map<String, Object> declaration = declare(type, values.get(member.getKey()), depth + 1);
            if (options != null) {
                declaration.put("doc", options.doc());
                declaration.put("unit", options.unit());
                declaration.put("min", Double.isNaN(options.min()) ? null : options.min());
                declaration.put("max", Double.isNaN(options.max()) ? null : options.max());
                declaration.put("component", options.component());
            }
            declarations.put(member.getKey(), declaration);
        }
        return declarations;
    }

    private static Map<String, Object> declare(Type type, Object value, int depth) {
        Class<?> raw = raw(type);
        Map<String, Object> declaration = new LinkedHashMap<>();
        String kind = KINDS.get(raw);
        if (depth > 8) {
            throw new DioramaException("its groups are nested too deeply, or hold themselves");
        } else if (kind != null) {
            declaration.put("value", value == null ? DEFAULTS.get(kind) : value);
        } else if (raw.isEnum()) {
            kind = "choice";
            declaration.put("value", value);
            declaration.put("choices", raw.getEnumConstants());
        } else if (raw == List.class) {
            kind = "list";
            declaration.put("value", declare(argument(type, 0), null, depth + 1));
        } else if (Group.class.isAssignableFrom(raw)) {
            kind = "group";
            declaration.put("value", declare(value == null ? create(raw) : value, depth));
        } else {
            throw new DioramaException("the inspector cannot show a " + raw.getSimpleName());
        }
        declaration.put("kind", kind);
        return declaration;
    }

    static Map<String, Object> read(Object owner) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Map.Entry<String, java.lang.reflect.Field> member : of(owner.getClass()).entrySet()) {
            try {
                values.put(member.getKey(), member.getValue().get(owner));
            } catch (IllegalAccessException error) {
                throw new IllegalStateException(error);
            }
        }
        return values;
    }

    /** Passes over unknown names, and values of the wrong type. */
    static Object write(Object owner, Map<?, ?> values) {
        for (Map.Entry<?, ?> given : values.entrySet()) {
            java.lang.reflect.Field member = of(owner.getClass()).get(given.getKey());
            try {
                if (member != null) {
                    member.set(owner, convert(given.getValue(), member.getGenericType()));
                }
            } catch (DioramaException | IllegalAccessException misfit) {
                // The member has changed its type since the value was kept.
            }
        }
        return owner;
    }

    /** Throws if the plain value does not fit the type. */
    static Object convert(Object plain, Type type) {
        Class<?> raw = raw(type);
        if (raw == Value.class) {
            return new Value(plain);
        } else if (plain == null && !raw.isPrimitive()) {
            return null;
        } else if (plain instanceof Double number) {
            if (raw == double.class) return number;
            if (raw == float.class || raw == Float.class) return number.floatValue();
            if (raw == int.class || raw == Integer.class) return number.intValue();
            if (raw == long.class || raw == Long.class) return number.longValue();
        } else if (plain instanceof String text) {
            if (raw == Asset.class) return new Asset(text);
            for (Object choice : raw.isEnum() ? raw.getEnumConstants() : new Object[0]) {
                if (nameOf((Enum<?>) choice).equals(text)) return choice;
            }
        } else if (plain instanceof List<?> items) {
            if (raw == List.class) {
                List<Object> converted = new ArrayList<>();
                for (Object item : items) converted.add(convert(item, argument(type, 0)));
                return converted;
            } else if (raw == Color.class && items.size() == 4) {
                List<Float> parts = new Value(items).list(float.class);
                return new Color(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
            } else if (items.isEmpty() && (raw == Map.class || Group.class.isAssignableFrom(raw))) {
                // Luau has one empty table.
                return convert(Map.of(), type);
            }
        } else if (plain instanceof Map<?, ?> table) {
            if (Group.class.isAssignableFrom(raw)) return write(create(raw), table);
            if (raw == Map.class) {
                Map<Object, Object> converted = new LinkedHashMap<>();
                for (Map.Entry<?, ?> it : table.entrySet()) {
                    converted.put(convert(it.getKey(), argument(type, 0)), convert(it.getValue(), argument(type, 1)));
                }
                return converted;
            }
        }
        if (raw.isInstance(plain) || raw == boolean.class && plain instanceof Boolean) {
            return plain;
        }
        String given = plain == null ? "nil" : "a " + plain.getClass().getSimpleName();
        throw new DioramaException("the value is " + given + ", not a " + raw.getSimpleName());
    }

    static Object create(Class<?> type) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (InvocationTargetException error) {
            throw new IllegalStateException(error.getCause());
        } catch (ReflectiveOperationException error) {
            throw new DioramaException(type.getSimpleName() + " must be static, with a constructor of no parameters");
        }
    }

    static String nameOf(Enum<?> choice) {
        return snakeCase(choice.name());
    }

    static String snakeCase(String name) {
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < name.length(); index++) {
            if (index > 0 && Character.isUpperCase(name.charAt(index)) && Character.isLowerCase(name.charAt(index - 1))) {
                text.append('_');
            }
            text.append(name.charAt(index));
        }
        return text.toString().toLowerCase(Locale.ROOT);
    }
}
