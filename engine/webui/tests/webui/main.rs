mod boxes;
mod changes;
mod dom;
mod files;
mod input;
mod limits;
mod painting;

use std::sync::Arc;

use diorama_assets::Assets;
use diorama_pages::{Input, Page, SharedTrees, Start, View};
use glam::{UVec2, Vec2};
use image::RgbaImage;
use serde_json::Value;

const VIEW: View = View { size: UVec2::new(640, 360), scale: 1.0 };

/// The page `ui/page.html` of a project, which is the folder `project` of a temporary one.
struct Run {
    page: Box<dyn Page>,
    trees: SharedTrees,
    folder: tempfile::TempDir,
}

impl Run {
    fn new(html: &str) -> Run {
        Run::with(html, &[])
    }

    fn with(html: &str, files: &[(&str, &[u8])]) -> Run {
        let (folder, trees) = (tempfile::tempdir().unwrap(), SharedTrees::default());
        let root = folder.path().join("project");
        for (path, bytes) in [("ui/page.html", html.as_bytes())].iter().chain(files) {
            std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            std::fs::write(root.join(path), bytes).unwrap();
        }
        let start = Start { view: VIEW, trees: trees.clone(), seed: 7 };
        Run { page: diorama_webui::open(Arc::new(Assets::new(root)), "ui/page.html", start), trees, folder }
    }

    /// Its console and its errors since the last call.
    fn said(&mut self) -> Vec<String> {
        self.page.take_messages().into_iter().map(|event| event.message).collect()
    }

    fn steps(&mut self, count: u32) -> Vec<String> {
        (0..count).for_each(|_| self.page.step(1.0 / 60.0));
        self.said()
    }

    fn set(&mut self, pointer: &str, value: impl Into<Value>) -> Vec<String> {
        self.trees.borrow_mut().set_state(pointer, value.into()).unwrap();
        self.steps(1)
    }

    fn texts(&mut self, selector: &str) -> Vec<String> {
        self.page.elements(selector).unwrap().into_iter().map(|it| it.text).collect()
    }

    fn size(&mut self, selector: &str) -> Vec2 {
        self.page.elements(selector).unwrap()[0].size
    }

    fn middle(&mut self, selector: &str) -> Vec2 {
        self.page.elements(selector).unwrap()[0].position + self.size(selector) / 2.0
    }

    fn point(&mut self, selector: &str) {
        let middle = self.middle(selector);
        self.page.handle(&Input::Point(Some(middle)));
    }

    fn click(&mut self, selector: &str) -> Vec<String> {
        self.point(selector);
        [true, false]
            .into_iter()
            .for_each(|is_down| _ = self.page.handle(&Input::Button { button: 0, is_down }));
        self.steps(30)
    }

    fn tap(&mut self, keys: &str) -> Vec<String> {
        for (key, is_down) in keys.split(' ').flat_map(|key| [(key, true), (key, false)]) {
            self.page.handle(&Input::of_control(key, is_down, false, false).unwrap());
        }
        self.said()
    }

    fn picture(&mut self) -> RgbaImage {
        let mut picture = RgbaImage::new(VIEW.size.x, VIEW.size.y);
        for tile in self.page.paint() {
            image::imageops::replace(
                &mut picture,
                &*tile.image.pixels,
                tile.origin.x.into(),
                tile.origin.y.into(),
            );
        }
        picture
    }
}

#[track_caller]
fn assert_says(said: &[String], fragments: &[&str]) {
    let all_match = said.iter().zip(fragments).all(|(line, fragment)| line.contains(fragment));
    assert!(said.len() == fragments.len() && all_match, "{said:#?}");
}
