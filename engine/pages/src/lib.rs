//! What a game knows of an HTML page. The engine that runs one is large, so each program hands its own in.

mod input;
mod links;
mod relink;
mod trees;

use std::sync::Arc;

use diorama_assets::Assets;
use diorama_draw::Image;
use glam::{UVec2, Vec2};
pub use input::Input;
pub use links::{files_used, is_page, sample_path};
pub use relink::{has_addresses, relink};
use serde::Serialize;
pub use trees::{SharedTrees, Tree, Trees};

/// In pixels.
const MAX_SIDE: u32 = 8192;

/// Loads the page at a path of the project. One that fails to load is blank, and says why in its messages.
pub type Engine = fn(assets: Arc<Assets>, path: &str, Start) -> Box<dyn Page>;

#[derive(Clone, Debug)]
pub struct Start {
    pub view: View,
    pub trees: SharedTrees,
    /// For `Math.random`.
    pub seed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// In pixels of the screen.
    pub size: UVec2,
    /// Pixels of the screen for each CSS pixel.
    pub scale: f32,
}

impl View {
    /// The nearest that a page can have.
    pub fn bounded(self) -> View {
        let scale = if self.scale.is_finite() { self.scale.clamp(0.01, 64.0) } else { 1.0 };
        View { size: self.size.clamp(UVec2::ONE, UVec2::splat(MAX_SIDE)), scale }
    }
}

/// The same files and calls give the same output, whether or not it is ever painted.
pub trait Page {
    fn set_view(&mut self, view: View);

    /// Whether there is something to see or use this many pixels from its top left.
    fn is_hit(&self, point: Vec2) -> bool;

    /// Whether one of its elements has the focus.
    fn has_focus(&self) -> bool;

    /// Whether that element is a text field.
    fn is_typing(&self) -> bool;

    /// Says whether the page had a use for it, so that it should go no further.
    fn handle(&mut self, input: &Input) -> bool;

    /// Tells scripts of changes to the state, lets time pass, and brings the layout up to date.
    fn step(&mut self, seconds: f64);

    /// How long it stays as it is without input or a change of state. `None` is for ever.
    fn idle_seconds(&self) -> Option<f64>;

    /// Whether [`Page::paint`] may give another picture than the last time.
    fn needs_painting(&self) -> bool;

    /// Its picture as of the last step. A tile that has not changed keeps its image, and clear ones are left out.
    fn paint(&mut self) -> &[Tile];

    /// Those that match a CSS selector and have a box, in the order of the document.
    fn elements(&mut self, selector: &str) -> Result<Vec<Element>, String>;

    /// What its console said since the last call, and its errors.
    fn take_messages(&mut self) -> Vec<diorama_diagnostics::Event>;

    /// Whether a file that it read, or looked for, has changed since.
    fn is_stale(&self) -> bool;

    fn work(&self) -> Work;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    /// Of its top left, in pixels from the page's.
    pub origin: UVec2,
    pub image: Image,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Element {
    pub text: String,
    /// Of its border box, in pixels from the page's top left.
    pub position: Vec2,
    pub size: Vec2,
}

/// What a page has done since it was loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub script_calls: u64,
    pub layouts: u64,
    pub paints: u64,
    pub pixels_painted: u64,
}
