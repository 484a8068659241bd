//! Painting tiles, with a ghost of the stamp under the pointer.

use diorama_components::Tilemap;
use diorama_scene::Handle;
use diorama_tiles::{Atlases, CELLS, Grid, Stamp, Tile, local_from_pixels};
use egui::{Key, Modifiers};
use glam::{Affine3A, IVec2};

use super::{Extras, Pane};
use crate::{
    design::{icons, tokens},
    language::tr,
    pictures::frames::paint_frame,
    session::Context,
    tools::tile_brush::{Stroke, TileBrush, TileMode, cell_under},
};

/// With the keys that they have while the pointer is over the viewport, which are Tiled's.
pub const MODES: [(TileMode, &str, &str, Key); 6] = [
    (TileMode::Brush, "Tile brush", icons::PAINT_BRUSH, Key::B),
    (TileMode::Line, "Line of tiles", icons::LINE_SEGMENT, Key::L),
    (TileMode::Rectangle, "Rectangle of tiles", icons::RECTANGLE, Key::P),
    (TileMode::Fill, "Fill with tiles", icons::PAINT_BUCKET, Key::F),
    (TileMode::Eraser, "Erase tiles", icons::ERASER, Key::E),
    (TileMode::Picker, "Pick tiles", icons::EYEDROPPER, Key::I),
];

type Pose = fn(&Stamp) -> Stamp;

pub const POSES: [(Pose, &str, &str, Key); 3] = [
    (Stamp::flipped_x, "Flip the stamp sideways", icons::FLIP_HORIZONTAL, Key::X),
    (Stamp::flipped_y, "Flip the stamp upside down", icons::FLIP_VERTICAL, Key::Y),
    (Stamp::turned, "Turn the stamp", icons::ARROW_CLOCKWISE, Key::Z),
];

#[derive(Default)]
pub struct Tiling(Option<Stroke>);

/// The selected tilemap, or else the first that can be painted on, solid ones before others.
pub fn layer<'a>(cx: &Context<'a>) -> Option<(Handle, &'a Tilemap)> {
    let scene = cx.scene;
    let selected = cx.view.selection.active().and_then(|object| Some((object, scene.get(object)?)));
    let free = || scene.iter::<Tilemap>().filter(|(object, _)| is_open(cx, *object));
    selected.or_else(|| free().min_by_key(|(_, map)| !map.collides))
}

fn is_open(cx: &Context<'_>, object: Handle) -> bool {
    cx.scene.is_enabled(object) && cx.view.can_pick(cx.scene, object)
}

impl Tiling {
    pub fn update(&mut self, cx: &mut Context<'_>, pane: &Pane, extras: &mut Extras) {
        let Some((object, map)) = layer(cx).filter(|(object, _)| is_open(cx, *object)) else {
            extras.hint = tr!("Select a tilemap that is neither hidden nor locked, or add one.");
            return;
        };
        let (grid, scene) = (Grid::of(map), cx.scene);
        let world = scene.world(object) * local_from_pixels(cx.workspace.assets().pixels_per_unit());
        let cell_at = |point| cell_under(&pane.lens.ray(point), &world, &grid);
        let is_down =
            pane.response.is_pointer_button_down_on() && cx.egui.input(|input| input.pointer.primary_down());
        let mode = if pane.modifiers.command { TileMode::Picker } else { cx.view.tiles.mode };

        let mut has_changed = false;
        if self.0.is_none() && (is_down || pane.response.clicked()) && !pane.modifiers.alt {
            let start =
                |cell| Stroke::start(mode, pane.modifiers.shift, cell, cx.egui.cumulative_pass_nr() as u32);
            self.0 = pane.press.or(pane.pointer).and_then(cell_at).map(start);
            has_changed = true;
        }
        if self.0.is_some() {
            super::flat::cancel_on_escape(cx);
        }
        self.0.take_if(|_| cx.view.is_drag_cancelled);
        let cell = pane.pointer.filter(|_| self.0.is_some()).or(pane.hover()).and_then(cell_at);
        if let Some(stroke) = &mut self.0 {
            has_changed |= cell.is_some_and(|cell| stroke.reach(cell));
            let call = has_changed.then(|| stroke.call(&cx.view.tiles, cx.name_of(object), map)).flatten();
            call.into_iter().for_each(|call| cx.edit(vec![call], true));
        }
        if let Some(ended) = self.0.take_if(|_| !is_down).filter(|stroke| stroke.mode == TileMode::Picker) {
            cx.view.tiles.pick(map, scene.bulk(object).layer(CELLS), ended.ends());
        }

        let Some(cell) = cell else { return };
        if self.0.is_none() && !cx.egui.egui_wants_keyboard_input() {
            read_keys(cx.egui, &mut cx.view.tiles);
        }
        let brush = &cx.view.tiles;
        let is_stamping =
            self.0.is_none() && !pane.modifiers.shift && !matches!(mode, TileMode::Eraser | TileMode::Picker);
        let stamp =
            brush.stamp.as_ref().filter(|_| is_stamping && brush.terrain.is_none() && !brush.is_random);
        stamp.into_iter().for_each(|stamp| paint_stamp(cx, pane, (&world, &grid), stamp, cell));
        let boxed =
            self.0.as_ref().filter(|stroke| matches!(stroke.mode, TileMode::Rectangle | TileMode::Picker));
        let [from, to] =
            boxed.map_or([cell, cell + stamp.map_or(IVec2::ZERO, |stamp| stamp.size() - 1)], Stroke::ends);
        let corners = if from == to {
            grid.cell_outline(cell)
        } else {
            grid.area_of([from.min(to), from.max(to)]).corners().into()
        };
        pane.paint_outline(&world, &corners, (1.5, tokens(cx.egui).accent));
        extras.hint = match brush.stamp.is_none() && brush.terrain.is_none() && is_stamping {
            true => tr!("Choose tiles in the Tiles panel, or pick them here with Ctrl."),
            false => tr!(
                "{name}: {x}, {y}. Shift erases, Ctrl picks, Escape ends.",
                name = scene.name(object),
                x = cell.x,
                y = cell.y
            ),
        };
    }
}

fn read_keys(egui: &egui::Context, brush: &mut TileBrush) {
    let is_pressed =
        |key| egui.input_mut(|input| input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key));
    MODES.into_iter().filter(|(.., key)| is_pressed(*key)).for_each(|(mode, ..)| brush.mode = mode);
    POSES.into_iter().filter(|(.., key)| is_pressed(*key)).for_each(|(change, ..)| brush.pose(change));
}

fn paint_stamp(
    cx: &Context<'_>,
    pane: &Pane,
    (world, grid): (&Affine3A, &Grid),
    stamp: &Stamp,
    first: IVec2,
) {
    let mut atlases = Atlases::default();
    let tilesets = atlases.load_all(&cx.view.tiles.tilesets, cx.workspace.assets());
    for (index, tile) in
        stamp.cells.iter().enumerate().filter_map(|(index, &cell)| Some((index, Tile::of_cell(cell)?)))
    {
        let Some(atlas) = tilesets.get(tile.tileset).copied().flatten() else { continue };
        let Some(frame) = atlas.frame(tile.id) else { continue };
        let cell = first + IVec2::new((index % stamp.width) as i32, (index / stamp.width) as i32);
        let place = grid.map_from_frame(cell, tile, frame.size, atlas.sheet.offset);
        paint_frame(&pane.painter, &frame, 0.75, |pixel| pane.locate(world, place.transform_point2(pixel)));
    }
}
