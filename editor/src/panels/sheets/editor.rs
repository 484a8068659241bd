//! The Sheet panel: how an image is cut up, what its tiles do, and its clips.

use std::sync::LazyLock;

use diorama_scene::{AssetRef, Field, json};
use diorama_tiles::{Atlas, Sheet, TileInfo};
use diorama_workspace::commands::asset_settings;
use egui::{ScrollArea, Ui};
use serde_json::{Value, json};

use super::{board::Board, clips::Clips, marks, narrow, sheet_chooser, with_atlas};
use crate::{
    design::*,
    forms::{Form, Shown},
    kinds::is_a_sheet,
    language::tr,
    panels::Panel,
    session::Context,
};

static SHEET: LazyLock<Field> = LazyLock::new(|| Field::of::<Sheet>("sheet"));
static TILE: LazyLock<Field> = LazyLock::new(|| Field::of::<TileInfo>("tile"));

/// What the pointer does on the tiles.
#[derive(Clone, Copy, Default, PartialEq)]
enum Marking {
    #[default]
    Select,
    Collision,
    Terrain,
}

#[derive(Default)]
pub struct SheetEditor {
    marking: Marking,
    terrain: String,
    selected: Vec<u32>,
    clips: Clips,
    /// What the drag that is held paints: whether it takes the mark away.
    is_clearing: Option<bool>,
    /// A drag's changes as a merge patch. They are written once, when it is let go.
    held: Value,
    /// The sheet that the rest is about, and the file that the assets panel last showed.
    seen: (Option<AssetRef>, Option<String>),
}

/// Adds one merge patch to another, with its nulls.
fn combine(patch: &mut Value, more: Value) {
    match (patch, more) {
        (Value::Object(known), Value::Object(more)) => {
            more.into_iter().for_each(|(key, value)| combine(known.entry(key).or_insert(Value::Null), value));
        }
        (patch, more) => *patch = more,
    }
}

/// The rows of these fields, in this order. Gives a merge patch for what the user changed.
pub(super) fn rows(
    ui: &mut Ui,
    cx: &Context<'_>,
    shape: &Field,
    names: &[&str],
    [value, default]: [Value; 2],
) -> Option<Value> {
    let mut form = Form::new(cx);
    let fields = names.iter().filter_map(|name| shape.fields().iter().find(|field| field.name == *name));
    form.show(ui, fields, &Shown::one(value.clone()), &default);
    form.edit.map(|edit| edit.patch(&value).into())
}

impl Panel for SheetEditor {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        if self.seen.1 != cx.view.inspected_asset {
            self.seen.1.clone_from(&cx.view.inspected_asset);
            cx.view.edited_sheet = self
                .seen
                .1
                .as_deref()
                .filter(|path| is_a_sheet(path))
                .map(AssetRef::from)
                .or(cx.view.edited_sheet.take());
        }
        let path = cx.view.edited_sheet.clone().or(cx.view.tiles.sheet.clone());
        if self.seen.0 != path {
            *self = SheetEditor { seen: (path.clone(), self.seen.1.take()), ..SheetEditor::default() };
        }
        toolbar(ui, |ui| {
            cx.view.edited_sheet =
                sheet_chooser(ui, cx, &tr!("Sheet to edit"), path.as_ref()).or(path.clone());
            let titles = [tr!("Select tiles"), tr!("Mark solid"), tr!("Mark terrain")];
            let chosen = segments(ui, &titles, self.marking as usize);
            self.marking = chosen
                .map_or(self.marking, |index| [Marking::Select, Marking::Collision, Marking::Terrain][index]);
            if self.marking == Marking::Terrain {
                narrow(ui, |ui| {
                    text_field(
                        ui,
                        &tr!("Name of the terrain"),
                        &mut self.terrain,
                        &tr!("Name of the terrain"),
                    )
                });
            }
        });
        with_atlas(ui, cx, path.as_ref(), |ui, cx, path, atlas| self.sheet(ui, cx, path, atlas));
    }
}

impl SheetEditor {
    fn sheet(&mut self, ui: &mut Ui, cx: &mut Context<'_>, path: &AssetRef, atlas: &Atlas) {
        let draft = self.held.is_object().then(|| {
            let mut values = json::to_value(&atlas.sheet);
            json::apply_patch(&mut values, &self.held);
            serde_json::from_value(values).ok().map(|sheet| atlas.recut(sheet))
        });
        let (atlas, mut changes) = (draft.as_ref().and_then(Option::as_ref).unwrap_or(atlas), Vec::new());
        self.selected.retain(|&id| atlas.frame(id).is_some());
        egui::Panel::right("fields of a sheet").default_size(320.0).frame(egui::Frame::NONE).show_inside(
            ui,
            |ui| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.fields(ui, cx, atlas, &mut changes));
            },
        );
        let board = Board::show(ui, &tr!("Tiles to edit"), atlas);
        changes.extend(self.mark(&board, &atlas.sheet));
        marks::paint(&board, atlas, (self.marking == Marking::Terrain).then_some(self.terrain.trim()));
        board.highlight(|id| self.marking == Marking::Select && self.selected.contains(&id));

        changes.into_iter().for_each(|change| combine(&mut self.held, change));
        if ui.input(|input| !input.pointer.any_down()) {
            self.is_clearing = None;
            if let Value::Object(values) = self.held.take() {
                cx.run(asset_settings::Set { path: path.as_str().into(), values });
            }
        }
    }

    fn mark(&mut self, board: &Board<'_>, sheet: &Sheet) -> Option<Value> {
        if self.marking == Marking::Select {
            self.selected = board.dragged_out()?.1.into_iter().flatten().collect();
            return None;
        }
        let (id, within) = board.pressed()?;
        let tile = sheet.tiles.get(&id).cloned().unwrap_or_default();
        let fields = if self.marking == Marking::Collision {
            let is_clearing = *self.is_clearing.get_or_insert(tile.collision != Default::default());
            json!({ "collision": if is_clearing { "none" } else { "solid" } })
        } else {
            if self.terrain.trim().is_empty() {
                self.terrain = sheet.terrain_names().first().unwrap_or(&"ground").to_string();
            }
            let (mut names, name) = (tile.terrain, self.terrain.trim());
            names.resize(9, String::new());
            let place =
                &mut names[((within.y * 3.0) as usize).min(2) * 3 + ((within.x * 3.0) as usize).min(2)];
            *place = if *self.is_clearing.get_or_insert(place == name) { String::new() } else { name.into() };
            json!({ "terrain": if names.iter().all(String::is_empty) { Vec::new() } else { names } })
        };
        Some(json!({ "tiles": { id.to_string(): fields } }))
    }

    fn fields(&mut self, ui: &mut Ui, cx: &Context<'_>, atlas: &Atlas, changes: &mut Vec<Value>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let sheet = &atlas.sheet;
        if section(ui, icons::SCISSORS, &tr!("Slicing"), "", |_| ()) {
            let grid = Sheet {
                image: sheet.image.clone(),
                tiles: Default::default(),
                clips: Default::default(),
                unknown: Default::default(),
                ..*sheet
            };
            let names = ["image", "tile_size", "margin", "spacing", "offset", "transparent"];
            changes.extend(rows(ui, cx, &SHEET, &names, [&grid, &Sheet::default()].map(json::to_value)));
        }
        if section(ui, icons::FILM_STRIP, &tr!("Clips"), "", |_| ()) {
            changes.extend(
                self.clips.show(ui, cx, atlas, &self.selected).map(|clips| json!({ "clips": clips })),
            );
        }
        let Some(&first) = self.selected.first() else { return };
        let title = match self.selected.len() {
            1 => tr!("Tile {number}", number = first),
            count => tr!("{count} tiles", count = count),
        };
        if section(ui, icons::SQUARE, &title, "", |_| ()) {
            let tile = sheet.tiles.get(&first).cloned().unwrap_or_default();
            let names = ["collision", "clip", "weight", "properties"];
            let edited = ui
                .push_id("tile", |ui| {
                    rows(ui, cx, &TILE, &names, [&tile, &TileInfo::default()].map(json::to_value))
                })
                .inner;
            let frame = atlas.frame(first).filter(|_| tile.collision != Default::default());
            let shapes = frame
                .and_then(|frame| marks::edit_shapes(ui, &frame, tile.shapes))
                .map(|shapes| json!({ "shapes": shapes }));
            for fields in edited.into_iter().chain(shapes) {
                changes.extend(self.selected.iter().map(|id| json!({ "tiles": { id.to_string(): fields } })));
            }
        }
    }
}
