#include <diorama.hpp>

using namespace diorama;

class Mod : public Script {
    double count = 3;

    // Runs when the mod is loaded. Each command and panel comes back to `event` by its name.
    void start() override {
        editor::add_command("add_cubes", "Add cubes");
        editor::add_menu_item("add_cubes", "Add three cubes", Value::table({{"count", 3}}));
        editor::add_panel("show", "My mod");
    }

    Value event(std::string_view name, const Value& arguments) override {
        if (name == "add_cubes") {
            add_cubes(arguments.at(0)["count"].to<std::optional<int>>().value_or(1));
        } else if (name == "show") {
            // Each widget gives its value after what the user did.
            count = panel::number("Count", count, Value::table({{"min", 1}, {"max", 100}, {"whole", true}}));
            if (panel::button("Add cubes")) add_cubes(int(count));
        }
        return {};
    }

    // All that a command changes is one undo step.
    static void add_cubes(int cubes) {
        for (int index = 1; index <= cubes; index++) {
            const Value transform = Value::table({{"position", Vec3{float(index * 2), 0, 0}}});
            const Value components = Value::table({{"Model", Value::table()}, {"Transform", transform}});
            editor::run("object.create", Value::table({{"name", "Cube"}, {"components", components}}));
        }
    }
};

DIORAMA_SCRIPT(Mod)
