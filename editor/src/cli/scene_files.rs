//! The commands that work on scene files and need no project: what git calls to merge and show them.

use std::{fs::File, io::Read, path::Path};

use clap::{Arg, ArgMatches, Command};
use diorama_commands::Result;
use diorama_merge::Side;
use diorama_project::{FileError, MAX_TEXT_BYTES, decode_text, read_text, write_atomically};
use diorama_scene::{
    Scene, bulk, json,
    text::{read_scene, write_scene},
};
use diorama_workspace::SavedPrefabs;

use super::{path_argument, print, required_path};

pub(super) fn commands() -> [Command; 3] {
    let file = |name, help| path_argument(name, help).required(true);
    [
        Command::new("merge")
            .about("Merge two versions of a scene by object and field; exit 1 on a conflict")
            .arg(file("BASE", "The version that both come from"))
            .arg(file("OURS", "Our version, which the result replaces"))
            .arg(file("THEIRS", "Their version"))
            .arg(Arg::new("name").long("name").value_name("PATH").help("What to call the scene in messages")),
        Command::new("diff")
            .about("List what changed between two scene files, by object and field")
            .args([file("OLD", "The earlier version"), file("NEW", "The later version")]),
        Command::new("outline")
            .about("Print a scene file as a line for each object and field, as git diff shows it")
            .arg(file("FILE", "A scene or prefab")),
    ]
}

pub(super) fn run(name: &str, given: &ArgMatches, mut prefabs: SavedPrefabs, as_json: bool) -> Result<bool> {
    let path = |name| required_path(given, name);
    match name {
        "merge" => {
            merge([path("BASE"), path("OURS"), path("THEIRS")], given.get_one("name"), prefabs, as_json)
        }
        "diff" => diff(path("OLD"), path("NEW"), prefabs, as_json).map(|()| true),
        _ => {
            // Git shows a file that cannot be read as it is, rather than failing the whole diff.
            let text = read_text(path("FILE"))?;
            print::to_stdout(&read_scene(&diorama_components::registry(), &text).map_or(
                text,
                |mut scene| {
                    prefabs.supply(&mut scene);
                    diorama_merge::listing(&scene)
                },
            ));
            Ok(true)
        }
    }
}

fn merge(
    [base, ours, theirs]: [&Path; 3],
    name: Option<&String>,
    mut prefabs: SavedPrefabs,
    as_json: bool,
) -> Result<bool> {
    let texts = [read_text(base)?, read_text(ours)?, read_text(theirs)?];
    if texts.iter().any(|text| bulk::is_region_file(text)) {
        return merge_regions(&texts, ours, name.map_or(ours, |name| Path::new(name)), as_json);
    }
    let merged = diorama_merge::merge(&diorama_components::registry(), &texts[0], &texts[1], &texts[2]);
    let mut merged = merged.map_err(|failure| {
        let (path, whose) = match failure.side {
            Side::Base => (base, "the common version"),
            Side::Ours => (ours, "our version"),
            Side::Theirs => (theirs, "their version"),
        };
        FileError::new(name.map_or(path.to_owned(), |name| format!("{name} ({whose})").into()), failure.error)
    })?;
    write_atomically(ours, merged.text.as_bytes())?;

    if !merged.conflicts.is_empty()
        && let Ok(mut scene) = read_scene(&diorama_components::registry(), &merged.text)
    {
        prefabs.supply(&mut scene);
        merged.conflicts = diorama_merge::conflicts(&scene);
    }
    if as_json {
        print::result(&serde_json::json!({ "conflicts": json::to_value(&merged.conflicts) }), true);
    }
    let name = name.cloned().unwrap_or_else(|| ours.display().to_string());
    for conflict in &merged.conflicts {
        print::to_stderr(format!("conflict in {name}: {conflict}").trim_end());
    }
    if !merged.conflicts.is_empty() {
        print::to_stderr(
            "The scene opens with our values. Choose in the editor's Conflicts panel, or with `diorama conflict resolve`.",
        );
    }
    Ok(merged.conflicts.is_empty())
}

/// Merges by cell and by instance. The common version is empty where both sides made the file.
fn merge_regions(texts: &[String; 3], out: &Path, name: &Path, as_json: bool) -> Result<bool> {
    let read = |text: &str| match text.is_empty() {
        true => Ok(bulk::Layer::default()),
        false => bulk::read_region(text, None).map_err(|error| FileError::new(name, error)),
    };
    let mut merged = read(&texts[1])?;
    let clashes = merged.take_in(&read(&texts[0])?, &read(&texts[2])?);
    write_atomically(out, bulk::write_region(&merged).as_bytes())?;
    if as_json {
        print::result(&serde_json::json!({ "clashes": clashes }), true);
    }
    if clashes > 0 {
        print::to_stderr(&format!(
            "conflict in {}: both sides changed {clashes} of the same cells or instances. Those have our values, and \
             all else is merged: `git add` keeps that, and `git checkout --theirs` takes their whole region.",
            name.display()
        ));
    }
    Ok(clashes == 0)
}

fn diff(old: &Path, new: &Path, mut prefabs: SavedPrefabs, as_json: bool) -> Result<()> {
    let (registry, supply) = (diorama_components::registry(), |scene: &mut _| prefabs.supply(scene));
    let diff = diorama_merge::diff_with_prefabs(&registry, &read_version(old)?, &read_version(new)?, supply);
    let diff = diff.map_err(|failure| {
        FileError::new(if failure.side == Side::Base { old } else { new }, failure.error)
    })?;
    if as_json {
        print::result(&json::to_value(&diff), true);
    } else {
        print::to_stdout(&diff.to_string());
    }
    Ok(())
}

/// Also reads a pipe, as in `<(git show HEAD:…)`, and the null device, which git gives for a file that is not there.
fn read_version(path: &Path) -> Result<String> {
    if !path.exists() || path.is_file() {
        return diorama_workspace::commands::compare::whole_text(path);
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_TEXT_BYTES).read_to_end(&mut bytes))
        .map_err(|error| FileError::io(path, "read it", &error))?;
    if bytes.is_empty() {
        return Ok(write_scene(&Scene::new(diorama_components::registry())));
    }
    Ok(decode_text(bytes).map_err(|cause| FileError::new(path, cause))?)
}
