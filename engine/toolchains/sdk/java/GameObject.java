package diorama;

import java.util.List;

/** An object's id. It may outlive the object: see {@link #exists}. */
public final class GameObject extends ObjectMethods {
    private static final String[] VECTORS = {"position", "rotation", "scale", "world_position"};

    final long bits;

    GameObject(long bits) {
        this.bits = bits;
    }

    public Vec3 position() {
        return vector(0);
    }

    public void setPosition(Vec3 value) {
        writeVector(0, value);
    }

    public Vec3 rotation() {
        return vector(1);
    }

    public void setRotation(Vec3 value) {
        writeVector(1, value);
    }

    public Vec3 scale() {
        return vector(2);
    }

    public void setScale(Vec3 value) {
        writeVector(2, value);
    }

    public Vec3 worldPosition() {
        return vector(3);
    }

    public void setWorldPosition(Vec3 value) {
        writeVector(3, value);
    }

    public String id() {
        return property("id").text();
    }

    public boolean exists() {
        return property("exists").flag();
    }

    public String name() {
        return property("name").text();
    }

    public void setName(String value) {
        Diorama.call("Object.set", this, "name", value);
    }

    public String tag() {
        return property("tag").text();
    }

    public void setTag(String value) {
        Diorama.call("Object.set", this, "tag", value);
    }

    public boolean active() {
        return property("active").flag();
    }

    public void setActive(boolean value) {
        Diorama.call("Object.set", this, "active", value);
    }

    public GameObject parent() {
        return property("parent").object();
    }

    public List<GameObject> children() {
        return property("children").list(GameObject.class);
    }

    public Vec3 forward() {
        return property("forward").vector();
    }

    public Vec3 right() {
        return property("right").vector();
    }

    public Vec3 up() {
        return property("up").vector();
    }

    /** {@code object.component("Light")}, or null if it has none. */
    public Component component(String name) {
        return property(name).to(Component.class);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof GameObject object && object.bits == bits;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(bits);
    }

    private Value property(String key) {
        return Diorama.call("Object.get", this, key);
    }

    private Vec3 vector(int property) {
        float[] xyz = new float[3];
        boolean isRead = Bridge.getVector(bits, property, xyz);
        return isRead ? new Vec3(xyz[0], xyz[1], xyz[2]) : property(VECTORS[property]).vector();
    }

    private void writeVector(int property, Vec3 value) {
        if (!Bridge.setVector(bits, property, value.x(), value.y(), value.z())) {
            Diorama.call("Object.set", this, VECTORS[property], value);
        }
    }
}
