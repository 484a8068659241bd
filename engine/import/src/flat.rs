//! Importing what 2D tools make: Tiled's maps and tilesets, Aseprite's sheets, and fonts.

use std::path::Path;

use diorama_assets::{AssetError, Source, formats, is_image, paths, read_file, tiled::Kind};
use diorama_tiles::SHEET_SUFFIX;

use crate::{aseprite, plan::Plan, tiled};

/// Those that end in `json` are known by their content.
pub(crate) const FLAT_EXTENSIONS: [&str; 7] = ["tmx", "tmj", "tsx", "tsj", "json", "ttf", "otf"];

pub(crate) fn is_importable(file: &Path, name: &str) -> bool {
    let is_known =
        |bytes: Vec<u8>| Kind::of_bytes(&bytes).is_some() || aseprite::Export::parse(&bytes).is_some();
    match &*formats::extension(name) {
        "json" => read_file(file).map_or(true, is_known),
        other => FLAT_EXTENSIONS.contains(&other),
    }
}

/// Plans the image of an Aseprite export and a sheet in place of its JSON, and gives the sheet's place.
pub(crate) fn place_aseprite(
    export: &aseprite::Export,
    file: &Path,
    wanted: &str,
    plan: &mut Plan,
) -> Result<String, AssetError> {
    let name = export.meta.image.rsplit(['/', '\\']).next().unwrap_or_default();
    let places = [&*export.meta.image, name].into_iter().filter(|place| !paths::is_absolute(place));
    let image = places.map(|place| file.with_file_name(place)).find(|image| image.is_file());
    let needs = |cause: AssetError| AssetError::Needs { path: name.into(), cause: cause.into() };
    let image = image.ok_or_else(|| needs(AssetError::Missing))?;
    let bytes = Some(read_file(&image).map_err(needs)?).filter(|bytes| is_image(bytes));
    let bytes = bytes.ok_or_else(|| needs(AssetError::Damaged("it is not an image".into())))?;
    let placed =
        plan.add_from(&image, &paths::join(paths::folder_of(wanted), name), bytes, &Default::default());
    let text = export.sheet(&plan.path_of(&placed))?.to_text();
    let stem = wanted.rsplit_once('.').map_or(wanted, |(stem, _)| stem);
    Ok(plan.add_from(file, &format!("{stem}{SHEET_SUFFIX}"), text.into_bytes(), &Default::default()))
}

/// What the map at `path` has that cannot be represented; nothing for any other file.
pub(crate) fn check_map(source: &dyn Source, path: &str) -> Result<Vec<String>, AssetError> {
    match Kind::of_name(path) {
        Some(Kind::Map) => Ok(tiled::convert(source, path, 1.0)?.warnings.into_iter().collect()),
        _ => Ok(Vec::new()),
    }
}
