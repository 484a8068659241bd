//! The files of a document's bulk data: a folder beside it, with a file for each region.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use diorama_commands::FileChange;
use diorama_project::{FileError, Project, read_text, remove_abandoned_writes, write_atomically};
use diorama_scene::{
    Edit, ObjectId, Scene,
    bulk::{self, Bulk, Layer, RegionName},
};

use super::disk::Stamp;

/// What the folder held when it was last read or written.
#[derive(Clone)]
pub(crate) struct Regions {
    folder: PathBuf,
    stamp: Option<Stamp>,
    files: BTreeMap<RegionName, (Option<Stamp>, Layer)>,
}

impl Regions {
    pub fn read(scene_file: &Path) -> Result<Regions, FileError> {
        let name = bulk::folder_of(&scene_file.file_name().unwrap_or_default().to_string_lossy());
        Regions { folder: scene_file.with_file_name(name), stamp: None, files: BTreeMap::new() }.reread()
    }

    /// Whether files have come, gone or been replaced, which is how git and Diorama change them.
    pub fn is_stale(&self) -> bool {
        Stamp::of(&self.folder) != self.stamp
    }

    /// The folder as it is now. Only the files that look different are read.
    pub fn reread(&self) -> Result<Regions, FileError> {
        let (stamp, mut files) = (Stamp::of(&self.folder), BTreeMap::new());
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Some(name) = file.file_name().and_then(|name| name.to_str()?.parse::<RegionName>().ok())
            else {
                continue;
            };
            let stamp = Stamp::of(&file);
            let region = match self.files.get(&name) {
                Some((seen, region)) if *seen == stamp => region.clone(),
                _ => bulk::read_region(&read_text(&file)?, Some(&name))
                    .map_err(|error| FileError::new(&file, error))?,
            };
            files.insert(name, (stamp, region));
        }
        Ok(Regions { folder: self.folder.clone(), stamp, files })
    }

    /// After `reread` has failed, for a save that overwrites: every file counts as out of date.
    pub fn forget(&mut self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        self.files = names.map(|name| (name, (None, Layer::default()))).collect();
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn holds_same(&self, other: &Regions) -> bool {
        let same = |(name, (_, region)): (&RegionName, &(_, Layer))| {
            other.files.get(name).is_some_and(|(_, others)| others == region)
        };
        self.files.len() == other.files.len() && self.files.iter().all(same)
    }

    pub fn supply(&self, scene: &mut Scene) {
        self.files.iter().for_each(|(name, (_, region))| scene.supply_region(name, region));
    }

    /// The regions whose files do not hold what the scene does. One that has been emptied keeps its file, so
    /// that git can merge it with a branch that painted there.
    pub fn outdated(&self, scene: &Scene) -> BTreeMap<RegionName, Layer> {
        let mut regions = scene.regions();
        for name in self.files.keys().filter(|name| is_own(scene, name.object)) {
            regions.entry(name.clone()).or_default();
        }
        regions.retain(|name, region| {
            self.files.get(name).is_none_or(|(stamp, it)| stamp.is_none() || it != region)
        });
        regions
    }

    pub fn write(&mut self, regions: BTreeMap<RegionName, Layer>) -> Result<(), FileError> {
        remove_abandoned_writes(&self.folder);
        for (name, region) in regions {
            let file = self.folder.join(name.to_string());
            write_atomically(&file, bulk::write_region(&region).as_bytes())?;
            self.files.insert(name, (Stamp::of(&file), region));
        }
        self.stamp = Stamp::of(&self.folder);
        Ok(())
    }

    /// Deletes the files of the objects that `saved` had and `scene` has not. Others' files are left alone.
    pub fn remove_unowned(&mut self, saved: &Scene, scene: &Scene) {
        let is_gone = |object| is_own(saved, object) && !is_own(scene, object);
        self.files.retain(|name, _| {
            !is_gone(name.object) || fs::remove_file(self.folder.join(name.to_string())).is_err()
        });
        if self.files.is_empty() {
            fs::remove_dir(&self.folder).ok();
        }
        self.stamp = Stamp::of(&self.folder);
    }
}

fn is_own(scene: &Scene, object: ObjectId) -> bool {
    scene.find(object).is_some_and(|object| scene.instance_of(object).is_none())
}

/// The files that a step must write so that the prefab at `path` has the bulk data of `prefab`.
pub(crate) fn region_changes(
    project: &Project,
    path: &str,
    prefab: &Scene,
) -> Result<Vec<FileChange>, FileError> {
    let change = |(name, region): (RegionName, Layer)| {
        let path = format!("{}/{name}", bulk::folder_of(path));
        let before = diorama_project::read_text_if_present(&project.absolute(&path)?)?;
        Ok(FileChange { path, before, after: Some(bulk::write_region(&region)) })
    };
    Regions::read(&project.absolute(path)?)?.outdated(prefab).into_iter().map(change).collect()
}

/// The edits that give each of the scene's own objects the bulk data that `wanted` has for it, or none.
pub(super) fn edits_to(scene: &Scene, wanted: &BTreeMap<ObjectId, Bulk>) -> Vec<Edit> {
    let mut present = scene.own_bulk();
    for &object in wanted.keys().filter(|&&object| is_own(scene, object)) {
        present.entry(object).or_default();
    }
    let edits = |(object, bulk): (ObjectId, Bulk)| {
        bulk.edits_to(object, wanted.get(&object).unwrap_or(&Bulk::default()))
    };
    present.into_iter().flat_map(edits).collect()
}

/// Each object's bulk data with the changes of both sides, and how many cells and items clashed.
pub(super) fn merge(scenes: [&Scene; 3]) -> (BTreeMap<ObjectId, Bulk>, usize) {
    let (versions, nothing) = (scenes.map(Scene::own_bulk), Bulk::default());
    let (mut merged, mut clashes) = (BTreeMap::new(), 0);
    for &object in versions.iter().flat_map(BTreeMap::keys).collect::<std::collections::BTreeSet<_>>() {
        // A side that deleted the object has no say in its data, should the object stay.
        let side =
            |index: usize| versions[if is_own(scenes[index], object) { index } else { 0 }].get(&object);
        let (bulk, count) = Bulk::merge([0, 1, 2].map(|index| side(index).unwrap_or(&nothing)));
        merged.insert(object, bulk);
        clashes += count;
    }
    (merged, clashes)
}
