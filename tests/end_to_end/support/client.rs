use diorama_commands::{CommandError, ErrorKind};
use diorama_workspace::{Workspace, commands::table};
use glam::Vec3;
use serde_json::{Value, json};

use super::assert_mentions;

/// Whatever answers requests: a `batch` process, or a workspace in this one.
pub trait Client {
    fn request(&mut self, method: &str, parameters: Value) -> Result<Value, CommandError>;

    #[track_caller]
    fn call(&mut self, method: &str, parameters: Value) -> Value {
        match self.request(method, parameters.clone()) {
            Ok(result) => result,
            Err(error) => panic!("{method} {parameters}: {error}"),
        }
    }

    /// Calls a method that needs no parameters.
    #[track_caller]
    fn ask(&mut self, method: &str) -> Value {
        self.call(method, json!({}))
    }

    /// Checks that the request is refused, for a reason that holds each fragment.
    #[track_caller]
    fn refuses(&mut self, method: &str, parameters: Value, fragments: &[&str]) {
        let error = self.request(method, parameters.clone()).expect_err(&format!("{method} {parameters}"));
        assert_eq!(error.kind, ErrorKind::Refused, "{error}");
        assert_mentions(&error.message, fragments);
    }

    /// Creates the object at a path of names, and gives its id.
    #[track_caller]
    fn create(&mut self, path: &str, components: Value) -> String {
        let (parent, name) = path.rsplit_once('/').unwrap();
        let parent = Some(parent).filter(|parent| !parent.is_empty());
        let made =
            self.call("object.create", json!({"name": name, "parent": parent, "components": components}));
        made["id"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn cube(&mut self, path: &str, position: [f32; 3]) -> String {
        self.create(path, json!({"Transform": {"position": position}, "Model": {}}))
    }

    #[track_caller]
    fn place(&mut self, asset: &str, name: &str) -> String {
        let id = self.call("asset.place", json!({"path": asset}))["id"].as_str().unwrap().to_owned();
        self.call("object.set", json!({"object": id, "name": name}));
        id
    }

    #[track_caller]
    fn open_scene(&mut self, path: &str) {
        self.call("scene.open", json!({"path": path}));
    }

    #[track_caller]
    fn get(&mut self, object: &str) -> Value {
        self.call("object.get", json!({"object": object}))
    }

    /// One field, named as `Light.range`. Null if the object has no such component.
    #[track_caller]
    fn field(&mut self, object: &str, field: &str) -> Value {
        let (component, field) = field.split_once('.').unwrap();
        self.get(object)["components"][component][field].clone()
    }

    #[track_caller]
    fn set(&mut self, object: &str, field: &str, value: Value) {
        let (component, field) = field.split_once('.').unwrap();
        self.call(
            "component.set",
            json!({"object": object, "component": component, "values": {field: value}}),
        );
    }

    #[track_caller]
    fn world_position(&mut self, object: &str) -> Vec3 {
        let matrix: [f32; 16] = serde_json::from_value(self.get(object)["world_matrix"].take()).unwrap();
        Vec3::from_slice(&matrix[12..])
    }

    /// One member of each object that `object.list` gives for the filter.
    #[track_caller]
    fn listed(&mut self, member: &str, filter: Value) -> Vec<String> {
        let listing = self.call("object.list", filter);
        listing["objects"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it[member].as_str().unwrap().to_owned())
            .collect()
    }

    /// In tree order.
    #[track_caller]
    fn names(&mut self) -> Vec<String> {
        self.listed("name", json!({}))
    }

    /// Every object as `object.get` gives it, in tree order.
    #[track_caller]
    fn everything(&mut self) -> Vec<Value> {
        self.listed("id", json!({})).iter().map(|id| self.get(id)).collect()
    }

    /// The codes of the logged events.
    #[track_caller]
    fn event_codes(&mut self) -> Vec<String> {
        let log = self.ask("diagnostics.list");
        log["events"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
    }
}

impl Client for Workspace {
    fn request(&mut self, method: &str, parameters: Value) -> Result<Value, CommandError> {
        self.run(table().call(method, parameters)?)
    }
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-3), "{actual} is not {expected:?}");
}
