//! Drawing a picture outside the project.

use std::path::PathBuf;

use diorama_hud::Widgets;
use diorama_project::write_atomically;
use diorama_render::{Gpu, Overlays, Studio, View, encode_png};
use glam::Vec3;

pub use super::export::{Export, Exported};
use super::prelude::*;

pub(super) fn register(table: &mut Table) {
    table.add::<Render>();
}

/// Draw the scene to a PNG file. The same state gives the same bytes.
#[derive(Deserialize, JsonSchema)]
pub struct Render {
    /// The file to write, relative to the working directory.
    #[schemars(extend("outside" = true))]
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
                    None => {
                        let (mut widgets, window) = (Widgets::default(), glam::UVec2::new(width, height));
                        widgets.sync(&scene, &assets, window.as_vec2());
                        let own = renderer.sync_game(0, 0, &scene, &assets, window);
                        own.set_interface(widgets.patches(&scene, &assets));
                    }
                }
                renderer.render_game(target);
            });
        // After a failure, the next picture starts with a new device.
        workspace.studio = picture.is_ok().then_some(studio);
        write_atomically(&self.out, &picture.and_then(|picture| encode_png(&picture)).map_err(refuse)?)?;
        Ok(Done {})
    }
}
