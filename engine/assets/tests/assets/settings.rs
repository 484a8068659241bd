use diorama_assets::{Filter, settings::ImportSettings};
use diorama_geometry::Aabb;
use glam::Vec3;
use serde_json::{Value, json};

use crate::fixture::Project;

fn write_settings(project: &Project, asset: &str, mut fields: Value) {
    (fields["format"], fields["version"]) = ("diorama-import".into(), 1.into());
    project.write(&format!("{asset}.import.json"), fields.to_string());
    project.assets.forget(&format!("{asset}.import.json"));
}

#[test]
fn scale_up_axis_and_pivot_reshape_the_model_as_soon_as_they_are_written() {
    let project = Project::new();
    assert_eq!(project.assets.model("art/square.gltf").bounds.max, Vec3::new(1.0, 1.0, 0.0));
    write_settings(&project, "art/square.gltf", json!({"scale": 2, "pivot": "bottom"}));
    assert_eq!(
        project.assets.model("art/square.gltf").bounds,
        Aabb { min: Vec3::NEG_X, max: Vec3::new(1.0, 2.0, 0.0) }
    );
    write_settings(&project, "art/square.gltf", json!({"up_axis": "z"}));
    assert_eq!(project.assets.model("art/square.gltf").bounds, Aabb { min: Vec3::NEG_Z, max: Vec3::X });
}

#[test]
fn an_images_filtering_holds_on_a_model_unless_the_model_sets_its_own() {
    let project = Project::new();
    let filter =
        || project.assets.model("art/square.gltf").regions[0].material.maps().next().unwrap().sampler.magnify;
    write_settings(&project, "art/skin.png", json!({"filtering": "nearest"}));
    assert_eq!(filter(), Filter::Nearest);
    write_settings(&project, "art/square.gltf", json!({"filtering": "smooth"}));
    assert_eq!(filter(), Filter::Linear);
}

#[test]
fn the_text_holds_only_what_differs_and_keeps_what_is_unknown() {
    assert_eq!(ImportSettings::default().to_text(), None);
    let text = "{\n  \"format\": \"diorama-import\",\n  \"version\": 1,\n  \"scale\": 0.01,\n  \"later\": [1, 2]\n}\n";
    assert_eq!(ImportSettings::parse(text.as_bytes()).unwrap().to_text().unwrap(), text);
}

#[test]
fn unusable_settings_warn_and_leave_the_model_as_it_is() {
    let project = Project::new();
    for (fields, cause) in [(json!({"scale": 0}), "scale must be"), (json!({"pivot": "top"}), "top")] {
        write_settings(&project, "art/square.gltf", fields);
        let model = project.assets.model("art/square.gltf");
        assert!(model.warnings[0].contains("square.gltf.import.json") && model.warnings[0].contains(cause));
        assert_eq!(model.bounds.max, Vec3::new(1.0, 1.0, 0.0));
    }
}
