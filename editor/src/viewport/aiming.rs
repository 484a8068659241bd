//! Questions about where things are, which tools and actions share.

use diorama_geometry::Aabb;
use diorama_render::Hit;
use diorama_scene::{Handle, Scene};
use diorama_workspace::{Call, commands::component};
use glam::{Affine3A, Quat, Vec2, Vec3};
use serde_json::json;

use crate::{
    session::Context,
    tools::{Lens, Mode, Pivot, Surface},
};

/// How near to a vertex the pointer must be, in points.
const VERTEX_REACH: f32 = 18.0;
/// The grid counts as ground up to this many orbit distances away.
const HORIZON: f32 = 20.0;

pub fn hit(cx: &Context<'_>, lens: &Lens, point: Vec2, accept: impl Fn(Handle) -> bool) -> Option<Hit> {
    cx.pictures.renderer.pick_nearest(&lens.ray(point), |object| cx.scene.is_alive(object) && accept(object))
}

/// The accepted surface under a point, or else the grid.
pub fn surface(
    cx: &Context<'_>,
    lens: &Lens,
    point: Vec2,
    accept: impl Fn(Handle) -> bool,
) -> Option<Surface> {
    let facing = |normal: Vec3| if normal.dot(lens.ray(point).direction) > 0.0 { -normal } else { normal };
    let on_object =
        hit(cx, lens, point, accept).map(|hit| Surface { point: hit.point, normal: facing(hit.normal) });
    on_object.or_else(|| {
        let (normal, reach) =
            (Vec3::AXES[lens.floor_axis()], cx.view.scene.cameras[cx.view.active_pane].distance * HORIZON);
        let point = lens.on_plane(point, Vec3::ZERO, normal)?;
        (lens.view.is_orthographic() || point.distance(lens.view.eye()) < reach)
            .then_some(Surface { point, normal })
    })
}

/// Always somewhere: in the sky, as far away as what the view orbits.
pub fn ground(cx: &Context<'_>, lens: &Lens, point: Vec2) -> Surface {
    surface(cx, lens, point, |_| true).unwrap_or_else(|| {
        let target = cx.view.scene.cameras[cx.view.active_pane].target;
        Surface {
            point: lens.on_plane(point, target, lens.view.forward()).unwrap_or(target),
            normal: Vec3::Y,
        }
    })
}

pub fn vertex(cx: &Context<'_>, lens: &Lens, point: Vec2, accept: impl Fn(Handle) -> bool) -> Option<Vec3> {
    let (radius, accept) =
        (2.0 * VERTEX_REACH / lens.size, |object| cx.scene.is_alive(object) && accept(object));
    cx.pictures.renderer.nearest_vertex(&lens.view, lens.aspect(), lens.ndc(point), radius, accept)
}

/// Around the selection's models, or its origins if it has none.
pub fn selection_bounds(cx: &Context<'_>) -> Aabb {
    let objects = cx.view.selection.with_descendants();
    let models = objects.iter().filter_map(|&object| cx.pictures.renderer.bounds(object)).reduce(Aabb::union);
    models.unwrap_or_else(|| {
        Aabb::from_points(objects.iter().map(|&object| cx.scene.world(object).translation.into()))
    })
}

/// What a collider with no size of its own fills, on an object with a sprite.
pub fn sprite_box(cx: &Context<'_>, object: Handle) -> Option<Aabb> {
    let rect =
        cx.scene.get::<diorama_components::Sprite>(object).and(cx.pictures.renderer.flat_rect(object))?;
    Some(Aabb::from_center_size(rect.center().extend(0.0), rect.size().extend(rect.size().min_element())))
}

/// From the rotations alone, so that it holds at any scale, zero included.
pub fn world_rotation(scene: &Scene, object: Handle) -> Quat {
    let own = scene.transform(object).rotation;
    scene
        .ancestors(object)
        .fold(own, |inner, ancestor| scene.transform(ancestor).rotation * inner)
        .normalize()
}

pub fn pivot(cx: &Context<'_>, mode: Mode) -> Option<Pivot> {
    let (active, tools) = (cx.view.selection.active()?, &cx.view.tools);
    let origin = if tools.is_centered {
        selection_bounds(cx).center()
    } else {
        cx.scene.world(active).translation.into()
    };
    // An object can only be stretched along its own axes.
    let is_local = tools.is_local || mode == Mode::Scale;
    Some(Pivot { origin, rotation: if is_local { world_rotation(cx.scene, active) } else { Quat::IDENTITY } })
}

/// Gives an object this position and rotation in the world.
pub fn put_at(scene: &Scene, object: Handle, pose: Affine3A) -> Call {
    let parent = scene.parent(object);
    let position = scene.world_of_parent(parent).inverse().transform_point3(pose.translation.into());
    let rotation = parent.map_or(Quat::IDENTITY, |parent| world_rotation(scene, parent)).inverse()
        * Quat::from_affine3a(&pose);
    let values =
        [("position".into(), json!(position)), ("rotation".into(), json!(rotation))].into_iter().collect();
    Call::new(component::Set { object: scene.id(object).into(), component: "Transform".into(), values })
}
