use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use diorama_workspace::{DEFAULT_WAIT, Role, Workspace};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Batch, assert_mentions, program};

pub const MAIN: &str = "scenes/main.scene.json";

/// A project, inside a folder that stands in for its user's home.
pub struct Sandbox {
    home: TempDir,
    pub root: PathBuf,
}

impl Sandbox {
    pub fn empty() -> Sandbox {
        Sandbox::new("game", "empty")
    }

    /// Holds /Sun, /Camera, /Floor, and a /Crate that falls.
    pub fn starter() -> Sandbox {
        Sandbox::new("game", "starter")
    }

    pub fn new(folder: &str, template: &str) -> Sandbox {
        let home = tempfile::tempdir().unwrap();
        let sandbox = Sandbox { root: home.path().canonicalize().unwrap().join(folder), home };
        fs::create_dir(sandbox.outside("runtime")).unwrap();
        Run::of(sandbox.command(program("diorama")).args(["new", folder, "--template", template])).succeeds();
        sandbox
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, contents).unwrap();
    }

    /// Changes a file as a text editor would.
    #[track_caller]
    pub fn replace_in(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert_mentions(&text, &[old]);
        self.write(path, text.replacen(old, new, 1));
    }

    /// Writes a glTF model of one triangle, with its vertices in a `.bin` file beside it.
    pub fn write_triangle(&self, path: &str, corners: [[f32; 3]; 3]) {
        let buffer = path.replace(".gltf", ".bin");
        let bytes: Vec<u8> = corners.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        self.write(&buffer, bytes);
        let [a, b, c] = corners.map(glam::Vec3::from);
        let model = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{
                "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                "min": a.min(b).min(c), "max": a.max(b).max(c),
            }],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": Path::new(&buffer).file_name().unwrap().to_str(), "byteLength": 36}],
        });
        self.write(path, model.to_string());
    }

    /// Runs in the project while that exists, with no display and none of the real user's settings.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(if self.root.exists() { &self.root } else { self.home.path() })
            .stdin(Stdio::null())
            .env("XDG_CONFIG_HOME", self.outside("config"))
            // Shared, so that the SDKs and the Java runtime are made once.
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .env("XDG_RUNTIME_DIR", self.outside("runtime"))
            .env("GIT_CONFIG_GLOBAL", self.outside("gitconfig"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.home.path());
        for inherited in ["DISPLAY", "WAYLAND_DISPLAY", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            command.env_remove(inherited);
        }
        command
    }

    /// Runs `diorama` with these words as its arguments.
    pub fn diorama(&self, words: &str) -> Run {
        Run::of(self.command(program("diorama")).args(words.split_whitespace()))
    }

    /// The result of a command that succeeds.
    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        self.diorama(&format!("--json {words}")).succeeds().json()
    }

    pub fn git(&self, words: &str) -> Run {
        let identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.invalid"];
        Run::of(self.command("git").args(identity).args(words.split_whitespace()).env("GIT_EDITOR", "true"))
    }

    pub fn batch(&self) -> Batch {
        Batch::start(self.command(program("diorama")).arg("batch"))
    }

    pub fn trusted_batch(&self) -> Batch {
        Batch::start(self.command(program("diorama")).args(["--trust", "batch"]))
    }

    /// Copies a folder of the repository to a path in the project, or to an absolute one.
    pub fn copy_in(&self, folder: &str, to: &str) {
        let folder = super::repository().join(folder);
        for file in super::files_under(&folder) {
            self.write(&format!("{to}/{file}"), fs::read(folder.join(&file)).unwrap());
        }
    }

    /// The project as an editor holds it. Dropping it leaves what an editor that dies does.
    pub fn editor(&self) -> Workspace {
        Workspace::open(&self.root, Role::Editor, DEFAULT_WAIT).unwrap()
    }
}

/// A process that has ended.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Run {
        self.exits(0, &[])
    }

    /// Checks its exit code, and that standard error holds each fragment.
    #[track_caller]
    pub fn exits(self, code: i32, fragments: &[&str]) -> Run {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        assert_mentions(&self.stderr, fragments);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}", self.stdout))
    }
}
