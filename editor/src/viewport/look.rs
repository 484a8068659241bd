//! Turns the user's settings, the selection and a comparison into what the renderer draws over the scene.

use diorama_components::{Environment, Model};
use diorama_merge::Change;
use diorama_render::{Ghost, Grid, GridPlane, Line, Overlays, Shading, Shot};
use diorama_workspace::UserSettings;
use egui::{Id, TextureId};

use super::{Extras, Pane, pixels};
use crate::{
    design::{srgba, tokens},
    session::Context,
};

const MOST_GHOSTS: usize = 2000;
/// The background and the grid of the light theme, while the user has chosen none.
const LIGHT: [[f32; 4]; 3] = [[0.86, 0.88, 0.92, 1.0], [0.7, 0.72, 0.76, 1.0], [0.1, 0.1, 0.12, 0.4]];

pub fn draw(cx: &mut Context<'_>, pane: &Pane, id: Id, extras: &Extras) -> TextureId {
    let (settings, tools, tokens) = (&cx.preferences.settings.viewport, &cx.view.tools, tokens(cx.egui));
    let colors_of = |settings: &UserSettings| {
        let viewport = &settings.viewport;
        [viewport.background_top.0, viewport.background_bottom.0, viewport.grid_color.0]
    };
    let chosen = colors_of(&cx.preferences.settings);
    let [top, bottom, color] =
        if !tokens.is_dark && chosen == colors_of(&UserSettings::default()) { LIGHT } else { chosen };
    let plane = [GridPlane::YZ, GridPlane::XZ, GridPlane::XY][pane.lens.floor_axis()];
    let grid =
        Grid { step: tools.snapping.metres as f32, color, fade_radius: settings.grid_fade_radius, plane };

    let changes = cx.comparison.iter().flat_map(|comparison| &comparison.changes);
    let mark =
        |(&id, &change): (_, &Change)| Some((cx.scene.find(id)?, srgba(tokens.of_change(change).1, 0.55)));
    let marks: Vec<_> = changes.filter_map(mark).collect();
    let scale = pane.painter.pixels_per_point();
    let lines: Vec<Line> =
        extras.lines.iter().map(|line| Line { width_px: line.width_px * scale, ..*line }).collect();
    let has_sky = cx.scene.iter::<Environment>().any(|(object, _)| cx.scene.is_enabled(object));
    // An outline round every tree would hide what the stroke does.
    let is_painting = cx.view.tool == crate::session::Tool::Build(crate::tools::building::BuildTool::Scatter);
    let overlays = Overlays {
        shading: match (tools.is_wireframe, tools.is_unlit) {
            (true, _) => Shading::Wireframe,
            (_, true) => Shading::Unlit,
            _ => Shading::Lit,
        },
        background: (!settings.show_sky && !has_sky).then_some([top, bottom]),
        grid: (tools.shows_grid && !cx.view.is_flat(pane.index)).then_some(grid),
        selection: if is_painting { &[] } else { cx.view.selection.with_descendants() },
        selection_color: srgba(tokens.accent, 1.0),
        outline_width_px: 2.0 * scale,
        marks: &marks,
        ghosts: &extras.ghosts,
        lines: &lines,
        has_parallax: pane.index == 0 && cx.view.through.is_some(),
    };
    if pane.is_active {
        cx.pictures.viewport_look =
            Overlays { selection: &[], marks: &[], ghosts: &[], lines: &[], ..overlays };
    }
    let size = pixels(&pane.painter, pane.rect);
    let through = cx.view.through.filter(|_| pane.index == 0).and_then(|id| cx.scene.find(id));
    let shot = through.and_then(|camera| Shot::of_camera(cx.scene, camera, size.into()));
    let shot =
        Shot { view: pane.lens.view, ..shot.unwrap_or_else(|| Shot::whole(pane.lens.view, size.into())) };
    cx.pictures.draw(id, size, &shot, &overlays, pane.is_active)
}

/// What the compared version has and the scene no longer does.
pub fn add_removed(cx: &Context<'_>, ghosts: &mut Vec<Ghost>) {
    let Some(comparison) = cx.comparison else { return };
    let (old, color) = (&comparison.old, srgba(tokens(cx.egui).error, 0.45));
    let removed = comparison.removed.iter().filter_map(|&id| old.find(id));
    // The list names an instance but not its parts.
    let parts = removed
        .flat_map(|root| old.subtree(root).take_while(move |&it| it == root || old.link(root).is_some()));
    ghosts.extend(parts.take(MOST_GHOSTS).filter_map(|object| {
        let model = cx.workspace.assets().try_model(old.get::<Model>(object)?.source.as_str())?;
        Some(Ghost { model, world_from_model: old.world(object), color })
    }));
}
