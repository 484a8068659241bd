//! Where a request goes: to the editor that has the project open, or else to its files.

use std::{
    io::{BufRead, BufWriter, stdout},
    path::PathBuf,
    time::Duration,
};

use clap::ArgMatches;
use diorama_commands::{Result, refuse};
use diorama_project::{Project, SETTINGS_FILE};
use diorama_workspace::{DEFAULT_WAIT, Role, Workspace, commands::table, rpc, socket::Client};
use serde_json::Value;

use super::{print, progress};
use crate::{panels::PROJECT_VARIABLE, session::live_commands};

/// What the global options ask for.
#[derive(Clone)]
pub struct Wanted {
    pub folder: Option<PathBuf>,
    pub scene: Option<String>,
    pub trusts: bool,
    wait: Duration,
}

pub enum Target {
    Editor(Client),
    Files(Box<Workspace>),
}

impl Wanted {
    pub fn of(matches: &ArgMatches) -> Wanted {
        let nearest = || Project::find(&std::env::current_dir().ok()?).map(PathBuf::from);
        let folder = matches.get_one("project-folder").cloned().or_else(nearest);
        Wanted {
            folder: folder.or_else(|| std::env::var_os(PROJECT_VARIABLE).map(PathBuf::from)),
            scene: matches.get_one("scene").cloned(),
            trusts: matches.get_flag("trust"),
            wait: matches
                .get_one::<u32>("wait")
                .map_or(DEFAULT_WAIT, |&seconds| Duration::from_secs(seconds.into())),
        }
    }

    fn open_files(&self) -> Result<Workspace> {
        let folder = self.folder.as_ref().ok_or_else(|| {
            refuse(format!("there is no {SETTINGS_FILE} here or above: name a project with -C, or make one with `diorama new DIR`"))
        })?;
        let mut workspace = Workspace::open(folder, Role::Headless, self.wait)?;
        if self.trusts {
            workspace.trust_this_run();
        }
        self.scene.as_ref().map_or(Ok(()), |scene| workspace.choose_scene(scene))?;
        Ok(workspace)
    }

    pub fn open(&self) -> Result<Target> {
        let project = self.folder.as_ref().and_then(|folder| Project::open(folder).ok());
        match project.map_or(Ok(None), |project| Client::connect(&project, self.scene.as_deref()))? {
            Some(mut client) if self.trusts => client
                .request("project.trust", serde_json::json!({ "once": true }))
                .map(|_| Target::Editor(client)),
            Some(client) => Ok(Target::Editor(client)),
            None => self.open_files().map(|workspace| Target::Files(workspace.into())),
        }
    }

    /// One request, saved if it went to the files.
    pub fn request(&self, method: &str, parameters: Value) -> Result<Value> {
        let mut target = self.open()?;
        let result = progress::request(&mut target, method, parameters);
        let saved = target.finish();
        result.and_then(|result| saved.map(|()| result))
    }
}

impl Target {
    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value> {
        match self {
            Target::Editor(client) => client.request(method, parameters).inspect(print::warnings),
            Target::Files(_) if live_commands().get(method).is_some() => {
                Err(refuse(format!("{method} needs the project to be open in the editor")))
            }
            Target::Files(workspace) => workspace.run(table().call(method, parameters)?),
        }
    }

    /// Whether every request succeeded.
    pub fn batch(mut self, input: impl BufRead + Send + 'static) -> Result<bool> {
        let served = match self {
            Target::Editor(client) => {
                return client.relay(input, BufWriter::new(stdout())).map(|failures| failures == 0);
            }
            Target::Files(ref mut workspace) => {
                rpc::serve(workspace, input, stdout().lock(), print::new_events)
            }
        };
        self.finish()?;
        served
            .map(|failures| failures == 0)
            .map_err(|error| refuse(format!("the batch was cut short: {error}")))
    }

    pub fn save(&mut self) -> Result<()> {
        let Target::Files(workspace) = self else { return Ok(()) };
        let saved = workspace.save_changed();
        print::new_events(workspace);
        saved.map_err(|error| {
            refuse(format!("{error}. The edits are kept, and the next command will try to save them again"))
        })
    }

    /// For when the process is about to end: freeing a large scene piece by piece would only delay that.
    fn finish(mut self) -> Result<()> {
        if let Target::Files(workspace) = &mut self {
            workspace.unload_mods();
        }
        let saved = self.save();
        std::mem::forget(self);
        saved
    }
}
