//! All that a page loads comes through here, and so from the project or its pack.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use base64::Engine as _;
use blitz_traits::net::{Bytes, NetHandler, NetProvider, Request, Url};
use diorama_assets::{Assets, formats, paths};
use percent_encoding::percent_decode_str;

const ORIGIN: &str = "project://files/";
const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_FILES: usize = 4096;
const MAX_CSS_NESTING: usize = 32;

pub(crate) fn url_of(path: &str) -> String {
    format!("{ORIGIN}{}", paths::to_uri(path))
}

pub(crate) fn path_of(url: &Url) -> Result<String, String> {
    let outside = || format!("{url} is not loaded, since a page can use only the project's files");
    let path = url.as_str().starts_with(ORIGIN).then(|| percent_decode_str(&url.path()[1..]));
    let path = path.and_then(|path| paths::normalize(&path.decode_utf8_lossy()));
    path.filter(|path| !path.split('/').any(|name| name.starts_with('.'))).ok_or_else(outside)
}

/// What Blitz has asked for. It holds locks while it asks, so the answers come later.
#[derive(Default)]
pub(crate) struct Requests(Mutex<Vec<(Url, Box<dyn NetHandler>)>>);

impl NetProvider for Requests {
    fn fetch(&self, _: usize, request: Request, handler: Box<dyn NetHandler>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((request.url, handler));
    }
}

impl Requests {
    pub fn take(&self) -> Vec<(Url, Box<dyn NetHandler>)> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

pub(crate) struct Files {
    assets: Arc<Assets>,
    known: BTreeMap<String, Result<Bytes, String>>,
}

impl Files {
    pub fn new(assets: Arc<Assets>) -> Files {
        Files { assets, known: BTreeMap::new() }
    }

    fn read_afresh(&self, path: &str) -> Result<Bytes, String> {
        self.assets.source().read(path).map(Bytes::from).map_err(|error| error.to_string())
    }

    fn read(&mut self, path: &str) -> Result<Bytes, String> {
        if !self.known.contains_key(path) {
            if self.known.len() >= MAX_FILES {
                return Err(format!("a page cannot load more than {MAX_FILES} files"));
            }
            self.known.insert(path.to_owned(), self.read_afresh(path));
        }
        self.known[path].clone()
    }

    /// In UTF-8, or in the encoding that its byte order mark names. Line ends become `\n`.
    pub fn text(&mut self, path: &str) -> Result<String, String> {
        let bytes = self.read(path)?;
        if bytes.len() > MAX_TEXT_BYTES {
            return Err(format!("it is larger than {} MiB", MAX_TEXT_BYTES >> 20));
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
            _ => Err("it is not UTF-8 text: save it as UTF-8".into()),
        }
    }

    /// A style sheet, an image or a font. The error names it.
    pub fn resource(&mut self, url: &Url) -> Result<Bytes, String> {
        if url.scheme() == "data" {
            return inline_data(url.path()).ok_or_else(|| "a data: URL is malformed".into());
        }
        let path = path_of(url)?;
        let bytes = match formats::extension(&path).as_str() {
            "css" => self.text(&path).and_then(|css| check_nesting(&css).map(|()| css.into())),
            "ttf" | "otf" | "woff" | "woff2" => self.read(&path),
            _ => self.read(&path).and_then(|bytes| match diorama_assets::is_image(&bytes) {
                true => Ok(bytes),
                false => Err("it is not a style sheet, a font, or a PNG, JPEG or WebP image".into()),
            }),
        };
        bytes.map_err(|cause| format!("{path}: {cause}"))
    }

    pub fn is_stale(&self) -> bool {
        self.known.iter().any(|(path, bytes)| self.read_afresh(path) != *bytes)
    }
}

fn inline_data(text: &str) -> Option<Bytes> {
    let (kind, data) = text.split_once(',')?;
    let data: Vec<u8> = percent_decode_str(data).collect();
    match kind.ends_with(";base64") {
        true => base64::engine::general_purpose::STANDARD.decode(data).ok().map(Bytes::from),
        false => Some(data.into()),
    }
}

/// The parser of styles recurses on brackets.
pub(crate) fn check_nesting(css: &str) -> Result<(), String> {
    let mut depths = css.bytes().scan(0_usize, |depth, byte| {
        *depth = depth.saturating_add_signed(isize::from(b"({[".contains(&byte)));
        *depth = depth.saturating_sub(usize::from(b")}]".contains(&byte)));
        Some(*depth)
    });
    match depths.any(|depth| depth > MAX_CSS_NESTING) {
        true => Err(format!("its brackets are nested more than {MAX_CSS_NESTING} deep")),
        false => Ok(()),
    }
}
