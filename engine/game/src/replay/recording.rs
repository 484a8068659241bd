//! A run as a file: what entered it, and enough of what came of that to tell where another run differs.

use std::{collections::BTreeMap, fmt, sync::Arc};

use diorama_assets::Assets;
use diorama_scene::{ObjectId, Scene, json, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Origin,
    origin::LevelState,
    trace::{self, Place},
};
use crate::{
    Game, Setup, input::StepInput, library::Library, saved::SavedData, stack::MAX_DEPTH, world::Progress,
};

const FORMAT: &str = "diorama-replay";
const VERSION: u32 = 1;
/// Two days of play.
const MAX_STEPS: u64 = 10_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    format: String,
    version: u32,
    /// The scene that the run began in.
    pub scene: String,
    seed: u32,
    /// The last step.
    pub steps: u64,
    #[serde(skip_serializing_if = "SavedData::is_empty")]
    saved: SavedData,
    /// For one that began at a reload, the game as it then was.
    #[serde(skip_serializing_if = "Option::is_none")]
    resumed: Option<Resumed>,
    input: BTreeMap<u64, StepInput>,
    /// Each field that some step changed, as the object's id, a space and the field's name.
    fields: Vec<String>,
    /// For each step, `index:checksum` of each field that it changed.
    changes: BTreeMap<u64, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Resumed {
    progress: Progress,
    /// Each scene of the stack as the text of its file.
    levels: Vec<(String, LevelState)>,
}

/// Where a run first left its recording.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub step: u64,
    pub object: Option<ObjectId>,
    /// The object's path of names, if it exists.
    pub name: String,
    pub field: String,
    /// What is wrong with it, as the end of a sentence.
    pub detail: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Difference { step, name, field, detail, .. } = self;
        match self.object {
            Some(id) => write!(out, "at step {step}, {field} of {name} ({id}) {detail}"),
            None => write!(out, "at step {step}, the {field} {detail}"),
        }
    }
}

impl Game {
    /// The run from its start, or from the last reload, to the present step. It is played again to take the
    /// checksums, which also proves that it repeats.
    pub fn record(&self) -> Result<Recording, String> {
        let (origin, steps) = (&self.origin, self.steps());
        let mut again = Game::at(origin.snapshot(), self.library.clone());
        again.inputs = self.inputs.range(..=steps).map(|(step, input)| (*step, input.clone())).collect();
        let mut recording = Recording {
            format: FORMAT.into(),
            version: VERSION,
            scene: self.library.first_path.clone(),
            seed: origin.seed,
            steps,
            input: again.inputs.clone(),
            ..Recording::default()
        };
        match origin.progress.steps {
            0 => recording.saved = origin.progress.saved.clone(),
            _ => {
                let levels =
                    origin.levels.iter().map(|(scene, state)| (text::write_flattened(scene), state.clone()));
                recording.resumed =
                    Some(Resumed { progress: origin.progress.clone(), levels: levels.collect() });
            }
        }
        let mut indices: BTreeMap<Place, usize> = BTreeMap::new();
        while again.steps() < steps {
            let mut words = Vec::new();
            for (place, value) in again.trace_step().map_err(|error| error.to_string())? {
                let index = *indices.entry(place).or_insert_with_key(|(object, field)| {
                    recording.fields.push(object.map_or(field.clone(), |id| format!("{id} {field}")));
                    recording.fields.len() - 1
                });
                words.push(format!("{index}:{:x}", trace::checksum(&value)));
            }
            recording.changes.extend((!words.is_empty()).then(|| (again.steps(), words.join(" "))));
        }
        if text::write_flattened(again.scene()) != text::write_flattened(self.stepped_scene()) {
            return Err(
                "the run does not repeat: a file that it reads has changed since it began, or a script \
                        depends on the order of a table whose keys are tables or functions"
                    .into(),
            );
        }
        Ok(recording)
    }
}

impl Recording {
    pub fn parse(text: &str) -> Result<Recording, String> {
        #[derive(Deserialize)]
        struct Heading {
            format: Option<String>,
            version: Option<u64>,
        }
        match json::parse(text).map_err(|error| error.to_string())? {
            Heading { format, .. } if format.as_deref() != Some(FORMAT) => {
                return Err("it is not a Diorama recording".into());
            }
            Heading { version, .. } if version != Some(VERSION.into()) => {
                return Err(format!("this Diorama reads only recordings of version {VERSION}"));
            }
            _ => {}
        }
        let recording: Recording = json::parse(text).map_err(|error| error.to_string())?;
        if recording.steps > MAX_STEPS {
            return Err(format!("it has more than {MAX_STEPS} steps"));
        }
        recording.changes.keys().try_for_each(|&step| recording.changes_at(step).map(drop))?;
        Ok(recording)
    }

    pub fn to_text(&self) -> String {
        json::to_text(self)
    }

    /// A game at the recording's first step, with the rest on its timeline. `scene` is [`Recording::scene`] as it
    /// is now. The setup's seed and saved data give way to the recording's.
    pub fn open(&self, scene: Scene, assets: Arc<Assets>, setup: Setup) -> Result<Game, String> {
        let setup =
            Setup { scene_path: self.scene.clone(), seed: self.seed, saved: self.saved.clone(), ..setup };
        let library = Arc::new(Library::new(assets, &setup, &scene));
        let origin = match &self.resumed {
            None => Origin::fresh(scene, setup),
            Some(Resumed { progress, levels }) => {
                if !(1..=MAX_DEPTH).contains(&levels.len()) || progress.steps > self.steps {
                    return Err("the state that it starts from is damaged".into());
                }
                let read = |(text, state): &(String, LevelState)| {
                    let scene = text::read_scene(scene.registry(), text);
                    Ok((
                        scene
                            .map_err(|error| format!("the scene that it starts from is damaged: {error}"))?,
                        state.clone(),
                    ))
                };
                let levels = levels.iter().map(read).collect::<Result<_, String>>()?;
                Origin { seed: self.seed, progress: progress.clone(), levels }
            }
        };
        Ok(Game {
            inputs: self.input.clone(),
            last_step: self.steps,
            is_watching: true,
            ..Game::at(origin, library)
        })
    }

    /// [`Recording::open`], with the scenes, assets and actions of another game.
    pub fn open_in(&self, game: &Game) -> Result<Game, String> {
        let Library { assets, bindings, prefabs, unsaved, compiled, pages, .. } = &*game.library;
        let setup = Setup {
            bindings: bindings.clone(),
            prefabs: prefabs.clone(),
            unsaved: unsaved.clone(),
            compiled: compiled.clone(),
            pages: *pages,
            ..Setup::default()
        };
        self.open(game.library.scene(&self.scene)?.snapshot(), assets.clone(), setup)
    }

    /// Plays a game from [`Recording::open`] to the end, or to where it first differs.
    pub fn check(&self, game: &mut Game) -> Option<Difference> {
        while game.steps() < self.steps {
            let step = game.steps() + 1;
            let of_game = |field: &str, detail| Difference {
                step,
                object: None,
                name: String::new(),
                field: field.into(),
                detail,
            };
            if game.has_quit() {
                return Some(of_game("game", "has quit, and the recording goes on".into()));
            }
            let changed = match game.trace_step() {
                Ok(changed) => changed,
                Err(error) => return Some(of_game("recorded edit", format!("cannot be made: {error}"))),
            };
            let recorded = self.changes_at(step).unwrap_or_default();
            let differs =
                |place: &&Place| changed.get(*place).map(trace::checksum) != recorded.get(*place).copied();
            let Some(place) = changed.keys().chain(recorded.keys()).filter(differs).min() else { continue };

            let (object, (field, depth)) = (place.0, trace::without_depth(&place.1));
            let (scene, field) =
                (depth.and_then(|it| game.scenes().nth(it)).unwrap_or(game.scene()), field.to_owned());
            let handle = object.and_then(|id| scene.find(id));
            let value = changed.get(place).cloned().or_else(|| trace::fields(scene, handle).remove(&field));
            let value =
                value.filter(|it| *it != Value::Null).map_or("its default".into(), |it| json::to_line(&it));
            let detail = match (changed.contains_key(place), recorded.contains_key(place)) {
                (true, true) => format!("became {value}, which is not what was recorded"),
                (true, false) => format!("became {value}, and in the recording it did not change"),
                _ if handle.is_none() => "changed in the recording, and now it does not".into(),
                _ => format!("stayed {value}, and in the recording it changed"),
            };
            let name = handle.map_or("an object that is gone".into(), |object| scene.name_path(object));
            return Some(Difference { step, object, name, field, detail });
        }
        None
    }

    fn changes_at(&self, step: u64) -> Result<BTreeMap<Place, u32>, String> {
        let read = |word: &str| {
            let (index, checksum) = word.split_once(':')?;
            let label = self.fields.get(index.parse::<usize>().ok()?)?;
            let place = match label.split_once(' ') {
                Some((id, field)) => (Some(id.parse().ok()?), field.to_owned()),
                None => (None, label.clone()),
            };
            Some((place, u32::from_str_radix(checksum, 16).ok()?))
        };
        let words = self.changes.get(&step).into_iter().flat_map(|words| words.split_whitespace());
        words
            .map(|word| {
                read(word).ok_or_else(|| format!("the changes of step {step} are damaged at \"{word}\""))
            })
            .collect()
    }
}
