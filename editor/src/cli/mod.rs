//! The command line. `docs/command-line.md` is its manual.

mod catalog;
mod doctor;
mod examples;
mod flags;
mod mcp;
mod print;
mod progress;
mod replay;
mod scene_files;
mod target;

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read},
    path::{Path, PathBuf},
    process::ExitCode,
};

pub use catalog::{Listed, commands};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use diorama_commands::{CommandError, ErrorKind, Result};
use diorama_project::{FileError, Project, read_text};
use diorama_workspace::{
    SavedPrefabs, SettingsFile, TEMPLATES,
    commands::{config, mod_files},
    create_project, user_folder,
};
use serde_json::Value;

use self::target::Wanted;
use crate::{desktop, manual};

pub fn main() -> ExitCode {
    if let Some(code) = diorama_import::assimp::serve_if_asked() {
        return code;
    }
    let outcome = match command().try_get_matches() {
        Ok(matches) => run(&matches),
        Err(error) => {
            // A misspelt group is taken for PROJECT, so clap blames the verb after it.
            let lenient = command().ignore_errors(true).try_get_matches().ok().filter(|_| error.use_stderr());
            lenient.map_or(Ok(()), |matches| check_first_word(&matches)).map(|()| error.exit())
        }
    };
    match outcome {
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
                .help("The scene to work on; else the open editor's front one, or the main scene"),
        ))
        .arg(global(
            Arg::new("wait")
                .long("wait")
                .value_name("SECONDS")
                .value_parser(value_parser!(u32))
                .help("How long to wait for another writer [default: 30]"),
        ))
        .arg(switch("json", "Print the result as JSON"))
        .arg(switch("trust", "Let this run compile and load native scripts and mods"))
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
        .subcommand(doctor::command())
        .subcommand(replay::command())
        .subcommands(scene_files::commands())
        .subcommand(flags::alias("run", "edit.run"))
        .subcommand(Command::new("schema").about("Print every command and component as JSON Schema"))
        .subcommand(
            Command::new("mcp")
                .about("Serve the commands over the Model Context Protocol, on standard input and output"),
        )
        .subcommand(
            Command::new("completions")
                .about("Print the script that completes diorama in a shell")
                .arg(Arg::new("SHELL").value_parser(value_parser!(Shell)).required(true)),
        )
        .subcommand(
            Command::new("manual")
                .about("Open the manual in a browser")
                .arg(path_argument("DIR", "Write its pages into this folder instead"))
                .arg(
                    Arg::new("man").long("man").action(ArgAction::SetTrue).help("Print the man page instead"),
                ),
        )
        .mut_subcommands(examples::add_to_own)
        .subcommands(flags::groups())
        .after_help(examples::OVERALL)
}

fn check_first_word(matches: &ArgMatches) -> Result<()> {
    let project = matches.get_one::<PathBuf>("PROJECT");
    let Some(word) = project.filter(|it| it.components().count() == 1 && !it.exists()) else { return Ok(()) };
    let (word, command) = (word.to_string_lossy(), command());
    let hint = diorama_scene::suggest(&word, command.get_subcommands().map(Command::get_name));
    Err(usage(format!("there is no command or project \"{word}\"{hint}")))
}

/// `Ok(false)` is a failure that has already been reported.
fn run(matches: &ArgMatches) -> Result<bool> {
    let as_json = matches.get_flag("json");
    let project = matches.get_one::<PathBuf>("PROJECT");
    check_first_word(matches)?;
    let Some((name, inner)) = matches.subcommand() else {
        let project = project.or(matches.get_one("project-folder"));
        return crate::window::open(
            project.cloned(),
            matches.get_one("scene").cloned(),
            matches.get_flag("trust"),
        )
        .map(|()| true);
    };
    if let Some(project) = project {
        let project = project.display();
        return Err(usage(format!(
            "a command takes its project as an option: diorama -C {project} {name} …"
        )));
    }
    let wanted = Wanted::of(matches);
    match (name, inner.subcommand()) {
        ("new", _) => {
            let project = create_project(
                required_path(inner, "DIR"),
                inner.get_one::<String>("template").map_or("", String::as_str),
            )?;
            print::result(&serde_json::json!({ "path": project.root().to_string_lossy() }), as_json);
            Ok(true)
        }
        ("batch", _) => {
            let input = BufReader::new(requests(inner.get_one("FILE"))?);
            wanted.open()?.batch(input)
        }
        ("check", _) => {
            let report = wanted.request("project.check", Value::Null)?;
            print::report(&report, as_json);
            Ok(report["errors"] == 0)
        }
        ("run", _) => run_command(&wanted, flags::request("edit", "run", inner)?, as_json),
        ("doctor", _) => doctor::run(&wanted, as_json),
        ("replay", _) => replay::run(&wanted, inner, as_json),
        ("mcp", _) => mcp::serve(wanted).map(|()| true),
        ("schema", _) => {
            print::to_stdout(&diorama_scene::json::to_text(&catalog::schema()));
            Ok(true)
        }
        ("manual", _) => {
            match inner.get_one::<PathBuf>("DIR") {
                _ if inner.get_flag("man") => {
                    drop(clap_mangen::Man::new(command()).render(&mut io::stdout()))
                }
                Some(folder) => manual::write(folder)?,
                None => desktop::open(&manual::write_to_cache()?.join("index.html"))
                    .map_err(diorama_commands::refuse)?,
            }
            Ok(true)
        }
        ("completions", _) => {
            let (shell, mut script) =
                (*inner.get_one::<Shell>("SHELL").expect("clap requires it"), Vec::new());
            clap_complete::generate(shell, &mut command(), "diorama", &mut script);
            print::to_stdout(&String::from_utf8_lossy(&script));
            Ok(true)
        }
        (group, Some((verb, given))) => run_command(&wanted, flags::request(group, verb, given)?, as_json),
        (name, None) => {
            let project = wanted.folder.and_then(|folder| Project::open(&folder).ok());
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

/// The requests of a batch.
fn requests(file: Option<&PathBuf>) -> Result<Box<dyn Read + Send>> {
    let Some(file) = file.filter(|file| file.as_os_str() != "-") else { return Ok(Box::new(io::stdin())) };
    match read_text(file) {
        Ok(text) => {
            let bytes = text.len();
            Ok(Box::new(progress::reading(Cursor::new(text), bytes)))
        }
        Err(error) if file.is_dir() => Err(error.into()),
        // A named pipe is answered as it comes, and a line that is not text fails alone.
        Err(_) => Ok(Box::new(File::open(file).map_err(|error| FileError::io(file, "read it", &error))?)),
    }
}

fn run_command(wanted: &Wanted, (method, parameters): (String, Value), as_json: bool) -> Result<bool> {
    catalog::check(&method, &parameters)?;
    let result = match config::run_without_project(&method, &parameters) {
        Some(result) => {
            let warnings = SettingsFile::of_user(&user_folder()).warnings();
            warnings.iter().for_each(|warning| print::to_stderr(&format!("warning: {warning}")));
            result?
        }
        None => {
            let alone = wanted
                .folder
                .is_none()
                .then(|| mod_files::run_without_project(&method, &parameters, wanted.trusts));
            alone.flatten().unwrap_or_else(|| wanted.request(&method, parameters))?
        }
    };
    print::result(&result, as_json);
    Ok(true)
}
