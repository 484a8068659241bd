//! Brings Tiled's XML into the shape of its JSON.

use roxmltree::Node;
use serde_json::{Value, json};

/// The attributes that are text even when they look like numbers.
const TEXTS: &str = "name type class source template fontfamily color tintcolor backgroundcolor trans";
const FLAGS: &str = "visible infinite wrap bold italic underline strikeout repeatx repeaty";

pub(super) fn to_json(node: Node<'_, '_>) -> Value {
    let (own, mut value) = (node.tag_name().name(), json!({}));
    for attribute in node.attributes() {
        let (name, text) = (attribute.name(), attribute.value());
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        value[name] = match name {
            _ if is_among(TEXTS) => text.into(),
            _ if is_among(FLAGS) => matches!(text, "1" | "true").into(),
            "terrain" => text.split(',').map(|it| it.trim().parse().unwrap_or(-1_i64)).collect(),
            "wangid" => text.split(',').filter_map(|it| it.trim().parse::<u32>().ok()).collect(),
            _ => number(text).unwrap_or(text.into()),
        };
    }
    for child in elements(node) {
        let each = || elements(child).map(to_json).collect();
        match (own, child.tag_name().name()) {
            (_, "properties") => value["properties"] = elements(child).map(property).collect(),
            ("template", name @ ("tileset" | "object"))
            | ("tile", name @ "objectgroup")
            | (_, name @ "tileoffset") => value[name] = to_json(child),
            (_, kind @ ("layer" | "objectgroup" | "imagelayer" | "group")) => {
                let mut layer = to_json(child);
                layer["type"] = if kind == "layer" { "tilelayer" } else { kind }.into();
                push(&mut value["layers"], layer);
            }
            (_, name @ ("tileset" | "object" | "tile" | "wangtile")) => {
                push(&mut value[format!("{name}s")], to_json(child))
            }
            (_, "wangcolor") => push(&mut value["colors"], to_json(child)),
            (_, name @ ("animation" | "wangsets")) => value[name] = each(),
            (_, "terraintypes") => value["terrains"] = each(),
            (_, "image") => add_image(&mut value, &to_json(child)),
            (_, "data") => add_data(&mut value, child),
            (_, name @ ("ellipse" | "point" | "capsule")) => value[name] = true.into(),
            (_, name @ ("polygon" | "polyline")) => {
                value[name] = points(child.attribute("points").unwrap_or_default())
            }
            (_, "text") => {
                value["text"] = to_json(child);
                value["text"]["text"] = child.text().unwrap_or_default().into();
            }
            _ => {}
        }
    }
    value
}

fn elements<'a, 'text>(node: Node<'a, 'text>) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(Node::is_element)
}

fn push(list: &mut Value, entry: Value) {
    match list {
        Value::Array(entries) => entries.push(entry),
        _ => *list = json!([entry]),
    }
}

fn number(text: &str) -> Option<Value> {
    text.parse::<i64>()
        .map(Value::from)
        .ok()
        .or_else(|| text.parse::<f64>().ok().filter(|it| it.is_finite()).map(Value::from))
}

fn points(text: &str) -> Value {
    let point =
        |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(json!({"x": number(x)?, "y": number(y)?})));
    text.split_whitespace().filter_map(point).collect()
}

fn property(node: Node<'_, '_>) -> Value {
    let text = node.attribute("value").or(node.text()).unwrap_or_default();
    let value = match node.attribute("type") {
        Some("bool") => (text == "true").into(),
        Some("int" | "float" | "object") => number(text).unwrap_or(0.into()),
        Some("class") => {
            super::model::properties(&elements(node).flat_map(elements).map(property).collect()).into()
        }
        Some("list") => elements(node).map(|item| property(item)["value"].take()).collect(),
        _ => text.into(),
    };
    json!({"name": node.attribute("name"), "value": value})
}

fn add_image(owner: &mut Value, image: &Value) {
    for (from, to) in [
        ("source", "image"),
        ("width", "imagewidth"),
        ("height", "imageheight"),
        ("trans", "transparentcolor"),
    ] {
        image.get(from).into_iter().for_each(|value| owner[to] = value.clone());
    }
}

fn add_data(layer: &mut Value, data: Node<'_, '_>) {
    // With no encoding, each cell is an element.
    let content = |node: Node<'_, '_>| -> String {
        match data.attribute("encoding") {
            Some(_) => node.children().filter(Node::is_text).filter_map(|text| text.text()).collect(),
            None => elements(node).flat_map(|tile| [tile.attribute("gid").unwrap_or("0"), ","]).collect(),
        }
    };
    layer["encoding"] = data.attribute("encoding").unwrap_or("csv").into();
    layer["compression"] = data.attribute("compression").unwrap_or_default().into();
    for chunk in elements(data).filter(|node| node.has_tag_name("chunk")) {
        let mut value = json!({"data": content(chunk)});
        chunk.attributes().for_each(|it| value[it.name()] = number(it.value()).unwrap_or_default());
        push(&mut layer["chunks"], value);
    }
    if layer["chunks"].is_null() {
        layer["data"] = content(data).into();
    }
}
