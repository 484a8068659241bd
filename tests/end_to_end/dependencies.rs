//! What the programs are built from.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

use crate::support::{Run, files_under, repository};

/// None of these asks anything of a game's own code or art.
const ALLOWED: &str = "0BSD Apache-2.0 BSD-2-Clause BSD-3-Clause BSL-1.0 CC0-1.0 ISC LLVM-exception MIT MIT-0 MPL-2.0 \
    OFL-1.1 Ubuntu-font-1.0 Unicode-3.0 Unlicense Zlib";

/// These name a file in place of a licence.
const WITH_BSD_FILES: [&str; 2] = ["russimp", "russimp-sys"];

fn packages() -> Vec<Value> {
    let arguments = ["metadata", "--format-version", "1", "--offline", "--filter-platform", "host-tuple"];
    let mut metadata =
        Run::of(Command::new(env!("CARGO")).current_dir(repository()).args(arguments)).succeeds().json();
    serde_json::from_value(metadata["packages"].take()).unwrap()
}

fn is_allowed(expression: &str) -> bool {
    let is_known =
        |choice: &str| choice.split(" WITH ").all(|name| ALLOWED.split(' ').any(|it| it == name.trim()));
    let plain = expression.replace(['(', ')'], "").replace('/', " OR ");
    plain.split(" AND ").all(|part| part.split(" OR ").any(is_known))
}

#[test]
fn every_dependency_has_a_licence_that_a_game_can_ship_under() {
    assert!(is_allowed("GPL-2.0 OR MIT") && !is_allowed("(MIT OR Zlib) AND GPL-3.0") && !is_allowed(""));
    let is_refused = |it: &&Value| {
        let is_read = WITH_BSD_FILES.iter().any(|name| it["name"] == *name);
        !it["source"].is_null() && !is_read && !is_allowed(it["license"].as_str().unwrap_or_default())
    };
    let refused: Vec<_> =
        packages().iter().filter(is_refused).map(|it| format!("{} {}", it["name"], it["license"])).collect();
    assert_eq!(refused, [""; 0]);
}

#[test]
fn every_crate_uses_each_of_its_dependencies() {
    let mut unused = Vec::new();
    let packages = packages();
    for package in packages.iter().filter(|it| it["source"].is_null()) {
        let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
        let sources = files_under(folder).into_iter().filter(|file| file.ends_with(".rs"));
        let text: String = sources.map(|file| fs::read_to_string(folder.join(file)).unwrap()).collect();
        for dependency in package["dependencies"].as_array().unwrap() {
            let found = packages.iter().find(|it| it["name"] == dependency["name"]);
            let library = found.map_or(&dependency["name"], |it| &it["targets"][0]["name"]);
            let name = dependency["rename"].as_str().or(library.as_str()).unwrap().replace('-', "_");
            if !["::", ";", " as "].iter().any(|after| text.contains(&format!("{name}{after}"))) {
                unused.push(format!("{} {name}", package["name"]));
            }
        }
    }
    assert_eq!(unused, [""; 0]);
}
