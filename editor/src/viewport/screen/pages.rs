//! The scene's HTML pages in the screen view, each on its sample state.

use std::sync::Arc;

use diorama_components::WebPage;
use diorama_game::{page_inset, page_view};
use diorama_scene::ObjectId;
use diorama_workspace::{PagePreview, problems::ProjectFiles, sample_state};
use serde_json::Value;

use crate::session::Context;

#[derive(Default)]
pub(super) struct Pages {
    open: Vec<(ObjectId, String, PagePreview)>,
    /// The project's files as they were when the pages' own were last looked at.
    files: Option<Arc<ProjectFiles>>,
}

impl Pages {
    /// Comes after the widgets have been laid out, and asks for another frame if the picture has changed.
    pub fn update(&mut self, cx: &mut Context<'_>) {
        let (assets, widgets) = (cx.workspace.assets(), &mut cx.pictures.widgets);
        let sample = |path: &str| sample_state(assets, path).unwrap_or(Value::Null);
        if self.files.replace(cx.files.clone()).is_none_or(|old| !Arc::ptr_eq(&old, cx.files)) {
            self.open.retain(|(_, path, it)| {
                !it.page.is_stale() && *it.trees.borrow().state.root() == sample(path)
            });
        }
        let (mut old, mut insets) = (std::mem::take(&mut self.open), Vec::new());
        for placed in widgets.all() {
            let page = cx.scene.get::<WebPage>(placed.object).filter(|it| it.active);
            let Some(path) = page.and_then(|it| it.source.as_ref()).map(|it| it.as_str()) else { continue };
            let view = page_view(placed);
            let known =
                old.iter().position(|it| it.0 == placed.id && it.1 == path).map(|at| old.swap_remove(at).2);
            let mut preview = known.unwrap_or_else(|| PagePreview::open(assets, path, view, sample(path)));
            preview.page.set_view(view);
            insets.push(page_inset(placed.object, &mut *preview.page, view));
            self.open.push((placed.id, path.to_owned(), preview));
        }
        let before = widgets.look();
        widgets.set_insets(insets);
        if widgets.look() != before {
            cx.egui.request_repaint();
        }
    }
}
