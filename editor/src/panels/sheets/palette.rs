//! The Tiles panel: which layer is painted, with what, and how.

use std::collections::BTreeSet;

use diorama_components::Tilemap;
use diorama_project::display_name;
use diorama_scene::AssetRef;
use diorama_tiles::{Atlas, Stamp, Tile};
use egui::Ui;

use super::{board::Board, narrow, sheet_chooser, with_atlas};
use crate::{
    actions,
    design::*,
    language::{tr, translate},
    panels::{LayoutChange, Panel},
    session::{Context, Request, Tool},
    tools::tile_brush::TileMode,
    viewport::tiling::{self, MODES, POSES},
};

#[derive(Default)]
pub struct Palette;

impl Panel for Palette {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        cx.view.tiles.sheet.take_if(|sheet| !cx.workspace.assets().source().exists(sheet.as_str()));
        let own = tiling::layer(cx).map_or(&[][..], |(_, map)| &map.tilesets);
        // Until something is chosen, it follows the layer.
        if cx.view.tiles.sheet.is_none() {
            let first = cx.files.paths().find(|path| crate::kinds::is_a_sheet(path)).map(AssetRef::from);
            cx.view.tiles.sheet = own.first().cloned().or(first);
        }
        let sheet = cx.view.tiles.sheet.clone();
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::horizontal()
            .id_salt("tools")
            .show(ui, |ui| toolbar(ui, |ui| tools(ui, cx, sheet.as_ref())));
        with_atlas(ui, cx, sheet.as_ref(), tiles);
    }
}

fn tools(ui: &mut Ui, cx: &mut Context<'_>, sheet: Option<&AssetRef>) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let divide = |ui: &mut Ui| _ = ui.add(egui::Separator::default().spacing(PAD).shrink(GAP));
    narrow(ui, |ui| layers(ui, cx));
    actions::named("add_tilemap").button(ui, cx);
    divide(ui);
    let named = |title: &str, key: egui::Key| format!("{} ({})", translate(title), key.name());
    for (mode, title, icon, key) in MODES {
        if icon_button(
            ui,
            icon,
            &named(title, key),
            cx.view.tool == Tool::Tiles && cx.view.tiles.mode == mode,
        )
        .clicked()
        {
            (cx.view.tool, cx.view.tiles.mode) = (Tool::Tiles, mode);
        }
    }
    divide(ui);
    let brush = &mut cx.view.tiles;
    ui.add_enabled_ui(brush.stamp.is_some() && brush.terrain.is_none(), |ui| {
        for (change, title, icon, key) in POSES {
            icon_button(ui, icon, &named(title, key), false).clicked().then(|| brush.pose(change));
        }
        brush.is_random ^=
            icon_button(ui, icons::DICE_FIVE, &tr!("One of the chosen tiles at random"), brush.is_random)
                .clicked();
    });
    divide(ui);
    if let Some(chosen) = sheet_chooser(ui, cx, &tr!("Tileset"), sheet) {
        (cx.view.tiles.sheet, cx.view.tiles.stamp, cx.view.tiles.terrain) = (Some(chosen), None, None);
    }
    let Some(sheet) = sheet else { return };
    if icon_button(ui, icons::PENCIL_SIMPLE, &tr!("Edit the sheet"), false).clicked() {
        cx.view.edited_sheet = Some(sheet.clone());
        cx.request(Request::Layout(LayoutChange::Show("sheet")));
    }
    if let Ok(atlas) = &cx.workspace.assets().get::<Atlas>(sheet.as_str()).value {
        terrains(ui, cx, atlas);
    }
}

fn layers(ui: &mut Ui, cx: &mut Context<'_>) {
    let (scene, current) = (cx.scene, tiling::layer(cx).map(|(object, _)| object));
    let name = current.map_or_else(|| tr!("None"), |object| scene.name(object).to_owned());
    dropdown(ui, &tr!("Layer of tiles"), (icons::STACK, &name), |ui| {
        for (object, map) in scene.iter::<Tilemap>() {
            if (MenuItem { is_checked: current == Some(object), ..MenuItem::new("", scene.name(object)) })
                .show(ui)
            {
                cx.select([object]);
                let brush = &mut cx.view.tiles;
                if brush
                    .sheet
                    .take_if(|sheet| !map.tilesets.is_empty() && !map.tilesets.contains(sheet))
                    .is_some()
                {
                    (brush.stamp, brush.terrain) = (None, None);
                }
            }
        }
    });
}

fn terrains(ui: &mut Ui, cx: &mut Context<'_>, atlas: &Atlas) {
    let (names, brush) = (atlas.sheet.terrain_names(), &mut cx.view.tiles);
    brush.terrain.take_if(|name| !names.contains(name.as_str()));
    if names.is_empty() {
        return;
    }
    let current = brush.terrain.clone().unwrap_or_else(|| tr!("No terrain"));
    narrow(ui, |ui| {
        dropdown(ui, &tr!("Terrain to paint"), (icons::MOUNTAINS, &current), |ui| {
            for name in [None].into_iter().chain(names.into_iter().map(Some)) {
                let title = name.map_or_else(|| tr!("No terrain"), str::to_owned);
                if (MenuItem { is_checked: brush.terrain.as_deref() == name, ..MenuItem::new("", &title) })
                    .show(ui)
                {
                    (brush.terrain, cx.view.tool) = (name.map(str::to_owned), Tool::Tiles);
                    brush.mode = if brush.mode == TileMode::Picker { TileMode::Brush } else { brush.mode };
                }
            }
        })
    });
}

fn tiles(ui: &mut Ui, cx: &mut Context<'_>, sheet: &AssetRef, atlas: &Atlas) {
    let (board, brush) = (
        Board::show(ui, &tr!("Tiles of {name}", name = display_name(sheet.as_str())), atlas),
        &mut cx.view.tiles,
    );
    if let Some((width, ids)) = board.dragged_out() {
        let cells = ids.into_iter().map(|id| id.map_or(0, |id| Tile::new(0, id).to_cell())).collect();
        brush.take(Stamp { width, cells }, vec![sheet.clone()]);
        cx.view.tool = Tool::Tiles;
    }
    let stamped = brush.stamp.iter().flat_map(|stamp| &stamp.cells).filter_map(|&cell| Tile::of_cell(cell));
    let chosen: BTreeSet<u32> =
        stamped.filter(|tile| brush.tilesets.get(tile.tileset) == Some(sheet)).map(|tile| tile.id).collect();
    board.highlight(|id| match &brush.terrain {
        Some(name) => atlas.sheet.tiles.get(&id).is_some_and(|tile| tile.terrain.contains(name)),
        None => chosen.contains(&id),
    });
}
