//! Sprites' clips, and the cells of tilemaps.

use diorama_components::{Sprite, SpriteAnimation, Tilemap};
use diorama_scene::{Edit, Handle, Scene, bulk::Patch, suggest};
use diorama_script::{Arguments, Data};
use diorama_tiles::{CELLS, Grid, Tile, local_from_pixels};
use glam::{Affine3A, IVec2};

use super::{Function, Outcome, function};
use crate::{sprites, world::World};

pub(super) const FUNCTIONS: &[Function] = &[
    function("sprites.play", "(object: Object, clip: string) -> ()", play),
    function("sprites.frame", "(object: Object) -> number", |world, given| {
        let (level, assets) = (&mut world.level, &world.library.assets);
        let (object, sprite) = part::<Sprite>(&level.scene, given, "Sprite")?;
        Ok(Data::Number(level.sprites.atlases.shown_frame(sprite, level.scene.get(object), assets).into()))
    }),
    function("tiles.cell_at", "(map: Object, point: vector) -> vector", |world, given| {
        let (grid, world_from_pixels) = placed_grid(world, given)?;
        let pixel = world_from_pixels.inverse().transform_point3(given.vector(1)?).truncate();
        Ok(Data::Vector(grid.cell_at(pixel).as_vec2().extend(0.0)))
    }),
    function("tiles.center", "(map: Object, cell: vector) -> vector", |world, given| {
        let (grid, world_from_pixels) = placed_grid(world, given)?;
        Ok(Data::Vector(world_from_pixels.transform_point3(grid.cell_box(cell(given)?).center().extend(0.0))))
    }),
    function("tiles.get", "(map: Object, cell: vector) -> number?", |world, given| {
        Ok(tile(&world.level.scene, given)?.map_or(Data::Nil, |tile| Data::Number(tile.id.into())))
    }),
    function("tiles.properties", "(map: Object, cell: vector) -> any", |world, given| {
        let level = &mut world.level;
        let ((_, map), tile) = (part::<Tilemap>(&level.scene, given, "Tilemap")?, tile(&level.scene, given)?);
        let Some((tile, path)) = tile.and_then(|tile| Some((tile, map.tilesets.get(tile.tileset)?))) else {
            return Ok(Data::Nil);
        };
        let info = level
            .sprites
            .atlases
            .load(path, &world.library.assets)
            .and_then(|atlas| atlas.sheet.tiles.get(&tile.id));
        Ok(serde_json::Value::from(info.map(|info| info.properties.clone()).unwrap_or_default()).into())
    }),
    function("tiles.set", "(map: Object, cell: vector, tile: number?, tileset: number?) -> ()", set_tile),
];

fn part<'a, T: diorama_scene::Component>(
    scene: &'a Scene,
    given: &Arguments,
    name: &str,
) -> Result<(Handle, &'a T), String> {
    let object = given.object(0, scene)?;
    Ok((object, scene.get(object).ok_or_else(|| format!("{} has no {name}", scene.name_path(object)))?))
}

fn cell(given: &Arguments) -> Result<IVec2, String> {
    Ok(given.vector(1)?.truncate().floor().as_ivec2())
}

fn tile(scene: &Scene, given: &Arguments) -> Result<Option<Tile>, String> {
    let (object, _) = part::<Tilemap>(scene, given, "Tilemap")?;
    Ok(Tile::of_cell(scene.bulk(object).layer(CELLS).cell(cell(given)?)))
}

fn placed_grid(world: &World, given: &Arguments) -> Result<(Grid, Affine3A), String> {
    let (object, map) = part::<Tilemap>(&world.level.scene, given, "Tilemap")?;
    Ok((
        Grid::of(map),
        world.level.scene.world(object) * local_from_pixels(world.library.assets.pixels_per_unit()),
    ))
}

/// A clip that is playing already goes on, so this can be called in every step.
fn play(world: &mut World, given: &Arguments) -> Outcome {
    let (level, name) = (&mut world.level, given.text(1)?);
    let (object, sprite) = part::<Sprite>(&level.scene, given, "Sprite")?;
    let atlas =
        sprite.source.as_ref().and_then(|path| level.sprites.atlases.load(path, &world.library.assets));
    let clips = atlas.into_iter().flat_map(|atlas| atlas.sheet.clips.keys()).map(String::as_str);
    if !clips.clone().any(|clip| clip == name) {
        return Err(format!("the sprite's sheet has no clip \"{name}\"{}", suggest(name, clips)));
    }
    let old = level.scene.get::<SpriteAnimation>(object).cloned().unwrap_or_default();
    let time = if old.clip == name && !old.ended { old.time } else { 0.0 };
    sprites::set(
        &mut level.scene,
        object,
        SpriteAnimation { clip: name.into(), playing: true, time, ended: false, ..old },
    );
    Ok(Data::Nil)
}

fn set_tile(world: &mut World, given: &Arguments) -> Outcome {
    let (level, mut patch) = (&mut world.level, Patch::default());
    let (object, map) = part::<Tilemap>(&level.scene, given, "Tilemap")?;
    let (id, tileset) =
        (given.optional(2, Arguments::number)?, given.optional(3, Arguments::number)?.unwrap_or(0.0));
    let tile = id.map(|id| Tile::new(tileset as usize, id as u32));
    if let Some(tile) = tile {
        let atlas = map
            .tilesets
            .get(tile.tileset)
            .and_then(|path| level.sprites.atlases.load(path, &world.library.assets));
        let frame = atlas.and_then(|atlas| atlas.frame(tile.id)).filter(|_| id >= Some(0.0));
        frame
            .ok_or_else(|| format!("tileset {tileset} of the map has no tile {}", id.unwrap_or_default()))?;
    }
    patch.set_cell(cell(given)?, tile.map_or(0, Tile::to_cell));
    let edit = Edit::Bulk { object: level.scene.id(object), layer: CELLS.into(), patch };
    level.scene.apply(&edit).map(|_| Data::Nil).map_err(|error| error.to_string())
}
