use diorama_project::SCENE_SUFFIX;
use diorama_workspace::commands::{git, scene};

use super::{Entry::Separator, *};
use crate::{
    design::icons,
    dialogs::{self, NameFile},
    language::tr,
    session::{FileQuestion, Request},
    state_machine::Signal,
};

pub fn menu() -> Menu {
    let entries = entries![
        action("new_scene", "New scene…", icons::FILE_PLUS, |cx| {
            let name = NameFile::new(cx, tr!("New scene"), "scenes/level", SCENE_SUFFIX, |cx, path| {
                cx.run(scene::New { path });
            });
            cx.open(name);
        })
        .keys("Ctrl+N")
        .when(|cx| !cx.state.is_running_game()),
        action("open_scene", "Open scene…", icons::FOLDER_OPEN, |cx| cx
            .open(dialogs::Palette::of_scenes()))
        .keys("Ctrl+O")
        .when(|cx| !cx.state.is_running_game()),
        action("close_scene", "Close scene", icons::X, |cx| {
            dialogs::close_scene(cx, cx.workspace.current_path());
        })
        .keys("Ctrl+W")
        .when(|cx| is_editing(cx) && cx.workspace.tabs().count() > 1),
        Separator,
        action("save", "Save", icons::FLOPPY_DISK, |cx| cx.request(Request::Save))
            .keys("Ctrl+S")
            .when(has_scene),
        action("save_as", "Save as…", "", save_as).keys("Ctrl+Shift+S").when(is_editing),
        action("save_all", "Save all", "", |cx| cx.run(scene::Save { all: true, ..Default::default() }))
            .keys("Ctrl+Alt+S")
            .when(has_scene),
        action("revert_scene", "Revert to saved", icons::ARROW_COUNTER_CLOCKWISE, |cx| cx
            .run(scene::Revert {}))
        .when(|cx| is_editing(cx) && cx.workspace.document().is_some_and(|open| !open.is_saved())),
        Separator,
        action("import", "Import…", icons::DOWNLOAD_SIMPLE, |cx| cx.request(Request::ChooseImports))
            .keys("Ctrl+I"),
        action("export", "Export game…", icons::PACKAGE, |cx| cx.open(dialogs::Export::new(cx)))
            .keys("Ctrl+E")
            .when(is_editing),
        action("export_model", "Export as GLB…", icons::EXPORT, |cx| cx
            .request(Request::ExportModel(cx.selected())))
        .when(is_editing),
        Separator,
        action("compare", "Compare with…", icons::GIT_DIFF, |cx| cx.request(Request::ChooseComparison))
            .when(is_editing),
        action("git_setup", "Set up git merging", icons::GIT_MERGE, |cx| cx.run(git::Setup {})),
        action("check", "Check project", icons::LIST_CHECKS, |cx| cx.request(Request::Check)),
        action("unused_assets", "Unused assets…", "", |cx| cx.request(Request::Ask(FileQuestion::Unused))),
        action("repair", "Repair references…", icons::WRENCH, |cx| cx
            .request(Request::Ask(FileQuestion::Repair)))
        .when(is_editing),
        action("show_project", "Show project folder", icons::FOLDER, |cx| {
            cx.request(Request::OpenOutside(cx.workspace.project().root().to_owned()));
        }),
        Separator,
        action("close_project", "Close project", icons::HOUSE, |cx| cx
            .request(Request::Signal(Signal::CloseProject))),
        action("quit", "Quit", icons::SIGN_OUT, |cx| cx.request(Request::Signal(Signal::Quit)))
            .keys("Ctrl+Q"),
    ];
    Menu::new("File", "", entries)
}

fn save_as(cx: &mut Context<'_>) {
    let path = cx.workspace.current_path();
    let suffix = if path.ends_with(SCENE_SUFFIX) { SCENE_SUFFIX } else { diorama_project::PREFAB_SUFFIX };
    let stem = path.strip_suffix(suffix).unwrap_or(path);
    let name = NameFile::new(cx, tr!("Save as"), stem, suffix, |cx, path| cx.run(scene::SaveAs { path }));
    cx.open(name);
}
