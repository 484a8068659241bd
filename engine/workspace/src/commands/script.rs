use diorama_components::Scripts;
use diorama_native::Language;
use diorama_project::{
    EDIT_SCRIPT_SUFFIX, EFFECT_SCRIPT_SUFFIX, SCRIPT_SUFFIX, display_name, write_atomically,
};
use diorama_scene::json;
use serde_json::json;

use super::prelude::*;
use crate::tree_edits;

const TYPES_FILE: &str = "diorama.d.luau";

pub(super) fn template(path: &str) -> &'static str {
    match Language::of(path) {
        None if path.ends_with(EFFECT_SCRIPT_SUFFIX) => {
            include_str!("../../../../assets/templates/pixels.effect.luau")
        }
        None => include_str!("../../../../assets/templates/script.luau"),
        Some(Language::Rust) => include_str!("../../../../assets/templates/script.rs"),
        Some(Language::Cpp) => include_str!("../../../../assets/templates/script.cpp"),
        Some(Language::Java) => include_str!("../../../../assets/templates/script.java"),
    }
}

pub(super) fn register(table: &mut Table) {
    table.add::<New>().add::<Attach>().add::<Types>();
}

fn script_path(workspace: &Workspace, path: &str) -> Result<String> {
    let path = workspace.project.relative(path)?;
    if !path.ends_with(SCRIPT_SUFFIX) && Language::of(&path).is_none() {
        return Err(refuse(format!(
            "{path} is not a script: its name must end with .luau, .rs, .cpp or .java"
        )));
    }
    Ok(path)
}

/// Write a script that turns its object slowly about Y, to start from.
#[derive(Deserialize, JsonSchema)]
pub struct New {
    /// A path in the project, ending in .luau, .rs, .cpp or .java.
    pub path: String,
}

#[derive(Serialize)]
pub struct Written {
    pub path: String,
}

impl Command<Workspace> for New {
    const NAME: &'static str = "script.new";
    const ACCESS: Access = Access::Write;
    type Output = Written;

    fn run(self, workspace: &mut Workspace) -> Result<Written> {
        let path = script_path(workspace, &self.path)?;
        let file = workspace.project.absolute(&path)?;
        if file.exists() {
            return Err(refuse(format!("{path} exists already: choose another name")));
        }
        write_types(workspace, Language::of(&path))?;
        workspace.write_new_file(&path, template(&path))?;
        workspace.reload_scripts();
        workspace.note_new_scripts();
        Ok(Written { path })
    }
}

/// Run a script on an object during play.
#[derive(Deserialize, JsonSchema)]
pub struct Attach {
    /// An id, or a path of names such as /Level/Crate.
    pub object: ObjectName,
    /// The script's path in the project.
    pub path: String,
}

#[derive(Serialize)]
pub struct Attached {
    /// Its key in the object's `Scripts.attached`.
    pub name: String,
}

impl Command<Workspace> for Attach {
    const NAME: &'static str = "script.attach";
    const ACCESS: Access = Access::Edit;
    type Output = Attached;

    fn run(self, workspace: &mut Workspace) -> Result<Attached> {
        let path = script_path(workspace, &self.path)?;
        if path.ends_with(EFFECT_SCRIPT_SUFFIX) {
            return Err(refuse(format!("{path} is a post effect, not an object's script: use effect.add")));
        }
        if path.ends_with(EDIT_SCRIPT_SUFFIX) {
            return Err(refuse(format!(
                "{path} is an editing script, not an object's script: use diorama run"
            )));
        }
        if !workspace.project.absolute(&path)?.is_file() {
            return Err(refuse(format!("{path} is missing: write it with script.new")));
        }
        let attached = workspace.edit(|transaction| {
            let (scene, stem) = (transaction.scene(), display_name(&path));
            let object = self.object.find(scene)?;
            let is_free =
                |name: &String| scene.get::<Scripts>(object).is_none_or(|it| !it.attached.contains_key(name));
            let mut names =
                [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
            let name = names.find(is_free).unwrap_or_default();
            transaction.label(format!("Attach {stem} to {}", scene.name(object)));
            let patch = json::Object::from_iter([(
                "Scripts".into(),
                json!({ "attached": { &name: { "source": path } } }),
            )]);
            tree_edits::patch(transaction, object, &patch).map(|()| Attached { name })
        })?;
        if Language::of(&path).is_some() {
            workspace.note_new_scripts();
        }
        Ok(attached)
    }
}

/// Write Luau's type definitions, and the SDKs of Rust, C++ and Java, which give code editors completion in scripts.
#[derive(Deserialize, JsonSchema)]
pub struct Types {}

impl Command<Workspace> for Types {
    const NAME: &'static str = "script.types";
    const ACCESS: Access = Access::Read;
    type Output = Written;

    fn run(self, workspace: &mut Workspace) -> Result<Written> {
        for language in Language::ALL.map(Some).into_iter().chain([None]) {
            write_types(workspace, language)?;
        }
        Ok(Written { path: format!(".diorama/{TYPES_FILE}") })
    }
}

/// `None` is Luau.
pub(super) fn write_types(workspace: &Workspace, language: Option<Language>) -> Result<()> {
    let local = workspace.project.local_folder();
    let Some(language) = language else {
        return Ok(write_atomically(&local.join(TYPES_FILE), diorama_game::type_definitions().as_bytes())?);
    };
    let folder = local.join("sdk").join(["rust", "cpp", "java"][language as usize]);
    workspace.native.compilers().sdk.write(language, &folder).map_err(refuse)
}
