//! Scripts in Rust, C++ and Java, built by the real compilers.

mod guards;
mod parity;
mod reloading;

use serde_json::json;

use crate::support::{Client, Sandbox};

/// A project whose /Top runs the template at `path`.
fn with_template(path: &str) -> Sandbox {
    let project = Sandbox::new("mi juego ñ", "empty");
    let mut batch = project.batch();
    batch.create("/Top", json!({}));
    batch.call("script.new", json!({"path": path}));
    batch.call("script.attach", json!({"object": "/Top", "path": path}));
    batch.finish().succeeds();
    project
}

/// Plays half a second, and gives how many degrees /Top turns about Y in it.
fn turn(client: &mut impl Client) -> f32 {
    fn angle(client: &mut impl Client) -> f32 {
        let [_, y, _, w]: [f32; 4] =
            serde_json::from_value(client.field("/Top", "Transform.rotation")).unwrap();
        2.0 * y.atan2(w).to_degrees()
    }
    let before = angle(client);
    client.call("play.step", json!({"steps": 30}));
    (angle(client) - before).round()
}

/// The messages of the events with this code, each as often as it was logged.
fn logged(client: &mut impl Client, code: &str) -> Vec<String> {
    let log = client.ask("diagnostics.list");
    let events = log["events"].as_array().unwrap().iter().filter(|event| event["code"] == code);
    let repeats = |event: &serde_json::Value| event["count"].as_u64().unwrap_or(1) as usize;
    events.flat_map(|event| vec![event["message"].as_str().unwrap().to_owned(); repeats(event)]).collect()
}
