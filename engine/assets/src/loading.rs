//! From a file to a model: its settings, its conversion if it needs one, and then glTF.

use glam::Affine3A;
use image::RgbaImage;

use crate::gltf::{self, Files};
use crate::settings::{self, Filtering};
use crate::{AssetError, CONVERTED_SUFFIX, Detail, ModelAsset, convert, formats};

pub(crate) fn load(path: &str, files: &mut Files) -> Result<ModelAsset, AssetError> {
    let (glb, converted_from) = read_as_gltf(path, files)?;
    let mut model = gltf::load(path, &glb, files)?;
    let settings = &files.model_settings;
    for material in model.regions.iter_mut().map(|region| &mut region.material) {
        if formats::is_foreign(path) {
            // Older formats have one slot for both normal maps and height maps.
            material.normal_map.take_if(|map| is_grey(&map.image));
        }
        if settings.filtering != Filtering::Auto {
            material.maps_mut().for_each(|map| map.sampler = settings.filtering.apply(map.sampler));
        }
    }
    let model_from_file = settings.model_from_file(|transform| model.tight_bounds(transform));
    if model_from_file != Affine3A::IDENTITY {
        model.transform(&model_from_file);
    }
    if !model.parts.is_empty() && !model.bounds.is_finite() {
        return Err(AssetError::damaged("its vertices are out of range"));
    }
    Ok(ModelAsset {
        collider: settings.collider,
        detail: if settings.levels_of_detail { Detail::of(&model) } else { Detail::default() },
        converted_from,
        files: files.read.clone(),
        warnings: files.notices.iter().map(|notice| notice.message.clone()).collect(),
        ..model
    })
}

/// The model as glTF that can be read directly, and the files that conversion used up, if there was one.
pub(crate) fn read_as_gltf(path: &str, files: &mut Files) -> Result<(Vec<u8>, Vec<String>), AssetError> {
    files.model_path = path.into();
    let packed = format!("{path}{CONVERTED_SUFFIX}");
    let is_packed = files.converter.is_none() && files.source.exists(&packed);
    let bytes = files.read(if is_packed { &packed } else { path })?;
    let settings = files.settings(path);
    files.model_settings = settings.clone();
    let converted = if is_packed { None } else { convert::to_glb(path, &bytes, &settings, files)? };
    if is_packed || converted.is_some() {
        // Conversion has applied these.
        files.model_settings.files.clear();
    }
    let own_settings = settings::path_for(path);
    let used_up = files.read.iter().filter(|file| converted.is_some() && **file != own_settings);
    let used_up = used_up.cloned().collect();
    Ok((converted.unwrap_or(bytes), used_up))
}

fn is_grey(image: &RgbaImage) -> bool {
    let samples = image.as_raw().as_chunks::<4>().0;
    samples.iter().step_by(samples.len() / 61 + 1).all(|[red, _, blue, _]| red.abs_diff(*blue) < 16)
}
