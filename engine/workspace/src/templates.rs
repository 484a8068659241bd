//! New projects.

use std::path::Path;

use diorama_commands::{Result, refuse};
use diorama_project::{Project, Settings};

use crate::commands::git::write_git_files;

pub struct Template {
    pub name: &'static str,
    pub description: &'static str,
    main_scene: &'static str,
}

pub const TEMPLATES: &[Template] = &[
    Template {
        name: "starter",
        description: "A floor, a sun, a camera and a crate that falls when you press Play.",
        main_scene: include_str!("../../../assets/templates/starter/main.scene.json"),
    },
    Template {
        name: "empty",
        description: "One scene with no objects.",
        main_scene: include_str!("../../../assets/templates/empty/main.scene.json"),
    },
];

/// Makes `folder` a project. It may exist already, and nothing in it is overwritten.
pub fn create_project(folder: &Path, template: &str) -> Result<Project> {
    let Some(template) = TEMPLATES.iter().find(|known| known.name == template) else {
        let hint = diorama_scene::suggest(template, TEMPLATES.iter().map(|known| known.name));
        return Err(refuse(format!("there is no template \"{template}\"{hint}")));
    };
    let project =
        Project::create(folder, &[(&Settings::default().main_scene, template.main_scene.to_owned())])?;
    write_git_files(&project)?;
    Ok(project)
}
