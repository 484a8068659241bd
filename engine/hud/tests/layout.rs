use diorama_assets::Assets;
use diorama_hud::{MAX_DEPTH, Widgets};
use diorama_scene::{Handle, Scene, Transform, text};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

struct Screen {
    scene: Scene,
    widgets: Widgets,
    assets: Assets,
}

impl Screen {
    fn of(objects: Value) -> Screen {
        let file = json!({ "format": text::FORMAT, "version": 1, "objects": objects });
        let scene = text::read_scene(&diorama_components::registry(), &file.to_string()).unwrap();
        Screen { scene, widgets: Widgets::default(), assets: Assets::new("no-such-folder") }
            .at([1280.0, 720.0])
    }

    fn at(mut self, window: [f32; 2]) -> Screen {
        self.widgets.sync(&self.scene, &self.assets, window.into());
        self
    }

    fn object(&self, id: &str) -> Handle {
        self.scene.find(id.parse().unwrap()).unwrap()
    }

    /// Left, top, width and height.
    fn rect(&self, id: &str) -> [f32; 4] {
        let rect = self.widgets.placed(self.object(id)).unwrap().rect;
        [rect.min.x, rect.min.y, rect.size().x, rect.size().y]
    }

    fn patched(mut self, id: &str, patch: Value) -> Screen {
        let edit = self.scene.patch_edit(self.object(id), patch.as_object().unwrap()).unwrap();
        self.scene.apply(&edit).unwrap();
        self.at([1280.0, 720.0])
    }
}

#[test]
fn each_anchor_keeps_to_its_point_at_any_size_of_window() {
    let names = "top_left top top_right left center right bottom_left bottom bottom_right";
    for (index, anchor) in names.split(' ').enumerate() {
        let point = Vec2::new((index % 3) as f32, (index / 3) as f32) / 2.0;
        let mut screen = Screen::of(
            json!({ "a": { "Widget": { "anchor": anchor, "offset": [10, -20], "size": [100, 40] } } }),
        );
        for (window, scale) in [([1280.0, 720.0], 1.0), ([2560.0, 1440.0], 2.0), ([640.0, 1000.0], 0.5)] {
            screen = screen.at(window);
            let size = Vec2::new(100.0, 40.0) * scale;
            let corner = (Vec2::from(window) - size) * point + Vec2::new(10.0, -20.0) * scale;
            assert_eq!(screen.rect("a"), [corner.x, corner.y, size.x, size.y], "{anchor} in {window:?}");
        }
    }
}

#[test]
fn rows_columns_and_grids_share_out_their_room() {
    let child = |order: &str| json!({ "parent": "box", "order": order, "Widget": { "size": [100, 50] } });
    let screen = Screen::of(json!({
        "box": { "Widget": { "anchor": "top_left" }, "Layout": { "gap": 10, "padding": [5, 5, 5, 5] } },
        "a": child("a0"), "b": child("a1"), "c": child("a2"),
    }));
    assert_eq!([screen.rect("box"), screen.rect("c")], [[0.0, 0.0, 110.0, 180.0], [5.0, 125.0, 100.0, 50.0]]);
    let screen = screen.patched("box", json!({ "Layout": { "kind": "grid", "columns": 2 } }));
    assert_eq!([screen.rect("b"), screen.rect("c")], [[115.0, 5.0, 100.0, 50.0], [5.0, 65.0, 100.0, 50.0]]);
    let screen =
        screen.patched("box", json!({ "Layout": { "kind": "row" }, "Widget": { "stretch": "width" } }));
    let screen = screen.patched("b", json!({ "Widget": { "stretch": "width" } }));
    assert_eq!(screen.rect("b"), [115.0, 5.0, 1050.0, 50.0]);
    assert_eq!(
        screen.patched("a", json!({ "Widget": { "visible": false } })).rect("b"),
        [5.0, 5.0, 1160.0, 50.0]
    );
}

#[test]
fn words_take_the_room_that_they_need_and_break_to_fit_a_width() {
    let screen = Screen::of(json!({ "a": { "Widget": {}, "Label": { "text": "One two three four" } } }));
    let [.., width, height] = screen.rect("a");
    assert!((150.0..260.0).contains(&width) && height == 30.0, "{width} by {height}");
    assert_eq!(screen.patched("a", json!({ "Widget": { "size": [130, 0] } })).rect("a")[2..], [130.0, 60.0]);
}

#[test]
fn only_a_change_to_a_widget_is_laid_out_and_only_new_words_are_shaped() {
    let label = |text: &str| json!({ "Widget": {}, "Label": { "text": text } });
    let mut screen = Screen::of(json!({ "a": label("Score"), "b": label("1"), "ball": {} }));
    screen.widgets.patches(&screen.scene, &screen.assets);
    let before = screen.widgets.counts();
    screen.scene.set_transform(screen.object("ball"), Transform::at(Vec3::X)).unwrap();
    let screen = screen.at([1280.0, 720.0]);
    assert!(screen.widgets.counts() == before && !screen.widgets.needs_painting());
    let after = screen.patched("b", json!({ "Label": { "text": "2" } })).widgets.counts();
    assert_eq!((after.layouts - before.layouts, after.texts_shaped - before.texts_shaped), (1, 1));
}

#[test]
fn widgets_nested_past_the_limit_are_left_out_with_a_notice() {
    let nested = |depth: u32| {
        (
            format!("w{depth}"),
            json!({ "parent": depth.checked_sub(1).map(|it| format!("w{it}")), "Widget": {}, "Label": {} }),
        )
    };
    let screen = Screen::of((0..500).map(nested).collect());
    assert_eq!(screen.widgets.all().len(), MAX_DEPTH);
    assert!(screen.assets.take_notices()[0].message.contains("16 deep"));
}
