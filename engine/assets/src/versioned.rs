//! The small JSON files of assets: a format, a version, and the fields that differ from their defaults.

use diorama_scene::json;
use serde::{Serialize, de::DeserializeOwned};

use crate::AssetError;

const VERSION: u64 = 1;

/// `unknown` gives the value's flattened map of other keys, where the header lands.
pub fn parse<T: DeserializeOwned>(
    bytes: &[u8],
    format: &str,
    unknown: impl FnOnce(&mut T) -> &mut json::Object,
) -> Result<T, AssetError> {
    let bad = |cause: String| AssetError::Settings(cause);
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // Many programs write every number with a point, and writing it again drops those.
    let again = || json::parse(&json::to_line(&json::parse::<json::Object>(&text).ok()?)).ok();
    let mut value: T = json::parse(&text).or_else(|error| again().ok_or_else(|| bad(error.to_string())))?;
    let header = unknown(&mut value);
    if header.shift_remove("format").is_none_or(|found| found != format) {
        return Err(bad(format!("it lacks \"format\": \"{format}\"")));
    }
    match header.shift_remove("version").and_then(|version| json::to_line(&version).parse::<u64>().ok()) {
        Some(1..=VERSION) => Ok(value),
        Some(newer) if newer > VERSION => Err(bad(format!("a newer Diorama wrote it, as version {newer}"))),
        _ => Err(bad("it has no \"version\" that is a whole number".into())),
    }
}

/// Every field, defaults too.
fn fields(value: &impl Serialize) -> json::Object {
    json::to_value(value).as_object().cloned().unwrap_or_default()
}

pub fn to_text<T: Serialize + Default>(value: &T, format: &str) -> String {
    let (mut members, defaults) = (fields(value), fields(&T::default()));
    members.retain(|key, value| defaults.get(key) != Some(value));
    let header = [("format".into(), format.into()), ("version".into(), VERSION.into())];
    json::to_text(&header.into_iter().chain(members).collect::<json::Object>())
}
