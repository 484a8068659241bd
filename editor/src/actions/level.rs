use diorama_components::{Brush, Spline, SplineSweep, Terrain};
use diorama_scene::{Component, Handle};
use diorama_shapes::spline::Curve;
use diorama_workspace::{
    Call,
    commands::{brush, brush_convert, terrain},
};

use super::{Entry::Separator, *};
use crate::{
    design::icons,
    dialogs::NameFile,
    language::tr,
    session::{LevelJob, Request, Then, Tool},
    tools::building::BuildTool,
    viewport::building::bar::new_scatter,
};

pub fn menu() -> Menu {
    let tool = |id: &str, title, icon, tool: BuildTool| {
        let is_in_hand = move |cx: &Context<'_>| cx.view.tool == Tool::Build(tool);
        action(id, title, icon, move |cx| {
            cx.view.tool = if is_in_hand(cx) { Tool::Select } else { Tool::Build(tool) }
        })
        .checked(is_in_hand)
        .when(has_scene)
    };
    let mirror = |id: &str, title, icon, axis: brush::Axis| {
        action(id, title, icon, move |cx| cx.run(brush::Mirror { objects: cx.selected(), axis }))
            .when(has_brushes)
    };
    let heights = |id: &str, title, icon, job: fn(diorama_workspace::ObjectName) -> LevelJob| {
        let run = move |cx: &mut Context<'_>| {
            active::<Terrain>(cx).into_iter().for_each(|it| cx.request(Request::Level(job(cx.name_of(it)))));
        };
        action(id, title, icon, run).when(|cx| active::<Terrain>(cx).is_some())
    };
    let entries = entries![
        tool("draw_brushes", "Draw brushes", icons::WALL, BuildTool::Brush).keys("D"),
        tool("reshape_brushes", "Move vertices and edges", icons::VECTOR_TWO, BuildTool::Reshape)
            .keys("Shift+D"),
        tool("clip_brushes", "Clip brushes", icons::KNIFE, BuildTool::Clip).keys("K"),
        tool("paint_faces", "Paint and align faces", icons::PAINT_ROLLER, BuildTool::Faces).keys("Shift+F"),
        action("hollow", "Hollow into a room", icons::FRAME_CORNERS, |cx| {
            cx.run(brush::Hollow {
                objects: cx.selected(),
                thickness: Some(cx.view.tools.building.thickness),
            });
        })
        .keys("Shift+K")
        .when(has_brushes),
        mirror("mirror_x", "Mirror brushes along X", icons::FLIP_HORIZONTAL, brush::Axis::X),
        mirror("mirror_y", "Mirror brushes along Y", icons::FLIP_VERTICAL, brush::Axis::Y),
        mirror("mirror_z", "Mirror brushes along Z", icons::SWAP, brush::Axis::Z),
        action("convert_brushes", "Convert brushes to a model…", icons::CUBE, convert)
            .when(|cx| is_editing(cx) && has_brushes(cx)),
        Separator,
        action("add_terrain", "Add terrain", icons::MOUNTAINS, |cx| {
            cx.run(terrain::Create { parent: cx.default_parent(), ..Default::default() });
            cx.view.tool = Tool::Build(BuildTool::Terrain);
        })
        .when(has_scene),
        tool("sculpt_terrain", "Sculpt and paint terrain", icons::MOUNTAINS, BuildTool::Terrain).keys("Y"),
        heights("import_heightmap", "Import heightmap…", icons::DOWNLOAD_SIMPLE, LevelJob::ImportHeights),
        heights("export_heightmap", "Export heightmap…", icons::EXPORT, LevelJob::ExportHeights),
        Separator,
        action("add_scatter", "Add scatter", icons::TREE_EVERGREEN, |cx| {
            cx.run_then(new_scatter(cx, None), Then::Select);
            cx.view.tool = Tool::Build(BuildTool::Scatter);
        })
        .when(has_scene),
        tool("scatter_models", "Scatter models", icons::TREE_EVERGREEN, BuildTool::Scatter).keys("Shift+Y"),
        tool("lay_splines", "Lay splines", icons::BEZIER_CURVE, BuildTool::Spline).keys("J"),
        action("fit_terrain", "Fit the terrain to the spline", icons::ROAD_HORIZON, fit_terrain)
            .when(|cx| active::<Spline>(cx).is_some() && cx.scene.iter::<Terrain>().next().is_some()),
        Separator,
        action("bake_navigation", "Bake navigation", icons::POLYGON, |cx| cx
            .request(Request::Level(LevelJob::Bake)))
        .when(is_editing),
        tool("find_paths", "Show navigation and paths", icons::PATH, BuildTool::Path),
    ];
    Menu::new("Level", "", entries)
}

fn active<T: Component>(cx: &Context<'_>) -> Option<Handle> {
    cx.view.selection.active().filter(|&object| cx.scene.get::<T>(object).is_some())
}

fn has_brushes(cx: &Context<'_>) -> bool {
    cx.view.selection.with_descendants().iter().any(|&object| cx.scene.get::<Brush>(object).is_some())
}

fn convert(cx: &mut Context<'_>) {
    let (objects, name) = (cx.selected(), cx.view.selection.active().map_or("", |it| cx.scene.name(it)));
    let stem = format!("assets/{}", name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "-"));
    let then = move |cx: &mut Context<'_>, path| {
        cx.run_then(brush_convert::Convert { objects: objects.clone(), path }, Then::Select)
    };
    cx.open(NameFile::new(cx, tr!("Convert brushes to a model"), &stem, ".glb", then));
}

/// Makes a ramp all along the spline, as wide as what is swept along it.
fn fit_terrain(cx: &mut Context<'_>) {
    let Some(object) = active::<Spline>(cx) else { return };
    let Some(curve) = cx.scene.get::<Spline>(object).and_then(|it| Curve::of(it, &cx.scene.world(object)))
    else {
        return;
    };
    let profile = cx.scene.get::<SplineSweep>(object).into_iter().flat_map(|sweep| &sweep.profile);
    let half_width = profile.map(|point| point[0].abs()).fold(1.0, f32::max);
    let ramp = |(object, terrain): (Handle, &Terrain)| {
        let (points, radius) =
            (curve.points().map(|it| it.0).collect(), Some(2.0 * (half_width + terrain.cell_size)));
        let stroke = terrain::Stroke { object: cx.name_of(object), points, radius, strength: None };
        Call::new(terrain::Sculpt { stroke, mode: terrain::Mode::Ramp, height: None, seed: 0 })
    };
    let terrains = cx.scene.iter::<Terrain>().filter(|(object, _)| cx.view.can_pick(cx.scene, *object));
    cx.edit(terrains.map(ramp).collect(), false);
}
