//! Finding objects by what people type, and choosing names for new ones.

use std::collections::HashMap;

use diorama_commands::{Result, refuse};
use diorama_scene::{Handle, ObjectId, ObjectPath, Scene};
use schemars::JsonSchema;
use serde::Deserialize;

/// An object's id, or a path of names such as `/Level/Crate` that matches exactly one object.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(inline, with = "String", description = "", extend("format" = "object"))]
#[serde(from = "String")]
pub enum ObjectName {
    Id(ObjectId),
    Path(String),
}

impl From<ObjectId> for ObjectName {
    fn from(id: ObjectId) -> Self {
        ObjectName::Id(id)
    }
}

impl From<String> for ObjectName {
    fn from(text: String) -> Self {
        text.parse::<ObjectPath>().map_or(ObjectName::Path(text), |path| ObjectName::Id(path.id()))
    }
}

impl ObjectName {
    pub fn find(&self, scene: &Scene) -> Result<Handle> {
        let unknown = |name: &dyn std::fmt::Display| {
            refuse(format!(
                "there is no object \"{name}\": give an id, or a path of names such as /Level/Crate"
            ))
        };
        let path = match self {
            ObjectName::Id(id) => return scene.find(*id).ok_or_else(|| unknown(id)),
            ObjectName::Path(path) => path,
        };
        // Names are matched against the path rather than split from it, since a name may hold a slash.
        let (mut matches, mut pending) = (Vec::new(), vec![(None, path.as_str())]);
        while let Some((parent, rest)) = pending.pop() {
            let Some(rest) = rest.strip_prefix('/') else { continue };
            for child in scene.children(parent) {
                match rest.strip_prefix(scene.name(child)) {
                    Some("") => matches.push(child),
                    Some(deeper) => pending.push((Some(child), deeper)),
                    None => {}
                }
            }
        }
        match matches[..] {
            [only] => Ok(only),
            [] => Err(unknown(path)),
            _ => {
                let ids: Vec<String> =
                    matches.iter().take(5).map(|&found| scene.id(found).to_string()).collect();
                Err(refuse(format!(
                    "{path} matches {} objects: give an id instead ({})",
                    matches.len(),
                    ids.join(", ")
                )))
            }
        }
    }
}

pub(crate) fn find_optional(scene: &Scene, name: &Option<ObjectName>) -> Result<Option<Handle>> {
    name.as_ref().map(|name| name.find(scene)).transpose()
}

/// The named objects, in the order given, without any that is inside another of them.
pub(crate) fn find_outermost(scene: &Scene, names: &[ObjectName]) -> Result<Vec<Handle>> {
    Ok(scene.outermost(&names.iter().map(|name| name.find(scene)).collect::<Result<Vec<_>>>()?))
}

/// "Crate" for one object and "3 objects" for several, as undo labels have them.
pub(crate) fn subject(scene: &Scene, objects: &[Handle]) -> String {
    match objects {
        [only] => scene.name(*only).to_owned(),
        _ => format!("{} objects", objects.len()),
    }
}

/// New objects go last, so the latest numbers are among the last siblings. Looking no further keeps the cost
/// of an edit the same under a parent of any size.
const SIBLINGS_CONSULTED: usize = 1000;

/// Gives names that siblings do not have yet: `Crate`, then `Crate 2`, `Crate 3`.
#[derive(Default)]
pub(crate) struct NameSource(HashMap<(Option<Handle>, String), u64>);

impl NameSource {
    pub fn unique(&mut self, scene: &Scene, parent: Option<Handle>, wanted: &str) -> String {
        let (stem, number) = split_number(wanted);
        let highest = self.0.entry((parent, stem.to_owned())).or_insert_with(|| {
            let names =
                scene.children(parent).rev().take(SIBLINGS_CONSULTED).map(|sibling| scene.name(sibling));
            let alike = names.filter(|name| name.starts_with(stem)).map(split_number);
            alike.filter(|(other, _)| *other == stem).map(|(_, number)| number).max().unwrap_or(0)
        });
        *highest = number.max(*highest + 1);
        if *highest == number { wanted.to_owned() } else { format!("{stem} {highest}") }
    }
}

fn split_number(name: &str) -> (&str, u64) {
    let numbered =
        name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, u64::from(number.parse::<u32>().ok()?))));
    numbered.unwrap_or((name, 1))
}
