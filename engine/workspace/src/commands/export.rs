//! Exporting the game.

use std::{collections::BTreeMap, fmt::Write, path::PathBuf};

use diorama_assets::Progress;
use diorama_diagnostics::{Event, Level};
use diorama_project::{Project, write_atomically};
use diorama_scene::Scene;

use super::prelude::*;
use crate::Job;

/// How many of the largest parts a result lists. The log has all.
const LARGEST: usize = 8;

pub(super) fn register(table: &mut Table) {
    table.add::<Export>();
}

/// Export the game, to play with no editor and no project. Unsaved edits are included. What is left out comes from project.json.
#[derive(Clone, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Export {
    /// The folder or .zip file to write, relative to the working directory. An earlier export there is replaced.
    #[schemars(extend("outside" = true))]
    pub out: PathBuf,
    /// The game's title, which its executable is named after.
    pub name: Option<String>,
    /// The game's own version.
    pub game_version: Option<String>,
    /// An image of the project, for the game's window.
    pub icon: Option<String>,
    /// The scene that the game starts in.
    pub start_scene: Option<String>,
    /// The width that the window starts with.
    #[schemars(range(min = 160, max = 8192), extend("unit" = "px"))]
    pub width: Option<u32>,
    /// The height that the window starts with.
    #[schemars(range(min = 120, max = 8192), extend("unit" = "px"))]
    pub height: Option<u32>,
    /// Whether it starts over the whole screen.
    pub fullscreen: Option<bool>,
    /// The runtime to copy, relative to the working directory. It may be another system's; the diorama-runtime
    /// beside this program if left out.
    #[schemars(extend("outside" = true))]
    pub runtime: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Exported {
    pub executable: PathBuf,
    pub system: &'static str,
    pub files: usize,
    pub bytes: u64,
    pub largest: Vec<Share>,
    /// Files of the pack that were as in the previous export.
    pub unchanged: usize,
    pub log: PathBuf,
    pub warnings: Vec<String>,
}

/// What one file takes in the export.
#[derive(Serialize)]
pub struct Share {
    pub path: String,
    pub bytes: u64,
}

/// An export with all that it needs from the workspace, for another thread.
struct Plan {
    out: PathBuf,
    runtime: Option<PathBuf>,
    /// With the command's parameters in its settings.
    project: Project,
    assets: std::sync::Arc<diorama_assets::Assets>,
    scene_path: String,
    scene: Scene,
    unsaved: BTreeMap<String, String>,
    warnings: Vec<String>,
    compiler: Option<crate::native::ExportCompiler>,
}

impl Plan {
    fn with<T>(
        &self,
        files: &[String],
        progress: &Progress,
        run: impl FnOnce(&diorama_export::Export<'_>) -> T,
    ) -> T {
        let settings = &self.project.settings;
        run(&diorama_export::Export {
            name: &settings.name,
            version: &settings.export.version,
            icon: Some(&*settings.export.icon).filter(|it| !it.is_empty()),
            window: settings.window,
            input: &settings.input,
            scene: &self.scene,
            scene_path: &self.scene_path,
            unsaved: &self.unsaved,
            project_files: files,
            assets: &self.assets,
            project_root: self.project.root(),
            out: &self.out,
            runtime: self.runtime.as_deref(),
            progress,
            compiler: self.compiler.as_ref().map(|it| it as _),
            allows_mods: settings.export.allow_mods,
        })
    }

    fn carry_out(self, progress: &Progress) -> Result<(Exported, Vec<Event>)> {
        let outcome = self.with(&self.project.files(), progress, diorama_export::export_game);
        let (log, mut warnings) = (self.project.local_folder().join("export.log"), self.warnings.clone());
        warnings.extend(outcome.iter().flat_map(|game| game.warnings.clone()));
        if let Err(error) = write_atomically(&log, self.describe(&outcome, &warnings).as_bytes()) {
            warnings.push(error.to_string());
        }
        let game = outcome.map_err(refuse)?;
        let events = warnings.iter().map(|it| Event::new(Level::Warning, "export.incomplete", it)).collect();
        let largest =
            game.parts.into_iter().take(LARGEST).map(|it| Share { path: it.path, bytes: it.packed_bytes });
        let diorama_export::Exported { executable, system, files, bytes, reused: unchanged, .. } = game;
        Ok((
            Exported {
                executable,
                system,
                files,
                bytes,
                largest: largest.collect(),
                unchanged,
                log,
                warnings,
            },
            events,
        ))
    }

    fn describe(
        &self,
        outcome: &std::result::Result<diorama_export::Exported, diorama_export::ExportError>,
        warnings: &[String],
    ) -> String {
        let settings = &self.project.settings;
        let title = [&*settings.name, &settings.export.version].join(" ");
        let mut log =
            format!("{}, starting in {}, to {}\n", title.trim(), self.scene_path, self.out.display());
        warnings.iter().for_each(|warning| _ = writeln!(log, "warning: {warning}"));
        match outcome {
            Err(error) => _ = writeln!(log, "error: {error}"),
            Ok(game) => {
                _ = writeln!(
                    log,
                    "Exported {} bytes for {}.\n\n{:>12}{:>12}",
                    game.bytes, game.system, "Packed", "Whole"
                );
                game.parts
                    .iter()
                    .for_each(|it| _ = writeln!(log, "{:12}{:12}  {}", it.packed_bytes, it.bytes, it.path));
            }
        }
        log
    }
}

impl Export {
    fn plan(self, workspace: &mut Workspace) -> Result<Plan> {
        let mut project = workspace.project.clone();
        let diorama_project::Settings { name, export, window, .. } = &mut project.settings;
        let given =
            [(name, self.name), (&mut export.version, self.game_version), (&mut export.icon, self.icon)];
        given.into_iter().for_each(|(setting, given)| *setting = given.unwrap_or(setting.clone()));
        (window.width, window.height) =
            (self.width.unwrap_or(window.width), self.height.unwrap_or(window.height));
        window.fullscreen = self.fullscreen.unwrap_or(window.fullscreen);

        let start = self.start_scene.or(Some(export.start_scene.clone())).filter(|it| !it.is_empty());
        let scene_path =
            start.map_or_else(|| workspace.main_scene(), |path| workspace.document_path(&path))?;
        let scene = workspace.ready_document(&scene_path)?.scene().snapshot();
        let warnings = check_prefabs(&scene_path, &scene)?;
        let (out, runtime, assets) = (self.out, self.runtime, workspace.assets.clone());
        Ok(Plan {
            out,
            runtime,
            project,
            assets,
            scene_path,
            scene,
            unsaved: BTreeMap::new(),
            warnings,
            compiler: None,
        })
    }

    /// All that would stop it, as sentences. It writes nothing.
    pub fn obstacles(self, workspace: &mut Workspace) -> Job<Vec<String>> {
        let plan = self.plan(workspace);
        Box::new(move || {
            let obstacles = match plan {
                Ok(plan) => plan
                    .with(&[], &Progress::default(), diorama_export::obstacles)
                    .iter()
                    .map(ToString::to_string)
                    .collect(),
                Err(error) => vec![error.to_string()],
            };
            Ok((obstacles, Vec::new()))
        })
    }

    pub fn job(self, workspace: &mut Workspace, progress: Progress) -> Result<Job<Exported>> {
        let mut plan = self.plan(workspace)?;
        plan.compiler = Some(workspace.export_compiler(progress.clone()));
        plan.unsaved = workspace.unsaved_texts(&plan.scene_path);
        Ok(workspace.jobs.add(progress, |progress| plan.carry_out(progress)))
    }
}

/// Refuses open conflicts in the scene or any prefab in it, and warns of each prefab that is missing.
fn check_prefabs(path: &str, scene: &Scene) -> Result<Vec<String>> {
    let (mut warnings, mut seen) = (Vec::new(), std::collections::HashSet::new());
    let mut pending = vec![(path, scene)];
    while let Some((path, scene)) = pending.pop() {
        if let Some(conflict) = diorama_merge::conflicts(scene).first() {
            return Err(refuse(format!(
                "{path} has open merge conflicts, such as {}: resolve them first",
                conflict.title
            )));
        }
        for inner in scene.prefab_paths().filter(|inner| seen.insert(*inner)) {
            match scene.prefab(inner) {
                Some(Ok(prefab)) => pending.push((inner.as_str(), prefab)),
                _ => warnings.push(format!(
                    "{} cannot be loaded, so its instances are empty in the game",
                    inner.as_str()
                )),
            }
        }
    }
    Ok(warnings)
}

impl Command<Workspace> for Export {
    const NAME: &'static str = "game.export";
    const ACCESS: Access = Access::Read;
    type Output = Exported;

    fn run(self, workspace: &mut Workspace) -> Result<Exported> {
        self.start(workspace)?.finish(workspace)
    }

    fn start(self, workspace: &mut Workspace) -> Result<Started<Workspace, Exported>> {
        Ok(Started::slow(self.job(workspace, workspace.progress.clone())?, Workspace::finish_job))
    }
}
