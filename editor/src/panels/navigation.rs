//! Takes the user to a file or an object, from wherever one is named.

use diorama_assets::data::{DataFile, Keyframes, ParticleProfile, StateMachine};
use diorama_components::Timeline;
use diorama_files::Kind;
use diorama_project::is_scene_or_prefab;
use diorama_scene::ObjectId;
use diorama_workspace::commands::{edit_script, scene};

use super::LayoutChange;
use crate::{
    kinds::kind_of,
    session::{Context, Errand, Request, Then, Tool},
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
        _ if path.ends_with(edit_script::SUFFIX) => {
            let file = cx.workspace.project().root().join(path);
            cx.run_then(
                edit_script::Run { file, arguments: Default::default(), selection: cx.selected() },
                Then::Notify,
            );
        }
        Kind::Sound => {
            return cx.request(Request::Hear(Some(path.to_owned())));
        }
        Kind::Other if path.ends_with(diorama_project::REPLAY_SUFFIX) => {
            cx.run(diorama_workspace::commands::recording::Open { path: path.into() });
        }
        Kind::Other if crate::kinds::is_a_sheet(path) => {
            cx.view.edited_sheet = Some(path.into());
            return cx.request(Request::Layout(LayoutChange::Show("sheet")));
        }
        Kind::Other if path.ends_with(StateMachine::SUFFIX) => {
            cx.view.edited_machine = Some(path.into());
            return cx.request(Request::Layout(LayoutChange::Show("states")));
        }
        Kind::Other if path.ends_with(ParticleProfile::SUFFIX) => {
            cx.view.edited_profile = Some(path.into());
            return cx.request(Request::Layout(LayoutChange::Show("particles")));
        }
        Kind::Other if diorama_pages::is_page(path) => {
            cx.view.previewed_page = Some(path.into());
            return cx.request(Request::Layout(LayoutChange::Show("page")));
        }
        Kind::Other if path.ends_with(Keyframes::SUFFIX) => {
            let plays_it =
                |(_, timeline): &(_, &Timeline)| timeline.clips.values().any(|it| it.as_str() == path);
            cx.select(cx.scene.iter::<Timeline>().find(plays_it).map(|(object, _)| object));
            return cx.request(Request::Layout(LayoutChange::Show("timeline")));
        }
        Kind::Other if crate::kinds::is_a_tiled_map(path) => cx.view.tool = Tool::Stamp(path.to_owned()),
        Kind::Model => cx.view.tool = Tool::Stamp(path.to_owned()),
        Kind::Scene | Kind::Prefab => cx.run(scene::Open { path: path.to_owned() }),
        Kind::Image | Kind::Material => return go_to(cx, Some(path), None),
        Kind::Folder | Kind::Script | Kind::Other => {
            return cx.request(Request::OpenOutside(cx.workspace.project().root().join(path)));
        }
    }
    cx.request(Request::Layout(LayoutChange::Show("viewport")));
}
