package diorama;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Any plain value: null, or a Boolean, Double, String, Vec3, GameObject, Component, List or Map. Its readers throw
 * for a value of another type, and give null for nil where they can.
 */
public record Value(Object plain) {
    public boolean isNil() {
        return plain == null;
    }

    public boolean flag() {
        return to(boolean.class);
    }

    public double number() {
        return to(double.class);
    }

    public String text() {
        return to(String.class);
    }

    public Vec3 vector() {
        return to(Vec3.class);
    }

    public GameObject object() {
        return to(GameObject.class);
    }

    /** A table's member; nil for anything else. */
    public Value get(String key) {
        return new Value(plain instanceof Map<?, ?> table ? table.get(key) : null);
    }

    /** A list's item, from 0; nil for anything else. */
    public Value get(int index) {
        return new Value(plain instanceof List<?> list && index >= 0 && index < list.size() ? list.get(index) : null);
    }

    /** Any type that a field can have. */
    @SuppressWarnings("unchecked")
    public <T> T to(Class<T> type) {
        return (T) Members.convert(plain, type);
    }

    public <T> List<T> list(Class<T> itemType) {
        if (plain == null) {
            return null;
        }
        List<T> items = new ArrayList<>();
        for (Object item : (List<?>) to(List.class)) {
            items.add(new Value(item).to(itemType));
        }
        return items;
    }
}
