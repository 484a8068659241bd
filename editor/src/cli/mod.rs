//! The command line. `docs/command-line.md` is its manual.

mod flags;
mod print;
mod scene_files;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Cursor},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use diorama_commands::{CommandError, ErrorKind, Result, refuse};
use diorama_project::{FileError, Project, SETTINGS_FILE, read_text};
use diorama_workspace::{
    Call, DEFAULT_WAIT, Role, SavedPrefabs, SettingsFile, TEMPLATES, Workspace,
    commands::{config, project::Check, table},
    create_project, rpc, user_folder,
};
use serde_json::Value;

pub fn main() -> ExitCode {
    if let Some(code) = diorama_import::assimp::serve_if_asked() {
        return code;
    }
    let matches = command().get_matches();
    match run(&matches) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            print::to_stderr(&format!("error: {error}"));
            ExitCode::from(if error.kind == ErrorKind::Refused { 1 } else { 2 })
        }
    }
}

fn path_argument(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).value_parser(value_parser!(PathBuf)).help(help)
}

fn command() -> Command {
    let global = |argument: Arg| argument.global(true).help_heading("Global options");
    let switch = |name: &'static str, help: &'static str| {
        global(Arg::new(name).long(name).action(ArgAction::SetTrue).help(help))
    };
    let templates = TEMPLATES
        .iter()
        .map(|template| clap::builder::PossibleValue::new(template.name).help(template.description));
    Command::new("diorama")
        .version(env!("CARGO_PKG_VERSION"))
        .about(
            "A 3D level editor whose levels behave like source code. With no command, it opens the editor.",
        )
        .arg(path_argument("PROJECT", "The project to open in the editor"))
        .arg(global(
            path_argument(
                "project-folder",
                "The project; else the nearest folder upward with a project.json",
            )
            .short('C')
            .value_name("PROJECT"),
        ))
        .arg(global(
            Arg::new("scene")
                .long("scene")
                .value_name("PATH")
                .help("The scene to work on; else the project's main scene"),
        ))
        .arg(global(
            Arg::new("wait")
                .long("wait")
                .value_name("SECONDS")
                .value_parser(value_parser!(u32))
                .help("How long to wait for another writer [default: 30]"),
        ))
        .arg(switch("json", "Print the result as JSON"))
        .arg(switch("trust", "Let this run load the project's native code").hide(true))
        .subcommand(
            Command::new("new")
                .about("Create a project")
                .arg(path_argument("DIR", "The folder to make a project of").required(true))
                .arg(
                    Arg::new("template")
                        .long("template")
                        .value_name("NAME")
                        .value_parser(templates.collect::<Vec<_>>())
                        .default_value("empty"),
                ),
        )
        .subcommand(
            Command::new("batch")
                .about("Run JSON-RPC requests, one a line")
                .arg(path_argument("FILE", "The requests; else standard input")),
        )
        .subcommand(Command::new("check").about("Report what is broken in the project; exit 1 on an error"))
        .subcommands(scene_files::commands())
        .subcommands(flags::groups(table()))
}

/// `Ok(false)` is a failure that has already been reported.
fn run(matches: &ArgMatches) -> Result<bool> {
    let as_json = matches.get_flag("json");
    let project = matches.get_one::<PathBuf>("PROJECT");
    if let Some(word) = project.filter(|it| it.components().count() == 1 && !it.exists()) {
        let (word, command) = (word.to_string_lossy(), command());
        let hint = diorama_scene::suggest(&word, command.get_subcommands().map(Command::get_name));
        return Err(usage(format!("there is no command or project \"{word}\"{hint}")));
    }
    let Some((name, inner)) = matches.subcommand() else {
        let project = project.or(matches.get_one("project-folder"));
        return crate::window::open(project.cloned(), matches.get_one("scene").cloned()).map(|()| true);
    };
    if let Some(project) = project {
        let project = project.display();
        return Err(usage(format!(
            "a command takes its project as an option: diorama -C {project} {name} …"
        )));
    }
    match (name, inner.subcommand()) {
        ("new", _) => {
            let project = create_project(
                required_path(inner, "DIR"),
                inner.get_one::<String>("template").map_or("", String::as_str),
            )?;
            print::result(&serde_json::json!({ "path": project.root().to_string_lossy() }), as_json);
            Ok(true)
        }
        ("batch", _) => batch(matches, inner.get_one("FILE")),
        ("check", _) => {
            let report = open(matches)?.run(Call::new(Check {}))?;
            print::report(&report, as_json);
            Ok(report["errors"] == 0)
        }
        (group, Some((verb, given))) => {
            let (method, parameters) = flags::request(table(), group, verb, given)?;
            let call = table().call(&method, parameters.clone())?;
            let result = match config::run_without_project(&method, &parameters) {
                Some(result) => {
                    let warnings = SettingsFile::of_user(&user_folder()).warnings();
                    warnings.iter().for_each(|warning| print::to_stderr(&format!("warning: {warning}")));
                    result?
                }
                None => run_once(matches, call)?,
            };
            print::result(&result, as_json);
            Ok(true)
        }
        (name, None) => {
            let project = project_folder(matches).and_then(|folder| Project::open(&folder).ok());
            scene_files::run(name, inner, SavedPrefabs::of(project), as_json)
        }
    }
}

fn required_path<'a>(matches: &'a ArgMatches, name: &str) -> &'a Path {
    matches.get_one::<PathBuf>(name).expect("clap requires it")
}

fn usage(message: String) -> CommandError {
    CommandError { kind: ErrorKind::BadParameters, message }
}

fn project_folder(matches: &ArgMatches) -> Option<PathBuf> {
    let nearest = || Project::find(&std::env::current_dir().ok()?).map(Path::to_owned);
    matches.get_one("project-folder").cloned().or_else(nearest)
}

fn open(matches: &ArgMatches) -> Result<Workspace> {
    let folder = project_folder(matches).ok_or_else(|| {
        refuse(format!("there is no {SETTINGS_FILE} here or above: name a project with -C, or make one with `diorama new DIR`"))
    })?;
    let wait =
        matches.get_one::<u32>("wait").map_or(DEFAULT_WAIT, |&seconds| Duration::from_secs(seconds.into()));
    let mut workspace = Workspace::open(&folder, Role::Headless, wait)?;
    matches.get_one::<String>("scene").map_or(Ok(()), |scene| workspace.choose_scene(scene))?;
    Ok(workspace)
}

fn run_once(matches: &ArgMatches, call: Call) -> Result<Value> {
    let mut workspace = open(matches)?;
    let result = workspace.run(call);
    let saved = finish(workspace);
    result.and_then(|result| saved.map(|()| result))
}

fn batch(matches: &ArgMatches, file: Option<&PathBuf>) -> Result<bool> {
    let input: Box<dyn BufRead> = match file.filter(|file| file.as_os_str() != "-") {
        Some(file) => match read_text(file) {
            Ok(text) => Box::new(Cursor::new(text)),
            Err(error) if file.is_dir() => return Err(error.into()),
            // A named pipe is answered as it comes, and a line that is not text fails alone.
            Err(_) => Box::new(BufReader::new(
                File::open(file).map_err(|error| FileError::io(file, "read it", &error))?,
            )),
        },
        None => Box::new(io::stdin().lock()),
    };
    let mut workspace = open(matches)?;
    let served = rpc::serve(&mut workspace, input, io::stdout().lock(), print::new_events);
    finish(workspace)?;
    served.map(|failures| failures == 0).map_err(|error| refuse(format!("the batch was cut short: {error}")))
}

fn finish(mut workspace: Workspace) -> Result<()> {
    let saved = workspace.save_changed();
    print::new_events(&mut workspace);
    // The process is about to end, and freeing a large scene piece by piece would only delay that.
    std::mem::forget(workspace);
    saved.map_err(|error| {
        refuse(format!("{error}. The edits are kept, and the next command will try to save them again"))
    })
}
