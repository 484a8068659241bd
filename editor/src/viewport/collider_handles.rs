//! Handles on the selected object's collider: one on each face for its size, and one in the middle for its offset.

use diorama_components::{Collider, Model};
use diorama_geometry::Aabb;
use diorama_scene::{Handle, json};
use diorama_workspace::{Call, commands::component};
use egui::PointerButton;
use glam::{Affine3A, Vec2, Vec3};

use super::{Extras, Pane, transforming::paint_point};
use crate::{
    design::tokens,
    language::tr,
    session::{Context, Tool},
};

/// How near the pointer must be to a handle, in points.
const REACH: f32 = 10.0;
const THINNEST: f32 = 0.01;

/// The outward direction of the handle's face in the object's space, or zero for the middle, and the box when it was grabbed.
#[derive(Default)]
pub struct ColliderHandles(Option<(Vec3, Aabb)>);

/// The selected object, its world matrix, and the box that its collider fills in its own space.
fn target(cx: &Context<'_>) -> Option<(Handle, Affine3A, Aabb)> {
    let object = cx.view.selection.active().filter(|&object| !cx.view.is_locked(cx.scene, object))?;
    let collider =
        cx.scene.get::<Collider>(object).filter(|_| !diorama_shapes::has_shape(cx.scene, object))?;
    let world = cx.scene.world(object);
    let model =
        cx.scene.get::<Model>(object).and_then(|it| cx.workspace.assets().try_model(it.source.as_str()));
    let fitted = model
        .map(|model| model.bounds)
        .or_else(|| super::aiming::sprite_box(cx, object))
        .filter(|bounds| collider.size.is_none() && bounds.is_finite());
    let (center, size) =
        fitted.map_or((Vec3::ZERO, collider.size.unwrap_or(Vec3::ONE)), |it| (it.center(), it.size()));
    (world.matrix3.determinant() != 0.0)
        .then(|| (object, world, Aabb::from_center_size(center + collider.offset, size)))
}

fn place_of(side: Vec3, bounds: Aabb) -> Vec3 {
    bounds.center() + side * bounds.size() / 2.0
}

/// Each handle that is in view, with its place in the pane.
fn handles(pane: &Pane, world: Affine3A, bounds: Aabb) -> impl Iterator<Item = (Vec3, Vec2)> {
    let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain([Vec3::ZERO]);
    sides.filter_map(move |side| {
        Some((side, pane.lens.project(world.transform_point3(place_of(side, bounds)))?))
    })
}

impl ColliderHandles {
    /// Says whether it has taken the pointer.
    pub fn update(&mut self, cx: &mut Context<'_>, pane: &Pane, extras: &mut Extras) -> bool {
        let Some((object, world, now)) = target(cx) else {
            extras.hint = tr!("Select an object that has a collider.");
            return false;
        };
        extras.hint = tr!("Drag a face of the collider to size it, or its middle to move it.");
        if let Some(press) = pane.press.filter(|_| pane.response.drag_started_by(PointerButton::Primary)) {
            let near = handles(pane, world, now).filter(|(_, at)| at.distance(press) < REACH);
            self.0 = near
                .min_by(|a, b| a.1.distance(press).total_cmp(&b.1.distance(press)))
                .map(|(side, _)| (side, now));
        }
        self.0.take_if(|_| !pane.response.dragged_by(PointerButton::Primary));
        let (Some((side, before)), Some(pointer)) = (self.0, pane.pointer) else { return false };

        // A face slides in the plane that holds its direction and faces the eye most.
        let (from, along) = (
            world.transform_point3(place_of(side, before)),
            world.transform_vector3(side).normalize_or_zero(),
        );
        let normal = pane.lens.sight_to(from).reject_from_normalized(along).normalize_or_zero();
        let Some(to) = pane.lens.on_plane(pointer, from, normal) else { return true };
        let moved = world.inverse().transform_vector3(if side == Vec3::ZERO {
            to - from
        } else {
            along * along.dot(to - from)
        });
        let growth = moved.dot(side).max(THINNEST - before.size().dot(side.abs()));
        let offset = before.center() + if side == Vec3::ZERO { moved } else { side * growth / 2.0 };
        let tidy = |vector: Vec3| json::to_value(&((vector * 1000.0).round() / 1000.0 + 0.0));
        let values = json::Object::from_iter([
            ("size".into(), tidy(before.size() + side.abs() * growth)),
            ("offset".into(), tidy(offset)),
        ]);
        cx.edit(
            vec![Call::new(component::Set {
                object: cx.name_of(object),
                component: "Collider".into(),
                values,
            })],
            true,
        );
        true
    }

    pub fn show(&self, cx: &Context<'_>, pane: &Pane) {
        let Some((_, world, bounds)) = target(cx).filter(|_| cx.view.tool == Tool::Collider) else { return };
        let tokens = tokens(cx.egui);
        for (side, at) in handles(pane, world, bounds) {
            paint_point(
                pane,
                at,
                if side == Vec3::ZERO { tokens.success } else { tokens.axes[side.abs().max_position()] },
            );
        }
    }
}
