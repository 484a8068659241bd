use diorama_scene::{Edit, Transform};
use glam::Vec3;
use serde_json::{Value, json};

use crate::support::{Handy, crowd, id, insert, read, remove, with_prefabs};

const FILE: &str = r#"{
  "format": "diorama-scene",
  "version": 1,
  "sky": {
    "tint": [0.1, 1, 1e-7]
  },
  "objects": {
    "a-2": {
      "name": "Gate \"é\"",
      "order": "a0",
      "tag": "exit",
      "active": false,
      "Transform": {
        "position": [0.1, -2, 3000],
        "rotation": [0, 0.70710677, 0, 0.70710677]
      },
      "Lamp": {},
      "Door": {
        "opens": "a-10",
        "keys": {
          "red": 1
        }
      }
    },
    "a-10": {
      "name": "Sconce",
      "parent": "a-2",
      "order": "a0V",
      "prefab": "sconce",
      "Transform": {
        "scale": [1, 1, 1]
      },
      "overrides": {
        "bulb": {
          "Lamp": {
            "power": 0.3
          }
        }
      }
    },
    "b": {
      "name": "Moth",
      "parent": "a-10/bulb",
      "order": "a0"
    }
  }
}
"#;

const FROM_A_LATER_VERSION: &str = r#"{
  "format": "diorama-scene",
  "version": 1,
  "later": null,
  "objects": {
    "a": {
      "name": "A",
      "order": "a0",
      "Transform": {
        "skew": 2
      },
      "Door": {
        "hinge": {
          "degrees": 4,
          "stops": [],
          "rust": true
        },
        "creak": "loud"
      },
      "Weather": {
        "rain": [0.25, {"z": null, "a": 18446744073709551615}]
      },
      "note": "mine"
    },
    "b": {
      "name": "B",
      "order": "a1",
      "prefab": "sconce",
      "+Weather": {},
      "overrides": {
        "gone": {
          "Lamp": {
            "flicker": 1
          }
        }
      }
    }
  }
}
"#;

#[test]
fn edits_write_exactly_this_file() {
    let mut scene = with_prefabs(crowd(0));
    scene.edit(&insert(json!({
        "b": {"name": "Moth", "parent": "a-10/bulb"},
        "a-10": {"name": "Sconce", "parent": "a-2", "order": "a0V", "prefab": "sconce"},
        "a-2": {"Door": {"keys": {"red": 1}, "opens": "a-10"}, "Lamp": {"power": 1.0}},
    })));
    let pose = json!({"position": [0.1, -2.0, 3e3], "rotation": [0, 90, 0]});
    scene.patch("a-2", json!({"name": "Gate \"é\"", "tag": "exit", "active": false, "Transform": pose}));
    scene.patch("a-10", json!({"Transform": {"scale": [1, 1, 1]}}));
    scene.patch("a-10/bulb", json!({"Lamp": {"power": 0.3_f32}}));
    scene.edit(&Edit::Setting { key: "sky".into(), value: Some(json!({"tint": [0.1, 1.0, 1e-7]})) });
    assert_eq!(scene.text(), FILE);
}

#[test]
fn opening_and_saving_gives_identical_bytes() {
    let empty = "{\n  \"format\": \"diorama-scene\",\n  \"version\": 1,\n  \"objects\": {}\n}\n";
    for text in [FILE, FROM_A_LATER_VERSION, empty] {
        assert_eq!(read(text).text(), text);
        assert_eq!(with_prefabs(read(text)).text(), text);
    }
}

#[test]
fn other_layouts_line_ends_and_key_orders_read_the_same() {
    let mut sorted: Value = serde_json::from_str(FILE).unwrap();
    sorted.sort_all_objects();
    let escaped = FILE.replace("\"name\"", "\"n\\u0061me\"").replace('é', "\\u00e9");
    for text in [FILE.replace('\n', "\r\n").replace("  ", "\t"), sorted.to_string(), escaped] {
        assert_eq!(read(&text).text(), FILE);
    }
}

#[test]
fn what_this_version_does_not_know_survives_edits_and_undo() {
    let mut scene = with_prefabs(read(FROM_A_LATER_VERSION));
    scene.patch("a", json!({"Door": {"hinge": {"degrees": 5}}}));
    let undo = scene.edit(&remove(&["a", "b"]));
    scene.edit(&undo);
    assert_eq!(scene.text(), FROM_A_LATER_VERSION.replace("\"degrees\": 4", "\"degrees\": 5"));
}

#[test]
fn every_number_reads_back_exactly() {
    let (mut random, mut scene) = (fastrand::Rng::with_seed(6), crowd(3000));
    let objects: Vec<_> = scene.handles().collect();
    for &object in &objects {
        let number = |()| Some(f32::from_bits(random.u32(..))).filter(|it| it.abs() < 1e15).unwrap_or(-0.0);
        scene.set_transform(object, Transform::at(Vec3::from([(); 3].map(number)))).unwrap();
    }
    let reopened = read(&scene.text());
    for object in objects {
        assert_eq!(reopened.transform(reopened.find(scene.id(object)).unwrap()), scene.transform(object));
    }
}

#[test]
fn adding_an_object_changes_no_line_of_another() {
    let mut scene = read(FILE);
    scene.edit(&insert(json!({"a-3": {"parent": "a-2"}})));
    let added = "    \"a-3\": {\n      \"name\": \"\",\n      \"parent\": \"a-2\",\n      \"order\": \"a0\"\n    },\n";
    assert_eq!(scene.text().replace(added, ""), FILE);
    assert!(scene.find(id("a-3")).is_some());
}

/// A space at the end is enough to send a file to the general parser.
#[test]
fn a_file_that_is_nearly_as_saved_is_read_as_any_other_layout_would_be() {
    let outcome = |text: &str| {
        diorama_scene::text::read_scene(&crate::support::REGISTRY, text)
            .ok()
            .map(|it| (it.text(), it.names()))
    };
    let typed =
        ["", ",", "\"", "{", "}", "\n", " ", "\\", "\r", "é", "1", "\n    },", "\n      }", "\"tag\": \"\","];
    let (mut random, mut read, mut refused) = (fastrand::Rng::with_seed(14), 0, 0);
    for _ in 0..4000 {
        let mut text = FILE.to_owned();
        for _ in 0..random.usize(1..3) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + [0, 0, 1, 9][random.usize(..4)]);
            text.replace_range(start..end, typed[random.usize(..typed.len())]);
        }
        let expected = outcome(&format!("{text} "));
        assert_eq!(outcome(&text), expected, "{text}");
        *(if expected.is_some() { &mut read } else { &mut refused }) += 1;
    }
    assert!(read > 300 && refused > 300, "{read} and {refused}");
}

#[test]
fn objects_that_say_the_same_share_a_value_until_one_changes() {
    let saved = crowd(40_000).text();
    let mut scene = read(&saved);
    let lamps = scene.iter::<crate::support::Lamp>().map(|(_, lamp)| std::ptr::from_ref(lamp));
    assert!(lamps.collect::<std::collections::HashSet<_>>().len() < 40);
    assert!(scene.text() == saved);
    scene.patch("n-2", json!({"Lamp": {"power": 2}}));
    assert_eq!(["n-1", "n-2", "n-3"].map(|it| read(&scene.text()).power(it).unwrap()), [1.0, 2.0, 1.0]);
}
