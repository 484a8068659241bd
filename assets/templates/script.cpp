#include <diorama.hpp>

using namespace diorama;

class Spin : public Script {
    float speed = 30;

    // These show in the inspector, where each object can have its own values.
    void fields(Fields& fields) override {
        fields.add("speed", speed).unit("°/s").doc("How fast it turns.");
    }

    // Runs 60 times a second. Scripts can also have start, stop, message,
    // contact_enter, contact_leave, trigger_enter and trigger_leave.
    void update(float seconds) override {
        object.rotate({0, speed * seconds, 0});
    }
};

DIORAMA_SCRIPT(Spin)
