#include <diorama.hpp>

#include "part/name.hpp"

using namespace diorama;

struct Look {
    float size = 1.5;
    std::string label = "plain";

    void fields(Fields& fields) { fields.add("size", size).add("label", label); }
};

class Behaviour : public Script {
    float speed = 2;
    std::vector<Vec3> stops;
    Look look;
    std::string mood = "calm";
    Object target;
    Component lamp;
    Asset coin;
    int steps = 0;

    void fields(Fields& fields) override {
        fields.add("speed", speed).unit("m/s").at_least(0);
        fields.add("stops", stops).add("look", look).add("target", target).add("coin", coin);
        fields.add("mood", mood).choices({"calm", "wild"});
        fields.add("lamp", lamp).component("Light");
        fields.keep("steps", steps);
    }

    void start() override {
        object.set_name(look.label + " " + mood);
        physics::push(object, {0, -2, 0});
        timer::after(0.1, "ring", 7);
        messages::broadcast("hello", Value::table({{"tag", "greeted"}}));
        for (const Vec3& place : stops) prefabs::spawn(coin.path, place);
    }

    void update(float) override {
        lamp.set("intensity", ++steps);
        if (!input::held("jump")) target.translate({speed * 0.25f, 0, 0});
        if (steps == 5) {
            game::find("Doomed").destroy();
            const Value hit = physics::raycast({3, 4, 3}, {0, -1, 0}, 10);
            target.set_scale({look.size, hit["distance"].to<float>(), float(1 + game::random())});
        }
    }

    Value event(std::string_view name, const Value& arguments) override {
        if (name == "ring") {
            game::create(assets::text(name_file)).add("Light", Value::table({{"range", arguments.at(0)}}));
        }
        return {};
    }

    void message(std::string_view name, const Value& data) override {
        target.set_tag(std::string(name) + " " + data["tag"].to<std::string>());
    }

    void contact_enter(Object other) override { other.set_tag("hit"); }
};

DIORAMA_SCRIPT(Behaviour)
