use std::collections::BTreeSet;

use diorama_scene::{Field, Reference};
use schemars::JsonSchema;
use serde_json::json;

use crate::support::{Door, Handy, Lamp, REGISTRY, scene};

#[test]
fn a_check_names_the_way_to_the_fault() {
    let (lamp, door) = (Field::of::<Lamp>("Lamp"), Field::of::<Door>("Door"));
    assert_eq!(
        door.check("Door", &json!({"opens": null, "keys": {"a": 1}, "hinge": {"stops": ["a"]}})),
        Ok(())
    );
    for (field, value, expected) in [
        (&lamp, json!({"power": 11}), "X.power must be a finite number from 0 to 10, not 11"),
        (&lamp, json!({"powr": 1}), "X has no field \"powr\"; did you mean \"power\"?"),
        (&door, json!({"keys": {"a": 1.5}}), "X.keys.a must be a whole number, not 1.5"),
        (&door, json!({"hinge": {"stops": [4]}}), "X.hinge.stops must be an object, not 4"),
    ] {
        assert_eq!(field.check("X", &value).unwrap_err(), expected);
    }
}

#[test]
fn every_variant_is_a_choice_whether_it_has_a_doc_or_not() {
    #[derive(JsonSchema, serde::Serialize)]
    enum Size {
        Small,
        /// More than enough.
        Large,
    }
    for field in [Field::of::<Size>("size"), Field::of::<Option<Size>>("size")] {
        assert_eq!(
            [Size::Small, Size::Large].map(|size| field.check("size", &json!(size))),
            [Ok(()), Ok(())]
        );
        assert_eq!(field.expectation(), "one of Small, Large");
    }
}

#[test]
fn asset_paths_are_found_in_components_links_and_overrides() {
    let scene = scene(json!({
        "a": {"Lamp": {"shade": "one"}, "Door": {"opens": "b"}},
        "b": {"prefab": "two", "+Lamp": {"shade": "three"}, "overrides": {"c": {"Lamp": {"shade": "four"}}}},
    }));
    let mut found = BTreeSet::new();
    for object in ["a", "b"] {
        let mut body = scene.body(scene.at(object));
        body.visit_references(&REGISTRY, Reference::Asset, &mut |path| path.insert_str(0, "new/"));
        body.visit_references(&REGISTRY, Reference::Asset, &mut |path| _ = found.insert(path.clone()));
    }
    assert_eq!(found, ["new/one", "new/two", "new/three", "new/four"].map(String::from).into());
}
