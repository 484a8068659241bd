//! The commands that need an open editor.

use std::{path::PathBuf, sync::LazyLock};

use diorama_commands::{Access, Command, CommandTable, Done, Result, refuse};
use diorama_render::View;
use diorama_scene::ObjectId;
use diorama_workspace::{
    Call, ObjectName,
    commands::{MadeMany, scene},
};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{session::Session, tools::OrbitCamera};

pub fn table() -> &'static CommandTable<Session> {
    static TABLE: LazyLock<CommandTable<Session>> = LazyLock::new(|| {
        let mut table = CommandTable::default();
        table.add::<GetSelection>().add::<SetSelection>().add::<Camera>().add::<Screenshot>().add::<Show>();
        table
    });
    &TABLE
}

/// List the objects that are selected in the open editor, the latest last.
#[derive(Deserialize, JsonSchema)]
struct GetSelection {}

impl Command<Session> for GetSelection {
    const NAME: &'static str = "selection.get";
    const ACCESS: Access = Access::Read;
    type Output = MadeMany;

    fn run(self, session: &mut Session) -> Result<MadeMany> {
        let ids = session.workspace.shown_scene().map(|scene| session.view.selection.living_ids(scene));
        Ok(MadeMany { ids: ids.unwrap_or_default() })
    }
}

/// Select objects of the open editor's front scene.
#[derive(Deserialize, JsonSchema)]
struct SetSelection {
    /// Ids, or paths of names. None deselects.
    #[serde(default)]
    objects: Vec<ObjectName>,
}

impl Command<Session> for SetSelection {
    const NAME: &'static str = "selection.set";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let scene = session.workspace.shown_scene().ok_or_else(|| refuse("no scene is open"))?;
        let ids: Result<Vec<ObjectId>> =
            self.objects.iter().map(|name| name.find(scene).map(|it| scene.id(it))).collect();
        session.view.selection.set_ids(scene, ids?);
        Ok(Done {})
    }
}

/// Move the open editor's own camera, and show where it is.
#[derive(Deserialize, JsonSchema)]
struct Camera {
    /// Where it looks from.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    eye: Option<Vec3>,
    /// What it looks at, and orbits.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    target: Option<Vec3>,
    /// Whether it has no perspective.
    orthographic: Option<bool>,
}

#[derive(Serialize)]
struct Viewpoint {
    eye: Vec3,
    target: Vec3,
    orthographic: bool,
}

impl Command<Session> for Camera {
    const NAME: &'static str = "editor.camera";
    const ACCESS: Access = Access::Read;
    type Output = Viewpoint;

    fn run(self, session: &mut Session) -> Result<Viewpoint> {
        let mut camera = session.view.scene.cameras[session.view.active_pane];
        let (eye, target) = (self.eye.unwrap_or(camera.eye()), self.target.unwrap_or(camera.target));
        let is_orthographic = self.orthographic.unwrap_or(camera.is_orthographic);
        if self.eye.is_some() || self.target.is_some() {
            if !eye.distance(target).is_normal() {
                return Err(refuse("the eye and the target must be two different points within range"));
            }
            camera = OrbitCamera::matching(&View::look_at(eye, target), eye.distance(target));
        }
        camera.is_orthographic = is_orthographic;
        if camera != session.view.scene.cameras[session.view.active_pane] {
            *session.view.camera() = camera;
        }
        Ok(Viewpoint { eye, target, orthographic: is_orthographic })
    }
}

/// Write what the open editor's viewport shows to a PNG file, with its grid and selection.
#[derive(Deserialize, JsonSchema)]
struct Screenshot {
    /// The file to write, relative to the working directory.
    #[schemars(extend("outside" = true))]
    out: PathBuf,
}

impl Command<Session> for Screenshot {
    const NAME: &'static str = "editor.screenshot";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let scene = session.workspace.shown_scene().ok_or_else(|| refuse("no scene is open"))?;
        let assets = session.workspace.assets();
        assets.preload(scene.iter::<diorama_components::Model>().map(|(_, model)| model.source.as_str()));
        session.pictures.sync(scene, assets, &session.view);
        let (image, mut png) =
            (session.pictures.screenshot(&session.view).map_err(refuse)?, std::io::Cursor::new(Vec::new()));
        image.write_to(&mut png, image::ImageFormat::Png).map_err(refuse)?;
        diorama_project::write_atomically(&self.out, png.get_ref())?;
        Ok(Done {})
    }
}

/// Bring a scene or prefab to the front of the open editor.
#[derive(Deserialize, JsonSchema)]
struct Show {
    /// Its path in the project.
    path: String,
}

impl Command<Session> for Show {
    const NAME: &'static str = "editor.show";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        session.workspace.run(Call::new(scene::Open { path: self.path })).map(|_| Done {})
    }
}
