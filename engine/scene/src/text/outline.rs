//! The first pass over a scene file: checks its syntax and version, and finds each object's text.

use std::{borrow::Cow, fmt};

use rayon::prelude::*;
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::{Value, value::RawValue};
use smallvec::SmallVec;

use super::{
    FORMAT, VERSION,
    lines::{self, Of},
};
use crate::{
    ObjectId, SceneError,
    json::{self, Fault, MAX_DEPTH, TextError},
};

/// A scene file whose objects are still text.
pub struct Outline<'a> {
    pub settings: json::Object,
    /// Sorted by id.
    pub objects: Vec<(ObjectId, &'a str)>,
}

impl<'a> Outline<'a> {
    pub fn parse(text: &'a str) -> Result<Outline<'a>, TextError> {
        let file: File<'a> = serde_json::from_str(text).map_err(|error| {
            // A later version may be laid out differently, and saying so helps more than the parser's complaint.
            let header = serde_json::from_str::<Members<'_>>(text).ok();
            let newer =
                header.filter(|it| it.get("version").is_some()).and_then(|it| check_header(text, &it).err());
            newer.map_or_else(|| TextError::syntax(text, &error), |fault| fault.locate(text))
        })?;
        Self::from_file(text, file).map_err(|fault| fault.locate(text))
    }

    /// A quick split of a file that is laid out as saved. It checks no syntax, so it is right only if each
    /// object then parses.
    pub fn split(text: &'a str) -> Option<Outline<'a>> {
        let (header, map) = lines::header_and_objects(text)?;
        let split = |piece: &'a str| -> Option<Vec<_>> {
            let members = lines::members::<Vec<_>>(piece, Of::Scene)?;
            members.into_iter().map(|(id, text)| Some((id.parse::<ObjectId>().ok()?, text))).collect()
        };
        let objects = lines::pieces(map)?.into_par_iter().map(split).collect::<Option<Vec<_>>>()?.concat();
        let settings = Outline::parse(&header).ok()?.settings;
        objects.is_sorted_by(|a, b| a.0 < b.0).then_some(Outline { settings, objects })
    }

    fn from_file(text: &'a str, file: File<'a>) -> Result<Outline<'a>, Fault> {
        check_header(text, &file.header)?;
        file.header.refuse_repeats()?;
        let mut settings = json::Object::new();
        for (key, value) in file.header.iter().filter(|(key, _)| !matches!(*key, "format" | "version")) {
            settings.insert(key.to_owned(), read_value(value)?);
        }
        settings.sort_keys();

        let objects = file.objects.ok_or_else(|| Fault::at(text, "the scene has no \"objects\""))?;
        let mut objects = objects.by_id()?;
        objects.sort_by_key(|(id, _)| *id);
        if let Some(pair) = objects.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Fault::at(pair[1].1, format!("two objects have the id {}: change one", pair[1].0)));
        }
        Ok(Outline { settings, objects })
    }

    pub fn get(&self, id: ObjectId) -> Option<&'a str> {
        self.objects.binary_search_by_key(&id, |(id, _)| *id).ok().map(|index| self.objects[index].1)
    }
}

fn check_header(text: &str, header: &Members<'_>) -> Result<(), Fault> {
    if header.get("format").and_then(|format| serde_json::from_str::<String>(format).ok()).as_deref()
        != Some(FORMAT)
    {
        return Err(Fault::at(text, format!("this is not a scene: it lacks \"format\": \"{FORMAT}\"")));
    }
    let version = header.get("version").ok_or_else(|| Fault::at(text, "the scene has no \"version\""))?;
    match version.strip_suffix(".0").unwrap_or(version).parse::<u64>() {
        Ok(1..=VERSION) => Ok(()),
        Ok(newer) if newer > VERSION => Err(Fault::at(
            version,
            format!(
                "a newer Diorama saved this scene in format version {newer}, and this one reads up to version {VERSION}: update Diorama"
            ),
        )),
        _ => Err(Fault::at(version, "\"version\" must be a whole number from 1")),
    }
}

/// Refuses a setting that would make the scene's file unreadable.
pub(crate) fn check_setting(key: &str, value: Option<&Value>) -> Result<(), SceneError> {
    let refuse = |reason: String| SceneError::BadSetting { key: key.to_owned(), reason };
    if matches!(key, "format" | "version" | "objects") {
        return Err(refuse("the file itself uses that name".into()));
    }
    read_value(&json::to_line(&value)).map(drop).map_err(|fault| refuse(fault.message))
}

/// Reads JSON of any shape, up to the limit on nesting.
pub(super) fn read_value(text: &str) -> Result<Value, Fault> {
    fn depth(value: &Value) -> usize {
        match value {
            Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    let value = serde_json::from_str(text).map_err(|error| Fault::json(text, &error))?;
    if depth(&value) > MAX_DEPTH {
        return Err(Fault::at(text, format!("the JSON nests too deep: the limit is {MAX_DEPTH} levels")));
    }
    Ok(value)
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// A JSON object's keys, each with the text of its value.
#[derive(Default)]
pub(super) struct Members<'a>(SmallVec<[(Key<'a>, &'a str); 8]>);

impl<'a> Extend<(&'a str, &'a str)> for Members<'a> {
    fn extend<T: IntoIterator<Item = (&'a str, &'a str)>>(&mut self, members: T) {
        members.into_iter().for_each(|(key, value)| self.0.push((Key(key.into()), value)));
    }
}

impl<'a> Members<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        serde_json::from_str(text).map_err(|error| Fault::json(text, &error))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.0.iter().map(|(key, value)| (&*key.0, *value))
    }

    pub fn get(&self, wanted: &str) -> Option<&'a str> {
        self.iter().find(|(key, _)| *key == wanted).map(|(_, value)| value)
    }

    /// A key given twice is most often a hand merge that kept both sides; taking either would lose the other.
    pub fn refuse_repeats(&self) -> Result<(), Fault> {
        let mut sorted: SmallVec<[(&str, &str); 8]> = self.iter().collect();
        sorted.sort_by_key(|(key, _)| *key);
        match sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(Fault::at(pair[1].1, format!("\"{}\" is given twice: keep one", pair[1].0))),
            None => Ok(()),
        }
    }

    pub fn by_id(&self) -> Result<Vec<(ObjectId, &'a str)>, Fault> {
        let entry = |(key, value): (&str, &'a str)| match key.parse::<ObjectId>() {
            Ok(id) => Ok((id, value)),
            Err(error) => Err(Fault::at(value, error.to_string())),
        };
        self.iter().map(entry).collect()
    }
}

/// The top level. Its objects are split in the same pass, which saves reading most of the file twice.
struct File<'a> {
    header: Members<'a>,
    objects: Option<Members<'a>>,
}

struct MemberVisitor {
    split_objects: bool,
}

impl<'de> Visitor<'de> for MemberVisitor {
    type Value = File<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<File<'de>, A::Error> {
        let mut file = File { header: Members::default(), objects: None };
        while let Some(key) = map.next_key::<Key<'de>>()? {
            if !self.split_objects || key.0 != "objects" {
                file.header.0.push((key, map.next_value::<&RawValue>()?.get()));
            } else if file.objects.replace(map.next_value()?).is_some() {
                return Err(serde::de::Error::duplicate_field("objects"));
            }
        }
        Ok(file)
    }
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(deserializer.deserialize_map(MemberVisitor { split_objects: false })?.header)
    }
}

impl<'de> Deserialize<'de> for File<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MemberVisitor { split_objects: true })
    }
}
