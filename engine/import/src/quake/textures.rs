//! Finds the pictures that a map names, in folders and in WAD files.

use std::{
    collections::BTreeMap,
    io::Cursor,
    path::{Path, PathBuf},
};

use diorama_assets::{decode_image, formats, paths, read_file};
use glam::DVec2;

use super::{
    Map,
    wad::{Wad, palette_in},
};
use crate::{name_of, path_in_project};

pub(super) const FOLDER: &str = "textures";
/// How many folders are searched, from the map's own upward, and how many files of each at most.
const FOLDERS_UP: usize = 4;
const MAX_FILES: usize = 100_000;
/// What file names have in place of the first letters that some systems refuse.
const SPELLINGS: [(&str, &str); 5] =
    [("star_", "*"), ("plus_", "+"), ("minu_", "-"), ("divd_", "/"), ("#", "*")];

/// A texture that the project has.
pub struct Image {
    pub path: String,
    /// In pixels.
    pub size: DVec2,
}

/// Pictures by the names that a map would call them, each with its path from its folder of textures.
struct Index(BTreeMap<String, (PathBuf, String)>);

impl Index {
    fn around<'a>(folders: impl Iterator<Item = &'a Path>) -> Index {
        let mut index = Index(BTreeMap::new());
        for (level, folder) in folders.take(FOLDERS_UP).enumerate() {
            index.add(&folder.join(FOLDER), true);
            if level == 0 {
                index.add(folder, false);
            }
        }
        index
    }

    fn add(&mut self, top: &Path, is_deep: bool) {
        let (mut files, mut pending) = (Vec::new(), vec![(top.to_owned(), String::new())]);
        while let Some((folder, prefix)) = pending.pop().filter(|_| files.len() < MAX_FILES) {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let found = (entry.path(), paths::join(&prefix, &name_of(&entry.path())));
                match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    true => pending.extend(is_deep.then_some(found)),
                    false => files.extend(formats::is_image(&found.1).then_some(found)),
                }
            }
        }
        files.sort_by_key(|(_, path)| (path.matches('/').count(), path.clone()));
        for (file, path) in files {
            let stem = path.rsplit_once('.').map_or(&*path, |(stem, _)| stem).to_lowercase();
            let name = paths::name_of(&stem).trim_end_matches("_fbr");
            let respelt = SPELLINGS
                .iter()
                .find_map(|(written, meant)| Some(format!("{meant}{}", name.strip_prefix(written)?)));
            let name = respelt.unwrap_or_else(|| name.to_owned());
            for key in [stem.clone(), paths::join(paths::folder_of(&stem), &name), name] {
                self.0.entry(key).or_insert_with(|| (file.clone(), path.clone()));
            }
        }
    }

    fn get(&self, name: &str) -> Option<&(PathBuf, String)> {
        let name = name.to_lowercase().replace('\\', "/");
        self.0.get(&name).or_else(|| self.0.get(paths::name_of(&name)))
    }
}

/// Those of the textures of the map at a project path that the project has, by the map's names for them.
pub fn textures_in_project(root: &Path, path: &str, map: &Map) -> BTreeMap<String, Image> {
    let (file, settings) = (root.join(path), super::settings_of(root, path));
    let index = Index::around(file.ancestors().skip(1).take_while(|folder| folder.starts_with(root)));
    let find = |name: &str| {
        let chosen = settings.files.get(name).and_then(|it| paths::beside(path, it)).map(|it| root.join(it));
        let file = chosen.filter(|file| file.is_file()).or_else(|| Some(index.get(name)?.0.clone()))?;
        let (width, height) =
            image::ImageReader::open(&file).ok()?.with_guessed_format().ok()?.into_dimensions().ok()?;
        let image =
            Image { path: path_in_project(&file, root)?, size: DVec2::new(width.into(), height.into()) };
        Some((name.to_owned(), image))
    };
    map.texture_names().into_iter().filter_map(find).collect()
}

/// Looks wherever the map's own editor might have.
pub(super) struct Finder {
    index: Index,
    wads: Vec<Wad>,
    wad_problems: Vec<String>,
    missing: Vec<String>,
}

impl Finder {
    pub fn around(source: &Path, map: &Map) -> Finder {
        let source = source.canonicalize().unwrap_or_else(|_| source.into());
        let folders = || source.ancestors().skip(1).take(FOLDERS_UP);
        let (mut wads, mut wad_problems) = (Vec::new(), Vec::new());
        let named =
            map.entities.iter().filter_map(|entity| entity.get("wad")).flat_map(|list| list.split(';'));
        for named in named.map(|it| it.trim().replace('\\', "/")).filter(|it| !it.is_empty()) {
            let name = paths::name_of(&named);
            let spellings = [
                named.trim_start_matches('/'),
                &named,
                name,
                &format!("wads/{name}"),
                &format!("gfx/{name}"),
            ]
            .map(PathBuf::from);
            let places = folders().flat_map(|folder| spellings.iter().map(|it| folder.join(it)));
            let Some(file) = places.into_iter().find(|file| file.is_file()) else {
                wad_problems.push(format!("the WAD file {named} is missing: put it beside the map"));
                continue;
            };
            let Some(mut wad) = read_file(&file).ok().and_then(Wad::read) else {
                wad_problems.push(format!("{named} is damaged, or is not a WAD file of Quake or Half-Life"));
                continue;
            };
            if wad.needs_palette() {
                wad.palette = file.ancestors().skip(1).take(FOLDERS_UP).chain(folders()).find_map(palette_in);
            }
            if wad.needs_palette() {
                wad_problems.push(format!(
                    "{named} has no colours of its own: put the game's palette.lmp or pak0.pak beside it"
                ));
            }
            wads.push(wad);
        }
        Finder { index: Index::around(folders()), wads, wad_problems, missing: Vec::new() }
    }

    /// The path from the folder of textures that a picture should get, its file, and its longer side.
    pub fn fetch(&mut self, name: &str) -> Option<(String, Vec<u8>, u32)> {
        let from_folder = || {
            let (file, path) = self.index.get(name)?;
            let bytes = read_file(file).ok()?;
            Some((path.clone(), decode_image(&bytes).ok()?, bytes))
        };
        let from_wad = || {
            let (image, mut png) =
                (self.wads.iter().find_map(|wad| wad.image(name))?, Cursor::new(Vec::new()));
            image.write_to(&mut png, image::ImageFormat::Png).ok()?;
            Some((
                format!("{}.png", name.to_lowercase().replacen('*', "star_", 1).replace('/', "_")),
                image,
                png.into_inner(),
            ))
        };
        let found = from_folder().or_else(from_wad);
        self.missing.extend(found.is_none().then(|| name.to_owned()));
        found.map(|(path, image, bytes)| (path, bytes, image.width().max(image.height())))
    }

    /// A WAD file matters only if a texture was not found elsewhere.
    pub fn warnings(&self) -> Vec<String> {
        let missing = super::objects::missing_textures(self.missing.iter().map(String::as_str));
        missing.into_iter().flat_map(|missing| self.wad_problems.iter().cloned().chain([missing])).collect()
    }
}
