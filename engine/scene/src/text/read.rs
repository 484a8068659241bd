use std::{collections::hash_map::Entry, sync::Arc};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    Outline,
    lines::{self, Of},
    outline::{Members, read_value},
};
use crate::{
    AssetRef, Body, ComponentId, ComponentType, ComponentValue, Handle, Link, ObjectId, OrderKey, Override,
    Record, Registry, Scene, SceneError,
    json::{self, Fault, TextError},
};

/// Objects are parsed on all cores in runs of this many.
const RUN: usize = 1024;

/// The components that a run has read, by their text. Objects that say the same then share one value.
type Seen<'a> = FxHashMap<(ComponentId, &'a str), ComponentValue>;

/// Reads a scene or prefab file. Its instances are empty until [`Scene::set_prefab`] supplies their prefabs.
pub fn read_scene(registry: &Arc<Registry>, text: &str) -> Result<Scene, TextError> {
    let mut scene = read_as_saved(registry, text).map_or_else(|| read_any_layout(registry, text), Ok)?;
    scene.forget_changes();
    Ok(scene)
}

fn read_as_saved(registry: &Arc<Registry>, text: &str) -> Option<Scene> {
    let (header, objects) = lines::header_and_objects(text)?;
    let mut scene = Scene::new(registry.clone());
    scene.settings = Arc::new(Outline::parse(&header).ok()?.settings);
    insert_as_saved(&mut scene, objects)?;
    scene.overflow.is_none().then_some(scene)
}

fn read_any_layout(registry: &Arc<Registry>, text: &str) -> Result<Scene, TextError> {
    let outline = Outline::parse(text)?;
    let records = read_records(registry, &outline.objects).map_err(|fault| fault.locate(text))?;
    let mut scene = Scene::new(registry.clone());
    let inserted = scene.insert_records(records.map(Ok)).map(drop);
    if let Err(error) =
        inserted.and(scene.overflow.map_or(Ok(()), |object| Err(SceneError::OutOfRange(object))))
    {
        let place = error.object().and_then(|id| outline.get(id));
        return Err(TextError::at(text, place.unwrap_or(text), error.to_string()));
    }
    scene.settings = Arc::new(outline.settings);
    Ok(scene)
}

/// Reads one object's text.
pub fn read_object(registry: &Registry, id: ObjectId, text: &str) -> Result<Record, TextError> {
    read_record(registry, id, Members::parse(text), &mut Seen::default()).map_err(|fault| fault.locate(text))
}

/// Adds a map of objects by id, all or none, and returns those whose parents are not among them.
pub(crate) fn insert_objects(scene: &mut Scene, text: &str) -> Result<Vec<Handle>, SceneError> {
    if let Some(roots) = insert_as_saved(scene, text) {
        return Ok(roots);
    }
    let records = Members::parse(text).and_then(|members| read_records(scene.registry(), &members.by_id()?));
    scene.insert_records(records.map_err(|fault| fault.locate(text))?.map(Ok))
}

/// Only a few pieces are parsed ahead, so that the objects are never in memory twice.
fn insert_as_saved(scene: &mut Scene, objects: &str) -> Option<Vec<Handle>> {
    let (registry, pieces) = (scene.registry().clone(), lines::pieces(objects)?);
    let read = |piece: &&str| read_piece(&registry, piece);
    let read_batch = |batch: &[&str]| -> Vec<Option<Vec<Record>>> {
        if let [only] = batch { vec![read(only)] } else { batch.par_iter().map(read).collect() }
    };
    let batch_size = if pieces.len() > 1 { 4 * rayon::current_num_threads() } else { 1 };
    let records = pieces.chunks(batch_size).flat_map(read_batch).flat_map(|piece| {
        let failure =
            piece.is_none().then(|| Err(TextError::at("", "", "it is not laid out as saved").into()));
        piece.into_iter().flatten().map(Ok).chain(failure)
    });
    scene.insert_records(records).ok()
}

fn read_piece(registry: &Registry, piece: &str) -> Option<Vec<Record>> {
    let (objects, mut seen) = (lines::members::<Vec<_>>(piece, Of::Scene)?, Seen::default());
    let mut records = Vec::with_capacity(objects.len());
    for (id, text) in objects {
        let members = lines::inside(text).and_then(|inside| lines::members(inside, Of::Object));
        let members = members.map_or_else(|| Members::parse(text), Ok);
        records.push(read_record(registry, id.parse().ok()?, members, &mut seen).ok()?);
    }
    Some(records)
}

fn read_records(
    registry: &Registry,
    objects: &[(ObjectId, &str)],
) -> Result<impl Iterator<Item = Record> + use<>, Fault> {
    let read_run = |run: &[(ObjectId, &str)]| {
        let (mut records, mut seen) = (Vec::with_capacity(run.len()), Seen::default());
        for &(id, text) in run {
            records.push(read_record(registry, id, Members::parse(text), &mut seen)?);
        }
        Ok(records)
    };
    let runs: Vec<Result<Vec<Record>, Fault>> = if objects.len() > RUN {
        objects.par_chunks(RUN).map(read_run).collect()
    } else {
        vec![read_run(objects)]
    };
    Ok(runs.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten())
}

fn read_record<'a>(
    registry: &Registry,
    id: ObjectId,
    members: Result<Members<'a>, Fault>,
    seen: &mut Seen<'a>,
) -> Result<Record, Fault> {
    let mut record = Record { id, parent: None, order: OrderKey::default(), body: Body::named("") };
    let filled = members.and_then(|members| fill_record(registry, &mut record, &members, seen));
    filled.map(|()| record).map_err(|fault| fault.about(format_args!("object {id}")))
}

fn fill_record<'a>(
    registry: &Registry,
    record: &mut Record,
    members: &Members<'a>,
    seen: &mut Seen<'a>,
) -> Result<(), Fault> {
    members.refuse_repeats()?;
    let mut link =
        members.get("prefab").map(|path| typed::<AssetRef>("prefab", path).map(Link::to)).transpose()?;
    let body = &mut record.body;
    for (key, value) in members.iter() {
        match (key, &mut link) {
            ("name", _) => body.name = typed(key, value)?,
            ("parent", _) => record.parent = typed(key, value)?,
            ("order", _) => record.order = typed(key, value)?,
            ("prefab", _) => {}
            ("overrides", Some(link)) => {
                let parts = Members::parse(value)?;
                parts.refuse_repeats()?;
                for (path, text) in parts.iter() {
                    let mut part = Override::default();
                    let members = Members::parse(text)?;
                    members.refuse_repeats()?;
                    members
                        .iter()
                        .try_for_each(|(key, value)| read_override(registry, &mut part, key, value))?;
                    link.parts
                        .insert(path.parse().map_err(|error| Fault::at(text, format!("{error}")))?, part);
                }
            }
            (_, Some(link)) => read_override(registry, &mut link.root, key, value)?,
            ("bulk", None) => body.bulk = typed(key, value)?,
            ("tag", None) => body.tag = typed(key, value)?,
            ("active", None) => body.active = typed(key, value)?,
            (_, None) => match registry.named(key) {
                Some(kind) => read_component(kind, body, value, seen)?,
                None => keep_unknown(body, key, read_value(value)?),
            },
        }
    }
    body.link = link.map(Arc::new);
    Ok(())
}

fn typed<T: DeserializeOwned>(key: &str, text: &str) -> Result<T, Fault> {
    serde_json::from_str(text).map_err(|error| Fault::json(text, &error).about(key))
}

fn read_component<'a>(
    kind: &ComponentType,
    body: &mut Body,
    text: &'a str,
    seen: &mut Seen<'a>,
) -> Result<(), Fault> {
    if !text.starts_with('{') {
        return Err(Fault::at(text, format!("{} must be a JSON object of its fields", kind.info.name)));
    }
    let parsed = match kind.id {
        ComponentId::TRANSFORM => serde_json::from_str(text).map(|transform| body.transform = transform),
        _ => match seen.entry((kind.id, text)) {
            Entry::Occupied(known) => Ok(known.get().clone()),
            Entry::Vacant(new) => kind.parse(text).map(|component| new.insert(component).clone()),
        }
        .map(|component| body.set(component)),
    };
    let Err(error) = parsed else { return Ok(()) };
    let mut value = read_value(text)?;
    let had_points = kind.shape.drop_points(&mut value);
    let (component, unknown) = kind.read(value).map_err(|message| {
        let mut fault = Fault::json(text, &error);
        fault.message = message;
        fault
    })?;
    if unknown.is_empty() && !had_points {
        return Err(Fault::json(text, &error).about(kind.info.name));
    }
    body.set(component);
    if !unknown.is_empty() {
        keep_unknown(body, kind.info.name, unknown.into());
    }
    Ok(())
}

fn keep_unknown(body: &mut Body, key: &str, value: Value) {
    let unknown = Arc::make_mut(body.unknown.get_or_insert_with(|| Arc::new(json::Object::new())));
    unknown.insert(key.to_owned(), value);
    unknown.sort_keys();
}

fn read_override(registry: &Registry, target: &mut Override, key: &str, text: &str) -> Result<(), Fault> {
    let mut value = read_value(text)?;
    if let Some(kind) = registry.named(key.trim_start_matches(Override::ADDED)) {
        kind.shape.drop_points(&mut value);
    }
    target.insert_checked(registry, key, value).map_err(|message| Fault::at(text, message))
}
