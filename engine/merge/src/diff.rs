//! What changed between two versions of a scene.

use std::{fmt, sync::Arc};

use diorama_scene::{
    ObjectId, Registry, Scene,
    bulk::{Bulk, Layer},
    json, text,
};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use crate::{
    MergeError, Side,
    fields::{self, Difference},
    show,
    table::{Row, Table},
};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diff {
    pub settings: Vec<FieldDiff>,
    /// Sorted by path.
    pub objects: Vec<ObjectDiff>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ObjectDiff {
    pub id: ObjectId,
    /// Its path of names, such as `/Level/Crate`: the new one, unless it was removed.
    pub path: String,
    pub change: Change,
    /// For an added or a removed object, its components and whatever else is not a default.
    pub fields: Vec<FieldDiff>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FieldDiff {
    /// Keys joined by dots, such as `Transform.position`.
    pub field: String,
    /// As a file would hold it, with defaults filled in. Null where there is no value.
    pub old: Value,
    pub new: Value,
    /// The same for people, with objects and parts by name and rotations in degrees.
    pub field_text: String,
    pub old_text: String,
    pub new_text: String,
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        self.settings.is_empty() && self.objects.is_empty()
    }
}

pub fn diff(registry: &Arc<Registry>, old: &str, new: &str) -> Result<Diff, MergeError> {
    diff_with_prefabs(registry, old, new, |_| {})
}

/// The same, with the parts of instances by name. `supply` gives each version its prefabs.
pub fn diff_with_prefabs(
    registry: &Arc<Registry>,
    old: &str,
    new: &str,
    supply: impl FnMut(&mut Scene),
) -> Result<Diff, MergeError> {
    let load = |file, side| text::read_scene(registry, file).map_err(|error| MergeError { side, error });
    let mut scenes = [load(old, Side::Base)?, load(new, Side::Ours)?];
    scenes.iter_mut().for_each(supply);
    let table = Table::new(registry, [old, new])?;

    let mut objects: Vec<ObjectDiff> =
        table.rows.par_iter().filter_map(|row| object_diff(&scenes, row)).collect();
    objects.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
    let settings = fields::differences(&table.settings[0], &table.settings[1], false);
    let settings = settings.into_iter().map(|found| field_diff(&scenes, None, found, [false; 2])).collect();
    Ok(Diff { settings, objects })
}

fn object_diff(scenes: &[Scene; 2], row: &Row<'_, 2>) -> Option<ObjectDiff> {
    if !row.differs() {
        return None;
    }
    let versions = row.texts().map(|text| text.map(fields::parse));
    let are_instances = versions.each_ref().map(|it| it.as_ref().is_some_and(fields::is_instance));
    let contents = |mut object: json::Object| {
        object.retain(|key, _| !matches!(&**key, "name" | "parent" | "order"));
        object
    };
    let (nothing, complete) =
        (json::Object::new(), |object| fields::with_defaults(scenes[0].registry(), object));
    let (change, found) = match versions {
        [Some(old), Some(new)] => {
            (Change::Changed, fields::object_differences(&complete(old), &complete(new)))
        }
        [Some(old), None] => {
            (Change::Removed, fields::differences(&contents(old), &nothing, are_instances[0]))
        }
        [None, new] => (Change::Added, fields::differences(&nothing, &contents(new?), are_instances[1])),
    };
    let scene = &scenes[usize::from(change != Change::Removed)];
    (change != Change::Changed || !found.is_empty()).then_some(ObjectDiff {
        id: row.id,
        path: scene.name_path(scene.find(row.id)?),
        change,
        fields: found
            .into_iter()
            .map(|found| field_diff(scenes, Some(row.id), found, are_instances))
            .collect(),
    })
}

fn field_diff(
    scenes: &[Scene; 2],
    owner: Option<ObjectId>,
    Difference { path, old, new }: Difference,
    are_instances: [bool; 2],
) -> FieldDiff {
    if let (Some(owner), "bulk") = (owner, &*path[0]) {
        return bulk_diff(scenes, owner, &path);
    }
    FieldDiff {
        field: path.join("."),
        field_text: show::field(&scenes[usize::from(are_instances[1])], owner, &path),
        old_text: show::value(&scenes[0], &path, old.as_ref(), are_instances[0]),
        new_text: show::value(&scenes[1], &path, new.as_ref(), are_instances[1]),
        old: old.unwrap_or_default(),
        new: new.unwrap_or_default(),
    }
}

/// Bulk data is too long to show, so each version is given by its counts.
fn bulk_diff(scenes: &[Scene; 2], owner: ObjectId, path: &[String]) -> FieldDiff {
    let versions =
        scenes.each_ref().map(|it| it.find(owner).map(|owner| it.bulk(owner).clone()).unwrap_or_default());
    let mut names = Bulk::layer_names(&versions.each_ref());
    names.retain(|name| path.get(1).is_none_or(|only| only == name));
    let [old, new] = versions.each_ref().map(|bulk| {
        let count = |of: fn(&Layer) -> usize| names.iter().map(|name| of(bulk.layer(name))).sum::<usize>();
        serde_json::json!({ "cells": count(Layer::cell_count), "items": count(Layer::item_count) })
    });
    let changed = |name: &&str| versions[0].layer(name).changed_chunks(versions[1].layer(name)).count();
    let text = |counts: &Value| format!("{} cells, {} items", counts["cells"], counts["items"]);
    FieldDiff {
        field: path.join("."),
        field_text: format!(
            "{} (chunks changed: {})",
            path.join("."),
            names.iter().map(changed).sum::<usize>()
        ),
        old_text: text(&old),
        new_text: text(&new),
        old,
        new,
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.settings.is_empty() {
            write_entry(out, "Scene settings", Change::Changed, &self.settings)?;
        }
        self.objects
            .iter()
            .try_for_each(|object| write_entry(out, &object.path, object.change, &object.fields))
    }
}

fn write_entry(
    out: &mut fmt::Formatter<'_>,
    name: &str,
    change: Change,
    fields: &[FieldDiff],
) -> fmt::Result {
    let sign = match change {
        Change::Added => '+',
        Change::Removed => '-',
        Change::Changed => '~',
    };
    out.write_str(&show::line(&format!("{sign} {name}")))?;
    fields.iter().try_for_each(|FieldDiff { field_text, old_text, new_text, .. }| {
        out.write_str(&show::line(&match change {
            Change::Added => format!("    {field_text}: {new_text}"),
            Change::Removed => format!("    {field_text}: {old_text}"),
            Change::Changed => format!("    {field_text}: {old_text} → {new_text}"),
        }))
    })
}
