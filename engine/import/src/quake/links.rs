//! `target` and `targetname` as links.

use std::collections::BTreeMap;

use diorama_components::{Entity, Link, LinkAction, LinkEvent, Links};
use diorama_scene::{ObjectId, ObjectRef};

use super::MapObject;

/// Their `target` is a place to go to, and not something to set off.
const TRAVELLERS: [&str; 3] = ["path_corner", "trigger_teleport", "func_train"];

/// A trigger's brushes act when they are entered, and any other entity when it gets a signal. A door goes, and
/// any other target gets a signal. `ids` are those that the objects will have.
pub fn link(objects: &mut [MapObject], ids: &[ObjectId]) {
    let registry = diorama_components::registry();
    let read = |object: &MapObject| {
        serde_json::from_value(object.body.component_json(registry.id_of::<Entity>()?)?).ok()
    };
    let entities: Vec<Option<Entity>> = objects.iter().map(read).collect();
    let mut named: BTreeMap<&str, Vec<(ObjectId, &Entity)>> = BTreeMap::new();
    for (entity, &id) in entities.iter().zip(ids).filter_map(|(entity, id)| Some((entity.as_ref()?, id))) {
        entity
            .properties
            .get("targetname")
            .into_iter()
            .for_each(|name| named.entry(name).or_default().push((id, entity)));
    }
    for (object, own) in objects.iter_mut().zip(&entities) {
        let trigger = || entities[object.parent?].as_ref().filter(|it| it.class.starts_with("trigger_"));
        let Some(source) =
            own.as_ref().or_else(trigger).filter(|it| !TRAVELLERS.contains(&it.class.as_str()))
        else {
            continue;
        };
        let Some((name, targets)) =
            source.properties.get("target").and_then(|it| named.get_key_value(it.as_str()))
        else {
            continue;
        };
        let link = |(number, &(id, target)): (u32, &(ObjectId, &Entity))| {
            let link = Link {
                on: if own.is_some() { LinkEvent::Signal } else { LinkEvent::TriggerEnter },
                action: if target.class.starts_with("func_door") {
                    LinkAction::Deactivate
                } else {
                    LinkAction::Signal
                },
                target: Some(ObjectRef(id)),
                name: (*name).to_owned(),
                delay: source
                    .properties
                    .get("delay")
                    .and_then(|it| it.parse().ok())
                    .filter(|it| (0.0..=86_400.0).contains(it))
                    .unwrap_or(0.0),
                once: source.class == "trigger_once",
                ..Link::default()
            };
            (format!("{name}-{number}"), link)
        };
        object.body.set(registry.value(Links { list: (1..).zip(targets).map(link).collect() }));
    }
}
