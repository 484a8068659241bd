use diorama::*;

#[derive(Script)]
struct Mod {
    count: f64,
}

impl Callbacks for Mod {
    // Runs when the mod is loaded. Each command and panel comes back to `event` by its name.
    fn start(&mut self, _: Object) {
        self.count = 3.0;
        editor::add_command("add_cubes", "Add cubes");
        editor::add_menu_item("add_cubes", "Add three cubes", table! { "count" => 3 });
        editor::add_panel("show", "My mod");
    }

    fn event(&mut self, _: Object, name: &str, arguments: &[Value]) -> Value {
        if name == "add_cubes" {
            add_cubes(arguments[0]["count"].to::<Option<u32>>().unwrap_or(1));
        } else if name == "show" {
            // Each widget gives its value after what the user did.
            let options = table! { "min" => 1, "max" => 100, "whole" => true };
            self.count = panel::number("Count", self.count, options);
            if panel::button("Add cubes") {
                add_cubes(self.count as u32);
            }
        }
        Value::Nil
    }
}

// All that a command changes is one undo step.
fn add_cubes(count: u32) {
    for index in 1..=count {
        let transform = table! { "position" => [index * 2, 0, 0] };
        let components = table! { "Model" => table! {}, "Transform" => transform };
        editor::run("object.create", table! { "name" => "Cube", "components" => components });
    }
}
