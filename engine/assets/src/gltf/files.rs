use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use image::RgbaImage;

use crate::images::ImageCache;
use crate::{AssetError, Notice, Source, paths};

/// Reads the files of one model, and keeps the record of what was read and what went wrong.
pub(crate) struct Files<'a> {
    source: &'a dyn Source,
    pub images: &'a ImageCache,
    pub model_path: String,
    pub read: Vec<String>,
    pub tried: Vec<String>,
    pub notices: Vec<Notice>,
}

/// A file that a model names could not be used.
pub(super) struct Failure {
    pub path: String,
    pub cause: AssetError,
}

impl<'a> Files<'a> {
    pub fn new(source: &'a dyn Source, images: &'a ImageCache) -> Self {
        let (read, tried, notices) = Default::default();
        Self { source, images, model_path: String::new(), read, tried, notices }
    }

    pub(super) fn model(&mut self, path: &str) -> Result<Vec<u8>, AssetError> {
        self.model_path = path.into();
        self.tried.push(path.into());
        let bytes = self.source.read(path)?;
        self.read.push(path.into());
        Ok(bytes)
    }

    pub(super) fn buffer(&mut self, uri: &str) -> Result<Vec<u8>, AssetError> {
        if let Some(bytes) = decode_data_uri(uri) {
            return bytes;
        }
        let source = self.source;
        self.follow(uri, |path| source.read(path))
            .map_err(|Failure { path, cause }| AssetError::Needs { path, cause: Box::new(cause) })
    }

    pub(super) fn image_file(&mut self, uri: &str) -> Result<Arc<RgbaImage>, Failure> {
        let (source, images) = (self.source, self.images);
        self.follow(uri, |path| images.file(source, path))
    }

    pub(super) fn warn(&mut self, path: &str, message: String) {
        let notice = Notice { is_error: false, path: path.into(), message };
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Loads the first spelling of `uri` that exists.
    fn follow<T>(&mut self, uri: &str, load: impl Fn(&str) -> Result<T, AssetError>) -> Result<T, Failure> {
        let candidates = paths::resolve(&self.model_path, uri);
        self.tried.extend(candidates.iter().cloned());
        for path in &candidates {
            match load(path) {
                Err(AssetError::Missing) => {}
                Err(cause) => return Err(Failure { path: path.clone(), cause }),
                Ok(loaded) => {
                    if !self.read.contains(path) {
                        self.read.push(path.clone());
                    }
                    return Ok(loaded);
                }
            }
        }
        Err(match candidates.into_iter().next() {
            Some(path) => Failure { path, cause: AssetError::Missing },
            None => Failure { path: uri.into(), cause: AssetError::Outside },
        })
    }
}

/// `None` if `uri` names a file.
pub(super) fn decode_data_uri(uri: &str) -> Option<Result<Vec<u8>, AssetError>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    Some(match uri.strip_prefix("data:")?.split_once(";base64,") {
        Some((_, data)) => {
            BASE64.decode(data).map_err(|_| AssetError::damaged("a data URI is not valid base64"))
        }
        None => Err(AssetError::damaged("a data URI is not marked as base64")),
    })
}
