//! Lines for what the game does not draw: cutters, barriers, triggers and splines.

use diorama_components::{BrushRole, Entity, Spline};
use diorama_shapes::{brush::polyhedron, spline::Curve};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::*;
use crate::{design::tokens, viewport::aiming};

/// Unless selected, a guide shows within this many metres of the eye, and no more of them than this.
const SIGHT: f32 = 60.0;
const MOST: usize = 400;

/// Where an object's icon goes. A map has hundreds of entities and unseen brushes, so theirs show only nearby and
/// not through walls.
pub fn marker_place(cx: &Context<'_>, pane: &Pane, object: Handle) -> Option<Vec3> {
    let world = cx.scene.world(object);
    let (brush, is_selected) = (cx.scene.get::<Brush>(object), cx.view.selection.contains(object));
    if brush.is_none() && (is_selected || cx.scene.get::<Entity>(object).is_none()) {
        return Some(world.translation.into());
    }
    let solid = is_near(cx, pane, object).then(|| brush.and_then(|brush| polyhedron(brush).ok()))?;
    let place = solid.map_or(world.translation.into(), |it| it.bounds(&world.as_daffine3()).center());
    let at = pane.lens.project(place).filter(|&at| pane.rect.contains(pane.on_screen(at)))?;
    let is_behind = |hit: diorama_render::Hit| (place - hit.point).dot(pane.lens.sight_to(place)) > 0.5;
    (is_selected || !aiming::hit(cx, &pane.lens, at, |_| true).is_some_and(is_behind)).then_some(place)
}

fn is_near(cx: &Context<'_>, pane: &Pane, object: Handle) -> bool {
    let view = &pane.lens.view;
    view.is_orthographic() || view.eye().distance(cx.scene.world(object).translation.into()) < SIGHT
}

/// The edges of each brush that was shown last time, and the brush that they are of.
#[derive(Default)]
pub struct Guides(FxHashMap<Handle, (Brush, Vec<[Vec3; 2]>)>);

impl Guides {
    pub(super) fn show(&mut self, cx: &Context<'_>, pane: &Pane, extras: &mut Extras) {
        let (scene, tokens) = (cx.scene, tokens(cx.egui));
        let is_shown = |object: Handle| {
            cx.view.selection.carries(scene, object)
                || is_near(cx, pane, object)
                    && cx.view.tools.shows_markers
                    && scene.is_enabled(object)
                    && cx.view.shows_overlays_of(scene, object)
        };
        self.0.retain(|&object, (known, _)| scene.get::<Brush>(object) == Some(known));
        let brushes = cx.view.marked.iter().filter_map(|&object| Some((object, scene.get::<Brush>(object)?)));
        for (object, brush) in brushes.filter(|(object, _)| is_shown(*object)).take(MOST) {
            let color = match brush.role {
                BrushRole::Cutter => tokens.error,
                BrushRole::Trigger => tokens.warning,
                _ => tokens.axes[2],
            };
            let (_, edges) = self.0.entry(object).or_insert_with(|| {
                let edges = polyhedron(brush)
                    .map(|it| it.edges().map(|ends| ends.map(|end| end.as_vec3())).collect());
                (brush.clone(), edges.unwrap_or_default())
            });
            let (world, width) =
                (scene.world(object), if cx.view.selection.contains(object) { 2.0 } else { 1.0 });
            edges.iter().for_each(|ends| {
                add_polyline(extras, &ends.map(|end| world.transform_point3(end)), color, width, false)
            });
        }

        for (object, spline) in scene.iter::<Spline>().take(MOST) {
            let is_selected = cx.view.selection.contains(object);
            let is_bare = || cx.view.marked.contains(&object) && cx.view.shows_overlays_of(scene, object);
            if let Some(curve) =
                (is_selected || is_bare()).then(|| Curve::of(spline, &scene.world(object))).flatten()
            {
                let color = if is_selected { tokens.accent } else { tokens.axes[2] };
                add_polyline(
                    extras,
                    &curve.points().map(|(place, _)| place).collect::<Vec<_>>(),
                    color,
                    2.0,
                    is_selected,
                );
            }
        }
    }
}
