//! Making, packing and installing mods, and the user's choices about them. These also run with no project.

use std::{collections::BTreeMap, path::PathBuf};

use diorama_mods::{MANIFEST_FILE, Mod, Standing};
use diorama_project::{FileError, write_atomically};
use diorama_scene::json;
use serde_json::{Value, json};

use super::{mods::Listing, prelude::*};
use crate::{
    ModEntry,
    mods::places::{Native, Places, prebuilt_path},
    native::compilers_of,
};

pub(super) fn register(table: &mut Table) {
    table.add::<New>().add::<Pack>().add::<Install>().add::<Enable>().add::<Disable>().add::<Trust>();
}

/// Runs a `mod.*` request on the user's mods alone. `None` for one that needs a project.
pub fn run_without_project(name: &str, parameters: &Value, trusts_everything: bool) -> Option<Result<Value>> {
    fn apply<C: serde::de::DeserializeOwned, T: Serialize>(
        parameters: &Value,
        places: &Places,
        act: fn(C, &Places) -> Result<T>,
    ) -> Result<Value> {
        act(serde_json::from_value(parameters.clone()).map_err(refuse)?, places).map(|it| json::to_value(&it))
    }
    let places = &Places { user: crate::user_folder(), project: None, trusts_everything };
    Some(match name {
        New::NAME => apply(parameters, places, New::apply),
        Pack::NAME => apply(parameters, places, Pack::apply),
        Install::NAME => apply(parameters, places, Install::apply),
        Enable::NAME => apply(parameters, places, Enable::apply),
        Disable::NAME => apply(parameters, places, Disable::apply),
        Trust::NAME => apply(parameters, places, Trust::apply),
        super::mods::List::NAME => places.discover().map(|found| {
            let entries: Vec<_> = found.into_iter().map(|it| ModEntry::new(it, places)).collect();
            json::to_value(&Listing::of(&entries))
        }),
        _ => return None,
    })
}

/// A command whose work is its `apply`, after which the open project's mods follow.
macro_rules! command {
    ($command:ty, $name:literal, $output:ty) => {
        impl Command<Workspace> for $command {
            const NAME: &'static str = $name;
            const ACCESS: Access = Access::Read;
            type Output = $output;

            fn run(self, workspace: &mut Workspace) -> Result<$output> {
                let output = self.apply(&workspace.mod_places())?;
                workspace.files = None;
                workspace.follow_mods();
                Ok(output)
            }
        }
    };
}
command!(New, "mod.new", Placed);
command!(Pack, "mod.pack", Placed);
command!(Install, "mod.install", Placed);
command!(Enable, "mod.enable", Done);
command!(Disable, "mod.disable", Done);
command!(Trust, "mod.trust", Done);

#[derive(Serialize)]
pub struct Placed {
    pub id: String,
    pub path: PathBuf,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ModLanguage {
    #[default]
    Luau,
    Rust,
    Cpp,
}

/// Write a mod with a command, a menu item and a panel, to start from.
#[derive(Deserialize, JsonSchema)]
pub struct New {
    /// Such as Author.Name.
    pub id: String,
    /// Luau if left out.
    pub language: Option<ModLanguage>,
    /// Among your own mods rather than the project's.
    #[serde(default)]
    pub user: bool,
}

impl New {
    fn apply(self, places: &Places) -> Result<Placed> {
        diorama_mods::check_id(&self.id).map_err(refuse)?;
        let path = places.project_mods().filter(|_| !self.user).unwrap_or(places.user_mods()).join(&self.id);
        if let Some(taken) =
            places.find(&self.id).ok().map(|it| it.place).or(path.exists().then(|| path.clone()))
        {
            return Err(FileError::new(taken, "it exists already: choose another id").into());
        }
        let (entry, source) = match self.language.unwrap_or_default() {
            ModLanguage::Luau => ("main.luau", include_str!("../../../../assets/templates/mod.luau")),
            ModLanguage::Rust => ("main.rs", include_str!("../../../../assets/templates/mod.rs")),
            ModLanguage::Cpp => ("main.cpp", include_str!("../../../../assets/templates/mod.cpp")),
        };
        let name = self.id.rsplit('.').next().unwrap_or_default();
        let engine = concat!("^", env!("CARGO_PKG_VERSION"));
        let manifest = json!({ "schema": 1, "id": self.id, "name": name, "version": "0.1.0", "engine": engine, "editor": entry });
        write_atomically(&path.join(entry), source.replace("My mod", name).as_bytes())?;
        write_atomically(&path.join(MANIFEST_FILE), json::to_text(&manifest).as_bytes())?;
        Ok(Placed { id: self.id, path })
    }
}

/// The mod at a path that someone typed.
fn open(source: &std::path::Path) -> Result<Mod> {
    let found = Mod::at(&source.canonicalize().map_err(|error| FileError::io(source, "read it", &error))?);
    match &found.standing {
        Standing::Refused(cause) => Err(FileError::new(source, cause).into()),
        _ => Ok(found),
    }
}

/// Write a mod as a ZIP package. A native mod is compiled for it, so that its users on this system need no compiler.
#[derive(Deserialize, JsonSchema)]
pub struct Pack {
    /// The mod's folder, relative to the working directory.
    #[schemars(extend("outside" = true))]
    pub source: PathBuf,
    /// The .zip file to write, relative to the working directory.
    #[schemars(extend("outside" = true))]
    pub out: PathBuf,
}

impl Pack {
    fn apply(self, places: &Places) -> Result<Placed> {
        let found = open(&self.source)?;
        let (manifest, contents) = found.read.as_ref().ok_or_else(|| refuse("it has no manifest"))?;
        let fault = |cause: String| FileError::new(&self.source, cause);
        let path = self.out;
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) {
            return Err(FileError::new(path, "a package's name must end with .zip").into());
        }
        let earlier = path.canonicalize().ok();
        let mut files = BTreeMap::new();
        // An earlier package of it may lie in its folder.
        for file in contents.files().iter().filter(|file| Some(found.place.join(file)) != earlier) {
            files.insert(file.clone(), contents.read(file).map_err(fault)?);
        }
        if let Some(entry) = manifest.editor.as_ref().filter(|_| manifest.is_native()) {
            if !places.trusts(&found.place) {
                return Err(fault("packing compiles it, which needs your trust: use --trust".into()).into());
            }
            if let Native::Source(source) = places.native(&found, contents, entry)? {
                let built = compilers_of(&places.user).build(&source, &|| false);
                let file = built.map_err(|messages| fault(messages[0].to_string()))?.build.file;
                files.insert(
                    prebuilt_path(),
                    std::fs::read(&file).map_err(|it| FileError::io(&file, "read it", &it))?,
                );
            }
        } else if let Some(entry) = &manifest.editor {
            contents.read(entry).map_err(fault)?;
        }
        write_atomically(&path, &diorama_mods::write_package(&files).map_err(fault)?)?;
        Ok(Placed { id: found.id.clone(), path: path.canonicalize().unwrap_or(path) })
    }
}

/// Copy a package or a folder into your mods. It runs nothing, and a native mod then waits for mod.trust.
#[derive(Deserialize, JsonSchema)]
pub struct Install {
    /// Relative to the working directory.
    #[schemars(extend("outside" = true))]
    pub source: PathBuf,
    /// Among the project's mods rather than your own.
    #[serde(default)]
    pub in_project: bool,
    /// Replace the mod of that id, with any changes made to it.
    #[serde(default)]
    pub replace: bool,
}

impl Install {
    fn apply(self, places: &Places) -> Result<Placed> {
        let Mod { id, read, .. } = open(&self.source)?;
        let folder = if self.in_project { places.project_mods() } else { Some(places.user_mods()) };
        let path = folder.ok_or_else(|| refuse("there is no project here: name one with -C"))?.join(&id);
        if let Some(other) = places.discover()?.into_iter().find(|it| it.id == id && it.place != path) {
            return Err(FileError::new(other.place, format!("it is {id} too: remove it first")).into());
        }
        if path.exists() && !self.replace {
            return Err(FileError::new(path, "it is installed already: use --replace").into());
        }
        read.iter().try_for_each(|(_, contents)| contents.extract(&path))?;
        // Any trust in that place was in other code.
        places.set_trust(&path, false)?;
        Ok(Placed { id, path })
    }
}

/// Let a disabled mod be loaded again.
#[derive(Deserialize, JsonSchema)]
pub struct Enable {
    /// Such as Author.Name.
    pub id: String,
}

impl Enable {
    fn apply(self, places: &Places) -> Result<Done> {
        places.set_enabled(&self.id, true).map(|()| Done {})
    }
}

/// Unload a mod and those that depend on it, in all your projects.
#[derive(Deserialize, JsonSchema)]
pub struct Disable {
    /// Such as Author.Name.
    pub id: String,
}

impl Disable {
    fn apply(self, places: &Places) -> Result<Done> {
        places.set_enabled(&self.id, false).map(|()| Done {})
    }
}

/// Let a native mod be compiled and run. It can do all that you can.
#[derive(Deserialize, JsonSchema)]
pub struct Trust {
    /// Such as Author.Name.
    pub id: String,
    /// Take the trust back.
    #[serde(default)]
    pub revoke: bool,
}

impl Trust {
    fn apply(self, places: &Places) -> Result<Done> {
        places.set_trust(&places.find(&self.id)?.place, !self.revoke).map(|()| Done {})
    }
}
