//! Making sheets, and what an image, a sheet or a Tiled map is placed as.

use diorama_assets::{formats, paths, tiled::Kind};
use diorama_commands::FileChange;
use diorama_components::{Sprite, SpriteAnimation, Tiled, registry};
use diorama_scene::Body;
use diorama_tiles::{Atlas, SHEET_SUFFIX, Sheet};
use glam::Vec2;

use super::{files::Created, prelude::*, tiled::Map};

pub(super) fn register(table: &mut Table) {
    table.add::<New>();
}

impl Workspace {
    pub(super) fn with_atlas<T>(&self, path: &str, read: impl FnOnce(&Atlas) -> T) -> Result<T> {
        match &self.assets.get::<Atlas>(path).value {
            Ok(atlas) if formats::is_image(path) && !atlas.warnings.is_empty() => {
                Err(refuse(&atlas.warnings[0]))
            }
            atlas => atlas.as_ref().map(read).map_err(refuse),
        }
    }

    /// Gives `body` the components of a flat asset, and says whether it is one. A map also gives its layers.
    pub(super) fn dress_flat(&mut self, path: &str, body: &mut Body, map: &mut Option<Map>) -> Result<bool> {
        if formats::is_image(path) || path.ends_with(SHEET_SUFFIX) {
            let (frame, clip) = self
                .with_atlas(path, |atlas| (atlas.ids().next(), atlas.sheet.clips.keys().next().cloned()))?;
            body.set(registry().value(Sprite {
                source: Some(path.into()),
                frame: frame.unwrap_or(0),
                ..Sprite::default()
            }));
            clip.into_iter()
                .for_each(|clip| body.set(registry().value(SpriteAnimation { clip, ..Default::default() })));
        } else if self.is_tiled_map(path) {
            *map = Some(self.read_tiled_map(path, false)?);
            body.set(registry().value(Tiled { source: Some(path.into()), ..Tiled::default() }));
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// Cut an image into frames or tiles by a grid, or make a sheet of a Tiled tileset. asset.set changes the sheet,
/// its clips and its tiles.
#[derive(Default, Deserialize, JsonSchema)]
pub struct New {
    /// The path in the project of an image, or of a Tiled tileset, which has its own grid.
    pub source: String,
    /// Where the sheet goes, ending in .sheet.json; beside its source if left out. It must not exist.
    pub path: Option<String>,
    /// The width and height of a tile; 16 by 16 if left out.
    #[schemars(with = "Option<[f32; 2]>", inner(range(min = 1, max = 16_384)), extend("unit" = "px"))]
    pub tile_size: Option<Vec2>,
    /// The room above and to the left of the first tile.
    #[serde(default)]
    pub margin: u32,
    /// The room between tiles.
    #[serde(default)]
    pub spacing: u32,
}

impl Command<Workspace> for New {
    const NAME: &'static str = "sheet.new";
    const ACCESS: Access = Access::Edit;
    type Output = Created;

    fn run(self, workspace: &mut Workspace) -> Result<Created> {
        workspace.refuse_during_play("make a sheet")?;
        let source = workspace.project.relative(&self.source)?;
        let (sheet, stem) = if Kind::of_name(&source) == Some(Kind::Tileset) {
            let converted = diorama_import::tiled::convert_tileset(workspace.assets.source(), &source);
            let (sheet, warnings) =
                converted.map_err(|cause| refuse(format!("cannot load the tileset {source}: {cause}")))?;
            warnings.into_iter().for_each(|warning| workspace.warn("assets.incomplete", warning));
            (sheet, &*source)
        } else if formats::is_image(&source) {
            workspace.with_atlas(&source, |_| ())?;
            let (tile_size, margin, spacing) =
                (self.tile_size.unwrap_or(Sheet::default().tile_size), self.margin, self.spacing);
            let sheet =
                Sheet { image: Some(source.as_str().into()), tile_size, margin, spacing, ..Sheet::default() };
            (sheet, source.rsplit_once('.').map_or(&*source, |(stem, _)| stem))
        } else {
            return Err(refuse(format!("{source} is neither an image nor a Tiled tileset")));
        };
        let path = workspace.project.relative(&self.path.unwrap_or(format!("{stem}{SHEET_SUFFIX}")))?;
        if !path.ends_with(SHEET_SUFFIX) {
            return Err(refuse(format!(
                "a sheet's path ends in {SHEET_SUFFIX}, as in assets/hero{SHEET_SUFFIX}"
            )));
        }
        workspace.fresh_listing().check_free(&workspace.project, &path, None)?;
        workspace.edit(|transaction| {
            transaction.label(format!("Create {}", paths::name_of(&path)));
            transaction.change_file(FileChange {
                path: path.clone(),
                before: None,
                after: Some(sheet.to_text()),
            });
            Ok(Created { path })
        })
    }
}
