//! What keeping up with a scene costs.

use diorama_assets::Assets;
use diorama_canvas::Canvas;
use diorama_scene::{Edit, Scene, bulk::Patch, text};
use glam::IVec2;
use serde_json::{Value, json};

fn scene_of(object: Value) -> Scene {
    let file = json!({"format": text::FORMAT, "version": 1, "objects": {"it": object}});
    text::read_scene(&diorama_components::registry(), &file.to_string()).unwrap()
}

#[test]
fn text_is_laid_out_again_only_when_it_changes() {
    let (mut scene, assets) = (scene_of(json!({"Text": {}})), Assets::new("no-such-folder"));
    let mut canvas = Canvas::of(&scene, &assets);
    let changes = [
        (json!({"Transform": {"position": [1, 2, 0]}}), 0),
        (json!({"DrawOrder": {"layer": 1}, "Sprite": {}}), 0),
        (json!({"Text": {"text": "Other"}}), 1),
        (json!({"Text": {"font_size": 30}}), 1),
    ];
    for (patch, layouts) in changes {
        let edit = scene.patch_edit(scene.walk().next().unwrap(), patch.as_object().unwrap()).unwrap();
        scene.apply(&edit).unwrap();
        canvas.sync(&scene, &assets);
        assert_eq!(canvas.counts().texts_laid_out, layouts, "{patch}");
    }
}

#[test]
fn painting_a_cell_reads_one_chunk_again() {
    let (mut scene, assets) = (scene_of(json!({"Tilemap": {}})), Assets::new("no-such-folder"));
    let mut canvas = Canvas::of(&scene, &assets);
    for (side, tile, chunks) in [(320, 1, 100), (1, 2, 1)] {
        let mut patch = Patch::default();
        (0..side * side).for_each(|index| patch.set_cell(IVec2::new(index % side, index / side), tile));
        scene
            .apply(&Edit::Bulk { object: "it".parse().unwrap(), layer: diorama_tiles::CELLS.into(), patch })
            .unwrap();
        canvas.sync(&scene, &assets);
        assert_eq!(canvas.counts().chunks_read, chunks);
    }
}
