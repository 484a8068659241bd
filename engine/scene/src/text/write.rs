use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::{COMPONENT_DEPTH, FORMAT, OBJECT_DEPTH, VERSION};
use crate::{
    Body, ComponentId, ComponentType, Handle, ObjectId, Record, Registry, Scene, bulk::Bulk, json,
    registry::AnyComponent,
};

/// Objects are written on all cores in runs of this many.
const RUN: usize = 2048;

/// The scene's file: its own objects, without their bulk data and the contents of its prefab instances.
pub fn write_scene(scene: &Scene) -> String {
    write_own(scene, false)
}

/// [`write_scene`] with the bulk data inside, for a text that has no folder beside it.
pub fn write_whole(scene: &Scene) -> String {
    write_own(scene, true)
}

fn write_own(scene: &Scene, with_bulk: bool) -> String {
    let handles = by_id(scene, scene.handles().filter(|&handle| scene.origin(handle).is_none()));
    write_file(scene.settings(), &handles, |out, &(_, handle)| {
        let mut record = scene.record(handle);
        if !with_bulk {
            record.body.bulk = Bulk::default();
        }
        write_entry(out, scene.registry(), &record)
    })
}

/// A file that needs no prefabs: every object is written as it is now, under the same id.
pub fn write_flattened(scene: &Scene) -> String {
    write_file(scene.settings(), &by_id(scene, scene.handles()), |out, &(_, handle)| {
        let mut record = scene.record(handle);
        record.parent = scene.parent(handle).map(|parent| scene.id(parent).into());
        record.body.link = None;
        write_entry(out, scene.registry(), &record);
    })
}

/// A file from objects that are already text, sorted by id.
pub fn write_outline(settings: &json::Object, objects: &[(ObjectId, impl AsRef<str> + Sync)]) -> String {
    write_file(settings, objects, |out, (id, text)| {
        write_id(out, *id);
        out.extend_from_slice(text.as_ref().as_bytes());
    })
}

/// One object as a file holds it, from its opening brace to its closing one.
pub fn object_text(registry: &Registry, record: &Record) -> String {
    let mut out = Vec::new();
    write_object(&mut out, registry, &record.body, Some(record), true);
    into_text(out)
}

pub(crate) fn body_text(registry: &Registry, body: &Body, with_bulk: bool) -> String {
    let mut out = Vec::new();
    write_object(&mut out, registry, body, None, with_bulk);
    into_text(out)
}

/// A map of objects by id, in the order given.
pub(crate) fn objects_text<T: Sync>(
    registry: &Registry,
    items: &[T],
    record: impl Fn(&T) -> Record + Sync,
) -> String {
    let mut out = Vec::new();
    write_map(&mut out, items, |out, item| write_entry(out, registry, &record(item)));
    into_text(out)
}

fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

fn by_id(scene: &Scene, handles: impl Iterator<Item = Handle>) -> Vec<(ObjectId, Handle)> {
    let mut sorted: Vec<_> = handles.map(|handle| (scene.id(handle), handle)).collect();
    // The stable sort finds the runs that loading left in order.
    sorted.sort();
    sorted
}

fn write_file<T: Sync>(
    settings: &json::Object,
    items: &[T],
    write: impl Fn(&mut Vec<u8>, &T) + Sync,
) -> String {
    let mut out = Vec::new();
    let mut file = Block::open(&mut out, 0);
    file.member("format", FORMAT);
    file.member("version", &VERSION);
    settings.iter().for_each(|(key, value)| file.member(key, value));
    write_map(file.key("objects"), items, write);
    file.close();
    out.push(b'\n');
    into_text(out)
}

fn write_map<T: Sync>(out: &mut Vec<u8>, items: &[T], write: impl Fn(&mut Vec<u8>, &T) + Sync) {
    let write_run = |run: &[T]| {
        let mut text = Vec::with_capacity(run.len() * 256);
        for item in run {
            text.extend_from_slice(b"\n    ");
            write(&mut text, item);
            text.push(b',');
        }
        text
    };
    let runs = if items.len() > RUN {
        items.par_chunks(RUN).map(write_run).collect()
    } else {
        vec![write_run(items)]
    };
    out.reserve(runs.iter().map(Vec::len).sum::<usize>() + 16);
    out.push(b'{');
    runs.iter().for_each(|run| out.extend_from_slice(run));
    if out.pop_if(|last| *last == b',').is_some() {
        out.extend_from_slice(b"\n  ");
    }
    out.push(b'}');
}

fn write_id(out: &mut Vec<u8>, id: ObjectId) {
    out.push(b'"');
    out.extend_from_slice(id.text().as_bytes());
    out.extend_from_slice(b"\": ");
}

fn write_entry(out: &mut Vec<u8>, registry: &Registry, record: &Record) {
    write_id(out, record.id);
    write_object(out, registry, &record.body, Some(record), true);
}

fn write_object(
    out: &mut Vec<u8>,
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
        write_component(&mut object, kind, &*component.value, unknown(kind.info.name));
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
