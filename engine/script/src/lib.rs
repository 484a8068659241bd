//! Runs Luau scripts on the objects of a scene, in a sandbox, and compiled scripts beside them.
//!
//! This crate gives scripts their objects, fields, modules, timers and messages. All else that they can do is a
//! function of the [`Host`], which the game implements.

mod compiled;
mod components;
mod data;
mod effect;
mod fields;
mod host;
mod instances;
mod machine;
mod mail;
mod modules;
mod objects;
mod runner;
mod sandbox;
mod shortcuts;

pub use compiled::{compiled_fields, compiled_functions};
pub use data::Data;
pub use effect::{EffectFailure, Frame, PixelEffect, RunningEffect};
pub use fields::Declared;
pub use host::{Arguments, Host};
pub use machine::declared_fields;
pub use mlua;
pub use runner::{Carried, Runner};
pub use sandbox::{Sandbox, compile, explain};

/// The Luau types of what this crate gives scripts, other than objects.
pub const LIBRARY_TYPES: &str = include_str!("types/library.d.luau");
/// The Luau types of the members that this crate gives every object.
pub const OBJECT_TYPES: &str = include_str!("types/object.d.luau");
