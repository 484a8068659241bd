//! Trust, compilers, and the builds of scripts in Rust, C++ and Java.

use std::path::PathBuf;

use diorama_native::Language;
use diorama_toolchains::Compilers;

use super::prelude::*;
use crate::{
    ScriptState,
    native::{compilers_of, trust},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Trust>().add::<List>().add::<Find>().add::<Build>().add::<Retry>();
}

/// Let this project's native scripts and mods be compiled and run. They can do all that you can.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Trust {
    /// Take the trust back.
    pub revoke: bool,
    /// Only until the editor closes the project, or this run ends.
    pub once: bool,
}

impl Command<Workspace> for Trust {
    const NAME: &'static str = "project.trust";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        if !self.once || self.revoke {
            trust::set(&workspace.native.user_folder, workspace.project.root(), !self.revoke)?;
        }
        workspace.native.is_trusted_once = self.once && !self.revoke;
        workspace.native.trusts_everything &= !self.revoke;
        workspace.read_trust();
        workspace.note_new_scripts();
        workspace.follow_mods();
        Ok(Done {})
    }
}

/// Show the compilers that were found, what to install, and the state of each native script.
#[derive(Deserialize, JsonSchema)]
pub struct List {}

#[derive(Serialize)]
pub struct Report {
    toolchains: Vec<Found>,
    scripts: Vec<Listed>,
}

#[derive(Serialize)]
struct Found {
    language: &'static str,
    version: Option<String>,
    program: Option<PathBuf>,
    found_by: Option<String>,
    /// What to install or to change.
    problem: Option<String>,
}

#[derive(Serialize)]
struct Listed {
    path: String,
    state: ScriptState,
    problem: Option<String>,
}

impl Report {
    /// For when there is no project.
    pub fn of_user() -> Report {
        Report::of(&compilers_of(&crate::user_folder()), Vec::new())
    }

    fn of(compilers: &Compilers, scripts: Vec<Listed>) -> Report {
        let found = |language: Language| {
            let toolchain = compilers.toolchain(language);
            Found {
                language: language.name(),
                version: toolchain.ok().map(|it| it.version.clone()),
                program: toolchain.ok().map(|it| it.program.clone()),
                found_by: toolchain.ok().map(|it| it.origin.to_string()),
                problem: toolchain.err().cloned(),
            }
        };
        Report { toolchains: Language::ALL.map(found).into(), scripts }
    }
}

fn built_scripts(workspace: &mut Workspace) -> Vec<Listed> {
    workspace.files = None;
    workspace.request_builds();
    workspace.await_builds();
    let listed = workspace.native.scripts().into_iter().map(|(path, state)| Listed {
        path: path.into(),
        state,
        problem: workspace.native.problem(path, state),
    });
    listed.collect()
}

impl Command<Workspace> for List {
    const NAME: &'static str = "toolchain.list";
    const ACCESS: Access = Access::Read;
    type Output = Report;

    fn run(self, workspace: &mut Workspace) -> Result<Report> {
        workspace.native.forget_compilers();
        let scripts = built_scripts(workspace);
        Ok(Report::of(&workspace.native.compilers(), scripts))
    }
}

/// Look for the compilers again in the background, as after installing one.
#[derive(Deserialize, JsonSchema)]
pub struct Find {}

impl Command<Workspace> for Find {
    const NAME: &'static str = "toolchain.find";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.native.forget_compilers();
        workspace.read_trust();
        let (compilers, wake) = (workspace.native.compilers(), workspace.native.wake.clone());
        std::thread::spawn(move || {
            for language in Language::ALL {
                compilers.toolchain(language).ok();
                wake.iter().for_each(|wake| wake());
            }
        });
        workspace.note_new_scripts();
        Ok(Done {})
    }
}

/// Compile the project's scripts in Rust, C++ and Java, and wait for that. It is refused if one cannot run.
#[derive(Deserialize, JsonSchema)]
pub struct Build {}

#[derive(Serialize)]
pub struct Built {
    paths: Vec<String>,
}

impl Command<Workspace> for Build {
    const NAME: &'static str = "script.build";
    const ACCESS: Access = Access::Read;
    type Output = Built;

    fn run(self, workspace: &mut Workspace) -> Result<Built> {
        let scripts = built_scripts(workspace);
        let problems: Vec<&str> = scripts.iter().filter_map(|script| script.problem.as_deref()).collect();
        if !problems.is_empty() {
            return Err(refuse(problems.join("\n")));
        }
        Ok(Built { paths: scripts.into_iter().map(|script| script.path).collect() })
    }
}

/// Let a native script or mod run again, after it was held back for a crash.
#[derive(Deserialize, JsonSchema)]
pub struct Retry {
    /// The script's path or the mod's id; all that are held back if left out.
    pub path: Option<String>,
}

impl Command<Workspace> for Retry {
    const NAME: &'static str = "script.retry";
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        match (workspace.forgive_crashes(self.path.as_deref()), self.path) {
            (false, Some(path)) => Err(refuse(format!("{path} is not held back"))),
            _ => Ok(Done {}),
        }
    }
}
