//! Makes a sheet of each tileset.

use diorama_assets::AssetError;
use diorama_scene::Color;
use diorama_tiles::{Clip, MAX_TILESETS, SHEET_SUFFIX, Sheet, Solidity, TileInfo};
use glam::{DVec2, Vec2};

use super::{
    Converter,
    model::{self, Object, Tileset},
};

/// Where each entry of a Wang id, clockwise from the top edge, is among nine places in row order.
const WANG_PLACES: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];
const CORNERS: [usize; 4] = [0, 2, 6, 8];
const ELLIPSE_SIDES: u32 = 16;
const CLIP_PREFIX: &str = "tile ";

#[derive(Clone)]
pub(super) struct Loaded {
    /// The path of its sheet.
    pub sheet: String,
    pub tileset: std::rc::Rc<Tileset>,
}

impl Converter<'_> {
    pub(super) fn load_tilesets(&mut self) -> Result<(), AssetError> {
        AssetError::check_limit(self.map.tilesets.len(), MAX_TILESETS, "tilesets")?;
        for named in &self.map.tilesets {
            let loaded = self.load_tileset(self.path, named)?;
            self.tilesets.push((named.firstgid, loaded));
        }
        self.tilesets.sort_by_key(|(first, _)| *first);
        Ok(())
    }

    /// `named` is the tileset, or a reference to its file, as `referrer` has it.
    pub(super) fn load_tileset(&mut self, referrer: &str, named: &Tileset) -> Result<Loaded, AssetError> {
        let (file, tileset, path) = if named.source.is_empty() {
            let name = named.name.replace(|letter: char| !letter.is_alphanumeric(), "_");
            let paths =
                (1..).map(|number| format!("{referrer}.{name}{}{SHEET_SUFFIX}", "_".repeat(number - 1)));
            let path =
                paths.into_iter().find(|path| !self.result.sheets.contains_key(path)).unwrap_or_default();
            (referrer.to_owned(), named.clone(), path)
        } else {
            let (file, tileset) = self.read_named::<Tileset>(referrer, &named.source)?;
            (file.clone(), tileset, file + SHEET_SUFFIX)
        };
        let sheet = self.sheet(&file, &tileset)?;
        self.result.sheets.insert(path.clone(), sheet);
        Ok(Loaded { sheet: path, tileset: tileset.into() })
    }

    pub(super) fn sheet(&mut self, file: &str, set: &Tileset) -> Result<Sheet, AssetError> {
        let owner = format!("the tileset \"{}\"", set.name);
        let mut sheet = Sheet {
            tile_size: Vec2::new(set.tilewidth as f32, set.tileheight as f32),
            margin: set.margin,
            spacing: set.spacing,
            offset: Vec2::new(set.tileoffset.x as f32, set.tileoffset.y as f32),
            transparent: model::color(&set.transparentcolor).map(|color| Color(color.map(|it| it as f32))),
            ..Sheet::default()
        };
        if !set.image.is_empty() {
            sheet.image = Some(self.image(file, &set.image)?.as_str().into());
        }
        for (is_there, what) in [
            (
                set.image.is_empty() && set.tiles.iter().all(|tile| tile.image.is_empty()),
                "an image that is embedded or absent",
            ),
            (set.tilerendersize == "grid", "scaling tiles to the grid"),
            (set.fillmode == "preserve-aspect-fit", "the fill mode"),
        ] {
            is_there.then(|| self.leave_out(what, &owner));
        }
        for name in model::properties(&set.properties).keys() {
            self.leave_out(&format!("the property \"{name}\""), &owner);
        }
        for tile in &set.tiles {
            let mut info = TileInfo {
                weight: tile.probability.unwrap_or(1.0),
                properties: model::properties(&tile.properties),
                ..TileInfo::default()
            };
            let class = [&tile.class, &tile.kind].into_iter().find(|class| !class.is_empty());
            class
                .into_iter()
                .for_each(|class| _ = info.properties.entry("class").or_insert(class.as_str().into()));
            if !tile.image.is_empty() {
                info.image = Some(self.image(file, &tile.image)?.as_str().into());
                info.region = (tile.width > 0.0 && tile.height > 0.0).then_some([
                    tile.x,
                    tile.y,
                    tile.width,
                    tile.height,
                ]);
            }
            self.add_collision(&mut info, tile, &owner);
            if let Some(first) = tile.animation.first() {
                let durations: Vec<f32> =
                    tile.animation.iter().map(|frame| frame.duration.max(1.0) / 1000.0).collect();
                let is_even = tile.animation.iter().all(|frame| frame.duration == first.duration);
                let (frames, rate) = (
                    tile.animation.iter().map(|frame| frame.tileid).collect(),
                    1000.0 / first.duration.max(1.0),
                );
                info.clip = format!("{CLIP_PREFIX}{}", tile.id);
                let clip = Clip {
                    frames,
                    rate,
                    durations: if is_even { Vec::new() } else { durations },
                    ..Clip::default()
                };
                sheet.clips.insert(info.clip.clone(), clip);
            }
            let name =
                |&index: &i64| set.terrains.get(usize::try_from(index).ok()?).map(|it| it.name.clone());
            info.terrain = pattern(CORNERS.into_iter().zip(tile.terrain.iter().map(name)));
            sheet.tiles.insert(tile.id, info);
        }
        self.add_terrains(&mut sheet, set);
        Ok(sheet)
    }

    fn add_collision(&mut self, info: &mut TileInfo, tile: &model::Tile, owner: &str) {
        for object in &tile.objectgroup.objects {
            match polygon(object) {
                Some(corners) => info.shapes.push(corners),
                None => self.leave_out(&format!("a collision shape with no area on tile {}", tile.id), owner),
            }
        }
        let is_set =
            |name: &str| info.properties.get(name).is_some_and(|value| value == true || value == "true");
        info.collision = match () {
            _ if is_set("one_way") => Solidity::OneWay,
            _ if is_set("solid") || is_set("collides") || !info.shapes.is_empty() => Solidity::Solid,
            _ => Solidity::None,
        };
    }

    fn add_terrains(&mut self, sheet: &mut Sheet, set: &Tileset) {
        for (index, wang) in set.wangsets.iter().enumerate() {
            let name = |&color: &usize| {
                let name = &wang.colors.get(color.checked_sub(1)?)?.name;
                let is_taken =
                    set.wangsets[..index].iter().flat_map(|it| &it.colors).any(|it| it.name == *name);
                Some(if name.is_empty() || is_taken {
                    format!("{} {color}", wang.name)
                } else {
                    name.clone()
                })
            };
            for tile in &wang.wangtiles {
                let info = sheet.tiles.entry(tile.tileid).or_default();
                if tile.wangid.len() != WANG_PLACES.len() || wang.colors.is_empty() {
                    self.leave_out(
                        "the pattern from before Tiled 1.5",
                        &format!("the terrain set \"{}\"", wang.name),
                    );
                } else if info.terrain.is_empty() {
                    info.terrain = pattern(WANG_PLACES.into_iter().zip(tile.wangid.iter().map(name)));
                } else {
                    self.leave_out(
                        "each tile that an earlier set has",
                        &format!("the terrain set \"{}\"", wang.name),
                    );
                }
            }
        }
    }
}

/// Nine names, or none if no place has one.
fn pattern(named: impl Iterator<Item = (usize, Option<String>)>) -> Vec<String> {
    let mut names = Vec::new();
    for (place, name) in named.filter_map(|(place, name)| Some((place, name?))) {
        names.resize(9, String::new());
        names[place] = name;
    }
    names
}

fn polygon(object: &Object) -> Option<Vec<Vec2>> {
    let size = DVec2::new(object.width, object.height);
    let around = |step: u32| {
        (DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / f64::from(ELLIPSE_SIDES)) + 1.0) * size
            / 2.0
    };
    let corners: Vec<DVec2> = match &object.polygon {
        Some(points) => points.iter().map(|point| DVec2::new(point.x, point.y)).collect(),
        None if size.min_element() <= 0.0 => return None,
        None if object.ellipse || object.capsule => (0..ELLIPSE_SIDES).map(around).collect(),
        None => vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)],
    };
    let (turn, origin) = (DVec2::from_angle(object.rotation.to_radians()), DVec2::new(object.x, object.y));
    Some(
        corners
            .into_iter()
            .map(|corner| ((origin + turn.rotate(corner)) * 100.0).round().as_vec2() / 100.0)
            .collect(),
    )
}

/// Carries over from the sheet that an earlier import made what was added to it here: clips, and collision and
/// terrains where the tileset has none at all.
pub fn keep_own_work(new: &mut Sheet, old: Sheet) {
    let has_collision = new.tiles.values().any(|tile| tile.collision != Solidity::None);
    let has_terrains = !new.terrain_names().is_empty();
    for (id, old) in old.tiles {
        let tile = new.tiles.entry(id).or_default();
        if !has_collision {
            (tile.collision, tile.shapes) = (old.collision, old.shapes);
        }
        if !has_terrains {
            tile.terrain = old.terrain;
        }
        if tile.clip.is_empty() && !old.clip.starts_with(CLIP_PREFIX) {
            tile.clip = old.clip;
        }
    }
    new.clips.extend(old.clips.into_iter().filter(|(name, _)| !name.starts_with(CLIP_PREFIX)));
}
