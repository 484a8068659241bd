//! Objects as scripts see them.
//!
//! An object is a light userdata that holds its id. It costs no memory, and a table keyed by objects is walked
//! in the same order in every run, which one keyed by addresses is not.

use std::rc::Rc;

use diorama_scene::{Handle, ObjectId, Scene, degrees_from_rotation, rotation_from_degrees, suggest};
use glam::{Vec3, Vec3A};
use mlua::{Error, IntoLua, LightUserData, Lua, LuaString, Result, Table, Value as Luau};

use crate::{Data, host::find, machine::Shared};

const _: () = assert!(usize::BITS >= 64, "a pointer must hold an id");

const PROPERTIES: &str =
    "id exists name tag active parent children position rotation scale world_position forward right up";

pub(crate) fn object(id: ObjectId) -> Luau {
    Luau::LightUserData(LightUserData(std::ptr::without_provenance_mut(id.bits() as usize)))
}

pub(crate) fn id_of(object: LightUserData) -> ObjectId {
    ObjectId::from_bits(object.0.addr() as u64)
}

pub(crate) fn install(lua: &Lua, shared: &Rc<Shared>, methods: Table) -> Result<()> {
    let (reader, writer, namer) = (shared.clone(), shared.clone(), shared.clone());
    let index = lua.create_function(move |lua, (this, key): (LightUserData, LuaString)| {
        if let Some(value) = reader.with_host(|host| read(host.scene(), id_of(this), &key.as_bytes()))? {
            return value.into_lua(lua);
        }
        match methods.raw_get(&key)? {
            Luau::Nil => {
                let key = key.to_string_lossy();
                let mut names: Vec<String> =
                    methods.pairs::<String, Luau>().flatten().map(|(name, _)| name).collect();
                names.extend(diorama_components::registry().types().iter().map(|kind| kind.info.name.into()));
                let hint = suggest(&key, PROPERTIES.split(' ').chain(names.iter().map(String::as_str)));
                Err(Error::runtime(format!("an object has no \"{key}\"{hint}")))
            }
            method => Ok(method),
        }
    })?;
    let new_index = lua.create_function(move |_, (this, key, value): (LightUserData, LuaString, Data)| {
        writer.with_host(|host| write(host.scene_mut(), id_of(this), &key.as_bytes(), value))
    })?;
    let new_index = crate::shortcuts::object_writer(lua, shared, new_index)?;
    let to_string = lua.create_function(move |_, this: LightUserData| {
        namer.with_host(|host| {
            let (scene, id) = (host.scene(), id_of(this));
            Ok(scene.find(id).map_or_else(|| id.to_string(), |object| scene.name_path(object)))
        })
    })?;
    let table =
        lua.create_table_from([("__index", index), ("__newindex", new_index), ("__tostring", to_string)])?;
    table.set_readonly(true);
    lua.set_type_metatable::<LightUserData>(Some(table));
    Ok(())
}

/// `None` if `key` is neither a property nor a component.
pub(crate) fn read(scene: &Scene, id: ObjectId, key: &[u8]) -> std::result::Result<Option<Data>, String> {
    let this = || find(scene, id);
    let direction = |axis: Vec3A| Data::Vector(axis.normalize_or_zero().into());
    let known = |object: Handle| Data::Object(scene.id(object));
    Ok(Some(match key {
        b"position" => Data::Vector(scene.transform(this()?).position),
        b"rotation" => Data::Vector(degrees_from_rotation(scene.transform(this()?).rotation)),
        b"scale" => Data::Vector(scene.transform(this()?).scale),
        b"world_position" => Data::Vector(scene.world(this()?).translation.into()),
        b"forward" => direction(-scene.world(this()?).matrix3.z_axis),
        b"right" => direction(scene.world(this()?).matrix3.x_axis),
        b"up" => direction(scene.world(this()?).matrix3.y_axis),
        b"id" => Data::Text(id.to_string()),
        b"exists" => Data::Bool(scene.find(id).is_some()),
        b"name" => Data::Text(scene.name(this()?).into()),
        b"tag" => Data::Text(scene.tag(this()?).into()),
        b"active" => Data::Bool(scene.is_active(this()?)),
        b"parent" => scene.parent(this()?).map_or(Data::Nil, known),
        b"children" => Data::List(scene.children(Some(this()?)).map(known).collect()),
        [b'A'..=b'Z', ..] => match scene.registry().named(&String::from_utf8_lossy(key)) {
            Some(kind) if scene.has(this()?, kind.id) => Data::Component(id, kind.info.name.into()),
            Some(_) => Data::Nil,
            None => return Ok(None),
        },
        _ => return Ok(None),
    }))
}

pub(crate) fn write(
    scene: &mut Scene,
    id: ObjectId,
    key: &[u8],
    value: Data,
) -> std::result::Result<(), String> {
    let this = find(scene, id)?;
    let mut transform = *scene.transform(this);
    let relabel = |scene: &mut Scene, name: Option<&str>, tag: Option<&str>, active: Option<bool>| {
        let (old_name, old_tag) = (scene.name(this).to_owned(), scene.tag(this).to_owned());
        let active = active.unwrap_or(scene.is_active(this));
        scene.relabel(this, name.unwrap_or(&old_name), tag.unwrap_or(&old_tag), active);
        Ok(())
    };
    let wrong = |wanted: &str| Err(format!("{} must be {wanted}, not {}", key.escape_ascii(), value.kind()));
    match (key, &value) {
        (b"position", Data::Vector(vector)) => transform.position = *vector,
        (b"rotation", Data::Vector(vector)) => transform.rotation = rotation_from_degrees(*vector),
        (b"scale", Data::Vector(vector)) => transform.scale = *vector,
        (b"world_position", Data::Vector(vector)) => {
            let parent = scene.world_of_parent(scene.parent(this)).as_daffine3();
            let is_flat = parent.matrix3.determinant() == 0.0;
            transform.position = if is_flat {
                Vec3::NAN
            } else {
                parent.inverse().transform_point3(vector.as_dvec3()).as_vec3()
            };
        }
        (b"name", Data::Text(name)) => return relabel(scene, Some(name), None, None),
        (b"tag", Data::Text(tag)) => return relabel(scene, None, Some(tag), None),
        (b"active", Data::Bool(active)) => return relabel(scene, None, None, Some(*active)),
        (b"position" | b"rotation" | b"scale" | b"world_position", _) => return wrong("a vector"),
        (b"name" | b"tag", _) => return wrong("text"),
        (b"active", _) => return wrong("true or false"),
        _ => return Err(format!("an object's \"{}\" cannot be set", String::from_utf8_lossy(key))),
    }
    scene.set_transform(this, transform).map_err(|error| error.to_string())
}
