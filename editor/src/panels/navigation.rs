//! Takes the user to a file or an object, from wherever one is named.

use diorama_files::Kind;
use diorama_project::is_scene_or_prefab;
use diorama_scene::ObjectId;
use diorama_workspace::commands::scene;

use super::LayoutChange;
use crate::{
    kinds::kind_of,
    session::{Context, Errand, Request, Tool},
};

/// Opens a scene and selects the object in it, or shows any other file among the assets.
pub fn go_to(cx: &mut Context<'_>, file: Option<&str>, object: Option<ObjectId>) {
    match file.filter(|path| *path != cx.workspace.current_path()) {
        Some(path) if is_scene_or_prefab(path) => cx.run(scene::Open { path: path.to_owned() }),
        Some(path) => {
            cx.view.errand = Some(Errand::ShowAsset(path.to_owned()));
            cx.request(Request::Layout(LayoutChange::Show("assets")));
        }
        None => {}
    }
    object.into_iter().for_each(|id| cx.request(Request::Select(vec![id])));
}

/// What a double click on a file does.
pub fn use_file(cx: &mut Context<'_>, path: &str) {
    match kind_of(path) {
        Kind::Model => cx.view.tool = Tool::Stamp(path.to_owned()),
        Kind::Scene | Kind::Prefab => cx.run(scene::Open { path: path.to_owned() }),
        Kind::Image | Kind::Material => return go_to(cx, Some(path), None),
        Kind::Folder | Kind::Other => {
            return cx.request(Request::OpenOutside(cx.workspace.project().root().join(path)));
        }
    }
    cx.request(Request::Layout(LayoutChange::Show("viewport")));
}
