use super::*;
use crate::support::Sandbox;

/// A terrain from 0 to `cells` on both axes.
fn flat(project: &Sandbox, cells: u32) -> Workspace {
    let mut editor = project.editor();
    editor.call(
        "terrain.create",
        json!({"cells": cells, "center": [cells as f32 / 2.0, 0, cells as f32 / 2.0]}),
    );
    editor
}

#[track_caller]
fn assert_no_cracks(triangles: &[Triangle], cells: i32) {
    let is_on_rim = |[a, b]: &[IVec3; 2]| {
        [0, cells * 10_000].iter().any(|&it| [a.x, b.x] == [it; 2] || [a.z, b.z] == [it; 2])
    };
    let cracks: Vec<_> = open_edges(triangles).into_iter().filter(|edge| !is_on_rim(edge)).take(4).collect();
    assert!(cracks.is_empty(), "{cracks:?}");
}

#[test]
fn sculpting_across_the_edge_of_two_chunks_leaves_no_seam_and_their_far_edges_as_they_were() {
    let project = Sandbox::empty();
    let mut editor = flat(&project, 128);
    editor.sculpt("raise", [64.0, 16.0], 10.0);
    assert!(editor.height(64.0, 16.0) > 1.0);
    assert_about(editor.height(61.0, 16.0), editor.height(67.0, 16.0), 1e-6);
    let triangles = drawn(&mut editor, "/Terrain", Detail::Full);
    assert_no_cracks(&triangles, 128);
    assert!(triangles.iter().flatten().all(|corner| corner.y == 0.0 || (corner.x - 64.0).abs() < 10.0));
}

#[test]
fn far_ground_is_coarser_and_meets_the_near_without_cracks() {
    let project = Sandbox::empty();
    let mut editor = flat(&project, 600);
    editor.sculpt("noise", [300.0, 300.0], 450.0);
    for eye in [[0.0, 5.0, 0.0], [311.0, 20.0, 190.0], [700.0, 0.0, 590.0]] {
        let triangles = drawn(&mut editor, "/Terrain", Detail::SeenFrom(eye.into()));
        assert!(triangles.len() < 600 * 600, "{}", triangles.len());
        assert_no_cracks(&triangles, 600);
    }
}

#[test]
fn the_collider_is_what_is_drawn_holes_and_all() {
    let project = Sandbox::empty();
    let mut editor = flat(&project, 70);
    editor.sculpt("raise", [20.0, 45.0], 25.0);
    (0..8).for_each(|step| editor.sculpt("noise", [step as f32 * 9.0, 30.0], 7.0));
    editor.call("terrain.holes", json!({"object": "/Terrain", "points": [[50, 0, 12]], "radius": 4}));
    editor.call("object.transform", json!({"objects": ["/Terrain"], "translate": [0, 3, 0]}));
    let (triangles, physics) = (drawn(&mut editor, "/Terrain", Detail::Full), physics(&mut editor));
    for middle in triangles.iter().map(|[a, b, c]| (*a + *b + *c) / 3.0) {
        assert_about(solid_height(&physics, middle.x, middle.z).unwrap(), middle.y, 2e-3);
    }
    let cells = (0..70 * 70).map(|index| [index % 70, index / 70].map(|it| it as f32 + 0.4));
    let holes = cells.filter(|&[x, z]| solid_height(&physics, x, z).is_none()).count();
    assert!(holes > 40 && triangles.len() == 2 * (70 * 70 - holes), "{holes}");
}

#[test]
fn each_way_of_sculpting_does_what_it_says() {
    let project = Sandbox::empty();
    let mut editor = flat(&project, 64);
    editor.sculpt("lower", [10.0, 10.0], 4.0);
    let pit = editor.height(10.0, 10.0);
    editor.sculpt("smooth", [10.0, 10.0], 8.0);
    assert!((pit + 0.01..0.0).contains(&editor.height(10.0, 10.0)));
    editor.sculpt("flatten", [10.0, 10.0], 12.0);
    assert_eq!(editor.height(10.0, 10.0), 0.0);

    let points = [[20, 0, 30], [40, 10, 30], [40, 2, 50]];
    editor
        .call("terrain.sculpt", json!({"object": "/Terrain", "mode": "ramp", "points": points, "radius": 4}));
    for ([x, z], height) in
        [([25.0, 30.0], 2.5), ([38.0, 30.0], 9.0), ([41.0, 40.0], 6.0), ([30.0, 40.0], 0.0)]
    {
        assert_about(editor.height(x, z), height, 2e-3);
    }
    editor.ask("history.undo");
    assert_eq!(editor.height(38.0, 30.0), 0.0);
}

#[test]
fn layers_show_where_they_are_painted_and_where_their_rules_hold() {
    let project = Sandbox::empty();
    let mut editor = flat(&project, 32);
    let layers = |editor: &mut Workspace| {
        let shape = shape(editor, "/Terrain");
        shape.look(shape.pieces(Detail::Full)[0], editor.assets()).unwrap().model.parts.len()
    };
    assert_eq!(layers(&mut editor), 1);
    let stroke = |layer| json!({"object": "/Terrain", "points": [[5, 0, 5]], "radius": 3, "layer": layer});
    editor.refuses("terrain.paint", stroke("eart"), &["\"earth\""]);
    editor.call("terrain.paint", stroke("earth"));
    assert_eq!(layers(&mut editor), 2);
    let cliff = json!({"object": "/Terrain", "mode": "flatten", "points": [[22, 60, 22]], "radius": 8, "strength": 1});
    editor.call("terrain.sculpt", cliff);
    assert_eq!(layers(&mut editor), 4);
}

#[test]
fn heights_go_out_and_come_back_as_png_and_raw() {
    let project = Sandbox::empty();
    let mut editor = flat(&project, 40);
    editor.sculpt("raise", [10.0, 25.0], 20.0);
    editor.sculpt("lower", [30.0, 8.0], 9.0);
    let places = [[10.0, 25.0], [25.0, 10.0], [30.0, 8.0]];
    let heights = places.map(|[x, z]| editor.height(x, z));
    for name in ["heights.png", "heights.r16"] {
        let file = project.outside(name);
        let written = editor.call("terrain.export", json!({"object": "/Terrain", "out": file}));
        editor.sculpt("flatten", [20.0, 20.0], 100.0);
        editor
            .call("terrain.import", json!({"object": "/Terrain", "source": file, "range": written["range"]}));
        places
            .iter()
            .zip(heights)
            .for_each(|(&[x, z], height)| assert_about(editor.height(x, z), height, 1e-3));
        std::fs::write(&file, b"not heights").unwrap();
        let error =
            editor.request("terrain.import", json!({"object": "/Terrain", "source": file})).unwrap_err();
        assert!(error.message.contains(name), "{error}");
    }
}

#[test]
fn a_stroke_takes_as_much_history_and_disk_on_a_large_terrain_as_on_a_small_one() {
    let [small, large] = [256, 4096].map(|cells| {
        let project = Sandbox::empty();
        let mut editor = flat(&project, cells);
        let before = editor.shown_history().unwrap().bytes();
        editor.sculpt("raise", [100.0, 100.0], 12.0);
        editor.ask("scene.save");
        (
            editor.shown_history().unwrap().bytes() - before,
            super::bulk::regions(&project).into_values().collect::<Vec<_>>(),
        )
    });
    assert!(small == large && small.1.len() == 1);
}
