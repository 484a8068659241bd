//! An HTML page outside any game, on the state in its sample file.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use diorama_assets::{AssetError, Assets};
use diorama_diagnostics::Level;
use diorama_pages::{Page, SharedTrees, Start, Trees, View, sample_path};
use diorama_project::decode_text;
use diorama_scene::json;
use glam::UVec2;
use serde_json::{Value, json};

use crate::problems::{Problem, error};

pub struct PagePreview {
    pub page: Box<dyn Page>,
    pub trees: SharedTrees,
}

/// Empty where the page has no sample. The error names the sample's file.
pub fn sample_state(assets: &Assets, page: &str) -> Result<Value, String> {
    let path = sample_path(page);
    let text = match assets.source().read(&path) {
        Err(AssetError::Missing) => return Ok(json!({})),
        bytes => bytes.map_err(|error| error.to_string()).and_then(decode_text),
    };
    let state = text.and_then(|text| json::parse(&text).map_err(|error| error.to_string()));
    state.map_err(|cause| format!("{path}: {cause}"))
}

impl PagePreview {
    pub fn open(assets: &Arc<Assets>, path: &str, view: View, state: Value) -> PagePreview {
        let trees = Rc::new(RefCell::new(Trees::default()));
        trees.borrow_mut().state = state.into();
        let mut page =
            diorama_webui::open(assets.clone(), path, Start { view, trees: trees.clone(), seed: 0 });
        page.step(0.0);
        PagePreview { page, trees }
    }
}

/// What goes wrong as it loads. Its scripts may count on a state, so without a sample their errors are only warnings.
pub(crate) fn page_problems(assets: &Arc<Assets>, path: &str) -> Vec<Problem> {
    let state = match sample_state(assets, path) {
        Ok(state) => state,
        Err(cause) => return vec![error("check.broken_page", cause)],
    };
    let has_sample = assets.source().exists(&sample_path(path));
    let view = View { size: UVec2::new(1280, 720), scale: 1.0 };
    let messages = PagePreview::open(assets, path, view, state).page.take_messages();
    let errors = messages.into_iter().filter(|event| event.code == "page.error");
    let problem = |message: String| {
        let is_doubtful = !has_sample && message.contains("TypeError");
        Problem {
            level: if is_doubtful { Level::Warning } else { Level::Error },
            ..error("check.broken_page", message)
        }
    };
    errors.map(|event| problem(event.message)).collect()
}
