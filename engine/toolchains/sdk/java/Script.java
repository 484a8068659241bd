package diorama;

import java.util.List;

/**
 * A script. A function that Diorama refuses throws {@link DioramaException}, and whatever leaves a callback stops the
 * script, as an error does in Luau.
 *
 * <p>Timers, links, interfaces, turns and other scripts call methods by name: {@code "turn_begin"} calls {@code
 * turnBegin}, with the arguments converted to its parameters' types.
 */
public abstract class Script {
    /** Set after the constructor has run. */
    public GameObject object;

    protected Script() {}

    /** Before the first update, once the object is active. */
    public void start() {}

    /** Every step, before physics. */
    public void update(float seconds) {}

    /** Before the object is destroyed or its scene ends. */
    public void stop() {}

    /** In place of start, after a reload. */
    public void reload() {}

    public void message(String name, Value data) {}

    public void contactEnter(GameObject other) {}

    public void contactLeave(GameObject other) {}

    public void triggerEnter(GameObject other) {}

    public void triggerLeave(GameObject other) {}

    public void resize(Vec3 size) {}

    /** A call by a name that no method has. */
    public Object event(String name, List<Value> arguments) {
        return null;
    }
}
