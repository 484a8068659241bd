//! Finding, making, moving and destroying objects.

use diorama_scene::{
    Body, ComponentId, Edit, Handle, OrderKey, Record, Scene, Transform, rotation_from_degrees, suggest,
};
use diorama_script::{Arguments, Data};
use glam::Vec3;

use super::{Function, Outcome, function};
use crate::{players::world_rotation, world::World};

/// What looking at an object and making one count as, so that an endless loop of either ends soon.
const VISITS_PER_TURN: u64 = 16;
const TURNS_PER_OBJECT: u64 = 10;

pub(super) const FUNCTIONS: &[Function] = &[
    function("game.find", "(name: string) -> Object?", |world, given| {
        let (scene, mut visited) = (&world.level.scene, 0);
        let found = find(scene, None, given.text(0)?, &mut visited);
        world.work += visited / VISITS_PER_TURN;
        Ok(one(scene, found))
    }),
    function("game.find_by_id", "(id: string) -> Object?", |world, given| {
        let scene = &world.level.scene;
        Ok(one(scene, given.text(0)?.parse().ok().and_then(|id| scene.find(id))))
    }),
    function("game.find_tagged", "(tag: string) -> { Object }", |world, given| {
        let (scene, tag) = (&world.level.scene, given.text(0)?);
        world.work += scene.len() as u64 / VISITS_PER_TURN;
        Ok(many(scene, scene.walk().filter(|&object| scene.tag(object) == tag)))
    }),
    function("game.find_with", "(component: string) -> { Object }", |world, given| {
        let scene = &world.level.scene;
        let mut owners: Vec<Handle> = scene.owners(component(scene, given.text(0)?)?).collect();
        world.work += owners.len() as u64;
        owners.sort_by(|&a, &b| scene.cmp_tree_order(a, b));
        Ok(many(scene, owners.into_iter()))
    }),
    function("game.create", "(name: string, parent: Object?) -> Object", |world, given| {
        let (body, parent) = (Body::named(given.text(0)?), optional_object(world, given, 1)?);
        let record = Record { id: world.new_id(), parent: None, order: OrderKey::default(), body };
        insert(world, vec![record], parent)
    }),
    function("prefabs.list", "(folder: string?) -> { string }", |world, given| {
        let folder = given
            .optional(0, Arguments::text)?
            .map_or(String::new(), |it| format!("{}/", it.trim_end_matches('/')));
        let paths = world.library.prefabs.iter().filter(|path| path.starts_with(&folder));
        Ok(Data::List(paths.cloned().map(Data::Text).collect()))
    }),
    function("prefabs.spawn", "(path: string, position: vector?, parent: Object?) -> Object", spawn),
    function("Object.find", "(name: string) -> Object?", |world, given| {
        let (scene, mut visited) = (&world.level.scene, 0);
        let found = find(scene, Some(given.object(0, scene)?), given.text(1)?, &mut visited);
        world.work += visited / VISITS_PER_TURN;
        Ok(one(scene, found))
    }),
    function("Object.clone", "() -> Object", |world, given| {
        let original = given.object(0, &world.level.scene)?;
        let mut ids: Vec<_> =
            (0..world.level.scene.subtree(original).count()).map(|_| world.new_id()).collect();
        ids.reverse();
        let scene = &world.level.scene;
        let records = scene.extract(&[original], true, |old| ids.pop().unwrap_or(old)).records;
        let parent = scene.parent(original);
        insert(world, records, parent)
    }),
    function("Object.destroy", "() -> ()", |world, given| {
        let id = world.level.scene.id(given.object(0, &world.level.scene)?);
        world.doomed.push((id, None));
        Ok(Data::Nil)
    }),
    function("Object.add", "(component: string, fields: any?) -> any", |world, given| {
        let scene = &mut world.level.scene;
        let (object, name) = (given.object(0, scene)?, given.text(1)?);
        given.set_component(2, scene, object, name)?;
        Ok(Data::Component(scene.id(object), name.into()))
    }),
    function("Object.remove", "(component: string) -> ()", |world, given| {
        let scene = &world.level.scene;
        match (given.object(0, scene)?, component(scene, given.text(1)?)?) {
            (_, ComponentId::TRANSFORM) => return Err("every object has a Transform".into()),
            (object, kind) => world.doomed.push((scene.id(object), Some(kind))),
        }
        Ok(Data::Nil)
    }),
    function("Object.set_parent", "(parent: Object?) -> ()", set_parent),
    function("Object.translate", "(offset: vector) -> ()", |world, given| {
        let offset = given.vector(1)?;
        change(world, given, |_, _, it| Transform { position: it.position + offset, ..it })
    }),
    function("Object.rotate", "(degrees: vector) -> ()", |world, given| {
        let turn = rotation_from_degrees(given.vector(1)?);
        change(world, given, |_, _, it| Transform { rotation: (turn * it.rotation).normalize(), ..it })
    }),
    function("Object.look_at", "(point: vector) -> ()", |world, given| {
        let point = given.vector(1)?;
        change(world, given, |scene, object, it| {
            let Some(forward) = (point - Vec3::from(scene.world(object).translation)).try_normalize() else {
                return it;
            };
            let up = if forward.y.abs() > 0.9999 { Vec3::Z } else { Vec3::Y };
            let parent = world_rotation(scene.world_of_parent(scene.parent(object)));
            Transform {
                rotation: (glam::camera::rh::view::look_to_quat(forward, up) * parent).inverse(),
                ..it
            }
        })
    }),
];

fn one(scene: &Scene, object: Option<Handle>) -> Data {
    object.map_or(Data::Nil, |object| Data::Object(scene.id(object)))
}

fn many(scene: &Scene, objects: impl Iterator<Item = Handle>) -> Data {
    Data::List(objects.map(|object| Data::Object(scene.id(object))).collect())
}

pub(super) fn optional_object(
    world: &World,
    given: &Arguments,
    index: usize,
) -> Result<Option<Handle>, String> {
    given.optional(index, |given, index| given.object(index, &world.level.scene))
}

fn component(scene: &Scene, name: &str) -> Result<ComponentId, String> {
    let (registry, known) = (scene.registry(), scene.registry().types().iter().map(|kind| kind.info.name));
    registry
        .named(name)
        .map(|kind| kind.id)
        .ok_or_else(|| format!("there is no component \"{name}\"{}", suggest(name, known)))
}

/// The first of that name anywhere below `root`; with a `/`, by the path of names from there.
fn find(scene: &Scene, root: Option<Handle>, name: &str, visited: &mut u64) -> Option<Handle> {
    let mut is_called = |object: Handle, name: &str| {
        *visited += 1;
        scene.name(object) == name
    };
    if !name.contains('/') {
        return scene.children(root).flat_map(|child| scene.subtree(child)).find(|&it| is_called(it, name));
    }
    let mut names = name.split('/').filter(|name| !name.is_empty());
    names.try_fold(root, |parent, name| scene.children(parent).find(|&it| is_called(it, name)).map(Some))?
}

fn last_order(scene: &Scene, parent: Option<Handle>) -> OrderKey {
    OrderKey::between(scene.children(parent).next_back().map(|last| scene.order(last)), None)
        .unwrap_or_default()
}

/// The first record is the root of the others, and goes last under `parent`.
fn insert(world: &mut World, mut records: Vec<Record>, parent: Option<Handle>) -> Outcome {
    world.work += TURNS_PER_OBJECT * records.len() as u64;
    let (scene, id) = (&mut world.level.scene, records[0].id);
    (records[0].parent, records[0].order) = (parent.map(|it| scene.id(it).into()), last_order(scene, parent));
    scene.spawn(records).map(|_| Data::Object(id)).map_err(|error| error.to_string())
}

fn spawn(world: &mut World, given: &Arguments) -> Outcome {
    let (path, position, parent) =
        (given.text(0)?, given.optional(1, Arguments::vector)?, optional_object(world, given, 2)?);
    spawn_prefab(world, path, position, parent)
}

pub(crate) fn spawn_prefab(
    world: &mut World,
    path: &str,
    position: Option<Vec3>,
    parent: Option<Handle>,
) -> Outcome {
    let prefab = world.library.scene(path)?;
    // As in an instance, the prefab's other top-level objects go under its root.
    let root = prefab.prefab_root();
    let tops: Vec<Handle> =
        root.into_iter().chain(prefab.children(None).filter(|&it| Some(it) != root)).collect();
    let mut records = prefab.extract(&tops, true, |_| world.new_id()).records;
    if root.is_none() {
        let body = Body::named(diorama_project::display_name(path));
        records.insert(0, Record { id: world.new_id(), parent: None, order: OrderKey::default(), body });
    }
    let id = records[0].id;
    records[1..].iter_mut().for_each(|record| _ = record.parent.get_or_insert(id.into()));
    records[0].body.transform.position = position.unwrap_or_default();
    insert(world, records, parent)
}

fn set_parent(world: &mut World, given: &Arguments) -> Outcome {
    let parent = optional_object(world, given, 1)?;
    let scene = &mut world.level.scene;
    let object = given.object(0, scene)?;
    let [old, new] = [scene.parent(object), parent].map(|parent| scene.world_of_parent(parent).as_daffine3());
    if new.matrix3.determinant() == 0.0 {
        return Err("the new parent has a scale of zero".into());
    }
    let (transform, _) = scene.transform(object).rebased(new.inverse() * old);
    let edit = Edit::Move {
        object: scene.id(object),
        parent: parent.map(|it| scene.id(it).into()),
        order: last_order(scene, parent),
    };
    scene
        .apply(&edit)
        .and_then(|_| scene.set_transform(object, transform))
        .map_err(|error| error.to_string())
        .map(|()| Data::Nil)
}

fn change(
    world: &mut World,
    given: &Arguments,
    new: impl FnOnce(&Scene, Handle, Transform) -> Transform,
) -> Outcome {
    let scene = &mut world.level.scene;
    let object = given.object(0, scene)?;
    let transform = new(scene, object, *scene.transform(object));
    scene.set_transform(object, transform).map(|()| Data::Nil).map_err(|error| error.to_string())
}
