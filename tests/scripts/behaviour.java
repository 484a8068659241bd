import diorama.*;
import java.util.List;
import java.util.Map;
import part.Name;

class Behaviour extends Script {
    static class Look implements Group {
        float size = 1.5f;
        String label = "plain";
    }

    enum Mood { CALM, WILD }

    @Field(unit = "m/s", min = 0) float speed = 2;
    @Field List<Vec3> stops = List.of();
    @Field Look look = new Look();
    @Field Mood mood = Mood.CALM;
    @Field GameObject target;
    @Field(component = "Light") Component lamp;
    @Field Asset coin;
    int steps;

    @Override
    public void start() {
        object.setName(look.label + (mood == Mood.WILD ? " wild" : " calm"));
        Physics.push(object, new Vec3(0, -2, 0));
        Timer.after(0.1, "ring", 7);
        Messages.broadcast("hello", Map.of("tag", "greeted"));
        for (Vec3 stop : stops) {
            Prefabs.spawn(coin.path(), stop);
        }
    }

    @Override
    public void update(float seconds) {
        lamp.set("intensity", ++steps);
        if (!Input.held("jump")) {
            target.translate(new Vec3(speed * 0.25f, 0, 0));
        }
        if (steps == 5) {
            Game.find("Doomed").destroy();
            Value hit = Physics.raycast(new Vec3(3, 4, 3), new Vec3(0, -1, 0), 10);
            target.setScale(new Vec3(look.size, (float) hit.get("distance").number(), (float) (1 + Game.random())));
        }
    }

    void ring(int count) {
        Game.create(Assets.text(Name.FILE)).add("Light", Map.of("range", count));
    }

    @Override
    public void message(String name, Value data) {
        target.setTag(name + " " + data.get("tag").text());
    }

    @Override
    public void contactEnter(GameObject other) {
        other.setTag("hit");
    }
}
