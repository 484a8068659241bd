//! The 2D view: the front view, held so that it only pans and zooms.

use diorama_components::{Camera2D, Model, Sprite, Tilemap};
use diorama_geometry::Aabb;
use diorama_scene::Scene;

use super::{Tool, ViewState};
use crate::tools::{Mode, Side};

impl ViewState {
    pub fn is_flat(&self, pane: usize) -> bool {
        let camera = &self.scene.cameras[pane];
        let is_own = pane != 0 || self.through.is_none();
        self.scene.is_flat && is_own && camera.is_orthographic && camera.side() == Some(Side::Front)
    }

    pub fn set_flat(&mut self, is_flat: bool) {
        let camera = *self.camera();
        *self.camera() = if is_flat { camera.facing(Side::Front) } else { camera.turned_home() };
        self.scene.is_flat = is_flat;
        if is_flat {
            self.take_rectangle_tool();
        } else if self.has_rectangle_tool() {
            self.tools.gizmo = Some(Mode::Move);
        }
    }

    pub fn has_rectangle_tool(&self) -> bool {
        self.tool == Tool::Select && self.tools.gizmo.is_none() && self.tools.shows_rectangle
    }

    pub fn take_rectangle_tool(&mut self) {
        (self.tool, self.tools.gizmo, self.tools.shows_rectangle) = (Tool::Select, None, true);
    }

    /// A flat scene is first seen in 2D, from where its camera is, or else with all its sprites.
    pub(super) fn suit(&mut self, scene: &Scene) {
        let camera = scene.iter::<Camera2D>().next().map(|(object, _)| scene.world(object).translation);
        if camera.is_some()
            || scene.iter::<Tilemap>().next().is_some() && scene.iter::<Model>().next().is_none()
        {
            self.set_flat(true);
            self.camera().target = camera.unwrap_or_default().with_z(0.0).into();
        } else if scene.iter::<Sprite>().next().is_some() && scene.iter::<Model>().next().is_none() {
            let around = |(object, _)| {
                let place = glam::Vec3::from(scene.world(object).translation);
                Aabb { min: place - 4.0, max: place + 4.0 }
            };
            self.set_flat(true);
            let bounds = scene.iter::<Sprite>().map(around).reduce(Aabb::union);
            bounds.into_iter().for_each(|bounds| self.camera().frame(bounds, 1.0));
        }
    }
}
