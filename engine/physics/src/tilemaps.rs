//! Keeps the colliders of each tilemap: one for the outline of all its solid tiles, and one for each platform.

use std::collections::BTreeMap;

use diorama_components::{BodyKind, Collider, Tilemap};
use diorama_scene::{ChangeCursor, Handle, ObjectId, Scene};
use diorama_tiles::{Atlases, CELLS, Edge, Grid, Outline, local_from_pixels};
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use rapier3d::prelude::{ColliderHandle, Pose, RigidBodyHandle, SharedShape};
use rustc_hash::FxHashMap;

use crate::{Physics, bodies::is_in_range, colliders::surface, frame, problems::Problem};

/// How thick a one-way platform is, in pixels.
const PLATFORM: f32 = 4.0;

#[derive(Default)]
pub(crate) struct Tilemaps {
    maps: FxHashMap<Handle, Map>,
    atlases: Atlases,
    cursor: ChangeCursor,
}

#[derive(Default)]
struct Map {
    outline: Outline,
    /// What the colliders were made with, but for the fields that only show.
    made_with: Option<(Tilemap, Mat3, Option<RigidBodyHandle>)>,
    /// Each with its place in the map's pose.
    colliders: Vec<(ColliderHandle, Vec3)>,
    pose: Option<Pose>,
}

impl Physics {
    /// `affected` are those that may belong to another body now.
    pub(crate) fn follow_tilemaps(&mut self, scene: &Scene, affected: Vec<Handle>) {
        let tilemaps = &mut self.tilemaps;
        let is_stale = tilemaps.atlases.drop_if_stale(self.shapes.assets());
        let changes = scene.changes_since(std::mem::replace(&mut tilemaps.cursor, scene.cursor()));
        if tilemaps.maps.is_empty() && scene.iter::<Tilemap>().next().is_none() {
            return;
        }
        let objects: Vec<Handle> = match changes.filter(|_| !is_stale) {
            Some(changes) => changes.iter().map(|change| change.handle).collect(),
            None => scene
                .iter::<Tilemap>()
                .map(|(object, _)| object)
                .chain(tilemaps.maps.keys().copied())
                .collect(),
        };
        let matters =
            |object: &Handle| tilemaps.maps.contains_key(object) || scene.get::<Tilemap>(*object).is_some();
        let by_id = |object: Handle| ((scene.is_alive(object).then(|| scene.id(object)), object), object);
        let objects: BTreeMap<(Option<ObjectId>, Handle), Handle> =
            objects.into_iter().chain(affected).filter(matters).map(by_id).collect();
        objects.into_values().for_each(|object| self.update_tilemap(scene, object, is_stale));
    }

    /// How many colliders stand for a tilemap.
    pub fn tile_collider_count(&self, object: Handle) -> usize {
        self.tilemaps.maps.get(&object).map_or(0, |map| map.colliders.len())
    }

    fn update_tilemap(&mut self, scene: &Scene, object: Handle, is_stale: bool) {
        let mut map = self.tilemaps.maps.remove(&object).unwrap_or_default();
        let Some(settings) =
            scene.get::<Tilemap>(object).filter(|it| it.collides && scene.is_enabled(object))
        else {
            return map
                .colliders
                .into_iter()
                .for_each(|(collider, _)| drop(self.world.remove_collider(collider)));
        };
        let (mut pose, Tilemap { visible, opacity, tint, time, .. }) =
            (frame::pose_of(scene, object), Tilemap::default());
        let stretch = frame::stretch_of(scene, object, &pose);
        // As part of a kinematic body, it carries what stands on it. Its flat sides have no mass for any other.
        let owner =
            self.body_of(scene, object).filter(|it| self.bodies[it].settings.kind == BodyKind::Kinematic);
        let parent = owner.map(|it| self.bodies[&it].simulated);
        owner.into_iter().for_each(|owner| pose = frame::pose_of(scene, owner).inverse() * pose);
        let wanted = Some((Tilemap { visible, opacity, tint, time, ..settings.clone() }, stretch, parent));
        let is_new = is_stale || map.made_with != wanted;
        if is_new {
            (map.outline, map.made_with) = (Outline::default(), wanted);
        }
        let tilesets = self.tilemaps.atlases.load_all(&settings.tilesets, self.shapes.assets());
        if map.outline.follow(scene.bulk(object).layer(CELLS), &Grid::of(settings), &tilesets) || is_new {
            map.colliders.drain(..).for_each(|(collider, _)| drop(self.world.remove_collider(collider)));
            let from_pixels =
                Affine3A::from_mat3(stretch) * local_from_pixels(self.shapes.assets().pixels_per_unit());
            (map.colliders, map.pose) =
                (self.make_tile_colliders(scene, object, settings, &map.outline, &from_pixels, parent), None);
        }
        if map.pose.replace(pose) != Some(pose) && is_in_range(pose.translation) {
            for &(collider, offset) in &map.colliders {
                self.move_collider(collider, pose * Pose::from_translation(offset), 1e-5);
            }
        }
        self.tilemaps.maps.insert(object, map);
    }

    fn make_tile_colliders(
        &mut self,
        scene: &Scene,
        object: Handle,
        map: &Tilemap,
        outline: &Outline,
        from_pixels: &Affine3A,
        parent: Option<RigidBodyHandle>,
    ) -> Vec<(ColliderHandle, Vec3)> {
        let half_depth = map.depth.clamp(0.01, 1e4) / 2.0;
        let place = |point: Vec2, z: f32| from_pixels.transform_point3(point.extend(z));
        let (walls, tops) = (outline.solid_edges(), outline.platforms());
        if !walls.iter().chain(&tops).flatten().all(|&corner| is_in_range(place(corner, half_depth))) {
            self.problems.report(scene, object, Problem::TooLarge);
            return Vec::new();
        }
        // A flat box for each side, since sliding bodies catch on the diagonal between two triangles.
        let wall = |&[from, to]: &Edge| {
            let (from, to, deep) =
                (place(from, 0.0), place(to, 0.0), place(from, half_depth) - place(from, 0.0));
            let turn = Quat::from_rotation_z((to - from).truncate().to_angle());
            (
                Pose::from_parts(from.midpoint(to), turn),
                SharedShape::cuboid(from.distance(to) / 2.0, 0.0, deep.length()),
            )
        };
        let solid = (!walls.is_empty())
            .then(|| (SharedShape::compound(walls.iter().map(wall).collect()), Vec3::ZERO, false));
        let platforms = tops.iter().map(|&[left, right]| {
            let (a, b) = (place(left, half_depth), place(right + Vec2::Y * PLATFORM, -half_depth));
            let half = ((a - b).abs() / 2.0).max(Vec3::splat(1e-3));
            (SharedShape::cuboid(half.x, half.y, half.z), a.midpoint(b), true)
        });
        let groups = self.groups(scene, object, &map.layer, &[]);
        let make = |(shape, offset, one_way)| {
            let settings = Collider { friction: map.friction, one_way, ..Collider::default() };
            (self.world.insert_collider(surface(shape, scene.id(object), &settings, groups), parent), offset)
        };
        solid.into_iter().chain(platforms).map(make).collect()
    }
}
