//! Finds the project files that a scene needs.

use std::collections::BTreeSet;

use diorama_assets::data::DataKind;
use diorama_assets::shader::{SHADER_SUFFIX, ShaderFile};
use diorama_assets::{Assets, Cached, MATERIAL_SUFFIX, formats, paths, settings};
use diorama_components::{Animator, Effects, Material, Model};
use diorama_project::{EFFECT_SCRIPT_SUFFIX, SCRIPT_SUFFIX};
use diorama_scene::{Reference, Scene};
use diorama_script::PixelEffect;

use crate::Export;

/// Each path, and whether the game gets that model converted. Inactive objects count too, since the game may turn them on.
pub(crate) fn files_in_use(export: &Export<'_>, warnings: &mut Vec<String>) -> BTreeSet<(String, bool)> {
    let &Export { scene, assets, project_files, .. } = export;
    for path in scene.prefab_paths() {
        if let Some(Err(reason)) = scene.prefab(path) {
            warnings.push(format!("The instances of {} are empty: {reason}", path.as_str()));
        }
    }

    let [mut models, of_shapes] = diorama_shapes::assets_in_use(scene);
    models.extend(scene.iter::<Model>().map(|(_, model)| model.source.as_str()));
    models.extend(scene.iter::<Animator>().flat_map(|(_, it)| &it.libraries).map(|path| path.as_str()));
    assets.preload(&models);
    let surfaces = scene.iter::<Material>().flat_map(|(_, it)| it.source.iter().chain(it.regions.values()));
    let surfaces: BTreeSet<&str> = surfaces.map(|path| path.as_str()).chain(of_shapes).collect();
    let sprites: BTreeSet<&str> = scene
        .iter::<diorama_components::Sprite>()
        .flat_map(|(_, it)| &it.source)
        .map(|it| it.as_str())
        .collect();
    let effects = scene.iter::<Effects>().flat_map(|(_, it)| it.list.values()).map(|it| it.source.as_str());
    let effects: BTreeSet<&str> = effects.filter(|path| path.ends_with(SCRIPT_SUFFIX)).collect();
    let mut files = BTreeSet::new();
    let direct = references(scene);
    // A tile's properties may name files, for scripts.
    let has_assets = |path: &str| {
        assets
            .source()
            .read(path)
            .is_ok_and(|it| String::from_utf8_lossy(&it).contains(Reference::Asset.tag()))
    };
    let leads_on = |path: &&String| {
        diorama_project::is_scene_or_prefab(path) || path.ends_with(formats::SHEET_SUFFIX) && has_assets(path)
    };
    let scripted = crate::scripted::references(export, direct.iter().filter(leads_on).cloned().collect());
    for reference in direct.into_iter().chain(scripted.iter().cloned()).collect::<BTreeSet<_>>() {
        // Only its name tells what a script or a link will use a file for.
        let by_name = paths::file_of(&reference);
        // A placed map is objects by now, and the game has no use for its file.
        if diorama_assets::tiled::Kind::of_name(&reference).is_some() && !scripted.contains(&reference) {
            continue;
        }
        if let Some(page) = paths::normalize(&reference).filter(|path| diorama_pages::is_page(path)) {
            let used = diorama_pages::files_used(&page, assets.source(), project_files);
            files.extend(used.into_iter().map(|file| (file, false)));
            continue;
        }
        if reference.ends_with(formats::SHEET_SUFFIX) || sprites.contains(&*reference) {
            add_sheet(&reference, assets, &mut files, warnings);
            continue;
        }
        let model = if models.contains(&*reference) || formats::is_model(by_name) {
            assets.model(&reference)
        } else if surfaces.contains(&*reference)
            || formats::is_image(by_name) && scripted.contains(&reference)
            || by_name.ends_with(MATERIAL_SUFFIX)
        {
            assets.surface(&reference)
        } else {
            if reference.ends_with(SHADER_SUFFIX) {
                add_shader(&reference, assets, &mut files, warnings);
            } else if effects.contains(&*reference) || reference.ends_with(EFFECT_SCRIPT_SUFFIX) {
                add_look(&assets.get::<PixelEffect>(&reference), assets, &mut files, warnings);
            } else if !reference.starts_with("builtin:") {
                let named = DataKind::of_path(&reference).zip(assets.source().read(&reference).ok());
                for image in named.into_iter().flat_map(|(kind, bytes)| kind.references(&bytes)) {
                    files.extend(assets.surface(&image).files.iter().map(|file| (file.clone(), false)));
                }
                let path = paths::normalize(&reference).unwrap_or(reference);
                let settings = Some(settings::path_for(&path)).filter(|it| assets.source().exists(it));
                files.extend(settings.into_iter().chain([path]).map(|file| (file, false)));
            }
            continue;
        };
        for shader in model.regions.iter().filter_map(|region| region.material.shader.as_ref()) {
            add_shader(shader.source.as_str(), assets, &mut files, warnings);
        }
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

fn add_shader(path: &str, assets: &Assets, files: &mut BTreeSet<(String, bool)>, warnings: &mut Vec<String>) {
    add_look(&assets.get::<ShaderFile>(path), assets, files, warnings);
}

/// A shader or an effect, with all that it read.
fn add_look<T>(
    look: &Cached<T>,
    assets: &Assets,
    files: &mut BTreeSet<(String, bool)>,
    warnings: &mut Vec<String>,
) {
    let found = look.files.iter().filter(|file| assets.source().exists(file));
    match &look.value {
        Ok(_) => files.extend(found.map(|file| (file.clone(), false))),
        Err(problem) => {
            warnings.push(format!("{}. The game does without it.", problem.trim_end_matches('.')))
        }
    }
}

/// A sheet with its images, or a lone image, and their import settings.
fn add_sheet(path: &str, assets: &Assets, files: &mut BTreeSet<(String, bool)>, warnings: &mut Vec<String>) {
    let atlas = assets.get::<diorama_tiles::Atlas>(path);
    files.extend(
        atlas.files.iter().filter(|file| assets.source().exists(file)).map(|file| (file.clone(), false)),
    );
    let problems = atlas.value.as_ref().map_or_else(std::slice::from_ref, |atlas| &atlas.warnings);
    warnings.extend(problems.iter().map(|problem| format!("{problem} The game shows a placeholder for it.")));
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
