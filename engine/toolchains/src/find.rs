//! Where the compilers are: as the user's settings say, else the environment, else PATH.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use diorama_native::{Language, jvm_library};

use crate::process;

/// The first with the 2024 edition.
const OLDEST_RUST: [u32; 2] = [1, 85];
const OLDEST_JAVA: [u32; 2] = [17, 0];

/// The user's settings. Empty text means none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    pub rustc: String,
    pub cxx: String,
    pub jdk: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Setting(&'static str),
    Variable(&'static str),
    Path,
    VisualStudio,
}

impl std::fmt::Display for Origin {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Origin::Setting(key) => write!(out, "the setting {key}"),
            Origin::Variable(name) => out.write_str(name),
            Origin::Path => out.write_str("PATH"),
            Origin::VisualStudio => out.write_str("Visual Studio"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub language: Language,
    /// The compiler.
    pub program: PathBuf,
    pub version: String,
    pub origin: Origin,
    /// For Java, the JDK that has both the compiler and the JVM.
    pub home: Option<PathBuf>,
    environment: Vec<(OsString, OsString)>,
}

impl Toolchain {
    /// The error says what to install or to change.
    pub fn find(language: Language, choices: &Choices) -> Result<Toolchain, String> {
        let (choice, key, variable, names): (_, _, _, &[&str]) = match language {
            Language::Rust => (&choices.rustc, "toolchains.rustc", "RUSTC", &["rustc"]),
            Language::Cpp if cfg!(windows) => {
                (&choices.cxx, "toolchains.cxx", "CXX", &["cl", "clang++", "g++"])
            }
            Language::Cpp => (&choices.cxx, "toolchains.cxx", "CXX", &["g++", "clang++", "c++"]),
            Language::Java => (&choices.jdk, "toolchains.jdk", "JAVA_HOME", &["javac"]),
        };
        let named = [
            (choice.into(), Origin::Setting(key)),
            (env::var_os(variable).unwrap_or_default(), Origin::Variable(variable)),
        ];
        let new = |program, origin| Toolchain {
            language,
            program,
            version: String::new(),
            origin,
            home: None,
            environment: Vec::new(),
        };
        // A wrong choice is reported, rather than passed over for a compiler that nobody asked for.
        let found = match named.into_iter().find(|(name, _): &(OsString, _)| !name.is_empty()) {
            Some((name, origin)) => {
                let (path, what) = match language {
                    Language::Java => (Path::new(&name).join("bin").join("javac"), "the folder of a JDK"),
                    _ => (PathBuf::from(&name), "a program"),
                };
                let wrong = || {
                    format!("{origin} is {}, which is not {what}: correct it, or clear it", name.display())
                };
                new(locate(&path).ok_or_else(wrong)?, origin)
            }
            None => (names.iter().find_map(|name| locate(Path::new(name))))
                .map(|program| new(program, Origin::Path))
                .or_else(|| {
                    let (program, environment) = visual_studio().filter(|_| language == Language::Cpp)?;
                    Some(Toolchain { environment, ..new(program, Origin::VisualStudio) })
                })
                .ok_or_else(|| {
                    let (name, advice) = (language.name(), advice(language));
                    format!("no {name} compiler was found: {advice}, or name one in the setting {key}")
                })?,
        };
        found.examine()
    }

    fn examine(mut self) -> Result<Toolchain, String> {
        let too_old = |this: &Toolchain, oldest: [u32; 2]| {
            let (name, version, program) = (this.language.name(), &this.version, this.program.display());
            let digits = version.split(' ').nth(1).unwrap_or_default().split(['.', '-', '_']);
            let digits: Vec<u32> = digits.map(|it| it.parse().unwrap_or(0)).chain([0]).take(2).collect();
            if digits[..] >= oldest[..] {
                return Ok(());
            }
            let [major, minor] = oldest;
            Err(format!(
                "{program} is {version}, and scripts need {name} {major}.{minor}: {}",
                advice(this.language)
            ))
        };
        let first_line = |text: String| text.lines().next().unwrap_or_default().trim().to_owned();
        match self.language {
            Language::Rust => {
                // rustup's stand-in would pick another compiler in each folder, and is slower.
                let root = self.ask(&["--print", "sysroot"])?;
                let real = Path::new(root.lines().last().unwrap_or_default()).join("bin").join("rustc");
                self.program = locate(&real)
                    .filter(|_| self.origin == Origin::Path || is_rustup(&self.program))
                    .unwrap_or(self.program);
                self.version = first_line(self.ask(&["--version"])?);
                too_old(&self, OLDEST_RUST)?;
            }
            Language::Cpp => {
                self.version = first_line(self.ask(if self.is_msvc() { &[] } else { &["--version"] })?)
            }
            Language::Java => {
                let beside = fs::canonicalize(&self.program)
                    .ok()
                    .and_then(|it| Some(it.parent()?.parent()?.to_owned()));
                // On macOS, and under version managers, the javac on PATH is a stand-in.
                let home = beside.filter(|home| home.join("release").is_file()).or_else(|| {
                    let settings = self.ask(&["-J-XshowSettings:properties", "-version"]).ok()?;
                    settings
                        .lines()
                        .find_map(|line| line.trim().strip_prefix("java.home = "))
                        .map(PathBuf::from)
                });
                let incomplete = || {
                    format!(
                        "{} is not part of a whole JDK: {}",
                        self.program.display(),
                        advice(Language::Java)
                    )
                };
                let home = home.filter(|home| jvm_library(home).is_file()).ok_or_else(incomplete)?;
                let release = fs::read_to_string(home.join("release")).unwrap_or_default();
                let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION="));
                self.version = format!("JDK {}", version.unwrap_or_default().trim_matches('"'));
                self.program = locate(&home.join("bin").join("javac")).ok_or_else(incomplete)?;
                self.home = Some(home);
                too_old(&self, OLDEST_JAVA)?;
            }
        }
        Ok(self)
    }

    /// Away from any project, whose `rust-toolchain.toml` could name a program of its own.
    fn ask(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = self.command();
        command.args(arguments).current_dir(self.program.parent().unwrap_or(Path::new("/")));
        process::output(command)
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.envs(self.environment.iter().cloned());
        command
    }

    pub(crate) fn is_msvc(&self) -> bool {
        self.program.file_stem().is_some_and(|name| name.eq_ignore_ascii_case("cl") || name == "clang-cl")
    }

    /// What tells its builds from another compiler's.
    pub(crate) fn identity(&self) -> String {
        format!("{} {}", self.program.display(), self.version)
    }
}

fn is_rustup(program: &Path) -> bool {
    locate(&program.with_file_name("rustup")).is_some()
}

/// An absolute path as it is, and a bare name on PATH. Nothing relative, which would lead into the project.
fn locate(program: &Path) -> Option<PathBuf> {
    let folders = match program.components().count() {
        1 => env::split_paths(&env::var_os("PATH")?).collect(),
        _ => vec![PathBuf::new()],
    };
    let spellings = folders.into_iter().map(|folder| folder.join(program)).flat_map(|path| {
        let mut with_suffix = path.clone().into_os_string();
        with_suffix.push(env::consts::EXE_SUFFIX);
        [with_suffix.into(), path]
    });
    spellings.into_iter().find(|path: &PathBuf| path.is_absolute() && path.is_file())
}

#[cfg(windows)]
fn visual_studio() -> Option<(PathBuf, Vec<(OsString, OsString)>)> {
    let tool = find_msvc_tools::find_tool(env::consts::ARCH, "cl.exe")?;
    Some((tool.path().to_owned(), tool.env().into_iter().cloned().collect()))
}

#[cfg(not(windows))]
fn visual_studio() -> Option<(PathBuf, Vec<(OsString, OsString)>)> {
    None
}

fn advice(language: Language) -> &'static str {
    match (language, env::consts::OS) {
        (Language::Rust, _) => "install Rust from https://rustup.rs",
        (Language::Cpp, "windows") => {
            "install Visual Studio's Build Tools with \"Desktop development with C++\""
        }
        (Language::Cpp, "macos") => "run `xcode-select --install`",
        (Language::Cpp, _) => "install g++ (`sudo apt install g++` on Debian)",
        (Language::Java, "linux") => {
            "install a JDK of version 17 or later (`sudo apt install default-jdk-headless` on Debian)"
        }
        (Language::Java, _) => "install a JDK of version 17 or later from https://adoptium.net",
    }
}
