//! New projects.

use std::path::Path;

use diorama_commands::{Result, refuse};
use diorama_project::{Project, Settings};

use crate::commands::git::write_git_files;

pub struct Template {
    pub name: &'static str,
    pub description: &'static str,
    main_scene: &'static str,
    /// Its other files, each with its path in the project.
    files: &'static [(&'static str, &'static str)],
}

pub const TEMPLATES: &[Template] = &[
    Template {
        name: "starter",
        description: "A floor, a sun, a camera and a crate that falls when you press Play.",
        main_scene: include_str!("../../../assets/templates/starter/main.scene.json"),
        files: &[],
    },
    Template {
        name: "empty",
        description: "One scene with no objects.",
        main_scene: include_str!("../../../assets/templates/empty/main.scene.json"),
        files: &[],
    },
    Template {
        name: "first-person",
        description: "A yard to walk around, with steps, crates, a lift and gems to find.",
        main_scene: include_str!("../../../assets/templates/first-person/main.scene.json"),
        files: &[
            ("scripts/lift.luau", include_str!("../../../assets/templates/first-person/lift.luau")),
            ("scripts/pickup.luau", include_str!("../../../assets/templates/first-person/pickup.luau")),
        ],
    },
];

/// Makes `folder` a project. It may exist already, and nothing in it is overwritten.
pub fn create_project(folder: &Path, template: &str) -> Result<Project> {
    let Some(template) = TEMPLATES.iter().find(|known| known.name == template) else {
        let hint = diorama_scene::suggest(template, TEMPLATES.iter().map(|known| known.name));
        return Err(refuse(format!("there is no template \"{template}\"{hint}")));
    };
    let main_scene = Settings::default().main_scene;
    let files = [(&*main_scene, template.main_scene)].into_iter().chain(template.files.iter().copied());
    let project =
        Project::create(folder, &files.map(|(path, text)| (path, text.to_owned())).collect::<Vec<_>>())?;
    write_git_files(&project)?;
    Ok(project)
}
