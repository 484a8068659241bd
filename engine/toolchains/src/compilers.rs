//! Builds one source, unless the cache has it.
//!
//! What a source includes is known only once it has been compiled. So a first key, over the compiler, the SDK and
//! the source, names a list of those files, and a second, over their contents too, names the build.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock, PoisonError},
    time::{Duration, SystemTime},
};

use diorama_native::{Build, Language};
use diorama_project::{read_text, write_atomically};

use crate::{Choices, Message, Sdk, Toolchain, cache, companions, languages, messages, process};

/// How often a build starts again because its files changed under it.
const MAX_ATTEMPTS: usize = 8;

#[derive(Clone, Debug)]
pub struct Source {
    /// The project's or the mod's folder.
    pub root: PathBuf,
    /// Relative to that, with `/`.
    pub path: String,
    /// Where builds are kept.
    pub builds: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Built {
    pub build: Build,
    /// The other files that it was made from, relative to the root or absolute.
    pub inputs: Vec<String>,
    /// How long the compiler ran. `None` for a build from the cache.
    pub compile_time: Option<Duration>,
    pub warnings: Vec<Message>,
}

/// A failure has at least one error, which comes first.
pub type Outcome = Result<Built, Vec<Message>>;

pub struct Compilers {
    pub choices: Choices,
    pub sdk: Sdk,
    /// The user's, for what all projects share.
    pub(crate) cache: PathBuf,
    found: [OnceLock<Result<Toolchain, String>>; 3],
    pub(crate) preparing: [Mutex<()>; 3],
    /// So that a broken source is not compiled again until something changes.
    failures: Mutex<HashMap<PathBuf, (String, Vec<Message>)>>,
}

impl Source {
    /// Over `first`, and the names and contents of `files`.
    fn key(&self, first: &str, files: &[String]) -> String {
        let contents = |file: &String| {
            let file = Some(self.root.join(file)).filter(|file| file.is_file());
            file.and_then(|file| fs::read(file).ok()).unwrap_or_default()
        };
        let parts = files.iter().flat_map(|file| [file.clone().into_bytes(), contents(file)]);
        cache::key([first.as_bytes().to_vec()].into_iter().chain(parts))
    }

    /// Empty for one at the top.
    pub(crate) fn folder(&self) -> &str {
        self.path.rsplit_once('/').unwrap_or_default().0
    }

    /// The sources in or below its folder that it seems to use.
    pub(crate) fn companions(&self) -> Vec<String> {
        let prefix = &self.path[..self.path.rfind('/').map_or(0, |at| at + 1)];
        let files = cache::files_under(&self.root.join(prefix));
        let files: Vec<String> = files.iter().map(|file| format!("{prefix}{file}")).collect();
        let found = companions(&self.path, &files, |file| read_text(&self.root.join(file)).ok());
        found.into_iter().map(|(file, _)| file.to_owned()).collect()
    }
}

impl Compilers {
    pub fn new(choices: Choices, sdk: Sdk, cache: PathBuf) -> Compilers {
        let (found, preparing, failures) = Default::default();
        Compilers { choices, sdk, cache, found, preparing, failures }
    }

    /// It is looked for once, which runs the compiler.
    pub fn toolchain(&self, language: Language) -> Result<&Toolchain, &String> {
        self.found[language as usize].get_or_init(|| Toolchain::find(language, &self.choices)).as_ref()
    }

    /// `None` if it has not been looked for yet.
    pub fn known_toolchain(&self, language: Language) -> Option<Result<&Toolchain, &String>> {
        self.found[language as usize].get().map(Result::as_ref)
    }

    pub fn build(&self, source: &Source, is_cancelled: &dyn Fn() -> bool) -> Outcome {
        let attempts = (0..MAX_ATTEMPTS).take_while(|_| !is_cancelled());
        let outcome = attempts.into_iter().find_map(|_| self.attempt(source, is_cancelled).transpose());
        let outcome = outcome.unwrap_or_else(|| Err("it kept changing while it was compiled".into()));
        outcome.unwrap_or_else(|cause| Err(vec![Message::error(&source.path, cause)]))
    }

    /// `None` if its files changed meanwhile.
    fn attempt(&self, source: &Source, is_cancelled: &dyn Fn() -> bool) -> Result<Option<Outcome>, String> {
        let language = Language::of(&source.path).ok_or("it is not Rust, C++ or Java")?;
        if !source.root.join(&source.path).is_file() {
            return Err("it is missing".into());
        }
        let toolchain = self.toolchain(language)?;
        let tools = cache::key([&toolchain.identity(), self.sdk.key(), env!("CARGO_PKG_VERSION")]);
        let own_key = || source.key(&tools, std::slice::from_ref(&source.path));
        let (key, folder) = (own_key(), source.builds.join(cache::key([&source.path])));
        let list = folder.join(format!("{key}.inputs"));
        let built = |inputs: Vec<String>| {
            let file = folder.join(source.key(&key, &inputs) + language.built_suffix());
            let build = Build { file, java_home: toolchain.home.clone() };
            Built { build, inputs, compile_time: None, warnings: Vec::new() }
        };
        let listed: Vec<String> = read_text(&list).unwrap_or_default().lines().map(str::to_owned).collect();
        let cached = built(listed.clone());
        if cached.build.file.is_file() {
            return Ok(Some(Ok(cached)));
        }

        // A failed compiler does not say what it read, so this takes in all that it may have.
        let suspects = |messages: &[Message]| -> Vec<String> {
            let named = messages.iter().map(|message| message.file.clone());
            listed.iter().cloned().chain(source.companions()).chain(named).collect()
        };
        let failures = || self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        let known = failures().get(&folder).cloned();
        if let Some((_, messages)) = known.filter(|(stamp, it)| *stamp == source.key(&key, &suspects(it))) {
            return Ok(Some(Err(messages)));
        }

        let sdk = self.prepared_sdk(toolchain)?;
        let work = cache::workshop(&folder)?;
        let job = languages::Job { toolchain, source, sdk: &sdk, work: work.path() };
        let (start, is_outdated) = (SystemTime::now(), || own_key() != key);
        let ran = process::run(job.command(), &|| is_cancelled() || is_outdated());
        if is_outdated() {
            return Ok(None);
        }
        let ran = ran?;
        let has_changed = |files: &[String]| {
            let time = |file| fs::metadata(source.root.join(file)).and_then(|it| it.modified()).ok();
            files.iter().filter_map(time).any(|time| (start..=SystemTime::now()).contains(&time))
        };
        let messages = messages::read(&ran.output, &source.path, &source.root, !ran.is_success);
        if !ran.is_success {
            let suspects = suspects(&messages);
            let stamp = source.key(&key, &suspects);
            if has_changed(&suspects) {
                return Ok(None);
            }
            failures().insert(folder, (stamp, messages.clone()));
            return Ok(Some(Err(messages)));
        }

        let (product, mut inputs) = job.collect(&ran.output)?;
        inputs.retain(|file| *file != source.path && !Path::new(file).starts_with(&sdk));
        let new = Built { compile_time: Some(ran.time), warnings: messages, ..built(inputs) };
        if has_changed(&new.inputs) {
            return Ok(None);
        }
        fs::rename(product, &new.build.file).map_err(cache::failed(&new.build.file, "write it"))?;
        if new.inputs != listed {
            write_atomically(&list, new.inputs.join("\n").as_bytes()).map_err(|error| error.to_string())?;
        }
        cache::prune(&folder);
        Ok(Some(Ok(new)))
    }

    /// The SDK's sources, with what this compiler makes of them ahead of any script.
    fn prepared_sdk(&self, toolchain: &Toolchain) -> Result<PathBuf, String> {
        let (key, lock) = (
            cache::key([&toolchain.identity(), self.sdk.key()]),
            &self.preparing[toolchain.language as usize],
        );
        cache::folder(&self.cache.join("sdk"), &key, lock, |folder| {
            self.sdk.write(toolchain.language, folder)?;
            languages::prepare(toolchain, folder).map_err(|cause| format!("the SDK does not build: {cause}"))
        })
    }
}
