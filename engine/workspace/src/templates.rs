//! New projects.

use std::path::Path;

use diorama_commands::{Result, refuse};
use diorama_project::{Project, Settings, write_atomically};

use crate::{SettingsChange, SettingsFile, commands::git::write_git_files};

pub struct Template {
    pub name: &'static str,
    pub description: &'static str,
    main_scene: &'static str,
    /// Its other files, each with its path in the project.
    files: &'static [(&'static str, &'static str)],
    binaries: &'static [(&'static str, &'static [u8])],
    /// Keys of `project.json`, each with its value as JSON.
    settings: &'static [(&'static str, &'static str)],
    /// Files that other templates have too.
    shared: &'static [(&'static str, &'static str)],
}

const WITH_MENUS: &[(&str, &str)] =
    &[("input.pause", r#"["escape", "pad_start"]"#), ("export.start_scene", r#""scenes/title.scene.json""#)];
const PAUSE_MENU: (&str, &str) =
    ("scenes/pause.scene.json", include_str!("../../../assets/templates/menus/pause.scene.json"));
const TALLY: (&str, &str) =
    ("scripts/tally.luau", include_str!("../../../assets/templates/menus/tally.luau"));

/// Files of a template, which lie in its folder as they do in a project.
macro_rules! files_of {
    ($folder:literal, $include:ident: $($path:literal),*) => {
        &[$(($path, $include!(concat!("../../../assets/templates/", $folder, "/", $path)))),*]
    };
}

pub const TEMPLATES: &[Template] = &[
    Template {
        name: "starter",
        description: "A floor, a sun, a camera and a crate that falls when you press Play.",
        main_scene: include_str!("../../../assets/templates/starter/main.scene.json"),
        files: &[],
        binaries: &[],
        settings: &[],
        shared: &[],
    },
    Template {
        name: "empty",
        description: "One scene with no objects.",
        main_scene: include_str!("../../../assets/templates/empty/main.scene.json"),
        files: &[],
        binaries: &[],
        settings: &[],
        shared: &[],
    },
    Template {
        name: "first-person",
        description: "A yard to walk around, with steps, crates, a lift and gems to find.",
        main_scene: include_str!("../../../assets/templates/first-person/main.scene.json"),
        files: &[
            (
                "scenes/title.scene.json",
                include_str!("../../../assets/templates/first-person/title.scene.json"),
            ),
            ("scripts/lift.luau", include_str!("../../../assets/templates/first-person/lift.luau")),
            ("scripts/pickup.luau", include_str!("../../../assets/templates/first-person/pickup.luau")),
        ],
        binaries: &[],
        settings: WITH_MENUS,
        shared: &[PAUSE_MENU, TALLY],
    },
    Template {
        name: "platformer",
        description: "Floating islands with an animated character, coins, a lift and a flag.",
        main_scene: include_str!("../../../assets/templates/platformer/scenes/main.scene.json"),
        files: files_of!["platformer", include_str:
            "assets/hero.states.json",
            "assets/lift.clip.json",
            "assets/spin.clip.json",
            "prefabs/coin.prefab.json",
            "scenes/title.scene.json",
            "scripts/hero.luau"
        ],
        binaries: files_of!["platformer", include_bytes:
            "assets/blossom.glb",
            "assets/cloud.glb",
            "assets/coin.glb",
            "assets/coin.wav",
            "assets/flag.glb",
            "assets/hero.glb",
            "assets/island.glb",
            "assets/lift.glb",
            "assets/tree.glb"
        ],
        settings: WITH_MENUS,
        shared: &[PAUSE_MENU, TALLY],
    },
    Template {
        name: "sidescroller",
        description: "A 2D level of tiles to run and jump through, with coins, a flag and distant hills.",
        main_scene: include_str!("../../../assets/templates/sidescroller/scenes/main.scene.json"),
        files: files_of!["sidescroller", include_str:
            "assets/coin.sheet.json",
            "assets/flag.sheet.json",
            "assets/hero.sheet.json",
            "assets/tiles.sheet.json",
            "prefabs/coin.prefab.json",
            "scenes/main.scene.bulk/side-8.tiles.0.-1.bulk",
            "scenes/main.scene.bulk/side-9.tiles.-1.-1.bulk",
            "scenes/main.scene.bulk/side-9.tiles.-1.0.bulk",
            "scenes/main.scene.bulk/side-9.tiles.0.-1.bulk",
            "scenes/main.scene.bulk/side-9.tiles.0.0.bulk",
            "scenes/title.scene.json",
            "scripts/hero.luau",
            "scripts/pickup.luau",
            "scripts/score.luau"
        ],
        binaries: files_of!["sidescroller", include_bytes:
            "assets/clouds.png",
            "assets/coin.png",
            "assets/flag.png",
            "assets/hero.png",
            "assets/hills.png",
            "assets/mountains.png",
            "assets/sky.png",
            "assets/tiles.png"
        ],
        settings: WITH_MENUS,
        shared: &[PAUSE_MENU],
    },
    Template {
        name: "card-duel",
        description: "A card game in turns, for two players or against a boss, with an interface in HTML.",
        main_scene: include_str!("../../../assets/templates/card-duel/scenes/main.scene.json"),
        files: files_of!["card-duel", include_str:
            "assets/cards.png.import.json",
            "assets/cards.sheet.json",
            "prefabs/cactus.prefab.json",
            "prefabs/dragon.prefab.json",
            "prefabs/imp.prefab.json",
            "prefabs/knight.prefab.json",
            "prefabs/owl.prefab.json",
            "prefabs/wolf.prefab.json",
            "scenes/pause.scene.json",
            "scripts/arrange.luau",
            "scripts/card.luau",
            "scripts/duel.luau",
            "scripts/hud.luau",
            "scripts/view.luau",
            "ui/hud.css",
            "ui/hud.html",
            "ui/hud.js",
            "ui/hud.sample.json"
        ],
        binaries: files_of!["card-duel", include_bytes: "assets/cards.png"],
        settings: &[("input.pause", r#"["escape", "pad_start"]"#), ("input.grab", r#"["mouse_left"]"#)],
        shared: &[],
    },
];

/// Makes `folder` a project. It may exist already, and nothing in it is overwritten.
pub fn create_project(folder: &Path, template: &str) -> Result<Project> {
    let Some(template) = TEMPLATES.iter().find(|known| known.name == template) else {
        let hint = diorama_scene::suggest(template, TEMPLATES.iter().map(|known| known.name));
        return Err(refuse(format!("there is no template \"{template}\"{hint}")));
    };
    let main_scene = Settings::default().main_scene;
    let files = [(&*main_scene, template.main_scene)]
        .into_iter()
        .chain(template.files.iter().chain(template.shared).copied());
    let project =
        Project::create(folder, &files.map(|(path, text)| (path, text.to_owned())).collect::<Vec<_>>())?;
    for (path, bytes) in template.binaries.iter().filter(|(path, _)| !folder.join(path).exists()) {
        write_atomically(&folder.join(path), bytes)?;
    }
    for (key, value) in template.settings {
        let value = serde_json::from_str(value).map_err(refuse)?;
        SettingsFile::of_project(&project).change(SettingsChange::Set((*key).to_owned(), value))?;
    }
    write_git_files(&project)?;
    Ok(Project::open(folder)?)
}
