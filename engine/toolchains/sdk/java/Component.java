package diorama;

/** One component of an object. It holds no values, so it is never out of date. */
public record Component(GameObject object, String name) {
    /** A field, by its name in the reference of components. */
    public Value get(String field) {
        return Diorama.call("Component.get", this, field);
    }

    /** Null gives the field its default. */
    public void set(String field, Object value) {
        Diorama.call("Component.set", this, field, value);
    }
}
