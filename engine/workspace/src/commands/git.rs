//! Teaching git to merge and show scenes, and asking it for their earlier versions.

use std::process::{Command as Process, Stdio};

use diorama_project::{FileError, Project, decode_text, read_text_if_present, write_atomically};

use super::prelude::*;

pub(super) fn register(table: &mut Table) {
    table.add::<Setup>();
}

const GIT_FILES: [(&str, &[&str]); 2] = [
    (
        ".gitattributes",
        &[
            "*.scene.json merge=diorama diff=diorama text eol=lf",
            "*.prefab.json merge=diorama diff=diorama text eol=lf",
            "*.bulk merge=diorama text eol=lf",
        ],
    ),
    (".gitignore", &["/.diorama/", ".diorama-*.tmp"]),
];

/// Adds the lines that a project needs to `.gitattributes` and `.gitignore`, keeping what they hold.
pub(crate) fn write_git_files(project: &Project) -> Result<()> {
    for (name, wanted) in GIT_FILES {
        let file = project.root().join(name);
        let mut text = read_text_if_present(&file)?.unwrap_or_default();
        let missing: Vec<&str> =
            wanted.iter().copied().filter(|line| !text.lines().any(|had| had.trim() == *line)).collect();
        if !missing.is_empty() {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            write_atomically(&file, (text + &missing.join("\n") + "\n").as_bytes())?;
        }
    }
    Ok(())
}

fn git(project: &Project, arguments: &[&str]) -> Result<Vec<u8>> {
    let output =
        Process::new("git").current_dir(project.root()).args(arguments).stdin(Stdio::null()).output();
    let output = output
        .map_err(|error| refuse(format!("cannot run git: {error}. Install it, and put it on the PATH")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(refuse(format!(
        "git: {}",
        String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ")
    )))
}

/// The project's file `path` as it was at `revision`.
pub(super) fn text_at(project: &Project, revision: &str, path: &str) -> Result<String> {
    let name = format!("{revision}:./{path}");
    let bytes = git(project, &["cat-file", "blob", "--end-of-options", &name])?;
    Ok(decode_text(bytes).map_err(|cause| FileError::new(name, cause))?)
}

/// The name and text of each file that the project's `folder` had at `revision`.
pub(super) fn folder_at(project: &Project, revision: &str, folder: &str) -> Result<Vec<(String, String)>> {
    let inside = format!("./{folder}/");
    let listed = git(
        project,
        &["--literal-pathspecs", "ls-tree", "-z", "--name-only", "--end-of-options", revision, &inside],
    )?;
    let read =
        |path: &str| Ok((diorama_assets::paths::name_of(path).to_owned(), text_at(project, revision, path)?));
    String::from_utf8_lossy(&listed).split_terminator('\0').map(read).collect()
}

/// Whether the project is in a git repository that has not been told how to merge scenes.
pub fn needs_setup(project: &Project) -> bool {
    git(project, &["rev-parse", "--git-dir"]).is_ok()
        && git(project, &["config", "--get", "merge.diorama.driver"]).is_err()
}

/// The latest commits that changed the project's file `path`, each as a short hash and its subject.
pub fn recent_commits(project: &Project, path: &str) -> Vec<(String, String)> {
    let log = git(project, &["--literal-pathspecs", "log", "-n", "12", "--format=%h %s", "--", path])
        .unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    log.lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(hash, subject)| (hash.into(), subject.into()))
        .collect()
}

/// Make git merge and show scenes by object and field, in this clone of the project.
#[derive(Deserialize, JsonSchema)]
pub struct Setup {}

impl Command<Workspace> for Setup {
    const NAME: &'static str = "git.setup";
    // It touches no scene, so it need not wait for an editor to close.
    const ACCESS: Access = Access::Read;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let project = &workspace.project;
        git(project, &["rev-parse", "--git-dir"]).map_err(|error| {
            refuse(format!("{error}. Run git init in {} first", project.root().display()))
        })?;
        let program = std::env::current_exe()
            .map_err(|error| refuse(format!("cannot find this program's path: {error}")))?;
        // Git runs both through a POSIX shell on every system, and expands % only in the merge driver.
        let program = format!("'{}'", program.to_string_lossy().replace('\'', r"'\''"));
        for (key, value) in [
            ("merge.diorama.name", "Diorama scenes, by object and field".to_owned()),
            ("merge.diorama.driver", format!("{} merge %O %A %B --name %P", program.replace('%', "%%"))),
            ("diff.diorama.textconv", format!("{program} outline")),
        ] {
            git(project, &["config", "--local", key, &value])?;
        }
        write_git_files(project).map(|()| Done {})
    }
}
