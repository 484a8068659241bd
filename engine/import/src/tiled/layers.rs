//! Makes an object of the map and of each layer.

use diorama_assets::{AssetError, paths};
use serde_json::{Value, json};

use super::{
    Converter, Part, damaged,
    model::{self, Layer},
};

/// What a layer gets from the groups around it, and hands on to its objects.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    pub parent: usize,
    pub is_visible: bool,
    pub opacity: f64,
    pub tint: [f64; 4],
    /// Where its parent is in the map's picture.
    pub(super) offset: [f64; 2],
}

impl Inherited {
    /// With the opacity in its alpha.
    pub fn color(&self, own: [f64; 4]) -> [f64; 4] {
        std::array::from_fn(|channel| {
            self.tint[channel] * own[channel] * if channel == 3 { self.opacity } else { 1.0 }
        })
    }
}

fn object_of(components: Value) -> diorama_scene::json::Object {
    components.as_object().cloned().unwrap_or_default()
}

impl Converter<'_> {
    pub(super) fn add_map(&mut self) -> Result<(), AssetError> {
        let map = self.map;
        if !["orthogonal", "isometric", "staggered", "hexagonal"].contains(&&*map.orientation) {
            return Err(AssetError::Unsupported(match &*map.orientation {
                "" => "it is not a Tiled map".into(),
                other => format!("its orientation is {other}"),
            }));
        }
        if !(1..=4096).contains(&map.tilewidth) || !(1..=4096).contains(&map.tileheight) {
            return Err(damaged("its cells must be from 1 to 4096 pixels a side"));
        }
        let mut components = json!({});
        match model::color(&map.backgroundcolor) {
            Some(tint) if !map.infinite && map.orientation == "orthogonal" => {
                let pixels = [(map.width, map.tilewidth), (map.height, map.tileheight)]
                    .map(|(a, b)| f64::from(a) * f64::from(b));
                components["Sprite"] = json!({"size": self.size(pixels), "pivot": [0, 1], "tint": tint});
            }
            Some(_) => self.leave_out("the background colour", "the map"),
            None => {}
        }
        let (name, properties) = (paths::name_of(self.path).into(), model::properties(&map.properties));
        self.add(Part {
            name,
            tag: map.class.clone(),
            properties,
            components: object_of(components),
            ..Part::default()
        });
        let top = Inherited { parent: 0, is_visible: true, opacity: 1.0, tint: [1.0; 4], offset: [0.0; 2] };
        map.layers.iter().try_for_each(|layer| self.add_layer(layer, top))
    }

    /// How far right the first cell's top corner is in an isometric map's picture.
    pub(super) fn isometric_origin(&self) -> f64 {
        f64::from(self.map.orientation == "isometric")
            * f64::from(self.map.height)
            * f64::from(self.map.tilewidth)
            / 2.0
    }

    fn add_layer(&mut self, layer: &Layer, outer: Inherited) -> Result<(), AssetError> {
        let owner = format!("the layer \"{}\"", layer.name);
        let shift = if layer.kind == "tilelayer" { self.isometric_origin() } else { 0.0 };
        let position = [layer.offsetx + shift, layer.offsety];
        let own_tint = model::color(&layer.tintcolor).unwrap_or([1.0; 4]);
        let inner = Inherited {
            parent: self.result.parts.len(),
            is_visible: outer.is_visible && layer.visible != Some(false),
            opacity: outer.opacity * layer.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            tint: std::array::from_fn(|channel| outer.tint[channel] * own_tint[channel]),
            offset: [0, 1].map(|axis| outer.offset[axis] + position[axis]),
        };
        let mut part = Part {
            key: if layer.id > 0 {
                format!("layer {}", layer.id)
            } else {
                format!("layer \"{}\"", layer.name)
            },
            parent: outer.parent,
            name: if layer.name.is_empty() { "Layer".into() } else { layer.name.clone() },
            tag: layer.class.clone(),
            properties: model::properties(&layer.properties),
            ..Part::default()
        };
        let mut components = json!({"Transform": self.transform(position, 0.0)});
        let factor = [layer.parallaxx, layer.parallaxy].map(|factor| factor.unwrap_or(1.0));
        let repeat = [(layer.repeatx, layer.imagewidth), (layer.repeaty, layer.imageheight)]
            .map(|(is_on, side)| f64::from(is_on) * side);
        if factor != [1.0; 2] || repeat != [0.0; 2] {
            let origin = self.metres([
                self.map.parallaxoriginx - inner.offset[0],
                self.map.parallaxoriginy - inner.offset[1],
            ]);
            components["Parallax"] = json!({"factor": factor, "origin": origin, "period": self.size(repeat)});
        }
        for (is_there, what) in [
            (!matches!(&*layer.mode, "" | "normal"), "the blend mode"),
            (!layer.transparentcolor.is_empty(), "the transparent colour"),
            ((layer.repeatx || layer.repeaty) && repeat == [0.0; 2], "repeating an image of unstated size"),
        ] {
            is_there.then(|| self.leave_out(what, &owner));
        }
        match &*layer.kind {
            "tilelayer" => (components["Tilemap"], part.cells) = (self.tilemap(&inner), self.cells(layer)?),
            "imagelayer" if !layer.image.is_empty() => {
                let source = self.image(self.path, &layer.image)?;
                components["Sprite"] = json!({"source": source, "pivot": [0, 1], "tint": inner.color([1.0; 4]), "visible": inner.is_visible});
            }
            "imagelayer" | "objectgroup" | "group" => {}
            other => self.leave_out(&format!("the content, of the unknown kind \"{other}\","), &owner),
        }
        self.add(Part { components: object_of(components), ..part });
        self.add_objects(layer, inner)?;
        layer.layers.iter().try_for_each(|layer| self.add_layer(layer, inner))
    }

    fn tilemap(&self, look: &Inherited) -> Value {
        let map = self.map;
        let order = ["right-up", "left-down", "left-up"]
            .into_iter()
            .find(|known| *known == map.renderorder)
            .unwrap_or("right-down");
        let (parity, lines) = (
            if map.staggerindex == "even" { "even" } else { "odd" },
            if map.staggeraxis == "x" { "columns" } else { "rows" },
        );
        let mut fields = json!({
            "tilesets": self.tilesets.iter().map(|(_, loaded)| &loaded.sheet).collect::<Vec<_>>(),
            "cell_size": [map.tilewidth, map.tileheight],
            "layout": map.orientation,
            "stagger": format!("{parity}_{lines}"),
            "order": order.replace('-', "_"),
            "visible": look.is_visible,
            "opacity": look.opacity,
            "tint": look.tint,
        });
        if map.orientation == "hexagonal" {
            fields["hex_side"] = map.hexsidelength.clamp(0.0, 4096.0).into();
        }
        fields
    }
}
