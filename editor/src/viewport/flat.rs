//! What the viewport draws for flat things: the grids of the 2D view, and the outlines of sprites and text.

use diorama_components::{Facing, Sprite, Text};
use diorama_scene::Handle;
use diorama_tiles::{Atlas, Rect};
use egui::{Color32, Pos2, Shape, Stroke};
use glam::{Affine3A, Mat3A, Vec2, Vec3};

use super::Pane;
use crate::{design::tokens, pictures::frames::paint_frame, session::Context};

/// The least room between two lines of a grid, in points.
const FINEST: f32 = 9.0;
const MOST_OUTLINES: usize = 1000;

impl Pane {
    pub(super) fn locate(&self, world: &Affine3A, point: Vec2) -> Option<Pos2> {
        self.lens.project(world.transform_point3(point.extend(0.0))).map(|at| self.on_screen(at))
    }

    pub(super) fn paint_outline(&self, world: &Affine3A, corners: &[Vec2], stroke: impl Into<Stroke>) {
        if let Some(points) = corners.iter().map(|&corner| self.locate(world, corner)).collect() {
            self.painter.add(Shape::closed_line(points, stroke.into()));
        }
    }
}

/// The object's rectangle, and the plane that it is in as this pane sees it.
pub fn rect_of(cx: &Context<'_>, pane: &Pane, object: Handle) -> Option<(Affine3A, Rect)> {
    let rect = cx.pictures.renderer.flat_rect(object).filter(|rect| rect.size().is_finite())?;
    let (scene, view) = (cx.scene, pane.lens.view.world_from_view.matrix3);
    let facing =
        scene.get::<Sprite>(object).map(|it| it.facing).or(scene.get::<Text>(object).map(|it| it.facing));
    let world = scene.world(object);
    let axes = match facing.unwrap_or_default() {
        Facing::Fixed => return Some((world, rect)),
        Facing::Camera => view,
        Facing::Upright => diorama_render::draw::upright(&view),
    };
    let scale = Vec3::new(world.x_axis.length(), world.y_axis.length(), 1.0);
    Some((Affine3A { matrix3: axes * Mat3A::from_diagonal(scale), ..world }, rect))
}

/// For a drag that is held.
pub fn cancel_on_escape(cx: &mut Context<'_>) {
    if cx.egui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape)) {
        cx.view.is_drag_cancelled = true;
        cx.request(crate::session::Request::CancelPreview);
    }
}

pub fn show(cx: &Context<'_>, pane: &Pane) {
    if cx.view.is_flat(pane.index) && cx.view.tools.shows_grid {
        paint_grids(cx, pane);
    }
    let selected =
        cx.view.selection.with_descendants().iter().filter(|object| !cx.view.concealed.contains(object));
    for (world, rect) in selected.take(MOST_OUTLINES).filter_map(|&object| rect_of(cx, pane, object)) {
        pane.paint_outline(&world, &rect.corners(), (1.5, tokens(cx.egui).accent));
    }
}

/// Over the picture, since tiles and backdrops cover all that is behind them.
fn paint_grids(cx: &Context<'_>, pane: &Pane) {
    let Some(origin) = pane.locate(&Affine3A::IDENTITY, Vec2::ZERO) else { return };
    let (scale, rect, painter) = (pane.lens.metres_per_point(Vec3::ZERO).recip(), pane.rect, &pane.painter);
    let lines = |room: f32, color: Color32| {
        let places = |origin: f32, range: egui::Rangef| {
            let first = range.min + (origin - range.min).rem_euclid(room);
            (0..=(range.span() / room) as u32).map(move |index| first + index as f32 * room)
        };
        let stroke = (painter.pixels_per_point().recip(), color);
        places(origin.x, rect.x_range()).for_each(|x| _ = painter.vline(x, rect.y_range(), stroke));
        places(origin.y, rect.y_range()).for_each(|y| _ = painter.hline(rect.x_range(), y, stroke));
    };
    let grey = |alpha| Color32::from_rgba_unmultiplied(128, 128, 136, alpha);
    let pixel = scale / cx.workspace.assets().pixels_per_unit();
    if pixel >= FINEST {
        lines(pixel, grey(40));
    }
    let step = cx.view.tools.snapping.metres as f32 * scale;
    let mut coarser = (0..20).map(|power| step * 4f32.powi(power));
    coarser.find(|&room| room >= FINEST.max(pixel * 1.5)).into_iter().for_each(|room| lines(room, grey(56)));
    let [red, green, _] = tokens(cx.egui).axes.map(|color| (1.0, color.gamma_multiply(0.6)));
    painter.hline(rect.x_range(), origin.y, red);
    painter.vline(origin.x, rect.y_range(), green);
}

/// An image or a sheet as it would show if it were placed there.
pub fn paint_ghost(cx: &Context<'_>, pane: &Pane, path: &str, pose: &Affine3A) {
    let assets = cx.workspace.assets();
    let loaded = crate::kinds::can_be_a_sprite(path).then(|| assets.get::<Atlas>(path));
    let atlas = loaded.as_ref().and_then(|loaded| loaded.value.as_ref().ok());
    if let Some(frame) = atlas.and_then(|atlas| atlas.frame(atlas.ids().next()?)) {
        let world = *pose * diorama_tiles::local_from_pixels(assets.pixels_per_unit());
        paint_frame(&pane.painter, &frame, 0.7, |pixel| pane.locate(&world, pixel - frame.size / 2.0));
    } else if let Some(at) = pane.lens.project(pose.translation.into()) {
        super::transforming::paint_point(pane, at, tokens(cx.egui).accent);
    }
}
