//! The outside of a file: its JSON, its binary chunk, and the other files that it names.

use std::borrow::Cow;
use std::ops::Range;

use gltf::binary::{Glb, Header};
use gltf::json::Root;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::{SPECULAR_GLOSSINESS, SUPPORTED_EXTENSIONS, WEBP};
use crate::{AssetError, links::splice};

const GLB_MAGIC: &[u8; 4] = b"glTF";
const GLB_HEADER_BYTES: usize = 12;

pub(super) struct Container<'a> {
    pub json: Value,
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, AssetError> {
        let (text, binary) = split(bytes)?;
        let json: Value = serde_json::from_slice(text).map_err(AssetError::damaged)?;
        check_supported(&json)?;
        Ok(Self { json, binary })
    }

    pub fn root(&self) -> Result<Root, AssetError> {
        let mut json = self.json.clone();
        // The format allows a scene with no list of nodes, but the crate's type does not.
        for scene in entries(&mut json, "scenes").filter_map(Value::as_object_mut) {
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
        for texture in entries(&mut json, "textures") {
            if let Some(image) = texture.get("extensions").and_then(|all| all[WEBP].get("source")) {
                texture["source"] = image.clone();
            }
        }
        entries(&mut json, "materials").for_each(approximate_glossiness);
        serde_json::from_value(json).map_err(AssetError::damaged)
    }
}

/// Older downloads describe their materials by diffuse colour and gloss.
fn approximate_glossiness(material: &mut Value) {
    if let Some(old) = material.get("extensions").and_then(|all| all.get(SPECULAR_GLOSSINESS)) {
        // A gloss map is not read, so its factor says little.
        let gloss = old["glossinessFactor"].as_f64().filter(|_| old["specularGlossinessTexture"].is_null());
        material["pbrMetallicRoughness"] = json!({
            "baseColorFactor": old.get("diffuseFactor").unwrap_or(&json!([1, 1, 1, 1])),
            "baseColorTexture": old["diffuseTexture"],
            "metallicFactor": 0,
            "roughnessFactor": 1.0 - gloss.unwrap_or(0.4),
        });
    }
}

/// Refuses what often sits where a model should be.
pub(crate) fn refuse_stand_ins(bytes: &[u8]) -> Result<(), AssetError> {
    if bytes.is_empty() {
        return Err(AssetError::damaged("the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(AssetError::damaged("it is a Git LFS pointer, which `git lfs pull` replaces"));
    }
    Ok(())
}

/// The JSON chunk of a GLB, without reading the far larger rest. `None` if it is no GLB.
pub(crate) fn read_glb_json(source: &dyn crate::Source, path: &str) -> Option<Vec<u8>> {
    const CHUNK_START: usize = GLB_HEADER_BYTES + 8;
    let header = source.read_start(path, CHUNK_START as u64).ok().filter(|it| it.starts_with(GLB_MAGIC))?;
    let end = CHUNK_START + u32::from_le_bytes(*header.get(GLB_HEADER_BYTES..)?.first_chunk()?) as usize;
    Some(source.read_start(path, end as u64).ok()?.get(CHUNK_START..end)?.to_vec())
}

pub(super) fn json_text(bytes: &[u8]) -> Result<&[u8], AssetError> {
    Ok(split(bytes)?.0)
}

/// The JSON without its padding, and the binary chunk.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), AssetError> {
    refuse_stand_ins(bytes)?;
    let is_glb = bytes.starts_with(GLB_MAGIC);
    let (text, binary) = if is_glb { split_glb(bytes)? } else { (bytes, None) };
    let text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text).trim_ascii_start();
    if !is_glb && !text.starts_with(b"{") {
        return Err(AssetError::Unsupported("it is not a glTF or GLB file".into()));
    }
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    let end = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    Ok((text[..end].trim_ascii_end(), binary))
}

fn entries<'a>(json: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), AssetError> {
    // The crate subtracts from this length unchecked.
    let stated =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |&word| u32::from_le_bytes(word) as usize);
    if stated < GLB_HEADER_BYTES {
        return Err(AssetError::damaged("its header is incomplete"));
    }
    let Some(bytes) = bytes.get(..stated) else {
        return Err(AssetError::Damaged(format!("it is cut short, at {} of {stated} bytes", bytes.len())));
    };
    let glb = Glb::from_slice(bytes).map_err(AssetError::damaged)?;
    Ok((&bytes[range_in(bytes, &glb.json)], glb.bin.map(|chunk| &bytes[range_in(bytes, &chunk)])))
}

pub(super) fn join_glb(json: &[u8], binary: Option<&[u8]>) -> Result<Vec<u8>, AssetError> {
    // Writing works out the length.
    let header = Header { magic: *GLB_MAGIC, version: 2, length: 0 };
    Glb { header, json: json.into(), bin: binary.map(Cow::Borrowed) }.to_vec().map_err(AssetError::damaged)
}

/// Where `part`, which was sliced from `whole`, lies in it.
fn range_in(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

fn check_supported(json: &Value) -> Result<(), AssetError> {
    let Some(version) = json["asset"]["version"].as_str() else {
        return Err(AssetError::Unsupported("it is not a glTF or GLB file".into()));
    };
    if !version.starts_with("2.") {
        return Err(AssetError::Unsupported(format!("it is glTF {version}, and only 2.0 is supported")));
    }
    let mut required = json["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str);
    match required.find(|name| !SUPPORTED_EXTENSIONS.contains(name)) {
        Some(name) => Err(AssetError::Unsupported(format!("it requires {name}, which is not supported"))),
        None => Ok(()),
    }
}

/// Another file that a model names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// As the model spells it.
    pub uri: String,
    /// Otherwise it is a buffer.
    pub is_image: bool,
}

/// Each URI of a separate file, in the order of the text, with its place there.
fn uris(text: &[u8]) -> Result<Vec<(Range<usize>, Reference)>, AssetError> {
    #[derive(Deserialize)]
    struct Lists<'a> {
        #[serde(borrow, default)]
        buffers: Vec<Entry<'a>>,
        #[serde(borrow, default)]
        images: Vec<Entry<'a>>,
    }
    #[derive(Deserialize)]
    struct Entry<'a> {
        #[serde(borrow)]
        uri: Option<&'a RawValue>,
    }

    let lists: Lists = serde_json::from_slice(text).map_err(AssetError::damaged)?;
    let mut found = Vec::new();
    for (entries, is_image) in [(lists.buffers, false), (lists.images, true)] {
        for raw in entries.iter().filter_map(|entry| entry.uri).map(RawValue::get) {
            if !raw.starts_with("\"data:") {
                let uri = serde_json::from_str(raw).map_err(AssetError::damaged)?;
                found.push((range_in(text, raw.as_bytes()), Reference { uri, is_image }));
            }
        }
    }
    found.sort_by_key(|(range, _)| range.start);
    Ok(found)
}

/// The distinct files that a glTF or GLB file names, buffers first.
pub fn references(bytes: &[u8]) -> Result<Vec<Reference>, AssetError> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut found: Vec<_> = uris(json_text(bytes)?)?.into_iter().map(|(_, reference)| reference).collect();
    found.sort_by_key(|reference| reference.is_image);
    found.retain(|reference| seen.insert(reference.uri.clone()));
    Ok(found)
}

/// The same glTF or GLB file, with each URI for which `replacement` gives a new one changed, and nothing else.
pub fn replace_uris(
    bytes: &[u8],
    mut replacement: impl FnMut(&str) -> Option<String>,
) -> Result<Vec<u8>, AssetError> {
    let (text, binary) = split(bytes)?;
    let changes = uris(text)?.into_iter();
    let changed = splice(
        text,
        changes.filter_map(|(range, old)| Some((range, json!(replacement(&old.uri)?).to_string()))),
    );
    if bytes.starts_with(GLB_MAGIC) {
        return join_glb(&changed, binary);
    }
    let place = range_in(bytes, text);
    Ok([&bytes[..place.start], &changed, &bytes[place.end..]].concat())
}
