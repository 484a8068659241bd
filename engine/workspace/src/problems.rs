//! What is wrong with an object. `diorama check` and the outliner both ask here.

use std::collections::{BTreeSet, HashMap};

use diorama_assets::Assets;
use diorama_components::Model;
use diorama_diagnostics::Level;
use diorama_project::Project;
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
    if let Some(source) = scene.get::<Model>(object).map(|model| model.source.as_str())
        && (source.starts_with("builtin:") || files.problem_with(source).is_none())
    {
        let model = assets.model(source);
        problems.extend(model.problem.iter().map(|problem| error("check.broken_model", problem)));
        problems.extend(model.warnings.iter().map(|message| warning("check.incomplete_model", message)));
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
