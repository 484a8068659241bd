//! Which cameras show, and where in the window.

use diorama_components::Camera;
use diorama_geometry::Ray;
use diorama_scene::{Handle, Scene};
use glam::{UVec2, Vec2, Vec3};

use crate::View;

/// Whole pixels from the window's top left corner. `max` is the first pixel outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelRect {
    pub min: UVec2,
    pub max: UVec2,
}

/// Which render layers a camera shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LayerMask {
    /// Empty for all.
    pub only: Vec<String>,
    pub ignored: Vec<String>,
}

/// One camera's part of a window.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    pub camera: Option<Handle>,
    pub view: View,
    /// Where the whole of the view lies.
    pub picture: PixelRect,
    /// What is drawn. Where it is not `picture`, it is a black bar.
    pub area: PixelRect,
    pub layers: LayerMask,
}

impl PixelRect {
    pub fn of_size(size: UVec2) -> Self {
        Self { min: UVec2::ZERO, max: size }
    }

    /// From left, top, width and height as shares of the window. Rectangles that meet leave no gap.
    pub fn of_shares([left, top, width, height]: [f32; 4], window: UVec2) -> Self {
        let pixel = |x, y| (Vec2::new(x, y) * window.as_vec2()).round().as_uvec2().min(window);
        let min = pixel(left, top);
        Self { min, max: pixel(left + width, top + height).max(min) }
    }

    pub fn size(&self) -> UVec2 {
        self.max - self.min
    }

    pub fn is_empty(&self) -> bool {
        self.size().min_element() == 0
    }

    pub fn aspect(&self) -> f32 {
        self.size().x as f32 / self.size().y.max(1) as f32
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, max: self.max.min(other.max).max(min) }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min.as_vec2()).all() && point.cmplt(self.max.as_vec2()).all()
    }

    /// A rectangle of at most that size in the middle of this one.
    pub fn centered(&self, size: UVec2) -> Self {
        let size = size.min(self.size());
        let min = self.min + (self.size() - size) / 2;
        Self { min, max: min + size }
    }

    /// The largest rectangle of that shape in the middle of this one.
    pub fn fitted(&self, aspect: f32) -> Self {
        let room = self.size().as_vec2();
        self.centered(Vec2::new(room.y * aspect, room.x / aspect).round().as_uvec2().max(UVec2::ONE))
    }
}

impl LayerMask {
    pub fn shows(&self, layer: &str) -> bool {
        let lists = |layers: &[String]| layers.iter().any(|listed| listed == layer);
        (self.only.is_empty() || lists(&self.only)) && !lists(&self.ignored)
    }
}

impl Shot {
    /// A view that fills the window.
    pub fn whole(view: View, window: UVec2) -> Self {
        let rect = PixelRect::of_size(window);
        Self { camera: None, view, picture: rect, area: rect, layers: LayerMask::default() }
    }

    /// `None` if the object has no camera.
    pub fn of_camera(scene: &Scene, handle: Handle, window: UVec2) -> Option<Self> {
        let camera = scene.get::<Camera>(handle)?;
        let viewport = PixelRect::of_shares(camera.viewport, window);
        let shot = Self {
            camera: Some(handle),
            view: View::of_camera(scene, handle)?,
            picture: camera
                .aspect
                .filter(|it| it.is_normal())
                .map_or(viewport, |it| viewport.fitted(it.abs())),
            area: viewport.intersection(&PixelRect::of_shares(camera.clip, window)),
            layers: LayerMask { only: camera.layers.clone(), ignored: camera.ignores.clone() },
        };
        Some(shot.flattened(scene.get(handle), viewport, camera.aspect))
    }

    /// What a game shows, from the bottom up: the larger areas first. Of the cameras that have the same area,
    /// only the one with the highest priority shows, and among equals the first in the tree.
    pub fn all(scene: &Scene, window: UVec2) -> Vec<Self> {
        let mut cameras: Vec<_> = scene.iter::<Camera>().filter(|&(it, _)| scene.is_enabled(it)).collect();
        cameras.sort_by(|a, b| b.1.priority.cmp(&a.1.priority).then_with(|| scene.cmp_tree_order(a.0, b.0)));
        let mut shots: Vec<Self> = Vec::new();
        for shot in cameras.into_iter().filter_map(|(handle, _)| Self::of_camera(scene, handle, window)) {
            if !shot.area.is_empty() && shots.iter().all(|other| other.area != shot.area) {
                shots.push(shot);
            }
        }
        shots.sort_by_key(|shot| shot.area.size().as_u64vec2().element_product());
        shots.reverse();
        shots
    }

    /// Of `shots` from the bottom up, the one whose picture shows at a point of the window.
    pub fn at(shots: &[Self], point: Vec2) -> Option<&Self> {
        shots.iter().rfind(|shot| shot.area.contains(point)).filter(|shot| shot.picture.contains(point))
    }

    /// The ray through a point of the window, in pixels from its top left corner.
    pub fn ray(&self, point: Vec2) -> Ray {
        let share = (point - self.picture.min.as_vec2()) / self.picture.size().max(UVec2::ONE).as_vec2();
        self.view.ray((share - 0.5) * Vec2::new(2.0, -2.0), self.picture.aspect())
    }

    /// Where a point of the world is in the window, inside the picture or not. `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.view.clip_from_world(self.picture.aspect()) * point.extend(1.0);
        let share = Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
        (clip.w > 0.0).then(|| self.picture.min.as_vec2() + share * self.picture.size().as_vec2())
    }
}
