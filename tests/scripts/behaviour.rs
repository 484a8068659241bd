use diorama::*;

#[path = "part/name.rs"]
mod name;

#[derive(Group)]
struct Look {
    #[field(default = 1.5)]
    size: f32,
    #[field(default = "plain")]
    label: String,
}

#[derive(Choice)]
enum Mood {
    Calm,
    Wild,
}

#[derive(Script)]
struct Behaviour {
    #[field(default = 2.0, unit = "m/s", min = 0)]
    speed: f32,
    #[field]
    stops: Vec<Vec3>,
    #[field]
    look: Look,
    #[field]
    mood: Mood,
    #[field]
    target: Option<Object>,
    #[field(component = "Light")]
    lamp: Option<Component>,
    #[field]
    coin: Option<Asset>,
    steps: u32,
}

impl Callbacks for Behaviour {
    fn start(&mut self, this: Object) {
        let mood = if matches!(self.mood, Mood::Wild) { "wild" } else { "calm" };
        this.set_name(&format!("{} {mood}", self.look.label));
        physics::push(this, vec3(0.0, -2.0, 0.0), None);
        timer::after(0.1, "ring", 7);
        messages::broadcast("hello", table! { "tag" => "greeted" });
        for stop in &self.stops {
            prefabs::spawn(&self.coin.as_ref().unwrap().0, Some(*stop), None);
        }
    }

    fn update(&mut self, _: Object, _: f32) {
        let target = self.target.unwrap();
        self.steps += 1;
        self.lamp.as_ref().unwrap().set("intensity", self.steps);
        if !input::held("jump") {
            target.translate(vec3(self.speed * 0.25, 0.0, 0.0));
        }
        if self.steps == 5 {
            game::find("Doomed").unwrap().destroy();
            let hit = physics::raycast(vec3(3.0, 4.0, 3.0), vec3(0.0, -1.0, 0.0), 10, ());
            target.set_scale(vec3(self.look.size, hit["distance"].to(), (1.0 + game::random()) as f32));
        }
    }

    fn event(&mut self, _: Object, method: &str, arguments: &[Value]) -> Value {
        if method == "ring" {
            game::create(&assets::text(name::FILE), None).add("Light", table! { "range" => arguments[0] });
        }
        Value::Nil
    }

    fn message(&mut self, _: Object, name: &str, data: Value) {
        self.target.unwrap().set_tag(&format!("{name} {}", data["tag"].to::<String>()));
    }

    fn contact_enter(&mut self, _: Object, other: Object) {
        other.set_tag("hit");
    }
}
