//! What the game offers to scripts.

use std::any::Any;

use diorama_scene::{Handle, ObjectId, Scene};
use glam::Vec3;

use crate::Data;

pub trait Host: Any {
    fn scene(&self) -> &Scene;

    fn scene_mut(&mut self) -> &mut Scene;

    /// Runs the function with this index among the names that the [`Runner`](crate::Runner) was given.
    fn call(&mut self, function: usize, arguments: &Arguments) -> Result<Data, String>;

    /// How many turns of a loop the last call was worth, if it did much. It counts against the script.
    fn take_work(&mut self) -> u64;
}

/// What a script passed. Each reader's error says which argument is wrong, and how.
pub struct Arguments(pub Vec<Data>);

impl Arguments {
    pub fn get(&self, index: usize) -> &Data {
        self.0.get(index).unwrap_or(&Data::Nil)
    }

    fn wrong<T>(&self, index: usize, wanted: &str) -> Result<T, String> {
        Err(format!("argument {} must be {wanted}, not {}", index + 1, self.get(index).kind()))
    }

    /// `None` for nil; else what `read` gives.
    pub fn optional<'a, T>(
        &'a self,
        index: usize,
        read: impl FnOnce(&'a Self, usize) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        if *self.get(index) == Data::Nil { Ok(None) } else { read(self, index).map(Some) }
    }

    pub fn flag(&self, index: usize) -> Result<bool, String> {
        match self.get(index) {
            Data::Bool(flag) => Ok(*flag),
            _ => self.wrong(index, "true or false"),
        }
    }

    pub fn number(&self, index: usize) -> Result<f32, String> {
        match self.get(index) {
            Data::Number(number) if (*number as f32).is_finite() => Ok(*number as f32),
            _ => self.wrong(index, "a finite number"),
        }
    }

    pub fn text(&self, index: usize) -> Result<&str, String> {
        match self.get(index) {
            Data::Text(text) => Ok(text),
            _ => self.wrong(index, "text"),
        }
    }

    pub fn vector(&self, index: usize) -> Result<Vec3, String> {
        match self.get(index) {
            Data::Vector(vector) if vector.is_finite() => Ok(*vector),
            _ => self.wrong(index, "a vector"),
        }
    }

    pub fn object(&self, index: usize, scene: &Scene) -> Result<Handle, String> {
        match self.get(index) {
            Data::Object(id) => find(scene, *id),
            _ => self.wrong(index, "an object"),
        }
    }

    /// The members of an optional table of options, in the order of `names`. Any other member is an error.
    pub fn options(&self, index: usize, names: &[&str]) -> Result<Arguments, String> {
        let options = self.get(index);
        match options {
            Data::Table(members) => {
                for (key, _) in members {
                    let key = if let Data::Text(key) = key { key } else { key.kind() };
                    if !names.contains(&key) {
                        let hint = diorama_scene::suggest(key, names.iter().copied());
                        return Err(format!("there is no option \"{key}\"{hint}"));
                    }
                }
            }
            Data::List(items) if items.is_empty() => {}
            Data::Nil => {}
            _ => return self.wrong(index, "a table of options"),
        }
        Ok(Arguments(names.iter().map(|name| options.get(name).clone()).collect()))
    }

    /// Gives an object's component the fields in an optional table, adding the component if need be.
    pub fn set_component(
        &self,
        index: usize,
        scene: &mut Scene,
        object: Handle,
        component: &str,
    ) -> Result<(), String> {
        crate::components::write(scene, object, component, None, self.get(index))
    }
}

pub(crate) fn find(scene: &Scene, id: ObjectId) -> Result<Handle, String> {
    scene.find(id).ok_or_else(|| format!("the object {id} no longer exists: check its `exists` first"))
}
