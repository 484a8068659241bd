//! The value of a field between keys, and reading and writing a field by its name.

use diorama_assets::data::{Easing, Key};
use diorama_scene::{ComponentType, Field, FieldKind, Handle, Scene, json, rotation_from_degrees, suggest};
use glam::{Quat, Vec3, Vec4};
use serde_json::Value;

/// The name that stands for an object's own flag.
pub const ACTIVE: &str = "active";

/// `Component.field`, found in the registry.
pub struct Address<'a> {
    /// `None` for [`ACTIVE`].
    component: Option<&'a ComponentType>,
    path: Vec<&'a str>,
    pub field: &'a Field,
}

impl<'a> Address<'a> {
    pub fn find(registry: &'a diorama_scene::Registry, name: &'a str) -> Result<Self, String> {
        static FLAG: std::sync::LazyLock<Field> =
            std::sync::LazyLock::new(|| Field::new(ACTIVE, FieldKind::Bool));
        if name == ACTIVE {
            return Ok(Self { component: None, path: Vec::new(), field: &FLAG });
        }
        let (component, rest) =
            name.split_once('.').ok_or_else(|| format!("\"{name}\" is not written as Component.field"))?;
        let known = || registry.types().iter().map(|kind| kind.info.name);
        let kind = registry
            .named(component)
            .ok_or_else(|| format!("there is no component \"{component}\"{}", suggest(component, known())))?;
        let path: Vec<&str> = rest.split('.').collect();
        let field = path.iter().try_fold(&kind.shape, |field, key| {
            let known = field.fields().iter().map(|it| it.name.as_str());
            field
                .member(key)
                .ok_or_else(|| format!("{component} has no field \"{key}\"{}", suggest(key, known)))
        })?;
        Ok(Self { component: Some(kind), path, field })
    }

    /// Whether its values can be keys.
    pub fn can_be_keyed(&self) -> bool {
        use FieldKind::{Any, Bool, Color, Integer, Number, Rotation, Vector};
        matches!(self.field.kind, Bool | Integer | Number | Vector(_) | Color | Rotation | Any)
    }

    /// The key that marks a value for it as a reference where nothing describes it, as in a link.
    pub fn tag(&self) -> Option<&'static str> {
        if let FieldKind::Reference(kind) = self.field.kind { Some(kind.tag()) } else { None }
    }

    pub fn untagged(&self, value: Value) -> Value {
        self.tag().and_then(|tag| value.get(tag).cloned()).unwrap_or(value)
    }

    /// `None` if the object lacks the component.
    pub fn read(&self, scene: &Scene, object: Handle) -> Option<Value> {
        let Some(kind) = self.component else { return Some(scene.is_active(object).into()) };
        Some(self.path.iter().fold(&scene.component_json(object, kind.id)?, |value, key| &value[key]).clone())
    }

    /// Directly, as a running game does.
    pub fn write(&self, scene: &mut Scene, object: Handle, value: Value) -> Result<(), String> {
        self.field.check(&self.field.name, &value)?;
        let Some(kind) = self.component else {
            let (name, tag) = (scene.name(object).to_owned(), scene.tag(object).to_owned());
            if value != scene.is_active(object) {
                scene.relabel(object, &name, &tag, value == true);
            }
            return Ok(());
        };
        let lacks = || format!("{} has no {}", scene.name_path(object), kind.info.name);
        let mut whole = scene.component_json(object, kind.id).ok_or_else(lacks)?;
        json::apply_patch(
            &mut whole,
            &self.path.iter().rev().fold(value, |inner, &key| Value::from_iter([(key, inner)])),
        );
        scene.set_component(object, kind.read(whole)?.0).map_err(|error| error.to_string())
    }
}

/// The numbers of a value: one, or those of a vector.
pub fn numbers(value: &Value) -> Option<Vec<f32>> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().map(|item| item.as_f64().map(|it| it as f32)).collect()
}

/// Keys may be in any order. `None` with none.
pub fn value_at(keys: &[Key], field: &Field, time: f32) -> Option<Value> {
    let from = keys.iter().filter(|key| key.time <= time).max_by(|a, b| a.time.total_cmp(&b.time));
    let to = keys.iter().filter(|key| key.time > time).min_by(|a, b| a.time.total_cmp(&b.time));
    let (Some(from), Some(to)) = (from, to) else { return from.or(to).map(|key| key.value.clone()) };
    let share = ease(from.easing, (time - from.time) / (to.time - from.time));
    Some(between(field, &from.value, &to.value, share).unwrap_or_else(|| from.value.clone()))
}

fn ease(easing: Easing, t: f32) -> f32 {
    match easing {
        Easing::Linear => t,
        Easing::Smooth => t * t * (3.0 - 2.0 * t),
        Easing::EaseIn => t * t,
        Easing::EaseOut => t * (2.0 - t),
        Easing::Step => 0.0,
    }
}

/// `None` for values that have nothing between them, such as flags.
fn between(field: &Field, from: &Value, to: &Value, share: f32) -> Option<Value> {
    let (mut first, mut second) = (numbers(from)?, numbers(to)?);
    match field.kind {
        FieldKind::Rotation if first.len() == 4 || second.len() == 4 => {
            return Some(json::to_value(&rotation(&first)?.slerp(rotation(&second)?, share)));
        }
        FieldKind::Color => [&mut first, &mut second].into_iter().for_each(|color| color.resize(4, 1.0)),
        _ => {}
    }
    let mixed: Vec<f32> =
        first.iter().zip(&second).map(|(&a, &b)| (a + (b - a) * share).clamp(a.min(b), a.max(b))).collect();
    Some(match (&field.kind, &mixed[..]) {
        _ if first.len() != second.len() => return None,
        (FieldKind::Integer, [only]) => (only.round() as i64).into(),
        (_, [only]) if from.is_number() => json::to_value(only),
        _ => json::to_value(&mixed),
    })
}

/// Of three angles, or of a quaternion.
pub fn rotation(numbers: &[f32]) -> Option<Quat> {
    match *numbers {
        [x, y, z] => Some(rotation_from_degrees(Vec3::new(x, y, z))),
        [x, y, z, w] => Vec4::new(x, y, z, w).try_normalize().map(Quat::from_vec4),
        _ => None,
    }
}
