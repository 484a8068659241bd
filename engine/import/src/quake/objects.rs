//! A map as a tree of objects: one for each entity, and one for each brush.

use std::collections::BTreeMap;

use diorama_components::Entity;
use diorama_scene::{Body, Transform};
use glam::DVec3;

use super::{Image, Map, brushes, entities, read};

/// Quake's player is then 1.75 m tall.
pub const UNITS_PER_METRE: f64 = 32.0;
const NAMES_LISTED: usize = 12;

pub struct Options {
    pub units_per_metre: f64,
    /// By the map's names for them.
    pub textures: BTreeMap<String, Image>,
    /// Whether the first `info_player_start` gets a player.
    pub adds_player: bool,
}

pub struct MapObject {
    /// An index among the objects. The first, which stands for the world, alone has none.
    pub parent: Option<usize>,
    pub body: Body,
}

pub struct Converted {
    pub objects: Vec<MapObject>,
    pub warnings: Vec<String>,
}

pub(super) fn missing_textures<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: Vec<&str> = names.collect();
    let more = names.len().saturating_sub(NAMES_LISTED);
    let listed = names[..names.len() - more].join(", ")
        + &if more > 0 { format!(" and {more} more") } else { String::new() };
    (!names.is_empty()).then(|| format!("textures are missing, and show as the prototype grid: {listed}"))
}

pub fn convert(map: &Map, name: &str, options: &Options) -> Converted {
    let (registry, mut warnings) = (diorama_components::registry(), map.warnings.clone());
    warnings.extend(missing_textures(
        map.texture_names().into_iter().filter(|it| !options.textures.contains_key(*it)),
    ));
    let nothing = read::Entity::default();
    let world = map.entities.iter().find(|entity| entity.class() == "worldspawn").unwrap_or(&nothing);
    let sources: Vec<&read::Entity> =
        [world].into_iter().chain(map.entities.iter().filter(|it| !std::ptr::eq(*it, world))).collect();

    let mut convert_brushes = |entity: &&read::Entity| {
        let convert = |brush: &read::Brush| {
            let skipped =
                |flaw| warnings.push(format!("line {}: a brush is skipped, since {flaw}", brush.line));
            brushes::convert(brush, entity.class(), options).map_err(skipped).ok()
        };
        entity.brushes.iter().filter_map(convert).collect::<Vec<_>>()
    };
    let brushes: Vec<_> = sources.iter().map(&mut convert_brushes).collect();
    let parents = parents(&sources);
    let middles = brushes.iter().map(|own| {
        let [min, max] = own.iter().map(|it| it.1).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        Some((min.midpoint(max) * options.units_per_metre).round() / options.units_per_metre)
    });
    let origin = |entity: &read::Entity| {
        entity.numbers("origin").map(|it| brushes::upright(it.into()) / options.units_per_metre)
    };
    let mut places: Vec<Option<DVec3>> =
        middles.zip(&sources).map(|(middle, entity)| middle.or(origin(entity))).collect();
    places[0] = Some(DVec3::ZERO);
    // A group with no brushes stands where its first member does.
    for index in 1..sources.len() {
        places[parents[index]] = places[parents[index]].or(places[index]);
    }
    let places: Vec<DVec3> = places.into_iter().map(Option::unwrap_or_default).collect();

    let mut objects = Vec::new();
    for (index, entity) in sources.iter().enumerate() {
        let mut body = Body::named(&if index == 0 { name.to_owned() } else { name_of(entity) });
        body.transform.position = (places[index] - places[parents[index]]).as_vec3();
        if index > 0 && entity.brushes.is_empty() && entity.get("_tb_type").is_none() {
            body.transform.rotation = entities::rotation(entity);
        }
        body.active = entity.get("_tb_layer_omit_from_export") != Some("1");
        let kept = entity.properties.iter().filter(|(key, _)| key != "classname" && !key.starts_with("_tb_"));
        if !std::ptr::eq(*entity, &nothing) {
            body.set(
                registry.value(Entity { class: entity.class().into(), properties: kept.cloned().collect() }),
            );
        }
        entities::light(entity, options.units_per_metre)
            .into_iter()
            .for_each(|light| body.set(registry.value(light)));
        objects.push(MapObject { parent: (index > 0).then(|| parents[index]), body });
    }
    let mut add = |parent: usize, body: Body| {
        objects.push(MapObject { parent: Some(parent), body });
        objects.len() - 1
    };
    entities::sun(world).into_iter().for_each(|sun| _ = add(0, sun));
    if let Some(start) =
        sources.iter().position(|it| it.class() == "info_player_start").filter(|_| options.adds_player)
    {
        entities::player(options.units_per_metre).into_iter().fold(start, &mut add);
    }
    for (index, own) in brushes.into_iter().enumerate().filter(|(_, own)| !own.is_empty()) {
        let parent = if index == 0 { add(0, Body::named("World")) } else { index };
        for (number, (brush, [origin, _])) in (1..).zip(own) {
            let transform = Transform::at((origin - places[index]).as_vec3());
            add(
                parent,
                Body::named(&format!("Brush {number}")).with_transform(transform).with(registry.value(brush)),
            );
        }
    }
    Converted { objects, warnings }
}

fn name_of(entity: &read::Entity) -> String {
    match (entity.get("_tb_name"), entity.get("targetname"), entity.class()) {
        (Some(name), ..) => name.into(),
        (_, _, "") => "Entity".into(),
        (_, Some(name), class) => format!("{class} {name}"),
        (_, None, class) => class.into(),
    }
}

/// The group or layer that each entity is in, else the world. Groups that hold each other are taken apart.
fn parents(entities: &[&read::Entity]) -> Vec<usize> {
    let named = |(index, entity): (usize, &'_ &read::Entity)| {
        Some(((entity.get("_tb_type")?.to_owned(), entity.get("_tb_id")?.to_owned()), index))
    };
    let holders: BTreeMap<(String, String), usize> = entities.iter().enumerate().filter_map(named).collect();
    let mut parents = vec![0; entities.len()];
    for (index, entity) in entities.iter().enumerate().skip(1) {
        let holder = ["_tb_group", "_tb_layer"]
            .into_iter()
            .find_map(|key| holders.get(&(key.into(), entity.get(key)?.into())));
        let mut lineage = std::iter::successors(holder.copied(), |&it| (it != 0).then(|| parents[it]));
        if !lineage.any(|ancestor| ancestor == index) {
            parents[index] = holder.copied().unwrap_or(0);
        }
    }
    parents
}
