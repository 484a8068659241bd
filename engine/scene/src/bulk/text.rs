//! Bulk data as text, a row of cells or an item a line. `docs/formats.md` specifies it.

use std::{collections::BTreeMap, fmt, fmt::Write, str::FromStr};

use compact_str::CompactString;
use glam::IVec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Bulk, CHUNK, Layer, Patch, REGION, check_layer_name};
use crate::{ObjectId, json::TextError};

/// The first word of every region's file.
pub const FILE_HEADER: &str = "diorama-bulk";
const VERSION: &str = "1";
const SUFFIX: &str = ".bulk";

/// The folder of a scene's regions: `main.scene.bulk` for `main.scene.json`.
pub fn folder_of(scene_path: &str) -> String {
    format!("{}{SUFFIX}", scene_path.strip_suffix(".json").unwrap_or(scene_path))
}

/// The scene or prefab that `path` is the folder of regions of, or a file in that.
pub fn owner_of(path: &str) -> Option<String> {
    let of_folder = |folder: &str| {
        let stem = folder.strip_suffix(SUFFIX).filter(|it| it.ends_with(".scene") || it.ends_with(".prefab"));
        stem.map(|stem| format!("{stem}.json"))
    };
    of_folder(path).or_else(|| of_folder(path.rsplit_once('/')?.0))
}

pub fn is_region_file(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').starts_with(FILE_HEADER)
}

/// Which region a file holds. As text it is the file's name: `k3x9q2a-1.heights.0.-1.bulk`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RegionName {
    pub object: ObjectId,
    pub layer: CompactString,
    pub at: [i32; 2],
}

impl fmt::Display for RegionName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}.{}.{}{SUFFIX}", self.object, self.layer, self.at[0], self.at[1])
    }
}

impl FromStr for RegionName {
    type Err = ();

    fn from_str(text: &str) -> Result<RegionName, ()> {
        let parse = || {
            let [object, layer, x, y] = *text.strip_suffix(SUFFIX)?.split('.').collect::<Vec<_>>() else {
                return None;
            };
            check_layer_name(layer).ok()?;
            let at = [x.parse().ok()?, y.parse().ok()?];
            Some(RegionName { object: object.parse().ok()?, layer: layer.into(), at })
        };
        parse().filter(|name| name.to_string() == text).ok_or(())
    }
}

pub fn write_region(region: &Layer) -> String {
    format!("{FILE_HEADER} {VERSION}\n{}", rows(region))
}

/// Reads a region's file, which with a `name` may hold nothing outside that region.
pub fn read_region(text: &str, name: Option<&RegionName>) -> Result<Layer, TextError> {
    if let Some(conflict) = TextError::merge_conflict(text) {
        return Err(conflict);
    }
    let text = text.trim_start_matches('\u{feff}');
    let (header, body) = text.split_at(text.find('\n').unwrap_or(text.len()));
    let fault = |message: String| Err(TextError::at(text, text, message));
    match *header.split_whitespace().collect::<Vec<_>>() {
        [FILE_HEADER, VERSION] => {}
        [FILE_HEADER, other] => {
            return fault(format!(
                "this Diorama reads bulk data of version {VERSION}, not {other}: update it"
            ));
        }
        _ => return fault(format!("this is not bulk data: it must start with \"{FILE_HEADER} {VERSION}\"")),
    }
    let region = layer_of(text, body)?;
    let is_outside =
        |chunk: &IVec2| name.is_some_and(|it| chunk.div_euclid(IVec2::splat(REGION)) != it.at.into());
    let stray = region.chunks().map(|(at, _)| at).find(is_outside);
    match stray.map(|chunk| chunk * CHUNK) {
        Some(at) => {
            fault(format!("its data near {},{} is outside the region in the file's name", at.x, at.y))
        }
        None => Ok(region),
    }
}

fn rows(layer: &Layer) -> String {
    Patch::between(&Layer::EMPTY, layer).to_string()
}

fn layer_of(whole: &str, rows: &str) -> Result<Layer, TextError> {
    let mut layer = Layer::default();
    parse_patch(whole, rows)?.apply_to(&mut layer);
    Ok(layer)
}

fn parse_patch(whole: &str, rows: &str) -> Result<Patch, TextError> {
    let mut patch = Patch::default();
    for line in rows.lines().filter(|line| !line.trim().is_empty()) {
        parse_line(line, &mut patch).ok_or_else(|| {
            let shapes =
                "expected \"X,Y: whole numbers\" for cells, or \"X,Y ID: up to 8 numbers\" for an item";
            TextError::at(whole, line, shapes)
        })?;
    }
    patch.check().map_err(|message| TextError::at(whole, whole, message))?;
    Ok(patch)
}

fn parse_line(line: &str, patch: &mut Patch) -> Option<()> {
    let (place, values) = line.split_once(':')?;
    let mut words = place.split_ascii_whitespace();
    let (x, y) = words.next()?.split_once(',')?;
    let at = IVec2::new(x.parse().ok()?, y.parse().ok()?);
    let Some(id) = words.next() else {
        patch
            .runs
            .push((at, values.split_ascii_whitespace().map(|it| it.parse().ok()).collect::<Option<_>>()?));
        return Some(());
    };
    let id = u64::from_str_radix(id, 16).ok().filter(|_| words.next().is_none())?;
    let mut numbers = (values.trim() != "-").then_some([0.0; 8]);
    if let Some(numbers) = &mut numbers {
        for (index, word) in values.split_ascii_whitespace().enumerate() {
            *numbers.get_mut(index)? = word.parse().ok()?;
        }
    }
    patch.items.push((at, id, numbers));
    Some(())
}

impl fmt::Display for Patch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut line, mut digits) = (String::new(), itoa::Buffer::new());
        for (at, run) in &self.runs {
            line.clear();
            for &value in run {
                line.push(' ');
                line.push_str(digits.format(value));
            }
            writeln!(out, "{},{}:{line}", at.x, at.y)?;
        }
        for (at, id, values) in &self.items {
            write!(out, "{},{} {id:x}:", at.x, at.y)?;
            match values {
                Some(values) => {
                    let used = values.iter().rposition(|&value| value != 0.0).map_or(0, |last| last + 1);
                    values[..used].iter().try_for_each(|value| write!(out, " {}", value + 0.0))?;
                }
                None => out.write_str(" -")?,
            }
            out.write_char('\n')?;
        }
        Ok(())
    }
}

impl Serialize for Patch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for Patch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Patch, D::Error> {
        let text = String::deserialize(deserializer)?;
        parse_patch(&text, &text).map_err(|error| D::Error::custom(error.message))
    }
}

/// The rows of each layer as one string, for texts that stand alone.
impl Serialize for Bulk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.layers().map(|(name, layer)| (name, rows(layer))))
    }
}

impl<'de> Deserialize<'de> for Bulk {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Bulk, D::Error> {
        let mut bulk = Bulk::default();
        for (name, patch) in BTreeMap::<String, Patch>::deserialize(deserializer)? {
            check_layer_name(&name).map_err(D::Error::custom)?;
            bulk.change(&name, |layer| patch.apply_to(layer));
        }
        Ok(bulk)
    }
}
