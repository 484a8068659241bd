//! Scripts and mods for Diorama, in Rust. It needs nothing but the standard library.
//!
//! A function that Diorama refuses panics, which stops the script as an error does in Luau. [`try_call`] does not.

pub mod abi;
mod api;
mod fields;
#[doc(hidden)]
pub mod guest;
mod host;
mod objects;
mod value;
mod vector;

pub use api::*;
pub use diorama_derive::{Choice, Group, Script};
pub use fields::{Asset, Color, Field, Members};
pub use host::{call, try_call};
pub use objects::{Component, Object};
pub use value::{FromValue, ToValue, Value};
pub use vector::{Vec3, vec3};

/// What the game calls. `this` is the script's object.
#[allow(unused_variables)]
pub trait Callbacks {
    /// Before the first `update`, once the object is active. For a mod, when it is loaded.
    fn start(&mut self, this: Object) {}
    /// Every step, before physics.
    fn update(&mut self, this: Object, seconds: f32) {}
    /// Before the object is destroyed or its scene ends. For a mod, when it is unloaded.
    fn stop(&mut self, this: Object) {}
    /// In place of `start`, after a reload.
    fn reload(&mut self, this: Object) {}
    fn message(&mut self, this: Object, name: &str, data: Value) {}
    fn contact_enter(&mut self, this: Object, other: Object) {}
    fn contact_leave(&mut self, this: Object, other: Object) {}
    fn trigger_enter(&mut self, this: Object, other: Object) {}
    fn trigger_leave(&mut self, this: Object, other: Object) {}
    fn resize(&mut self, this: Object, size: Vec3) {}

    /// Any other method, by name: those of timers, links, interfaces and turns, and a mod's commands and panels.
    fn event(&mut self, this: Object, name: &str, arguments: &[Value]) -> Value {
        Value::Nil
    }
}

/// `table! { "volume" => 0.5, "bus" => "music" }`
#[macro_export]
macro_rules! table {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::Value::Table(vec![$(($crate::ToValue::to_value(&$key), $crate::ToValue::to_value(&$value))),*])
    };
}
