import diorama.*;

class Spin extends Script {
    // Fields show in the inspector, where each object can have its own values.
    @Field(unit = "°/s", doc = "How fast it turns.")
    float speed = 30;

    // Runs 60 times a second. Scripts can also have start, stop, message,
    // contactEnter, contactLeave, triggerEnter and triggerLeave.
    @Override
    public void update(float seconds) {
        object.rotate(new Vec3(0, speed * seconds, 0));
    }
}
