//! Tells Tiled's files apart, and finds the names of other files in them.

use std::ops::Range;

use serde::Deserialize;

use crate::{AssetError, formats};

/// The XML reader recurses, and no map nests nearly as deeply.
const DEEPEST: usize = 100;
/// The attributes and members that name a file.
const KEYS: [&str; 3] = ["source", "template", "image"];

/// Each may name files of the kinds before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Tileset,
    Template,
    Map,
}

/// Each kind with its name inside a file, and its extensions in XML and in JSON.
const KINDS: [(Kind, &str, [&str; 2]); 3] = [
    (Kind::Tileset, "tileset", ["tsx", "tsj"]),
    (Kind::Template, "template", ["tx", "tj"]),
    (Kind::Map, "map", ["tmx", "tmj"]),
];

impl Kind {
    pub fn of_name(path: &str) -> Option<Kind> {
        let extension = formats::extension(path);
        KINDS.iter().find(|(.., extensions)| extensions.contains(&&*extension)).map(|(kind, ..)| *kind)
    }

    pub fn of_bytes(bytes: &[u8]) -> Option<Kind> {
        #[derive(Deserialize)]
        struct Head {
            #[serde(rename = "type")]
            kind: Option<String>,
            orientation: Option<String>,
        }
        let text = text_of(bytes).ok()?;
        let name = match is_xml(text) {
            true => parse_xml(text).ok()?.root_element().tag_name().name().to_owned(),
            // The oldest maps have no type.
            false => serde_json::from_str(text)
                .ok()
                .and_then(|it: Head| it.kind.or(it.orientation.map(|_| "map".into())))?,
        };
        KINDS.iter().find(|(_, known, _)| *known == name).map(|(kind, ..)| *kind)
    }
}

/// A name that tells the file's kind: one that ends in `.json` or `.xml` gets Tiled's own extension.
pub fn telling_name(name: &str, bytes: &[u8]) -> String {
    let (stem, format) = (name.rsplit_once('.').map_or(name, |(stem, _)| stem), formats::extension(name));
    let kind = matches!(&*format, "json" | "xml").then(|| Kind::of_bytes(bytes)).flatten();
    kind.map_or(name.into(), |kind| {
        format!("{stem}.{}", KINDS[kind as usize].2[usize::from(format == "json")])
    })
}

/// Without a byte order mark.
pub fn text_of(bytes: &[u8]) -> Result<&str, AssetError> {
    crate::gltf::refuse_stand_ins(bytes)?;
    let text = str::from_utf8(bytes).map_err(|_| AssetError::damaged("it is not UTF-8 text"))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

pub fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

pub fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, AssetError> {
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        let is_empty = tag.rsplit_once('>').is_some_and(|(inside, _)| inside.ends_with('/'));
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!is_empty) };
        AssetError::check_limit(depth, DEEPEST, "levels of nesting")?;
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(AssetError::damaged)
}

/// Each name of a file, with its place in `bytes` between its quotes, in order.
pub(crate) fn names(bytes: &[u8]) -> Result<Vec<(Range<usize>, String)>, AssetError> {
    let text = text_of(bytes)?;
    let (start, mut found) = (bytes.len() - text.len(), Vec::new());
    if is_xml(text) {
        let document = parse_xml(text)?;
        let attributes = document.descendants().flat_map(|node| node.attributes());
        found.extend(
            attributes
                .filter(|it| KEYS.contains(&it.name()))
                .map(|it| (it.range_value(), it.value().to_owned())),
        );
    } else {
        let (mut key, mut after) = (String::new(), 0);
        while let Some(quote) = text[after..].find('"').map(|offset| after + offset) {
            let mut reader = serde_json::Deserializer::from_str(&text[quote..]).into_iter::<String>();
            let string = reader.next().transpose().map_err(AssetError::damaged)?.unwrap_or_default();
            let (is_named, end) =
                (KEYS.contains(&&*key) && text[after..quote].trim() == ":", quote + reader.byte_offset());
            found.extend(is_named.then(|| (quote + 1..end - 1, string.clone())));
            (key, after) = (string, end);
        }
    }
    found.retain(|(_, name)| !name.is_empty());
    Ok(found.into_iter().map(|(range, name)| (start + range.start..start + range.end, name)).collect())
}

/// The same file, with each name for which `replacement` gives a new one changed.
pub(crate) fn replace_names(
    bytes: &[u8],
    replacement: impl Fn(&str) -> Option<String>,
) -> Result<Vec<u8>, AssetError> {
    let is_xml = is_xml(text_of(bytes)?);
    let escaped = |name: String| match is_xml {
        true => {
            name.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\'', "&apos;")
        }
        false => name.replace('\\', "\\\\").replace('"', "\\\""),
    };
    let changes =
        names(bytes)?.into_iter().filter_map(|(range, old)| Some((range, escaped(replacement(&old)?))));
    Ok(crate::links::splice(bytes, changes))
}
