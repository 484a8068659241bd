use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use crate::{
    FileError, Problem, SETTINGS_FILE, Settings, read_text, settings::SCHEMA_FILE, write_atomically,
};

pub const SCENE_SUFFIX: &str = ".scene.json";
pub const PREFAB_SUFFIX: &str = ".prefab.json";
pub const SCRIPT_SUFFIX: &str = ".luau";
/// Of a script that the editor runs over its commands, and no game does.
pub const EDIT_SCRIPT_SUFFIX: &str = ".edit.luau";
/// Of a post effect on the CPU.
pub const EFFECT_SCRIPT_SUFFIX: &str = ".effect.luau";
pub const REPLAY_SUFFIX: &str = ".replay.json";
/// The file that marks an exported game's data folder, and the format that it names.
pub const GAME_MANIFEST: &str = "game.json";
pub const GAME_FORMAT: &str = "diorama-game";

/// A folder with a `project.json`.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    pub settings: Settings,
    /// The values of `project.json` that were passed over for their defaults.
    pub settings_problems: Vec<Problem>,
}

impl Project {
    /// Opens a project by its folder or its `project.json`.
    pub fn open(path: &Path) -> Result<Project, FileError> {
        let path = fs::canonicalize(path).map_err(|error| FileError::io(path, "open the project", &error))?;
        let root = path.parent().filter(|_| path.ends_with(SETTINGS_FILE)).unwrap_or(&path).to_owned();
        if !root.join(SETTINGS_FILE).exists() {
            return Err(FileError::new(
                root,
                format!("it is not a Diorama project: it has no {SETTINGS_FILE}"),
            ));
        }
        let file = Settings::read(&root.join(SETTINGS_FILE))?;
        let mut settings = file.value().clone();
        if settings.name.trim().is_empty() {
            settings.name = folder_name(&root);
        }
        Ok(Project { root, settings, settings_problems: file.problems().to_vec() })
    }

    /// The nearest folder at or above `start` that is a project.
    pub fn find(start: &Path) -> Option<&Path> {
        start.ancestors().find(|folder| folder.join(SETTINGS_FILE).is_file())
    }

    /// Makes a project of `root` with these files. It refuses rather than overwrite any.
    pub fn create(root: &Path, files: &[(&str, String)]) -> Result<Project, FileError> {
        for name in std::iter::once(SETTINGS_FILE).chain(files.iter().map(|(name, _)| *name)) {
            if root.join(name).exists() {
                return Err(FileError::new(
                    root,
                    format!("it already holds a {name}: choose another folder"),
                ));
            }
        }
        fs::create_dir_all(root.join("assets")).map_err(|error| FileError::io(root, "create it", &error))?;
        for (name, text) in files {
            write_atomically(&root.join(name), text.as_bytes())?;
        }
        let name = folder_name(&fs::canonicalize(root).unwrap_or_else(|_| root.to_owned()));
        let text = Settings::starter_text(&name).map_err(|cause| FileError::new(root, cause))?;
        write_atomically(&root.join(SETTINGS_FILE), text.as_bytes())?;
        let project = Project::open(root)?;
        project.write_schema()?;
        Ok(project)
    }

    /// Writes the schema that `project.json` points text editors to, unless it is current.
    pub fn write_schema(&self) -> Result<(), FileError> {
        let (path, text) = (self.root.join(SCHEMA_FILE), diorama_config::schema_text::<Settings>());
        if fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) {
            return Ok(());
        }
        write_atomically(&path, text.as_bytes())
    }

    /// Absolute, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where what is per user or derived lives. Git ignores it.
    pub fn local_folder(&self) -> PathBuf {
        self.root.join(".diorama")
    }

    /// The project's log, as JSON Lines.
    pub fn log_file(&self) -> PathBuf {
        self.local_folder().join("log.jsonl")
    }

    /// The form that scenes hold of a path that someone typed: relative, with `/`, and inside the project.
    pub fn relative(&self, path: &str) -> Result<String, FileError> {
        let outside =
            || FileError::new(path, "it is not inside the project: give a path such as assets/crate.glb");
        let typed = PathBuf::from(path.replace('\\', "/"));
        let mut names: Vec<&str> = Vec::new();
        for component in typed.strip_prefix(&self.root).unwrap_or(&typed).components() {
            match component {
                Component::Normal(name) => names.push(name.to_str().ok_or_else(outside)?),
                Component::CurDir => {}
                Component::ParentDir if names.pop().is_some() => {}
                _ => return Err(outside()),
            }
        }
        if names.is_empty() { Err(outside()) } else { Ok(names.join("/")) }
    }

    /// Where a path of the project is on disk. One that a symbolic link takes out of the project is refused.
    pub fn absolute(&self, path: &str) -> Result<PathBuf, FileError> {
        let file = self.root.join(self.relative(path)?);
        match file.ancestors().find_map(|part| fs::canonicalize(part).ok()) {
            // A folder above the project is found when the project itself is gone.
            Some(real) if !real.starts_with(&self.root) && self.root.exists() => {
                Err(FileError::new(path, "a symbolic link takes it outside the project: copy it in instead"))
            }
            _ => Ok(file),
        }
    }

    /// Every file of the project, sorted. Hidden files, links to folders, nested projects and the data of
    /// exported games are left out.
    pub fn files(&self) -> Vec<String> {
        let mut found = Vec::new();
        self.walk(|path, is_folder| found.extend((!is_folder).then_some(path)));
        found.sort();
        found
    }

    /// Gives `visit` each of [`Project::files`] and each folder, in no order, with whether it is a folder.
    pub fn walk(&self, mut visit: impl FnMut(String, bool)) {
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten() {
                let name = entry.file_name();
                let Some(name) = name.to_str().filter(|name| !name.starts_with('.')) else { continue };
                if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    visit(format!("{folder}{name}"), false);
                } else if !stands_alone(&entry.path()) {
                    visit(format!("{folder}{name}"), true);
                    folders.push(format!("{folder}{name}/"));
                }
            }
        }
    }
}

fn stands_alone(folder: &Path) -> bool {
    folder.join(SETTINGS_FILE).exists()
        || read_text(&folder.join(GAME_MANIFEST)).is_ok_and(|manifest| manifest.contains(GAME_FORMAT))
}

fn folder_name(root: &Path) -> String {
    root.file_name().map_or("Game".into(), |name| name.to_string_lossy().into_owned())
}

pub fn is_scene_or_prefab(path: &str) -> bool {
    path.ends_with(SCENE_SUFFIX) || path.ends_with(PREFAB_SUFFIX)
}

/// A file's name without its folders and extensions: `wall` for `assets/wall.gltf.glb`.
pub fn display_name(path: &str) -> &str {
    let mut name = path.rsplit(['/', ':']).next().unwrap_or(path);
    while let Some((stem, extension)) = name.rsplit_once('.') {
        if stem.is_empty() || !extension.starts_with(char::is_alphabetic) {
            break;
        }
        name = stem;
    }
    name
}
