//! Finding out what is wrong: across the project's files, and in its log.

use std::collections::BTreeSet;

use diorama_components::Model;
use diorama_diagnostics::{Event, Level};
use diorama_project::{SETTINGS_FILE, is_scene_or_prefab};
use diorama_scene::{ObjectId, Scene, bulk};

use super::prelude::*;
use crate::{
    SettingsFile,
    problems::{Problem, ProjectFiles, error, file_problem, object_problems, warning},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Check>().add::<ListEvents>().add::<ClearEvents>();
}

/// Report broken references, wrong letter case, invalid values, unmet requirements and open conflicts in
/// every scene and prefab.
#[derive(Deserialize, JsonSchema)]
pub struct Check {}

#[derive(Serialize)]
pub struct Report {
    pub problems: Vec<Finding>,
    pub errors: usize,
    pub warnings: usize,
}

#[derive(Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub problem: Problem,
    pub file: String,
    pub object: Option<ObjectId>,
    /// The object's path of names.
    pub path: Option<String>,
}

impl Command<Workspace> for Check {
    const NAME: &'static str = "project.check";
    const ACCESS: Access = Access::Read;
    type Output = Report;

    fn run(self, workspace: &mut Workspace) -> Result<Report> {
        workspace.files = None;
        let (files, assets) = (workspace.files(), workspace.assets.clone());
        let in_file =
            |file: &str, problem| Finding { problem, file: file.to_owned(), object: None, path: None };
        let mut problems: Vec<Finding> =
            settings_problems(workspace, &files).into_iter().map(|it| in_file(SETTINGS_FILE, it)).collect();

        for file in files.paths().filter(|path| is_scene_or_prefab(path)) {
            match workspace.ready_document(file) {
                Ok(document) => {
                    problems.extend(
                        document.disk_problem().map(|cause| in_file(file, error("check.unreadable", cause))),
                    );
                    check_scene(document.scene(), file, &files, &assets, &mut problems);
                }
                Err(cause) => {
                    let cause = cause.message.strip_prefix(&format!("{file}: ")).unwrap_or(&cause.message);
                    problems.push(in_file(file, error("check.unreadable", cause)));
                }
            }
        }
        problems
            .extend(files.paths().filter_map(|file| Some(in_file(file, orphan_problem(workspace, file)?))));
        let mut scripts = BTreeSet::new();
        for document in workspace.documents.values() {
            let attached = document
                .scene()
                .iter::<diorama_components::Scripts>()
                .flat_map(|(_, it)| it.attached.values());
            scripts.extend(
                attached.map(|it| it.source.as_str()).filter(|path| files.problem_with(path).is_none()),
            );
        }
        let scripts: Vec<String> = scripts.into_iter().map(str::to_owned).collect();
        workspace.request_builds();
        workspace.await_builds();
        workspace.script_fields.forget();
        let states = workspace.native.scripts();
        for script in &scripts {
            let state = states.iter().find(|(path, _)| path == script).map(|(_, state)| *state);
            let cause = state.and_then(|state| workspace.native.problem(script, state));
            let Some(cause) = cause.or_else(|| workspace.script_fields(script).err()) else { continue };
            let problem = match state {
                Some(crate::ScriptState::Untrusted) => warning("check.untrusted_script", cause),
                _ => error("check.broken_script", cause),
            };
            problems.push(in_file(script, problem));
        }
        let pages =
            workspace.documents.values().flat_map(|it| it.scene().iter::<diorama_components::WebPage>());
        let pages: BTreeSet<&str> = pages.flat_map(|(_, it)| &it.source).map(|it| it.as_str()).collect();
        for page in pages.into_iter().filter(|path| files.problem_with(path).is_none()) {
            problems.extend(
                crate::page_preview::page_problems(&assets, page).into_iter().map(|it| in_file(page, it)),
            );
        }
        let listing = workspace.fresh_listing();
        let used: BTreeSet<String> = workspace.usage(&listing).uses.into_iter().map(|it| it.path).collect();
        for path in used.iter().filter(|path| listing.is_file(path)) {
            problems.extend(file_problem(path, &assets).map(|it| in_file(path, it)));
        }
        let errors = problems.iter().filter(|finding| finding.problem.level == Level::Error).count();
        Ok(Report { warnings: problems.len() - errors, errors, problems })
    }
}

/// Of a region's file that no object reads, as when one branch sculpts a terrain that another makes a prefab.
fn orphan_problem(workspace: &Workspace, file: &str) -> Option<Problem> {
    let (owner, name) = (bulk::owner_of(file)?, diorama_assets::paths::name_of(file));
    let id = name.parse::<bulk::RegionName>().ok()?.object;
    let has_it = |scene: &Scene| scene.find(id).is_some_and(|it| scene.instance_of(it).is_none());
    let is_read = match workspace.documents.get(&owner) {
        Some(document) => has_it(document.scene()) || !document.is_saved(),
        None => workspace.project.root().join(&owner).exists(),
    };
    let home =
        workspace.documents.iter().filter(|(_, it)| !is_read && has_it(it.scene())).map(|it| it.0).min();
    let advice = home.map_or(format!("no scene or prefab has the object {id}"), |path| {
        format!("its object is now in {path}, so move it into {}", bulk::folder_of(path))
    });
    (!is_read).then(|| warning("check.unread_region", format!("nothing shows this data: {advice}")))
}

fn settings_problems(workspace: &Workspace, files: &ProjectFiles) -> Vec<Problem> {
    let invalid = |it: &diorama_project::Problem| {
        error("check.invalid_value", format!("line {}: {}", it.line, it.message))
    };
    let of_scene = |path: &String| match workspace.document_path(path) {
        Ok(path) => files.problem_with(&path),
        Err(cause) => Some(error("check.invalid_value", cause)),
    };
    let diorama_project::Settings { main_scene, export, .. } = &workspace.project.settings;
    let [start_scene, icon] =
        [&export.start_scene, &export.icon].map(|it| Some(it).filter(|it| !it.is_empty()));
    let paths = [
        ("main_scene", of_scene(main_scene)),
        ("export.start_scene", start_scene.and_then(of_scene)),
        ("export.icon", icon.and_then(|path| files.problem_with(path))),
    ];
    let paths = paths
        .into_iter()
        .filter_map(|(key, it)| it.map(|it| Problem { message: format!("{key}: {}", it.message), ..it }));
    let file = SettingsFile::of_project(&workspace.project).read();
    let unknown = file.iter().flat_map(|file| file.unknown_keys());
    let unknown = unknown.map(|it| warning("check.unknown", format!("line {}: {}", it.line, it.message)));
    workspace.project.settings_problems.iter().map(invalid).chain(paths).chain(unknown).collect()
}

fn check_scene(
    scene: &Scene,
    file: &str,
    files: &ProjectFiles,
    assets: &diorama_assets::Assets,
    found: &mut Vec<Finding>,
) {
    assets.preload(scene.iter::<Model>().map(|(_, model)| model.source.as_str()));
    for object in scene.walk() {
        let mut problems = object_problems(scene, object, files, assets);
        if scene.get::<diorama_components::NavMesh>(object).is_some()
            && diorama_navigation::Navigation::mesh_object(scene) == Some(object)
            && !diorama_modelling::bake::is_current(scene, object, assets)
        {
            problems.push(warning(
                "check.stale_navigation",
                "the navigation mesh does not match the colliders: bake it",
            ));
        }
        // What an object has from its prefab is reported there, once for all instances.
        if let Some((prefab, source)) = scene.source_of(object).filter(|_| !problems.is_empty()) {
            let inherited = object_problems(prefab, source, files, assets);
            problems.retain(|own| !inherited.iter().any(|other| other.message == own.message));
        }
        found.extend(problems.into_iter().map(|problem| Finding {
            problem,
            file: file.to_owned(),
            object: Some(scene.id(object)),
            path: Some(scene.name_path(object)),
        }));
    }
    found.extend(diorama_merge::conflicts(scene).into_iter().map(|conflict| Finding {
        problem: error("check.conflict", format!("open merge conflict: {}", conflict.title)),
        file: file.to_owned(),
        object: conflict.object,
        path: None,
    }));
}

/// List the project's log, oldest first, after loading the scene and its models.
#[derive(Deserialize, JsonSchema)]
pub struct ListEvents {
    /// Only events of this level.
    pub level: Option<Level>,
}

#[derive(Serialize)]
pub struct Events {
    events: Vec<Event>,
}

impl Command<Workspace> for ListEvents {
    const NAME: &'static str = "diagnostics.list";
    const ACCESS: Access = Access::Read;
    type Output = Events;

    fn run(self, workspace: &mut Workspace) -> Result<Events> {
        let assets = workspace.assets.clone();
        match workspace.scene() {
            Ok(scene) => assets.preload(scene.iter::<Model>().map(|(_, model)| model.source.as_str())),
            Err(cause) => workspace
                .log
                .push(Event::new(Level::Error, "scene.unreadable", cause).in_file(&workspace.current)),
        }
        workspace.catch_up();
        workspace.log.take_unseen();
        let wanted =
            workspace.log.events().filter(|event| self.level.is_none_or(|level| event.level == level));
        Ok(Events { events: wanted.cloned().collect() })
    }
}

/// Empty the project's log.
#[derive(Deserialize, JsonSchema)]
pub struct ClearEvents {}

impl Command<Workspace> for ClearEvents {
    const NAME: &'static str = "diagnostics.clear";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.log.clear();
        Ok(Done {})
    }
}
