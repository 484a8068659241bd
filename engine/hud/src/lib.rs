//! Lays out a scene's native widgets, sends them input, and hands them over as patches. Knows no GPU and no script.
//!
//! It never changes the scene. What the player does comes out as [`Happening`]s, which the game applies in a step.

mod content;
mod editing;
mod events;
mod insets;
mod keys;
mod layout;
mod painting;
mod pointer;

use diorama_assets::{Assets, Notice};
pub use diorama_canvas::Rect;
use diorama_components::{Layout, Widget};
use diorama_draw::Patches;
use diorama_scene::{Change, ChangeCursor, ChangeKind, Handle, ObjectId, Scene};
pub use events::{Attention, Event, Happening, Key};
use glam::Vec2;
pub use insets::Inset;
pub use layout::{MAX_DEPTH, MAX_WIDGETS, Placed};
use rustc_hash::FxHashMap;

use crate::{content::Typesetter, editing::Caret};

/// The widgets of one scene.
#[derive(Default)]
pub struct Widgets {
    /// Those that show, from the back.
    placed: Vec<Placed>,
    index_of: FxHashMap<Handle, usize>,
    typesetter: Typesetter,
    cursor: ChangeCursor,
    window: Vec2,
    pub attention: Attention,
    pointer: Option<Vec2>,
    caret: Caret,
    happenings: Vec<Happening>,
    insets: Vec<Inset>,
    patches: Patches,
    painted_for: Look,
    counts: Counts,
}

/// All that the picture depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look(u64, Attention, Caret);

/// The work done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub layouts: u64,
    pub texts_shaped: u64,
    pub inset_changes: u64,
}

impl Widgets {
    /// Lays them out again if any has changed, or the window has. `window` is in pixels.
    pub fn sync(&mut self, scene: &Scene, assets: &Assets, window: Vec2) {
        let changes = scene.changes_since(std::mem::replace(&mut self.cursor, scene.cursor()));
        if self.placed.is_empty() && scene.iter::<Widget>().next().is_none() {
            return;
        }
        let is_stale = self.typesetter.drop_if_stale(assets) || window != self.window;
        if !is_stale
            && changes.is_some_and(|changes| !changes.iter().any(|it| self.is_about_widgets(scene, it)))
        {
            return;
        }
        let (placed, is_cut_short) = layout::lay_out(scene, assets, &mut self.typesetter, window);
        if is_cut_short {
            let message = format!(
                "Some widgets are not shown: a scene shows at most {MAX_WIDGETS}, nested at most {MAX_DEPTH} deep."
            );
            assets.notify(Notice { is_error: false, path: String::new(), message });
        }
        let is_new = |it: &&Placed| self.placed(it.object).is_none_or(|old| !old.is_control);
        let wants_focus = |it: &&Placed| scene.get::<Widget>(it.object).is_some_and(|it| it.takes_focus);
        let newcomer =
            placed.iter().filter(|it| it.is_control).filter(wants_focus).find(is_new).map(|it| it.id);

        self.index_of = placed.iter().enumerate().map(|(index, it)| (it.object, index)).collect();
        (self.placed, self.window) = (placed, window);
        self.counts.layouts += 1;
        let is_usable = |id: &ObjectId| self.find(scene, *id).is_some_and(|it| it.is_control);
        let Attention { pressed, focused, .. } = self.attention;
        (self.attention.pressed, self.attention.focused) =
            (pressed.filter(is_usable), focused.filter(is_usable));
        if newcomer.is_some() {
            self.focus(newcomer);
        }
        self.follow_pointer();
    }

    fn is_about_widgets(&self, scene: &Scene, &Change { handle, kind }: &Change) -> bool {
        match kind {
            ChangeKind::ComponentAdded(id)
            | ChangeKind::ComponentChanged(id)
            | ChangeKind::ComponentRemoved(id) => scene.registry().get(id).info.category == "Interface",
            ChangeKind::Created | ChangeKind::Toggled => {
                scene.is_alive(handle) && scene.get::<Widget>(handle).is_some()
            }
            ChangeKind::Deleted => self.index_of.contains_key(&handle),
            ChangeKind::Moved => true,
            ChangeKind::Placed | ChangeKind::Labelled | ChangeKind::Bulk => false,
        }
    }

    /// From the back.
    pub fn all(&self) -> &[Placed] {
        &self.placed
    }

    /// `None` for one that does not show.
    pub fn placed(&self, object: Handle) -> Option<&Placed> {
        self.index_of.get(&object).map(|&index| &self.placed[index])
    }

    /// Whether its parent's `Layout` decides where it goes.
    pub fn is_arranged(&self, scene: &Scene, it: &Placed) -> bool {
        it.parent.is_some_and(|parent| scene.get::<Layout>(self.placed[parent].object).is_some())
    }

    fn find(&self, scene: &Scene, id: ObjectId) -> Option<&Placed> {
        self.placed(scene.find(id)?)
    }

    /// Comes after [`Widgets::sync`]. Says whether a widget took the event, which nothing else should then get.
    pub fn handle(&mut self, scene: &Scene, assets: &Assets, event: &Event) -> bool {
        match event {
            Event::Pointer(place) => self.move_pointer(scene, assets, *place),
            Event::Press(key) if key.is_of_mouse() => self.press_pointer(scene, assets, key),
            Event::Press(key) => self.press_key(scene, key),
            Event::Release("mouse_left") => self.release_pointer(scene),
            Event::Release(_) => false,
            Event::Text(text) => self.type_text(scene, text),
        }
    }

    /// What the player has done since the last call.
    pub fn take_happenings(&mut self) -> Vec<Happening> {
        std::mem::take(&mut self.happenings)
    }

    /// Changes whenever the picture may.
    pub fn look(&self) -> Look {
        Look(self.counts.layouts + self.counts.inset_changes, self.attention, self.caret)
    }

    /// Whether [`Widgets::patches`] would give another picture than the last time.
    pub fn needs_painting(&self) -> bool {
        self.painted_for != self.look()
    }

    /// Comes after [`Widgets::sync`].
    pub fn patches(&mut self, scene: &Scene, assets: &Assets) -> &Patches {
        if self.needs_painting() {
            self.painted_for = self.look();
            self.paint(scene, assets);
        }
        &self.patches
    }

    pub fn counts(&self) -> Counts {
        Counts { texts_shaped: self.typesetter.shaped, ..self.counts }
    }
}
