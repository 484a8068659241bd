use std::{
    io::{self, Write},
    ops::Range,
    sync::Arc,
};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

use super::{COMPONENT_DEPTH, FORMAT, OBJECT_DEPTH, VERSION};
use crate::{
    Body, ComponentId, ComponentType, ComponentValue, Handle, ObjectId, Record, Registry, Scene, json,
    registry::AnyComponent,
};

/// Objects are written on all cores in runs of this many.
pub(super) const RUN: usize = 2048;

/// A run of objects as text.
#[derive(Default)]
pub(super) struct Run {
    text: Vec<u8>,
    /// Where each component was written, by its address. Holding it keeps that address from being used again.
    written: FxHashMap<usize, (ComponentValue, Range<usize>)>,
}

/// The scene's file: its own objects, without their bulk data and the contents of its prefab instances.
pub fn write_scene(scene: &Scene) -> String {
    in_memory(|out| write_own(scene, false, out))
}

/// [`write_scene`] with the bulk data inside, for a text that has no folder beside it.
pub fn write_whole(scene: &Scene) -> String {
    in_memory(|out| write_own(scene, true, out))
}

fn write_own(scene: &Scene, with_bulk: bool, out: &mut dyn Write) -> io::Result<()> {
    write_file(out, scene.settings(), &own_objects(scene), |run, &(_, handle)| {
        write_entry(run, scene.registry(), &scene.record(handle), with_bulk)
    })
}

/// A file that needs no prefabs: every object is written as it is now, under the same id.
pub fn write_flattened(scene: &Scene) -> String {
    let write = |run: &mut Run, &(_, handle): &(ObjectId, Handle)| {
        let mut record = scene.record(handle);
        record.parent = scene.parent(handle).map(|parent| scene.id(parent).into());
        record.body.link = None;
        write_entry(run, scene.registry(), &record, true);
    };
    in_memory(|out| write_file(out, scene.settings(), &by_id(scene, scene.handles()), write))
}

/// A file from objects that are already text, sorted by id.
pub fn write_outline(settings: &json::Object, objects: &[(ObjectId, impl AsRef<str> + Sync)]) -> String {
    in_memory(|out| {
        write_file(out, settings, objects, |run, (id, text)| {
            write_id(&mut run.text, *id);
            run.text.extend_from_slice(text.as_ref().as_bytes());
        })
    })
}

/// One object as a file holds it, from its opening brace to its closing one.
pub fn object_text(registry: &Registry, record: &Record) -> String {
    let mut run = Run::default();
    write_object(&mut run, registry, &record.body, Some(record), true);
    into_text(run.text)
}

pub(crate) fn body_text(registry: &Registry, body: &Body, with_bulk: bool) -> String {
    let mut run = Run::default();
    write_object(&mut run, registry, body, None, with_bulk);
    into_text(run.text)
}

/// A map of objects by id, in the order given.
pub(crate) fn objects_text<T: Sync>(
    registry: &Registry,
    items: &[T],
    record: impl Fn(&T) -> Record + Sync,
) -> String {
    in_memory(|out| write_map(out, items, |run, item| write_entry(run, registry, &record(item), true)))
}

fn in_memory(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to memory succeeds");
    into_text(bytes)
}

fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

pub(super) fn own_objects(scene: &Scene) -> Vec<(ObjectId, Handle)> {
    by_id(scene, scene.handles().filter(|&handle| scene.origin(handle).is_none()))
}

fn by_id(scene: &Scene, handles: impl Iterator<Item = Handle>) -> Vec<(ObjectId, Handle)> {
    let mut sorted: Vec<_> = handles.map(|handle| (scene.id(handle), handle)).collect();
    // The stable sort finds the runs that loading left in order.
    sorted.sort();
    sorted
}

fn write_file<T: Sync>(
    out: &mut dyn Write,
    settings: &json::Object,
    items: &[T],
    write: impl Fn(&mut Run, &T) + Sync,
) -> io::Result<()> {
    write_header(out, settings)?;
    write_map(out, items, write)?;
    out.write_all(b"\n}\n")
}

/// All that comes before the map of objects. Gives its length.
pub(super) fn write_header(out: &mut dyn Write, settings: &json::Object) -> io::Result<usize> {
    let mut header = Vec::new();
    let mut file = Block::open(&mut header, 0);
    file.member("format", FORMAT);
    file.member("version", &VERSION);
    settings.iter().for_each(|(key, value)| file.member(key, value));
    out.write_all(file.key("objects")).map(|()| header.len())
}

fn write_map<T: Sync>(
    out: &mut dyn Write,
    items: &[T],
    write: impl Fn(&mut Run, &T) + Sync,
) -> io::Result<()> {
    write_runs(out, &items.chunks(RUN).collect::<Vec<_>>(), |_| Ok(None), write).map(drop)
}

/// Writes a map of objects, and gives the length of each run. `known` is asked in turn for a run's text.
pub(super) fn write_runs<T: Sync>(
    out: &mut dyn Write,
    runs: &[&[T]],
    mut known: impl FnMut(usize) -> io::Result<Option<Vec<u8>>>,
    write: impl Fn(&mut Run, &T) + Sync,
) -> io::Result<Vec<usize>> {
    let text_of = |items: &&[T]| {
        let mut run = Run { text: Vec::with_capacity(items.len() * 384), ..Run::default() };
        for item in *items {
            run.text.extend_from_slice(b",\n    ");
            write(&mut run, item);
        }
        run.text
    };
    let mut lengths = Vec::with_capacity(runs.len());
    let batch_size = if runs.len() > 1 { 4 * rayon::current_num_threads() } else { 1 };
    for batch in runs.chunks(batch_size) {
        let indices = lengths.len()..lengths.len() + batch.len();
        let texts = indices.map(&mut known).collect::<io::Result<Vec<_>>>()?;
        let complete = |(text, run): (Option<Vec<u8>>, _)| text.unwrap_or_else(|| text_of(run));
        let texts: Vec<_> = if texts.iter().filter(|text| text.is_none()).count() > 1 {
            texts.into_par_iter().zip(batch).map(complete).collect()
        } else {
            texts.into_iter().zip(batch).map(complete).collect()
        };
        for mut text in texts {
            text[0] = if lengths.is_empty() { b'{' } else { b',' };
            out.write_all(&text)?;
            lengths.push(text.len());
        }
    }
    out.write_all(if runs.is_empty() { b"{}" } else { b"\n  }" }).map(|()| lengths)
}

fn write_id(out: &mut Vec<u8>, id: ObjectId) {
    out.push(b'"');
    out.extend_from_slice(id.text().as_bytes());
    out.extend_from_slice(b"\": ");
}

pub(super) fn write_entry(run: &mut Run, registry: &Registry, record: &Record, with_bulk: bool) {
    write_id(&mut run.text, record.id);
    write_object(run, registry, &record.body, Some(record), with_bulk);
}

fn write_object(
    Run { text: out, written }: &mut Run,
    registry: &Registry,
    body: &Body,
    place: Option<&Record>,
    with_bulk: bool,
) {
    let mut object = Block::open(out, OBJECT_DEPTH);
    object.member("name", &body.name);
    if let Some(record) = place {
        record.parent.iter().for_each(|parent| object.member("parent", parent));
        object.member("order", record.order.as_str());
    }
    if let Some(link) = &body.link {
        object.member("prefab", &link.prefab);
        link.root.members().iter().for_each(|(key, value)| object.member(key, value));
        if !link.parts.is_empty() {
            object.member("overrides", &link.parts);
        }
        return object.close();
    }

    if !body.tag.is_empty() {
        object.member("tag", &body.tag);
    }
    if !body.active {
        object.member("active", &false);
    }
    let unknown = |key: &str| body.unknown.as_ref()?.get(key);
    if body.transform != Default::default() || unknown("Transform").is_some() {
        write_component(
            &mut object,
            registry.get(ComponentId::TRANSFORM),
            &body.transform,
            unknown("Transform"),
        );
    }
    for component in &body.components {
        let kind = registry.get(component.id);
        let (unknown, address) = (unknown(kind.info.name), Arc::as_ptr(&component.value).addr());
        if let Some((_, text)) = written.get(&address).filter(|_| unknown.is_none()) {
            object.out.extend_from_within(text.clone());
            continue;
        }
        let start = object.out.len();
        write_component(&mut object, kind, &*component.value, unknown);
        written.extend(unknown.is_none().then(|| (address, (component.clone(), start..object.out.len()))));
    }
    for (key, value) in body.unknown.iter().flat_map(|unknown| unknown.iter()) {
        if registry.named(key).is_none() {
            object.member(key, value);
        }
    }
    if with_bulk && !body.bulk.is_empty() {
        object.member("bulk", &body.bulk);
    }
    object.close();
}

/// Writes the fields that differ from their defaults, with any that this version does not know.
fn write_component(
    object: &mut Block<'_>,
    kind: &ComponentType,
    value: &dyn AnyComponent,
    unknown: Option<&Value>,
) {
    if let Some(unknown) = unknown {
        let mut fields = value.to_json();
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|name, value| *value != kind.defaults[name]);
        }
        json::overlay(&mut fields, unknown);
        return object.member(kind.info.name, &fields);
    }
    let mut all = Vec::with_capacity(256);
    value.write_fields(&mut all);
    let mut component = Block::open(object.key(kind.info.name), COMPONENT_DEPTH);
    for (index, field) in json::split_fields(&all).enumerate() {
        if kind.default_fields.get(index).is_none_or(|default| default != field) {
            component.line().extend_from_slice(field);
        }
    }
    component.close();
}

/// A JSON object being written, a member a line.
struct Block<'a> {
    out: &'a mut Vec<u8>,
    depth: usize,
    is_empty: bool,
}

impl<'a> Block<'a> {
    fn open(out: &'a mut Vec<u8>, depth: usize) -> Self {
        out.push(b'{');
        Block { out, depth, is_empty: true }
    }

    fn new_line(&mut self, depth: usize) {
        self.out.push(b'\n');
        self.out.resize(self.out.len() + 2 * depth, b' ');
    }

    fn line(&mut self) -> &mut Vec<u8> {
        if !std::mem::take(&mut self.is_empty) {
            self.out.push(b',');
        }
        self.new_line(self.depth + 1);
        self.out
    }

    fn key(&mut self, key: &str) -> &mut Vec<u8> {
        json::write_value(self.line(), key, 0);
        self.out.extend_from_slice(b": ");
        self.out
    }

    fn member<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) {
        let depth = self.depth + 1;
        json::write_value(self.key(key), value, depth);
    }

    fn close(mut self) {
        if !self.is_empty {
            self.new_line(self.depth);
        }
        self.out.push(b'}');
    }
}
