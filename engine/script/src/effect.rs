//! Post effects in Luau: a function over a frame's pixels, which reaches nothing of the game.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use diorama_assets::{Asset, AssetError, Assets, Reader, Source};
use diorama_scene::{Field, FieldKind, json};
use mlua::{Function, Table};

use crate::{
    Data, Declared, explain,
    machine::{Machine, WORK_PER_CALL},
    sandbox::{OUT_OF_MEMORY, RAN_TOO_LONG},
};

const MOST_FILES: usize = 64;
/// The calls and turns of loops that a frame may take for each pixel, beyond those of any callback.
const WORK_PER_PIXEL: u64 = 300;
/// The time that it may take, and the more for each pixel.
const TIME_PER_CALL: Duration = Duration::from_secs(2);
const TIME_PER_PIXEL: Duration = Duration::from_micros(1);

/// Rows from the top, of red, green, blue and alpha in a byte each.
pub struct Frame {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
    pub seconds: f32,
}

/// An effect whose top level runs, with the files that it read.
pub struct PixelEffect {
    pub path: String,
    pub declared: Declared,
    /// A picture with more rows is to be shrunk for it.
    pub max_height: Option<u32>,
    files: Files,
    failure: Mutex<Option<String>>,
}

pub struct EffectFailure {
    /// With the file and the line.
    pub message: String,
    /// Whether it was stopped at a limit, which takes long to reach.
    pub ran_away: bool,
}

/// An effect's own Luau state, which stays on the thread that made it.
pub struct RunningEffect {
    path: String,
    declared: Declared,
    files: Files,
    this: Table,
    apply: Function,
    machine: Machine,
}

/// What an effect can read. A file that it asks for in vain is noted, to be added for the next try.
#[derive(Clone, Default)]
struct Files {
    known: Arc<BTreeMap<String, Result<Vec<u8>, AssetError>>>,
    wanted: Arc<Mutex<Option<String>>>,
}

impl Files {
    fn take_wanted(&self) -> Option<String> {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Source for Files {
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        self.known.get(path).cloned().unwrap_or_else(|| {
            self.wanted.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(path.into());
            Err(AssetError::Missing)
        })
    }
}

impl Asset for PixelEffect {
    fn load(path: &str, reader: &mut Reader) -> Result<Self, String> {
        let mut files = Files::default();
        while files.known.len() <= MOST_FILES {
            let outcome = PixelEffect::try_out(path, &files);
            let Some(wanted) = files.take_wanted() else {
                return outcome;
            };
            drop(outcome);
            let bytes = reader.read(&wanted);
            Arc::make_mut(&mut files.known).insert(wanted, bytes);
        }
        Err(format!("{path}: an effect is made of at most {MOST_FILES} files"))
    }
}

impl PixelEffect {
    /// Runs its top level afresh.
    pub fn start(&self) -> Result<RunningEffect, String> {
        RunningEffect::new(&self.path, &self.files)
    }

    /// Why it failed on the latest picture, as whoever ran it has noted.
    pub fn failure(&self) -> Option<String> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn note_failure(&self, failure: Option<String>) {
        *self.failure.lock().unwrap_or_else(PoisonError::into_inner) = failure;
    }

    /// Whether any of its files holds the word.
    pub fn mentions(&self, word: &str) -> bool {
        self.files.known.values().flatten().any(|bytes| String::from_utf8_lossy(bytes).contains(word))
    }

    fn try_out(path: &str, files: &Files) -> Result<PixelEffect, String> {
        let running = RunningEffect::new(path, files)?;
        let max_height = match running.this.get("max_height").map_err(|error| explain(&error, path))? {
            Data::Nil => None,
            Data::Number(rows) if rows >= 1.0 => Some(rows as u32),
            _ => return Err(format!("{path}: max_height must be a number of pixels, 1 or more")),
        };
        if let Some(field) = running.declared.shape.fields().iter().find(|field| holds_reference(field)) {
            return Err(format!(
                "{path}: the field {}: an effect cannot refer to objects or assets",
                field.name
            ));
        }
        let (declared, failure) = (running.declared, Mutex::default());
        Ok(PixelEffect { path: path.into(), declared, max_height, files: files.clone(), failure })
    }
}

fn holds_reference(field: &Field) -> bool {
    match &field.kind {
        FieldKind::Reference(_) => true,
        FieldKind::List(item) => holds_reference(item),
        _ => field.fields().iter().any(holds_reference),
    }
}

impl RunningEffect {
    fn new(path: &str, files: &Files) -> Result<RunningEffect, String> {
        let (assets, failed) = (Arc::new(Assets::with_source(files.clone())), |error| explain(&error, path));
        let machine = Machine::new(assets, &[], 0).map_err(failed)?;
        machine.sandbox.stop_at(Instant::now() + TIME_PER_CALL);
        let (class, declared) = machine.script(path)?;
        let apply =
            class.get("apply").map_err(|_| format!("{path}: it needs `function Effect:apply(frame)`"))?;
        let lua = &machine.sandbox.lua;
        let this = lua.create_table().map_err(failed)?;
        lua.create_table_from([("__index", class)])
            .and_then(|it| this.set_metatable(Some(it)))
            .map_err(failed)?;
        Ok(RunningEffect { path: path.into(), declared, files: files.clone(), this, apply, machine })
    }

    /// `parameters` are as a scene stores them. An error leaves the frame as it was.
    pub fn apply(&self, frame: &mut Frame, parameters: &json::Object) -> Result<(), EffectFailure> {
        let (sandbox, [width, height]) = (&self.machine.sandbox, frame.size);
        let values = self.declared.nearest_values(parameters);
        let run = || {
            for field in self.declared.shape.fields() {
                self.this.raw_set(field.name.as_str(), Data::of_field(field, &values[&field.name]))?;
            }
            let (given, pixels) = (sandbox.lua.create_table()?, sandbox.lua.create_buffer(&frame.pixels)?);
            given.raw_set("width", width)?;
            given.raw_set("height", height)?;
            given.raw_set("time", frame.seconds)?;
            given.raw_set("pixels", &pixels)?;
            given.set_readonly(true);
            sandbox.allow(WORK_PER_CALL + WORK_PER_PIXEL * u64::from(width) * u64::from(height));
            sandbox.stop_at(Instant::now() + TIME_PER_CALL + TIME_PER_PIXEL * width * height);
            self.apply.call::<()>((&self.this, given)).map(|()| pixels.to_vec())
        };
        frame.pixels = run().map_err(|error| {
            let mut message = explain(&error, &self.path);
            if self.files.take_wanted().is_some() {
                message.push_str("; an effect can read files only at its top level");
            }
            EffectFailure {
                ran_away: message.contains(RAN_TOO_LONG) || message.contains(OUT_OF_MEMORY),
                message,
            }
        })?;
        Ok(())
    }

    /// What it has printed since the last call.
    pub fn take_output(&self) -> Vec<String> {
        self.machine.shared.events.take().into_iter().map(|event| event.message).collect()
    }
}
