//! Finds the project files that scripts may load, from the strings in their text.

use std::collections::BTreeSet;

use diorama_assets::paths;
use diorama_components::{Links, Scripts};
use diorama_files::named_in;
use diorama_project::{SCRIPT_SUFFIX, is_scene_or_prefab};
use diorama_scene::{Handle, Reference, Scene, bulk, text};

use crate::Export;

/// The scene's scripts, what their fields and strings and its links name, the files in `pending`, and all that those name in turn.
pub(crate) fn references(export: &Export<'_>, mut pending: Vec<String>) -> BTreeSet<String> {
    let &Export { scene, assets, project_files, unsaved, .. } = export;
    let mut found = BTreeSet::new();
    for kind in [scene.registry().id_of::<Scripts>(), scene.registry().id_of::<Links>()].into_iter().flatten()
    {
        for mut scripts in scene.owners(kind).filter_map(|object| scene.component_json(object, kind)) {
            let shape = &scene.registry().get(kind).shape;
            shape.visit_references(&mut scripts, Reference::Asset, &mut |path| pending.push(path.clone()));
        }
    }
    while let Some(path) = pending.pop() {
        if path.is_empty() || path.starts_with("builtin:") || !found.insert(path.clone()) {
            continue;
        }
        // One that cannot be read is reported when it is copied.
        let read = || {
            assets
                .source()
                .read(&paths::normalize(&path)?)
                .ok()
                .map(|it| String::from_utf8_lossy(&it).into_owned())
        };
        if is_scene_or_prefab(&path) {
            let regions = bulk::folder_of(&path) + "/";
            let text = unsaved.get(&path).cloned();
            pending.extend(
                project_files.iter().filter(|file| text.is_none() && file.starts_with(&regions)).cloned(),
            );
            let other = text.or_else(read).and_then(|text| {
                text::read_scene(scene.registry(), text.trim_start_matches('\u{feff}')).ok()
            });
            other.iter().for_each(|other| {
                other.handles().for_each(|object| list_assets(other, object, &mut pending))
            });
        } else if path.ends_with(SCRIPT_SUFFIX) || path.ends_with(".json") {
            pending.extend(named_in(&read().unwrap_or_default(), &path, project_files));
        } else if diorama_native::Language::of(&path).is_some() {
            let text_of =
                |file: &str| Some(String::from_utf8_lossy(&assets.source().read(file).ok()?).into_owned());
            let parts = diorama_toolchains::companions(&path, project_files, text_of);
            for text in parts.into_iter().map(|(_, text)| text).chain(read()) {
                pending.extend(named_in(&text, &path, project_files));
            }
        }
    }
    found
}

fn list_assets(scene: &Scene, object: Handle, paths: &mut Vec<String>) {
    paths.extend(scene.link(object).map(|link| link.prefab.as_str().to_owned()));
    scene
        .body(object)
        .visit_references(scene.registry(), Reference::Asset, &mut |path| paths.push(path.clone()));
}
