//! The tools that make a level: brushes, terrain, scatter, splines and paths.

pub mod bar;
mod brushes;
pub mod faces;
mod guides;
mod paths;
mod reshaping;
mod splines;
mod strokes;

use diorama_components::Brush;
use diorama_modelling::brush::Block;
use diorama_render::Line;
use diorama_scene::Handle;
use diorama_workspace::Call;
use egui::{Align2, Color32, Key, PointerButton};
use glam::{Vec2, Vec3};
pub use guides::marker_place;

use super::{Extras, Pane};
use crate::{
    design::{paint_chip, srgba},
    session::{Context, Request, Then, Tool},
    tools::{Snapping, building::BuildTool},
};

/// How near the pointer must be to a handle, in points.
const REACH: f32 = 9.0;
/// With more brushes selected than this, handles would hide them.
const MOST_BLOCKS: usize = 64;

#[derive(Default)]
pub struct Building {
    brushes: brushes::Brushes,
    reshaping: reshaping::Reshaping,
    clipping: reshaping::Clipping,
    strokes: strokes::Strokes,
    splines: splines::Splines,
    paths: paths::Paths,
    guides: guides::Guides,
    was_down: bool,
}

/// What the primary button is doing in this frame.
#[derive(Clone, Copy, PartialEq)]
enum Button {
    Up,
    Clicked,
    /// A drag has begun, from this point.
    Took(Vec2),
    Held,
    LetGo,
}

/// One frame of input to a tool.
#[derive(Clone, Copy)]
struct Hand {
    at: Vec2,
    button: Button,
    shift: bool,
    ctrl: bool,
    /// Ctrl turns it around.
    snapping: Snapping,
}

impl Hand {
    fn is_dragging(&self) -> bool {
        matches!(self.button, Button::Took(_) | Button::Held | Button::LetGo)
    }

    /// Where a drag began, else where the pointer is.
    fn origin(&self) -> Vec2 {
        if let Button::Took(press) = self.button { press } else { self.at }
    }
}

impl Building {
    /// Says whether a click should select as usual.
    pub fn update(
        &mut self,
        tool: BuildTool,
        cx: &mut Context<'_>,
        pane: &Pane,
        extras: &mut Extras,
    ) -> bool {
        let (response, modifiers) = (&pane.response, pane.modifiers);
        let is_down = pane.press.is_some() && response.is_pointer_button_down_on();
        // Escape has ended egui's drag by the time that it is seen here.
        let was_down = std::mem::replace(&mut self.was_down, is_down);
        if was_down && cx.egui.input(|input| input.key_pressed(Key::Escape)) {
            cx.request(Request::CancelPreview);
            cx.view.is_drag_cancelled = true;
        }
        cx.view.holds_keyboard |= is_down || was_down;
        let button = match pane.press {
            _ if cx.view.is_drag_cancelled => Button::Up,
            _ if response.clicked() => Button::Clicked,
            Some(press) if response.drag_started_by(PointerButton::Primary) => Button::Took(press),
            _ if response.dragged_by(PointerButton::Primary) => Button::Held,
            _ if response.drag_stopped_by(PointerButton::Primary) => Button::LetGo,
            _ => Button::Up,
        };
        let snapping = cx.view.tools.snapping.inverted(modifiers.command && !modifiers.shift);
        let at = if button == Button::Up { pane.hover() } else { release_point(cx, pane).or(pane.pointer) };
        let hand =
            at.map(|at| Hand { at, button, shift: modifiers.shift, ctrl: modifiers.command, snapping });
        match tool {
            BuildTool::Brush => self.brushes.update(cx, pane, hand, extras),
            BuildTool::Reshape => self.reshaping.update(cx, pane, hand, extras),
            BuildTool::Clip => self.clipping.update(cx, pane, hand, extras),
            BuildTool::Faces => faces::update(cx, pane, hand, extras),
            BuildTool::Terrain => self.strokes.sculpt(cx, pane, hand, extras),
            BuildTool::Scatter => self.strokes.scatter(cx, pane, hand, extras),
            BuildTool::Spline => self.splines.update(cx, pane, hand, extras),
            BuildTool::Path => self.paths.update(cx, pane, hand, extras),
        }
        button == Button::Clicked && matches!(tool, BuildTool::Brush | BuildTool::Reshape | BuildTool::Clip)
    }

    /// What shows in every pane, whichever has the pointer.
    pub fn show(&mut self, cx: &mut Context<'_>, pane: &Pane, extras: &mut Extras) {
        self.guides.show(cx, pane, extras);
        self.paths.show(cx, pane, extras);
        match cx.view.tool {
            Tool::Build(BuildTool::Brush) => self.brushes.show(cx, pane),
            Tool::Build(BuildTool::Reshape) => self.reshaping.show(cx, pane, extras),
            Tool::Build(BuildTool::Faces) => faces::show(cx, extras),
            Tool::Build(BuildTool::Spline) => self.splines.show(cx, pane, extras),
            _ => {}
        }
    }
}

/// Where the button went up in this frame. In a slow frame the pointer may have moved on since.
fn release_point(cx: &Context<'_>, pane: &Pane) -> Option<Vec2> {
    let within = |event: &egui::Event| match event {
        egui::Event::PointerButton { pos, pressed: false, .. } => Some(*pos - pane.rect.min),
        _ => None,
    };
    cx.egui.input(|input| input.events.iter().find_map(within)).map(|at| Vec2::new(at.x, at.y))
}

pub fn block_of(cx: &Context<'_>, object: Handle) -> Option<Block> {
    Block::new(cx.scene.get::<Brush>(object)?, cx.scene.world(object).as_daffine3()).ok()
}

/// The brushes at and below the selection that may be changed. None if they are too many.
fn selected_blocks(cx: &Context<'_>) -> Vec<(Handle, Block)> {
    let selected = cx.view.selection.with_descendants().iter().copied();
    let brushes =
        selected.filter(|&it| cx.scene.get::<Brush>(it).is_some() && cx.view.can_pick(cx.scene, it));
    let brushes: Vec<Handle> = brushes.take(MOST_BLOCKS + 1).collect();
    brushes
        .iter()
        .filter(|_| brushes.len() <= MOST_BLOCKS)
        .filter_map(|&it| Some((it, block_of(cx, it)?)))
        .collect()
}

/// Of things that each have a place in the world, the one that shows nearest to a point, within reach.
fn nearest<T>(pane: &Pane, point: Vec2, things: impl Iterator<Item = (Vec3, T)>) -> Option<(Vec3, T)> {
    let gap = |place: Vec3| pane.lens.project(place).map_or(f32::INFINITY, |at| at.distance(point));
    // Of two that show at the same spot, the one in front.
    let rank = |place: Vec3| ((gap(place) / 3.0) as u32, pane.lens.view.eye().distance(place).to_bits());
    things.filter(|(place, _)| gap(*place) < REACH).min_by_key(|(place, _)| rank(*place))
}

fn preview(
    cx: &mut Context<'_>,
    command: impl diorama_commands::Command<diorama_workspace::Workspace>,
    then: Then,
) {
    cx.request(Request::Preview(vec![Call::new(command)], then));
}

fn add_polyline(extras: &mut Extras, points: &[Vec3], color: Color32, width_px: f32, on_top: bool) {
    let look = Line { color: srgba(color, 1.0), width_px, on_top, halo: on_top, ..Line::default() };
    extras.lines.extend(points.windows(2).map(|ends| Line { from: ends[0], to: ends[1], ..look }));
}

fn paint_handle(pane: &Pane, place: Vec3, color: Color32, radius: f32) {
    if let Some(at) = pane.lens.project(place) {
        pane.painter.circle(pane.on_screen(at), radius, color, (1.25, Color32::WHITE));
    }
}

fn paint_label(pane: &Pane, place: Vec3, text: &str) {
    if let Some(at) = pane.lens.project(place) {
        paint_label_at(pane, at, text);
    }
}

fn paint_label_at(pane: &Pane, at: Vec2, text: &str) {
    paint_chip(&pane.painter, pane.on_screen(at + Vec2::Y * 8.0), Align2::CENTER_TOP, text);
}
