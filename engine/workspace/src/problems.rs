//! What is wrong with an object. `diorama check` and the outliner both ask here.

use std::collections::{BTreeSet, HashMap};

use diorama_animation::keys::Address;
use diorama_assets::{
    Assets,
    data::{Data, ParticleProfile},
    formats,
    sky::Sky,
};
use diorama_components::{Effects, Emitter, Environment, LinkAction, Links, Material, Model};
use diorama_diagnostics::Level;
use diorama_project::Project;
use diorama_render::{Declaration, ShaderRole, sky_key};
use diorama_scene::{Handle, Reference, Scene};
use serde::Serialize;

/// The paths of a project's files, as the disk spells them.
pub struct ProjectFiles {
    paths: BTreeSet<String>,
    by_lower_case: HashMap<String, String>,
    pub(crate) listing: std::sync::OnceLock<std::sync::Arc<diorama_files::Listing>>,
}

impl ProjectFiles {
    pub(crate) fn list(project: &Project) -> ProjectFiles {
        let paths: BTreeSet<String> = project.files().into_iter().collect();
        ProjectFiles {
            by_lower_case: paths.iter().map(|path| (path.to_lowercase(), path.clone())).collect(),
            paths,
            listing: Default::default(),
        }
    }

    /// In order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str)
    }

    /// Why a reference to `path` is broken, or would be on a disk that tells letter cases apart.
    pub(crate) fn problem_with(&self, path: &str) -> Option<Problem> {
        let path = diorama_assets::paths::file_of(path);
        match self.by_lower_case.get(&path.to_lowercase()) {
            _ if self.paths.contains(path) => None,
            Some(actual) => Some(error(
                "check.wrong_case",
                format!("{path} is in the wrong letter case: the file is {actual}"),
            )),
            None => Some(error("check.missing_file", format!("{path} is missing"))),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub level: Level,
    pub code: &'static str,
    pub message: String,
}

pub(crate) fn error(code: &'static str, message: impl ToString) -> Problem {
    Problem { level: Level::Error, code, message: message.to_string() }
}

pub(crate) fn warning(code: &'static str, message: impl ToString) -> Problem {
    Problem { level: Level::Warning, ..error(code, message) }
}

pub fn object_problems(scene: &Scene, object: Handle, files: &ProjectFiles, assets: &Assets) -> Vec<Problem> {
    let mut problems = Vec::new();
    component_problems(scene, object, files, &mut problems);
    prefab_problems(scene, object, files, &mut problems);
    // A missing file has been reported, and would only be reported again.
    if problems.is_empty() {
        look_problems(scene, object, assets, &mut problems);
        motion_problems(scene, object, assets, &mut problems);
    }
    if let Some(source) = scene.get::<Model>(object).map(|model| model.source.as_str())
        && (source.starts_with("builtin:") || files.problem_with(source).is_none())
    {
        let model = assets.model(source);
        problems.extend(model.problem.iter().map(|problem| error("check.broken_model", problem)));
        problems.extend(model.warnings.iter().map(|message| warning("check.incomplete_model", message)));
    }
    if let Some(Err(flaw)) = scene.get(object).map(diorama_shapes::brush::polyhedron) {
        problems.push(error(
            "check.invalid_brush",
            format!("the brush is neither drawn nor solid, since {flaw}"),
        ));
    }
    for (key, value) in scene.unknown(object).into_iter().flatten() {
        let fields =
            scene.registry().named(key).and(value.as_object()).into_iter().flat_map(|fields| fields.keys());
        let names: Vec<String> = fields.map(|field| format!("{key}.{field}")).collect();
        let names = if names.is_empty() { key.clone() } else { names.join(", ") };
        problems.push(warning(
            "check.unknown",
            format!("{names} is not known to this version, and is kept as it is"),
        ));
    }
    problems
}

/// Of a sound, a font or a sheet. No object is blamed, since finding out takes too long for the outliner.
pub(crate) fn file_problem(path: &str, assets: &Assets) -> Option<Problem> {
    if formats::is_sound(path) {
        let bytes = assets.source().read(path).map_err(|cause| cause.to_string());
        let cause = bytes.and_then(diorama_audio::check_sound).err()?;
        Some(error("check.broken_sound", format!("it cannot be played: {cause}")))
    } else if formats::is_font(path) {
        Some(error("check.broken_font", assets.get::<diorama_canvas::FontFile>(path).value.as_ref().err()?))
    } else if path.ends_with(formats::SHEET_SUFFIX) {
        let atlas = assets.get::<diorama_tiles::Atlas>(path);
        Some(error("check.broken_sheet", atlas.value.as_ref().map_or_else(Some, |it| it.warnings.first())?))
    } else {
        None
    }
}

fn component_problems(scene: &Scene, object: Handle, files: &ProjectFiles, problems: &mut Vec<Problem>) {
    let registry = scene.registry();
    // A transform is valid whenever it is finite, which the scene itself holds.
    for kind in scene.component_ids(object).skip(1).map(|id| registry.get(id)) {
        let (name, mut value) = (kind.info.name, scene.component_json(object, kind.id).unwrap_or_default());
        problems.extend(
            kind.shape.check(name, &value).err().map(|message| error("check.invalid_value", message)),
        );
        kind.shape.visit_references(&mut value, Reference::Asset, &mut |path| {
            problems.extend(files.problem_with(path).filter(|_| !path.starts_with("builtin:")));
        });
        kind.shape.visit_references(&mut value, Reference::Object, &mut |id| {
            if id.parse().ok().and_then(|id| scene.find(id)).is_none() {
                problems.push(error(
                    "check.missing_object",
                    format!("{name} refers to the object {id}, which is gone"),
                ));
            }
        });
        for required in kind.info.requires.iter().filter_map(|required| registry.named(required)) {
            if !scene.subtree(object).any(|member| scene.has(member, required.id)) {
                problems
                    .push(error("check.unmet_requirement", format!("{name} needs a {}", required.info.name)));
            }
        }
    }
}

fn look_problems(scene: &Scene, object: Handle, assets: &Assets, problems: &mut Vec<Problem>) {
    let effects = scene.get::<Effects>(object).into_iter().flat_map(|effects| effects.list.values());
    let mut shaders: Vec<_> =
        effects.map(|it| (ShaderRole::Effect, it.source.clone(), it.parameters.clone())).collect();
    if let Some(material) = scene.get::<Material>(object) {
        let own =
            material.shader.clone().map(|source| (ShaderRole::Surface, source, material.parameters.clone()));
        let files = material.source.iter().chain(material.regions.values());
        let files = files.filter(|path| path.as_str().ends_with(diorama_assets::MATERIAL_SUFFIX));
        let shared =
            files.filter_map(|path| assets.surface(path.as_str()).regions.first()?.material.shader.clone());
        shaders
            .extend(own.into_iter().chain(shared.map(|it| (ShaderRole::Surface, it.source, it.parameters))));
    }
    for (role, source, values) in shaders {
        match Declaration::of(assets, role, source.as_str())
            .map(|it| it.shape().check(source.as_str(), &values.into()))
        {
            Err(message) => problems.push(error("check.broken_shader", message)),
            Ok(Err(message)) => problems.push(warning("check.shader_parameter", message)),
            Ok(Ok(())) => {}
        }
    }
    let sky = scene.get::<Environment>(object).and_then(sky_key).map(|key| assets.get::<Sky>(&key));
    problems.extend(sky.and_then(|sky| Some(error("check.broken_sky", sky.value.as_ref().err()?))));
}

fn motion_problems(scene: &Scene, object: Handle, assets: &Assets, problems: &mut Vec<Problem>) {
    let messages = diorama_animation::problems(scene, assets, object);
    problems.extend(messages.into_iter().map(|message| error("check.broken_animation", message)));
    let profile =
        scene.get::<Emitter>(object).map(|it| assets.get::<Data<ParticleProfile>>(it.profile.as_str()));
    problems.extend(profile.and_then(|it| Some(error("check.broken_particles", it.value.as_ref().err()?))));
    let links = scene.get::<Links>(object).into_iter().flat_map(|links| &links.list);
    for (name, link) in links.filter(|(_, link)| link.action == LinkAction::SetField) {
        let fault = Address::find(scene.registry(), &link.name).and_then(|it| match it.tag() {
            Some(tag) if link.value.is_string() => Err(format!(
                "write its value as {{\"{tag}\": {}}}, for copies, moves and exports to follow",
                link.value
            )),
            _ => it.field.check(&link.name, &it.untagged(link.value.clone())),
        });
        problems
            .extend(fault.err().map(|cause| error("check.broken_link", format!("the link {name}: {cause}"))));
    }
}

fn prefab_problems(scene: &Scene, object: Handle, files: &ProjectFiles, problems: &mut Vec<Problem>) {
    let Some(link) = scene.link(object) else { return };
    match (files.problem_with(link.prefab.as_str()), scene.prefab(&link.prefab)) {
        (Some(problem), _) => problems.push(problem),
        (None, Some(Err(cause))) => problems.push(error("check.broken_prefab", cause)),
        (None, Some(Ok(prefab))) => {
            for path in link.parts.keys().filter(|path| prefab.find(path.id()).is_none()) {
                let message = format!("it overrides the object {path}, which its prefab no longer has");
                problems.push(warning("check.unused_override", message));
            }
        }
        (None, None) => {}
    }
}
