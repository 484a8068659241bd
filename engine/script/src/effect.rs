//! Post effects in Luau: a function over a frame's pixels, which reaches nothing of the game.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use diorama_assets::{Asset, AssetError, Assets, Reader, Source};
use diorama_scene::{Field, FieldKind};
use mlua::{Function, Table};
use serde_json::Value;

use crate::{
    Data, Declared, explain,
    machine::{Machine, WORK_PER_CALL},
};

const MOST_FILES: usize = 64;
/// The calls and turns of loops that a frame may take for each pixel, beyond those of any callback.
const WORK_PER_PIXEL: u64 = 300;
/// An effect is tried on a frame of this size as it loads, so that most errors show before it is used.
const TRIAL_SIZE: [u32; 2] = [32, 18];

/// Rows from the top, of red, green, blue and alpha in a byte each.
pub struct Frame {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
    pub seconds: f32,
}

/// An effect that is known to run, with the files that it read.
pub struct PixelEffect {
    pub path: String,
    pub declared: Declared,
    /// A picture with more rows is to be shrunk for it.
    pub max_height: Option<u32>,
    files: Files,
}

/// An effect's own Luau state, which stays on the thread that made it.
pub struct RunningEffect {
    path: String,
    declared: Declared,
    class: Table,
    apply: Function,
    machine: Machine,
}

/// What an effect can read. A file that it asks for in vain is noted, to be added for the next try.
#[derive(Clone, Default)]
struct Files {
    known: Arc<BTreeMap<String, Result<Vec<u8>, AssetError>>>,
    wanted: Arc<Mutex<Option<String>>>,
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
            let Some(wanted) = files.wanted.lock().unwrap_or_else(PoisonError::into_inner).take() else {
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

    pub fn is_same_as(&self, other: &PixelEffect) -> bool {
        self.files.known == other.files.known
    }

    /// Whether any of its files holds the word.
    pub fn mentions(&self, word: &str) -> bool {
        self.files.known.values().flatten().any(|bytes| String::from_utf8_lossy(bytes).contains(word))
    }

    fn try_out(path: &str, files: &Files) -> Result<PixelEffect, String> {
        let running = RunningEffect::new(path, files)?;
        let max_height = match running.class.get("max_height").map_err(|error| explain(&error, path))? {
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
        let pixels = (0..TRIAL_SIZE[0] * TRIAL_SIZE[1]).flat_map(|index| [index, index / 2, index / 3, 255]);
        let mut frame = Frame { size: TRIAL_SIZE, pixels: pixels.map(|it| it as u8).collect(), seconds: 0.0 };
        running.apply(&mut frame, &running.declared.defaults)?;
        Ok(PixelEffect { path: path.into(), declared: running.declared, max_height, files: files.clone() })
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
        let assets = Arc::new(Assets::with_source(files.clone()));
        let machine = Machine::new(assets, &[], 0).map_err(|error| explain(&error, path))?;
        let (class, declared) = machine.script(path)?;
        let apply =
            class.get("apply").map_err(|_| format!("{path}: it needs `function Effect:apply(frame)`"))?;
        Ok(RunningEffect { path: path.into(), declared, class, apply, machine })
    }

    /// `values` are its fields', as [`Declared::values`] gives them. An error leaves the frame as it was.
    pub fn apply(&self, frame: &mut Frame, values: &Value) -> Result<(), String> {
        let (lua, [width, height]) = (&self.machine.sandbox.lua, frame.size);
        let run = || {
            let this = lua.create_table()?;
            for field in self.declared.shape.fields() {
                this.raw_set(field.name.as_str(), Data::of_field(field, &values[&field.name]))?;
            }
            this.set_metatable(Some(lua.create_table_from([("__index", &self.class)])?))?;
            let (given, pixels) = (lua.create_table()?, lua.create_buffer(&frame.pixels)?);
            given.raw_set("width", width)?;
            given.raw_set("height", height)?;
            given.raw_set("time", frame.seconds)?;
            given.raw_set("pixels", &pixels)?;
            given.set_readonly(true);
            self.machine.sandbox.allow(WORK_PER_CALL + WORK_PER_PIXEL * u64::from(width) * u64::from(height));
            self.apply.call::<()>((this, given)).map(|()| pixels.to_vec())
        };
        frame.pixels = run().map_err(|error| explain(&error, &self.path))?;
        Ok(())
    }

    /// What it has printed since the last call.
    pub fn take_output(&self) -> Vec<String> {
        self.machine.shared.events.take().into_iter().map(|event| event.message).collect()
    }
}
