//! Making tilemaps, and painting and reading their cells.

use diorama_commands::Transaction;
use diorama_components::{Tilemap, registry};
use diorama_scene::{AssetRef, Body, Edit, Handle, Scene, bulk::Patch};
use diorama_tiles::{Area, Atlases, CELLS, Grid, Ink, MAX_TILESETS, SHEET_SUFFIX, Stamp, Tile, paint};
use glam::IVec2;

use super::{Made, prelude::*};
use crate::{
    names::{NameSource, find_optional},
    tree_edits,
};

pub(super) fn register(table: &mut Table) {
    table.add::<NewMap>().add::<Paint>().add::<Erase>().add::<Get>();
}

fn tilemap<'a>(scene: &'a Scene, name: &ObjectName) -> Result<(Handle, &'a Tilemap)> {
    let object = name.find(scene)?;
    let map = scene.get(object).ok_or_else(|| {
        refuse(format!("{} has no Tilemap: make one with tile.new_map", scene.name_path(object)))
    })?;
    Ok((object, map))
}

fn sheet_path(workspace: &Workspace, path: &str) -> Result<String> {
    let path = workspace.project.relative(path)?;
    if !path.ends_with(SHEET_SUFFIX) {
        return Err(refuse(format!("{path} is not a sheet: make one of it with sheet.new")));
    }
    workspace.with_atlas(&path, |_| ()).map(|()| path)
}

/// Create an empty layer of tiles, whose cells are the size of its tileset's tiles.
#[derive(Default, Deserialize, JsonSchema)]
pub struct NewMap {
    /// The path of a sheet.
    pub tileset: Option<String>,
    /// Its name; Tiles if left out.
    pub name: Option<String>,
    /// Its parent. Without one it is at the top level.
    pub parent: Option<ObjectName>,
}

impl Command<Workspace> for NewMap {
    const NAME: &'static str = "tile.new_map";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        let mut map = Tilemap::default();
        if let Some(path) = self.tileset.map(|path| sheet_path(workspace, &path)).transpose()? {
            map = with_tileset(workspace, map, &path)?;
        }
        workspace.edit(|transaction| {
            let parent = find_optional(transaction.scene(), &self.parent)?;
            let name = self
                .name
                .unwrap_or_else(|| NameSource::default().unique(transaction.scene(), parent, "Tiles"));
            transaction.label(format!("Create {name}"));
            Ok(Made {
                id: tree_edits::create(transaction, parent, Body::named(&name).with(registry().value(map)))?,
            })
        })
    }
}

/// The first tileset also gives the map its cells' size.
fn with_tileset(workspace: &Workspace, mut map: Tilemap, path: &str) -> Result<Tilemap> {
    if map.tilesets.is_empty() && map.cell_size == Tilemap::default().cell_size {
        let size = workspace.with_atlas(path, |atlas| atlas.largest_frame())?;
        map.cell_size = size.clamp(glam::Vec2::ONE, glam::Vec2::splat(4096.0));
    }
    if !map.tilesets.iter().any(|known| known.as_str() == path) {
        map.tilesets.push(path.into());
    }
    match map.tilesets.len() > MAX_TILESETS {
        true => Err(refuse(format!("a tilemap has at most {MAX_TILESETS} tilesets"))),
        false => Ok(map),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// From the first cell to the last, through any between.
    #[default]
    Line,
    /// With those two cells at its corners.
    Rectangle,
    /// All that is joined to the first cell and holds what it does.
    Fill,
}

impl Shape {
    fn area(self, from: [i32; 2], through: &[[i32; 2]], to: Option<[i32; 2]>) -> Area {
        match self {
            Shape::Line => {
                Area::Path([from].iter().chain(through).chain(&to).map(|&cell| cell.into()).collect())
            }
            Shape::Rectangle => Area::Rectangle(from.into(), to.unwrap_or(from).into()),
            Shape::Fill => Area::Fill(from.into()),
        }
    }
}

/// Put tiles in a tilemap's cells. Columns count to the right and rows down.
#[derive(Deserialize, JsonSchema)]
pub struct Paint {
    /// An id, or a path of names such as /Level/Tiles.
    pub object: ObjectName,
    /// The first cell: its column and row.
    #[schemars(with = "[f32; 2]")]
    pub from: [i32; 2],
    /// The last cell; the first if left out.
    #[schemars(with = "Option<[f32; 2]>")]
    pub to: Option<[i32; 2]>,
    /// The cells that a line passes through on its way.
    #[serde(default)]
    #[schemars(with = "Vec<[f32; 2]>")]
    pub through: Vec<[i32; 2]>,
    /// Which cells those give.
    #[serde(default)]
    pub shape: Shape,
    /// The numbers of the tiles of a stamp, in row order. −1 leaves a cell as it is.
    #[serde(default)]
    pub tiles: Vec<i32>,
    /// In place of tiles: a stamp of cells as tile.get gives them, with their tilesets and flips.
    #[serde(default)]
    pub cells: Vec<i32>,
    /// In place of tiles: a terrain of the tileset, whose edges and corners are chosen to suit.
    pub terrain: Option<String>,
    /// The path of the sheet that the tiles are from, which is added to the map if need be; the map's first if left out.
    pub tileset: Option<String>,
    /// How many tiles make a row of the stamp; all of them if left out.
    pub width: Option<usize>,
    /// Mirror the stamp from left to right.
    #[serde(default)]
    pub flip_x: bool,
    /// Mirror it from top to bottom.
    #[serde(default)]
    pub flip_y: bool,
    /// Then turn it clockwise by this many quarters.
    #[serde(default)]
    pub turns: u8,
    /// Give each cell one of the stamp's tiles at random, by their weights, with this seed.
    pub random: Option<u32>,
}

#[derive(Serialize)]
pub struct Painted {
    /// Whether any cell changed.
    pub changed: bool,
}

impl Paint {
    fn ink(&self, tileset: usize, has_tile: impl Fn(Tile) -> bool) -> Result<Ink> {
        let cell = |&id: &i32| u32::try_from(id).ok().map(|id| Tile::new(tileset, id));
        let tiles: Vec<Option<Tile>> =
            self.tiles.iter().map(cell).chain(self.cells.iter().map(|&it| Tile::of_cell(it))).collect();
        match (&self.terrain, self.tiles.is_empty(), self.cells.is_empty()) {
            (Some(name), true, true) => {
                return Ok(Ink::Terrain { tileset, name: name.clone(), is_erasing: false });
            }
            (None, true, false) | (None, false, true) => {}
            _ => return Err(refuse("give one of tiles, cells and terrain")),
        }
        if let Some(missing) = tiles.iter().flatten().find(|&&tile| !has_tile(tile)) {
            return Err(refuse(format!("the tileset has no tile {}", missing.id)));
        }
        let cells: Vec<i32> = tiles.into_iter().map(|tile| tile.map_or(0, Tile::to_cell)).collect();
        let stamp = Stamp { width: self.width.unwrap_or(cells.len()), cells }
            .posed([self.flip_x, self.flip_y], self.turns);
        Ok(match self.random {
            Some(seed) => Ink::Random { cells: stamp.cells, seed },
            None => Ink::Stamp(stamp),
        })
    }
}

impl Command<Workspace> for Paint {
    const NAME: &'static str = "tile.paint";
    const ACCESS: Access = Access::Edit;
    type Output = Painted;

    fn run(self, workspace: &mut Workspace) -> Result<Painted> {
        let (object, mut map) =
            tilemap(workspace.scene()?, &self.object).map(|(object, map)| (object, map.clone()))?;
        let (known, path) =
            (map.tilesets.len(), self.tileset.as_ref().map(|path| sheet_path(workspace, path)).transpose()?);
        if let Some(path) = &path {
            map = with_tileset(workspace, map, path)?;
        }
        let place =
            map.tilesets.iter().position(|known| path.as_ref().is_none_or(|path| known.as_str() == path));
        let place = place.ok_or_else(|| refuse("the tilemap has no tileset yet: name one"))?;
        let (assets, mut atlases) = (workspace.assets.clone(), Atlases::default());
        let tilesets = atlases.load_all(&map.tilesets, &assets);
        let has_tile = |tile: Tile| {
            tilesets.get(tile.tileset).copied().flatten().is_some_and(|atlas| atlas.frame(tile.id).is_some())
        };
        let (area, ink) = (self.shape.area(self.from, &self.through, self.to), self.ink(place, has_tile)?);
        workspace.edit(|transaction| {
            let patch =
                paint(transaction.scene().bulk(object).layer(CELLS), &Grid::of(&map), &tilesets, &area, &ink)
                    .map_err(refuse)?;
            if map.tilesets.len() > known {
                let fields = serde_json::json!({"tilesets": map.tilesets, "cell_size": map.cell_size});
                tree_edits::patch(
                    transaction,
                    object,
                    &[("Tilemap".to_owned(), fields)].into_iter().collect(),
                )?;
            }
            apply(transaction, "Paint", object, patch)
        })
    }
}

fn apply(transaction: &mut Transaction<'_>, verb: &str, object: Handle, patch: Patch) -> Result<Painted> {
    let (scene, changed) = (transaction.scene(), !patch.is_empty());
    let (label, object) = (format!("{verb} {}", scene.name(object)), scene.id(object));
    transaction.label(label);
    transaction
        .apply_all(changed.then(|| Edit::Bulk { object, layer: CELLS.into(), patch }))
        .map(|()| Painted { changed })
}

/// Empty a tilemap's cells.
#[derive(Deserialize, JsonSchema)]
pub struct Erase {
    /// An id, or a path of names such as /Level/Tiles.
    pub object: ObjectName,
    /// The first cell: its column and row.
    #[schemars(with = "[f32; 2]")]
    pub from: [i32; 2],
    /// The last cell; the first if left out.
    #[schemars(with = "Option<[f32; 2]>")]
    pub to: Option<[i32; 2]>,
    /// The cells that a line passes through on its way.
    #[serde(default)]
    #[schemars(with = "Vec<[f32; 2]>")]
    pub through: Vec<[i32; 2]>,
    /// Which cells those give.
    #[serde(default)]
    pub shape: Shape,
    /// Also mend the edges of this terrain around them.
    pub terrain: Option<String>,
}

impl Command<Workspace> for Erase {
    const NAME: &'static str = "tile.erase";
    const ACCESS: Access = Access::Edit;
    type Output = Painted;

    fn run(self, workspace: &mut Workspace) -> Result<Painted> {
        let (assets, mut atlases) = (workspace.assets.clone(), Atlases::default());
        workspace.edit(|transaction| {
            let (object, map) = tilemap(transaction.scene(), &self.object)?;
            let tilesets = atlases.load_all(&map.tilesets, &assets);
            let ink = self.terrain.map_or(Ink::Erase, |name| {
                let has_it = tilesets
                    .iter()
                    .position(|it| it.is_some_and(|it| it.sheet.terrain_names().contains(&*name)));
                Ink::Terrain { tileset: has_it.unwrap_or_default(), name, is_erasing: true }
            });
            let (layer, area) = (
                transaction.scene().bulk(object).layer(CELLS),
                self.shape.area(self.from, &self.through, self.to),
            );
            let patch = paint(layer, &Grid::of(map), &tilesets, &area, &ink).map_err(refuse)?;
            apply(transaction, "Erase from", object, patch)
        })
    }
}

/// Read a rectangle of a tilemap's cells, in row order.
#[derive(Deserialize, JsonSchema)]
pub struct Get {
    /// An id, or a path of names such as /Level/Tiles.
    pub object: ObjectName,
    /// One corner: its column and row.
    #[schemars(with = "[f32; 2]")]
    pub from: [i32; 2],
    /// The opposite corner; the same if left out.
    #[schemars(with = "Option<[f32; 2]>")]
    pub to: Option<[i32; 2]>,
}

#[derive(Serialize)]
pub struct Cells {
    pub width: u32,
    /// Each tile's number in its tileset, or −1.
    pub tiles: Vec<i64>,
    /// As they are stored.
    pub cells: Vec<i32>,
    pub tilesets: Vec<AssetRef>,
}

impl Command<Workspace> for Get {
    const NAME: &'static str = "tile.get";
    const ACCESS: Access = Access::Read;
    type Output = Cells;

    fn run(self, workspace: &mut Workspace) -> Result<Cells> {
        let scene = workspace.scene()?;
        let ((object, map), to) = (tilemap(scene, &self.object)?, IVec2::from(self.to.unwrap_or(self.from)));
        let layer = scene.bulk(object).layer(CELLS);
        let places = Area::Rectangle(self.from.into(), to).cells(layer, &Grid::of(map)).map_err(refuse)?;
        let cells: Vec<i32> = places.into_iter().map(|at| layer.cell(at)).collect();
        let tiles = cells.iter().map(|&cell| Tile::of_cell(cell).map_or(-1, |tile| tile.id.into())).collect();
        Ok(Cells { width: to.x.abs_diff(self.from[0]) + 1, tiles, cells, tilesets: map.tilesets.clone() })
    }
}
