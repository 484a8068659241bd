//! Collects the licences of what a program is built from. Its build script calls [`write`].

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

const FILE_NAMES: [&str; 7] = ["license", "licence", "copying", "copyright", "notice", "ofl", "unlicense"];
/// Deep enough for the C libraries and the fonts that crates carry.
const DEPTH: usize = 3;

/// Writes `notices.txt` into `OUT_DIR`. Export finds it in a runtime by its first line.
pub fn write() -> Result<(), Box<dyn Error>> {
    let (program, mut cargo) = (env::var("CARGO_PKG_NAME")?, Command::new(env::var("CARGO")?));
    cargo.args(["metadata", "--format-version", "1", "--locked", "--filter-platform", &env::var("TARGET")?]);
    let metadata: Value = serde_json::from_slice(&cargo.stderr(Stdio::inherit()).output()?.stdout)?;
    println!("cargo::rerun-if-changed={}/Cargo.lock", text(&metadata["workspace_root"]));

    let mut notices = format!("Third-party software in {program}\n\n");
    notices += "The source of each part is published under the name and version given here.\n\n";
    let mut users_of = BTreeMap::<String, BTreeSet<&str>>::new();
    for package in linked(&metadata, &program) {
        let [name, version, license, address] =
            ["name", "version", "license", "repository"].map(|key| text(&package[key]));
        writeln!(notices, "{}", format!("{name} {version}  {license}  {address}").trim_end())?;
        for file in licence_files(Path::new(text(&package["manifest_path"])).with_file_name(""), DEPTH) {
            let licence = String::from_utf8_lossy(&fs::read(file)?).replace(['\r', '\0'], "");
            users_of.entry(licence.trim().to_owned()).or_default().insert(name);
        }
    }
    let mut licences: Vec<_> =
        users_of.into_iter().map(|(licence, users)| (Vec::from_iter(users), licence)).collect();
    licences.sort();
    for (users, licence) in licences {
        write!(notices, "\n{}\nFor {}:\n\n{licence}\n", "=".repeat(80), users.join(", "))?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("notices.txt"), notices)?)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The packages from outside the workspace whose code can end up in the program, by name.
fn linked<'a>(metadata: &'a Value, program: &str) -> Vec<&'a Value> {
    let by_id = |list: &'a Value| items(list).map(|it| (text(&it["id"]), it)).collect::<BTreeMap<_, _>>();
    let (packages, nodes) = (by_id(&metadata["packages"]), by_id(&metadata["resolve"]["nodes"]));
    let mut waiting: Vec<&str> =
        packages.iter().filter(|(_, it)| it["name"] == program).map(|(id, _)| *id).collect();
    let mut found = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        let is_macro = items(&packages[id]["targets"]).any(|target| target["kind"][0] == "proc-macro");
        if !is_macro && found.insert(id) {
            // A build dependency named so holds the source of a C library.
            let is_linked = |it: &&Value| {
                text(&it["name"]).ends_with("_src") || items(&it["dep_kinds"]).any(|it| it["kind"].is_null())
            };
            waiting.extend(items(&nodes[id]["deps"]).filter(is_linked).map(|it| text(&it["pkg"])));
        }
    }
    let mut linked: Vec<&Value> =
        found.into_iter().map(|id| packages[id]).filter(|it| !it["source"].is_null()).collect();
    linked.sort_by_key(|package| text(&package["name"]));
    linked
}

fn licence_files(folder: PathBuf, depth: usize) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .flat_map(|entry| match entry.file_name().to_string_lossy().to_lowercase() {
            name if entry.path().is_dir() && depth > 1 && !name.starts_with("test") => {
                licence_files(entry.path(), depth - 1)
            }
            name if entry.path().is_file()
                && !name.ends_with(".rs")
                && FILE_NAMES.iter().any(|it| name.contains(it)) =>
            {
                vec![entry.path()]
            }
            _ => Vec::new(),
        })
        .collect()
}
