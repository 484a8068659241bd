//! Finds the project files that a scene needs.

use std::collections::BTreeSet;

use diorama_assets::{Assets, MATERIAL_SUFFIX, formats, paths};
use diorama_components::{Material, Model};
use diorama_scene::{Reference, Scene};

/// Each path, and whether the game gets that model converted. Inactive objects count too, since the game may turn them on.
pub(crate) fn files_in_use(
    scene: &Scene,
    assets: &Assets,
    project_files: &[String],
    warnings: &mut Vec<String>,
) -> BTreeSet<(String, bool)> {
    for path in scene.prefab_paths() {
        if let Some(Err(reason)) = scene.prefab(path) {
            warnings.push(format!("The instances of {} are empty: {reason}", path.as_str()));
        }
    }

    let models: BTreeSet<&str> = scene.iter::<Model>().map(|(_, model)| model.source.as_str()).collect();
    assets.preload(&models);
    let surfaces = scene.iter::<Material>().flat_map(|(_, it)| it.source.iter().chain(it.regions.values()));
    let surfaces: BTreeSet<&str> = surfaces.map(|path| path.as_str()).collect();
    let mut files = BTreeSet::new();
    let scripted = crate::scripted::references(scene, assets, project_files);
    for reference in references(scene).into_iter().chain(scripted.iter().cloned()).collect::<BTreeSet<_>>() {
        // Only its name tells what a script will use a file for.
        let by_name =
            Some(paths::file_of(&reference)).filter(|_| scripted.contains(&reference)).unwrap_or_default();
        let model = if models.contains(&*reference) || formats::is_model(by_name) {
            assets.model(&reference)
        } else if surfaces.contains(&*reference)
            || formats::is_image(by_name)
            || by_name.ends_with(MATERIAL_SUFFIX)
        {
            assets.surface(&reference)
        } else {
            files.insert((paths::normalize(&reference).unwrap_or(reference), false));
            continue;
        };
        match &model.problem {
            Some(problem) => warnings.push(format!("{problem} The game shows a placeholder for it.")),
            None => {
                let kept = model.files.iter().filter(|file| !model.converted_from.contains(file));
                files.extend(kept.map(|file| (file.clone(), false)));
                files.extend(model.converted_from.first().map(|own| (own.clone(), true)));
            }
        }
        // The nodes of one model share its warnings.
        warnings
            .extend(model.warnings.iter().filter(|it| !warnings.contains(it)).cloned().collect::<Vec<_>>());
    }
    files
}

fn references(scene: &Scene) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for object in scene.handles() {
        let mut body = scene.body(object);
        // The game gets instances already expanded, and needs no prefab file.
        body.link = None;
        body.visit_references(scene.registry(), Reference::Asset, &mut |path| {
            found.insert(path.clone());
        });
    }
    found
}
