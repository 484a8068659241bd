#include <diorama.hpp>

using namespace diorama;

class Stairs : public Script {
    static constexpr float degrees_per_step = 20;

    double steps = 12;
    double rise = 0.25;

    void start() override {
        editor::add_command("build", "Add spiral stairs");
        editor::add_menu_item("build", "Add spiral stairs");
        editor::add_panel("show", "Spiral stairs");
    }

    Value event(std::string_view name, const Value& arguments) override {
        if (name == "build") {
            return build(arguments.at(0)["steps"].to<std::optional<int>>().value_or(int(steps)));
        }
        if (name == "show") show();
        return {};
    }

    void show() {
        steps = panel::number("Steps", steps, Value::table({{"min", 1}, {"max", 200}, {"whole", true}}));
        rise = panel::number("Rise", rise, Value::table({{"min", 0.05}, {"max", 1}, {"unit", "m"}}));
        if (panel::button("Build")) build(int(steps));
    }

    // Gives the id of the staircase.
    Value build(int count) const {
        const Value stairs = editor::run("object.create", Value::table({{"name", "Stairs"}}))["id"];
        if (count < 1) throw Error("a staircase needs at least one step");
        for (int index = 0; index < count; index++) {
            const float degrees = float(index) * degrees_per_step, radians = degrees * 3.14159265f / 180;
            const float height = float(rise * (index + 0.5));
            const Value transform = Value::table({
                {"position", Vec3{1.25f * std::cos(radians), height, -1.25f * std::sin(radians)}},
                {"rotation", Vec3{0, degrees, 0}},
                {"scale", Vec3{2, float(rise), 0.75f}},
            });
            const Value none = Value::table();
            const Value components = Value::table({{"Transform", transform}, {"Model", none}, {"Collider", none}});
            editor::run("object.create", Value::table({{"name", "Step"}, {"parent", stairs}, {"components", components}}));
        }
        return stairs;
    }
};

DIORAMA_SCRIPT(Stairs)
