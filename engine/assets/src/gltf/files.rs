use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use image::RgbaImage;

use crate::images::ImageCache;
use crate::settings::{self, Filtering, ImportSettings};
use crate::{AssetError, Converter, Notice, Progress, Source, links, paths};

/// Reads the files of one model, and keeps the record of what was read and what went wrong.
pub(crate) struct Files<'a> {
    pub source: &'a dyn Source,
    pub images: &'a ImageCache,
    pub converter: Option<&'a dyn Converter>,
    pub progress: &'a Progress,
    pub model_path: String,
    pub model_settings: ImportSettings,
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
    pub fn new(
        source: &'a dyn Source,
        images: &'a ImageCache,
        converter: Option<&'a dyn Converter>,
        progress: &'a Progress,
    ) -> Self {
        let (model_path, model_settings, read, tried, notices) = Default::default();
        Self { source, images, converter, progress, model_path, model_settings, read, tried, notices }
    }

    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, AssetError> {
        self.tried.push(path.into());
        let bytes = self.source.read(path)?;
        self.note_read(path);
        Ok(bytes)
    }

    fn note_read(&mut self, path: &str) {
        if !self.read.iter().any(|read| read == path) {
            self.read.push(path.into());
        }
    }

    /// The import settings of the asset at `path`. Unusable ones give a warning and the defaults.
    pub fn settings(&mut self, path: &str) -> ImportSettings {
        let file = settings::path_for(path);
        self.read(&file).and_then(|bytes| ImportSettings::parse(&bytes)).unwrap_or_else(|cause| {
            if cause != AssetError::Missing {
                self.warn(
                    &file,
                    format!("Cannot use the import settings {file}: {cause}. {}", cause.advice()),
                );
            }
            ImportSettings::default()
        })
    }

    /// The project path that a name in `referrer` means, whether or not there is such a file.
    pub fn find(&mut self, referrer: &str, settings: &ImportSettings, name: &str) -> Option<String> {
        self.tried.extend(links::candidates(referrer, settings, name));
        links::resolve(referrer, settings, name, |path| self.source.exists(path)).target
    }

    pub(super) fn buffer(&mut self, uri: &str) -> Result<Vec<u8>, AssetError> {
        if let Some(bytes) = decode_data_uri(uri) {
            return bytes;
        }
        let source = self.source;
        self.follow(uri, |path| source.read(path))
            .map(|(_, bytes)| bytes)
            .map_err(|Failure { path, cause }| AssetError::Needs { path, cause: Box::new(cause) })
    }

    /// The image at a project path.
    pub fn image(&mut self, path: &str, is_color: bool) -> Result<Arc<RgbaImage>, AssetError> {
        self.tried.push(path.into());
        self.images.file(self.source, path, is_color).inspect(|_| self.note_read(path))
    }

    /// The image, and the filtering that its own settings ask for.
    pub(super) fn image_file(
        &mut self,
        uri: &str,
        is_color: bool,
    ) -> Result<(Arc<RgbaImage>, Filtering), Failure> {
        let (source, images) = (self.source, self.images);
        let (path, image) = self.follow(uri, |path| images.file(source, path, is_color))?;
        Ok((image, self.settings(&path).filtering))
    }

    pub fn warn(&mut self, path: &str, message: String) {
        let notice = Notice { is_error: false, path: path.into(), message };
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Loads the first spelling of `uri` that exists.
    fn follow<T>(
        &mut self,
        uri: &str,
        load: impl Fn(&str) -> Result<T, AssetError>,
    ) -> Result<(String, T), Failure> {
        let places =
            self.model_settings.files.get(uri).map_or_else(|| paths::spellings(uri), |it| vec![it.clone()]);
        let candidates: Vec<_> =
            places.iter().map_while(|place| paths::beside(&self.model_path, place)).collect();
        self.tried.extend(candidates.iter().cloned());
        for path in &candidates {
            match load(path) {
                Err(AssetError::Missing) => {}
                Err(cause) => return Err(Failure { path: path.clone(), cause }),
                Ok(loaded) => {
                    self.note_read(path);
                    return Ok((path.clone(), loaded));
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
