//! The outside of a file: its JSON, its binary chunk, and the other files that it names.

use std::borrow::Cow;

use gltf::binary::{Glb, Header};
use gltf::json::Root;
use serde_json::Value;

use super::SUPPORTED_EXTENSIONS;
use crate::AssetError;

const GLB_MAGIC: &[u8; 4] = b"glTF";
const GLB_HEADER_BYTES: usize = 12;

pub(super) struct Container<'a> {
    json: Value,
    pub binary: Option<Cow<'a, [u8]>>,
    is_glb: bool,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, AssetError> {
        if bytes.is_empty() {
            return Err(AssetError::damaged("the file is empty"));
        }
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(AssetError::damaged("it is a Git LFS pointer, which `git lfs pull` replaces"));
        }
        let is_glb = bytes.starts_with(GLB_MAGIC);
        let (text, binary) = if is_glb { split_glb(bytes)? } else { (Cow::Borrowed(bytes), None) };
        let text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&text).trim_ascii_start();
        if !is_glb && !text.starts_with(b"{") {
            return Err(AssetError::Unsupported("it is not a glTF or GLB file".into()));
        }
        // Some exporters pad the JSON chunk with zeros instead of spaces.
        let end = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let json: Value = serde_json::from_slice(&text[..end]).map_err(AssetError::damaged)?;
        check_supported(&json)?;
        Ok(Self { json, binary, is_glb })
    }

    pub fn root(&self) -> Result<Root, AssetError> {
        let mut json = self.json.clone();
        // The format allows a scene with no list of nodes, but the crate's type does not.
        for scene in entries(&mut json, "scenes").filter_map(Value::as_object_mut) {
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
        serde_json::from_value(json).map_err(AssetError::damaged)
    }

    /// Visits the URI of every buffer and image that is a separate file.
    fn for_each_uri(&mut self, mut visit: impl FnMut(&mut String, bool)) {
        for (list, is_image) in [("buffers", false), ("images", true)] {
            for entry in entries(&mut self.json, list) {
                if let Some(Value::String(uri)) = entry.get_mut("uri")
                    && !uri.starts_with("data:")
                {
                    visit(uri, is_image);
                }
            }
        }
    }
}

fn entries<'a>(json: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

type Chunk<'a> = Cow<'a, [u8]>;

fn split_glb(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>), AssetError> {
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
    Ok((glb.json, glb.bin))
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

/// The distinct files that a glTF or GLB file names.
pub fn references(bytes: &[u8]) -> Result<Vec<Reference>, AssetError> {
    let mut found = Vec::<Reference>::new();
    let mut seen = rustc_hash::FxHashSet::default();
    Container::open(bytes)?.for_each_uri(|uri, is_image| {
        if seen.insert(uri.clone()) {
            found.push(Reference { uri: uri.clone(), is_image });
        }
    });
    Ok(found)
}

/// The same glTF or GLB file, with each URI for which `replacement` gives a new one changed.
pub fn replace_uris(
    bytes: &[u8],
    replacement: impl Fn(&str) -> Option<String>,
) -> Result<Vec<u8>, AssetError> {
    let mut container = Container::open(bytes)?;
    container.for_each_uri(|uri, _| {
        if let Some(new) = replacement(uri) {
            *uri = new;
        }
    });
    if !container.is_glb {
        return Ok(format!("{:#}\n", container.json).into_bytes());
    }
    // Writing works out the length.
    let header = Header { magic: *GLB_MAGIC, version: 2, length: 0 };
    let json = container.json.to_string().into_bytes().into();
    Glb { header, json, bin: container.binary }.to_vec().map_err(AssetError::damaged)
}
