//! Requests from other programs, which come through the socket and join the editor's own history.

mod commands;
mod subscriptions;

use std::{
    path::PathBuf,
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

pub use commands::table;
use diorama_commands::{CommandError, CommandSpec, ErrorKind, Result, Started};
use diorama_diagnostics::{Event, Level};
use diorama_workspace::{
    Workspace, rpc,
    socket::{Connection, Server},
};
use serde::Deserialize;
use serde_json::{Value, json};

use self::subscriptions::Subscriptions;
use super::Session;
use crate::{jobs::Job, language::tr};

/// The least and the most time that requests get between two frames.
const BUDGET: (Duration, Duration) = (Duration::from_millis(40), Duration::from_millis(320));

pub struct Live {
    server: Option<Server>,
    subscriptions: Subscriptions,
    budget: Duration,
    /// A game that a client started waits for its steps until that client leaves.
    stepper: Option<Weak<()>>,
    /// What the status bar shows for each client that waits for slow work.
    jobs: Vec<(Weak<()>, Arc<Job>)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConnectionSettings {
    scene: Option<String>,
    directory: Option<PathBuf>,
    progress: Option<bool>,
}

impl Live {
    pub fn start(egui: &egui::Context, workspace: &mut Workspace) -> Live {
        let egui = egui.clone();
        let server =
            Server::start(workspace.project(), move || egui.request_repaint()).inspect_err(|error| {
                let message = format!("Commands from a terminal cannot reach this editor: {error}");
                workspace.log_mut().push(Event::new(Level::Warning, "editor.no_socket", message));
            });
        Live {
            server: server.ok(),
            subscriptions: Subscriptions::default(),
            budget: BUDGET.0,
            stepper: None,
            jobs: Vec::new(),
        }
    }
}

impl Session {
    /// Also while the window is hidden. During a drag, requests wait for its end.
    pub fn serve(&mut self) {
        if self.workspace.has_open_step() {
            return;
        }
        self.live.subscriptions.publish(&self.workspace, &self.view.selection);
        if self.live.stepper.take_if(|client| client.strong_count() == 0).is_some() {
            self.view.is_paused = false;
        }
        let (budget, start) = (self.live.budget, Instant::now());
        let server = self.live.server.take();
        server.iter().for_each(|server| {
            server
                .serve(budget, |connection, method, parameters| self.respond(connection, method, parameters))
        });
        // The longer a batch goes on, the more of the time it gets.
        let budget = if start.elapsed() > budget { BUDGET.1.min(budget * 2) } else { BUDGET.0 };
        (self.live.server, self.live.budget) = (server, budget);
    }

    fn respond(&mut self, connection: &mut Connection, method: &str, mut parameters: Value) -> Result<Value> {
        let shape = (table().get(method).map(CommandSpec::parameters))
            .or_else(|| diorama_workspace::commands::table().get(method).map(CommandSpec::parameters));
        if let Some((shape, directory)) = shape.zip(connection.directory.as_ref()) {
            rpc::resolve_outside_paths(shape, &mut parameters, directory);
        }
        let mut scene = connection.scene.take().unwrap_or_else(|| self.workspace.current_path().to_owned());
        let result = match method {
            "connection.set" => self.set_up(connection, &mut scene, parameters),
            "connection.status" => Ok(json!({ "scene": scene, "failures": connection.failures })),
            "connection.subscribe" => {
                self.live.subscriptions.add(connection.subscribe(), &self.workspace, &self.view.selection);
                Ok(json!({}))
            }
            _ if table().get(method).is_some() => {
                self.follow_scene();
                table().call(method, parameters).and_then(|call| call.run(self))
            }
            _ => self.run_for(connection, &mut scene, method, parameters),
        };
        connection.scene = Some(scene);
        self.live.subscriptions.publish(&self.workspace, &self.view.selection);
        result
    }

    fn set_up(
        &mut self,
        connection: &mut Connection,
        scene: &mut String,
        parameters: Value,
    ) -> Result<Value> {
        let settings: ConnectionSettings = serde_json::from_value(parameters)
            .map_err(|error| CommandError { kind: ErrorKind::BadParameters, message: error.to_string() })?;
        if let Some(path) = settings.scene {
            *scene = self.workspace.document_path(&path)?;
        }
        connection.directory = settings.directory.or(connection.directory.take());
        connection.wants_progress = settings.progress.unwrap_or(connection.wants_progress);
        Ok(json!({}))
    }

    fn run_for(
        &mut self,
        connection: &mut Connection,
        scene: &mut String,
        method: &str,
        parameters: Value,
    ) -> Result<Value> {
        let call = diorama_workspace::commands::table().call(method, parameters)?;
        let result = if let Some(ending) = connection.take_ending() {
            let is_its = |(client, _): &mut (Weak<()>, _)| client.ptr_eq(&connection.life());
            for (_, job) in self.live.jobs.extract_if(.., is_its) {
                self.status.jobs.retain(|other| !Arc::ptr_eq(other, &job));
            }
            self.workspace.end_in(scene, call.access, ending)?
        } else if connection.can_wait() {
            self.workspace.progress = Default::default();
            let started = self.workspace.start_in(scene, call);
            let progress = std::mem::take(&mut self.workspace.progress);
            match started? {
                Started::Done(result) => result,
                Started::Slow(work) => {
                    connection.wait_for(work, progress.clone());
                    let job = Arc::new(Job { title: title_of(method), progress: Some(progress) });
                    self.status.jobs.push(job.clone());
                    self.live.jobs.push((connection.life(), job));
                    return Ok(Value::Null);
                }
            }
        } else {
            self.workspace.run_in(scene, call)?
        };
        match method {
            "play.start" => (self.view.is_paused, self.live.stepper) = (true, Some(connection.life())),
            "play.step" => (self.view.is_paused, self.live.stepper) = (true, None),
            _ if method.starts_with("config.") => self.read_project_settings(),
            _ => {}
        }
        (self.status.is_last_action_stale, self.status.asset) = (true, None);
        Ok(result)
    }
}

fn title_of(method: &str) -> String {
    match method {
        "navigation.bake" => tr!("Baking navigation"),
        _ if method.contains("import") => tr!("Importing"),
        _ => tr!("Exporting"),
    }
}
