//! Commands that make something outside the project: a picture, or the game.

use std::path::PathBuf;

use diorama_diagnostics::{Event, Level};
use diorama_project::write_atomically;
use diorama_render::{Gpu, Overlays, Studio, View, encode_png};
use diorama_scene::Scene;
use glam::Vec3;

use super::prelude::*;
use crate::Job;

pub(super) fn register(table: &mut Table) {
    table.add::<Render>().add::<Export>();
}

/// Draw the scene to a PNG file. The same state gives the same bytes.
#[derive(Deserialize, JsonSchema)]
pub struct Render {
    /// The file to write, relative to the working directory.
    pub out: PathBuf,
    /// 1280 if left out.
    #[schemars(range(min = 1), extend("unit" = "px"))]
    pub width: Option<u32>,
    /// 720 if left out.
    #[schemars(range(min = 1), extend("unit" = "px"))]
    pub height: Option<u32>,
    /// Where to look from. Without it, what the game's cameras show, or else a view of everything.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    pub eye: Option<Vec3>,
    /// What to look at; with an eye, the origin if left out.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    pub target: Option<Vec3>,
}

impl Command<Workspace> for Render {
    const NAME: &'static str = "view.render";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let (scene, assets) = (workspace.scene()?.snapshot(), workspace.assets.clone());
        let (width, height) = (self.width.unwrap_or(1280), self.height.unwrap_or(720));
        let own_view = || View::of_scene(&scene, &assets, width as f32 / height as f32);
        let view = match (self.eye, self.target) {
            (Some(eye), target) if eye == target.unwrap_or_default() => {
                return Err(refuse("the eye and the target are the same point: move one of them"));
            }
            (Some(eye), target) => Some(View::look_at(eye, target.unwrap_or_default())),
            (None, Some(target)) => {
                let view = own_view();
                Some(View { world_from_view: View::look_at(view.eye(), target).world_from_view, ..view })
            }
            (None, None) => None,
        };
        let studio =
            workspace.studio.take().map_or_else(|| Gpu::headless().map(Studio::new), Ok).map_err(refuse)?;
        let picture =
            studio.picture([width, height], workspace.project.settings.window.quality, |renderer, target| {
                if let Some(view) = view {
                    renderer.sync(&scene, &assets);
                    workspace.game().inspect(|game| game.show_motion_to(renderer));
                    return renderer.render(target, &view, &Overlays::default());
                }
                match workspace.game() {
                    Some(game) => game.show_still_to(renderer, [width, height]),
                    None => _ = renderer.sync_game(0, 0, &scene, &assets, [width, height].into()),
                }
                renderer.render_game(target);
            });
        // After a failure, the next picture starts with a new device.
        workspace.studio = picture.is_ok().then_some(studio);
        write_atomically(&self.out, &picture.and_then(|picture| encode_png(&picture)).map_err(refuse)?)?;
        Ok(Done {})
    }
}

/// Export the game: a folder that plays with no editor and no project. Unsaved edits are included.
#[derive(Deserialize, JsonSchema)]
pub struct Export {
    /// The folder to write, relative to the working directory. An earlier export there is replaced.
    pub out: PathBuf,
    /// The scene that the game plays; the project's main scene if left out.
    pub start_scene: Option<String>,
    /// The runtime to copy; the diorama-runtime beside this program if left out.
    pub runtime: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Exported {
    pub executable: PathBuf,
    pub files: usize,
    pub bytes: u64,
    pub warnings: Vec<String>,
}

impl Export {
    pub fn job(self, workspace: &mut Workspace, progress: diorama_assets::Progress) -> Result<Job<Exported>> {
        let path = self
            .start_scene
            .as_ref()
            .map_or_else(|| workspace.main_scene(), |path| workspace.document_path(path))?;
        let scene = workspace.ready_document(&path)?.scene().snapshot();
        let mut warnings = check_prefabs(&path, &scene)?;
        let (project, assets) = (workspace.project.clone(), workspace.assets.clone());
        Ok(Box::new(move || {
            let exported = diorama_export::export_game(&diorama_export::Export {
                name: &project.settings.name,
                window: project.settings.window,
                input: &project.settings.input,
                scene: &scene,
                scene_path: &path,
                project_files: &project.files(),
                assets: &assets,
                project_root: project.root(),
                out: &self.out,
                runtime: self.runtime.as_deref(),
                progress: &progress,
            });
            let exported = exported.map_err(refuse)?;
            warnings.extend(exported.warnings);
            let events = warnings
                .iter()
                .map(|warning| Event::new(Level::Warning, "export.incomplete", warning))
                .collect();
            Ok((
                Exported {
                    executable: exported.executable,
                    files: exported.files,
                    bytes: exported.bytes,
                    warnings,
                },
                events,
            ))
        }))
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
        let outcome = self.job(workspace, workspace.progress.clone())?();
        workspace.finish_job(outcome)
    }
}
