//! Makes a sprite, a text or a zone of each of a layer's objects.

use diorama_assets::AssetError;
use diorama_scene::json::Object as Members;
use diorama_tiles::Tile;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Converter, Part,
    cells::split_flags,
    damaged,
    layers::Inherited,
    model::{self, Layer, Object, Point, Tileset},
    tilesets::Loaded,
};

#[derive(Clone)]
pub(super) struct Template {
    object: Members,
    tile: Option<(Loaded, Tile)>,
}

impl Converter<'_> {
    pub(super) fn add_objects(&mut self, layer: &Layer, look: Inherited) -> Result<(), AssetError> {
        let mut objects =
            layer.objects.iter().map(|written| self.complete(written)).collect::<Result<Vec<_>, _>>()?;
        if layer.draworder != "index" {
            objects.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        }
        for (object, tile, properties) in objects {
            let class = if object.class.is_empty() { &object.kind } else { &object.class };
            let name = [&object.name, class].into_iter().find(|name| !name.is_empty()).cloned();
            let name = name.unwrap_or_else(|| format!("Object {}", object.id));
            let look = Inherited {
                is_visible: look.is_visible && object.visible != Some(false),
                opacity: look.opacity * object.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
                ..look
            };
            let [x, y] = self.projected(Point { x: object.x, y: object.y });
            let mut components = Members::from_iter([(
                "Transform".into(),
                self.transform([x + self.isometric_origin(), y], object.rotation),
            )]);
            let owner = format!("the object \"{name}\"");
            match (tile, &object.text) {
                (Some((set, tile)), _) => components.extend(self.sprite(&object, &set, tile, &look, &owner)),
                (None, _) if object.gid != 0 => self.leave_out("a tile that is in no tileset", &owner),
                (None, Some(text)) => {
                    _ = components.insert("Text".into(), self.text(&object, text, &look, &owner))
                }
                (None, None) => {
                    components.extend(self.zone(&object, &owner).map(|zone| ("Zone".into(), zone)))
                }
            }
            let (key, parent) = (format!("object {}", object.id), look.parent);
            self.add(Part {
                key,
                parent,
                name,
                tag: class.clone(),
                components,
                properties,
                ..Part::default()
            });
        }
        Ok(())
    }

    /// With what its template gives it: the object, its tile, and its properties.
    #[expect(clippy::type_complexity)]
    fn complete(
        &mut self,
        written: &Members,
    ) -> Result<(Object, Option<(Loaded, Tile)>, Members), AssetError> {
        let template =
            written.get("template").and_then(Value::as_str).map(|name| self.template(name)).transpose()?;
        let (mut members, tile) = template.map(|it| (it.object, it.tile)).unwrap_or_default();
        let mut properties = members.get("properties").map(model::properties).unwrap_or_default();
        members.extend(written.clone());
        let object = Object::deserialize(Value::from(members))
            .map_err(|cause| damaged(format!("an object is wrong: {cause}")))?;
        properties.extend(model::properties(&object.properties));
        let own = || self.tile(object.gid).map(|tile| (self.tilesets[tile.tileset].1.clone(), tile));
        let tile = if written.contains_key("gid") { own() } else { tile };
        Ok((object, tile, properties))
    }

    fn template(&mut self, name: &str) -> Result<Template, AssetError> {
        #[derive(Deserialize)]
        struct File {
            object: Members,
            tileset: Option<Tileset>,
        }
        if !self.templates.contains_key(name) {
            let (path, File { object, tileset }) = self.read_named(self.path, name)?;
            let (gid, flags) =
                split_flags(object.get("gid").and_then(Value::as_u64).unwrap_or_default() as u32);
            let mut tile = None;
            if let Some((id, named)) =
                tileset.and_then(|named| Some((gid.checked_sub(named.firstgid)?, named)))
            {
                tile = Some((self.load_tileset(&path, &named)?, Tile { id, ..flags }));
            }
            self.templates.insert(name.into(), Template { object, tile });
        }
        Ok(self.templates[name].clone())
    }

    /// An isometric map measures objects along its slanted axes.
    fn projected(&self, Point { x, y }: Point) -> [f64; 2] {
        let ratio = f64::from(self.map.tilewidth) / f64::from(self.map.tileheight);
        if self.map.orientation == "isometric" { [(x - y) * ratio / 2.0, (x + y) / 2.0] } else { [x, y] }
    }

    fn sprite(
        &mut self,
        object: &Object,
        loaded: &Loaded,
        tile: Tile,
        look: &Inherited,
        owner: &str,
    ) -> Members {
        let (set, own) = (&loaded.tileset, loaded.tileset.tiles.iter().find(|own| own.id == tile.id));
        let natural = match own {
            Some(own) if own.width > 0.0 && own.height > 0.0 => [own.width, own.height].map(f64::from),
            Some(own) if own.imagewidth > 0.0 && own.imageheight > 0.0 => [own.imagewidth, own.imageheight],
            _ => [set.tilewidth, set.tileheight].map(|side| f64::from(side.max(1))),
        };
        let alignment = match &*set.objectalignment {
            "" | "unspecified" if self.map.orientation == "isometric" => "bottom",
            "" | "unspecified" => "bottomleft",
            given => given,
        };
        let share = |low, high| {
            if alignment.contains(low) {
                0.0
            } else if alignment.contains(high) {
                1.0
            } else {
                0.5
            }
        };
        let pivot = [
            share("left", "right") - set.tileoffset.x / natural[0],
            share("bottom", "top") + set.tileoffset.y / natural[1],
        ];
        tile.is_transposed.then(|| self.leave_out("the diagonal flip", owner));
        let size =
            (object.width != 0.0 && object.height != 0.0).then(|| self.size([object.width, object.height]));
        let sprite = json!({
            "source": loaded.sheet, "frame": tile.id, "size": size, "pivot": pivot, "flip_x": tile.flip_x, "flip_y": tile.flip_y,
            "tint": look.color([1.0; 4]), "visible": look.is_visible,
        });
        let clip = self.result.sheets[&loaded.sheet]
            .tiles
            .get(&tile.id)
            .map(|it| &it.clip)
            .filter(|clip| !clip.is_empty());
        let animation = clip.map(|clip| ("SpriteAnimation".into(), json!({"clip": clip})));
        [("Sprite".into(), sprite)].into_iter().chain(animation).collect()
    }

    fn text(&mut self, object: &Object, text: &model::Text, look: &Inherited, owner: &str) -> Value {
        text.strikeout.then(|| self.leave_out("the strike-through", owner));
        (!matches!(&*text.fontfamily, "" | "sans-serif"))
            .then(|| self.leave_out(&format!("the font \"{}\"", text.fontfamily), owner));
        let one_of =
            |given: &str, known: &[&'static str]| *known.iter().find(|it| **it == given).unwrap_or(&known[0]);
        json!({
            "text": text.text, "font_size": text.pixelsize.unwrap_or(16.0).clamp(1.0, 4096.0),
            "color": look.color(model::color(&text.color).unwrap_or([0.0, 0.0, 0.0, 1.0])),
            "bold": text.bold, "italic": text.italic, "underline": text.underline, "wrap": text.wrap,
            "align": one_of(&text.halign, &["left", "center", "right", "justify"]),
            "vertical_align": one_of(&text.valign, &["top", "center", "bottom"]),
            "size": self.size([object.width, object.height]), "pivot": [0, 1], "visible": look.is_visible,
        })
    }

    /// `None` for a point, which needs no more than its place.
    fn zone(&mut self, object: &Object, owner: &str) -> Option<Value> {
        let (width, height, is_slanted) = (object.width, object.height, self.map.orientation == "isometric");
        object.capsule.then(|| self.leave_out("the rounding of the capsule", owner));
        (object.ellipse && is_slanted)
            .then(|| self.leave_out("the rounding of the isometric ellipse", owner));
        let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)].map(|(x, y)| Point { x, y });
        let (shape, points) = match (&object.polygon, &object.polyline) {
            (Some(points), _) => ("polygon", &points[..]),
            (_, Some(points)) => ("path", &points[..]),
            _ if object.point || width == 0.0 && height == 0.0 => return None,
            _ if is_slanted => ("polygon", &corners[..]),
            _ => {
                let shape = if object.ellipse { "ellipse" } else { "rectangle" };
                return Some(json!({"shape": shape, "size": self.size([width, height]), "points": []}));
            }
        };
        let points: Vec<Value> = points.iter().map(|&point| self.metres(self.projected(point))).collect();
        Some(json!({"shape": shape, "points": points}))
    }
}
