//! Merges one object that both sides changed.

use diorama_scene::{ObjectId, Registry, json, text};

use super::values::{Clash, merge_maps};
use crate::fields::{self, Difference, PLACE};

pub(super) struct MergedObject {
    pub text: String,
    pub clashes: Vec<Clash>,
    /// Whether it has our parent, order and transform because theirs could not be combined with them.
    pub place_clashes: bool,
}

/// `None` if the versions cannot be combined by field, so that a person has to choose one whole.
pub(super) fn merge_object(registry: &Registry, id: ObjectId, texts: [&str; 3]) -> Option<MergedObject> {
    let versions = texts.map(|text| fields::of_text(registry, text));
    let [base, ours, theirs] = &versions;
    let converted = |version| fields::is_instance(version) != fields::is_instance(base);
    let (merged, clashes, place_clashes) = match (converted(ours), converted(theirs)) {
        (false, false) => merge_fields(registry, [base, ours, theirs]),
        (true, false) => (carry_over(base, theirs, ours)?, Vec::new(), false),
        (false, true) => (carry_over(base, ours, theirs)?, Vec::new(), false),
        (true, true) => return None,
    };
    let text = text::object_text(registry, &fields::to_record(registry, id, &merged).ok()?);
    Some(MergedObject { text, clashes, place_clashes })
}

fn merge_fields(registry: &Registry, versions: [&json::Object; 3]) -> (json::Object, Vec<Clash>, bool) {
    let [base, ours, theirs] = versions;
    let (mut merged, mut clashes) = merge_maps(registry, versions, fields::is_instance(base));
    let is_of_place = |clash: &Clash| PLACE.contains(&&*clash.path[0]);
    let place_clashes = ours["parent"] != theirs["parent"]
        && (clashes.iter().any(is_of_place)
            || !places_combine(base, ours, theirs)
            || !places_combine(base, theirs, ours));
    if place_clashes {
        clashes.retain(|clash| !is_of_place(clash));
        fields::set_place(&mut merged, ours);
    }
    (merged, clashes, place_clashes)
}

/// Whether what `other` did to the object's place still means the same under the parent that `mover` gave it.
///
/// Reparenting keeps the world pose, so it changes the rotation or scale exactly when the two parents differ by
/// more than an offset. A change to the position on both sides is a clash already.
fn places_combine(base: &json::Object, mover: &json::Object, other: &json::Object) -> bool {
    let changed = |version: &json::Object, field: &str| {
        let [before, after] = [base, version].map(|it| it.get("Transform").and_then(|it| it.get(field)));
        before != after
    };
    let reframed = changed(mover, "rotation") || changed(mover, "scale");
    let transformed = other.get("Transform") != base.get("Transform");
    mover["parent"] == base["parent"] || (other["order"] == base["order"] && !(reframed && transformed))
}

/// Applies the changes from `base` to `edited` to the version that became, or stopped being, a prefab instance.
fn carry_over(base: &json::Object, edited: &json::Object, converted: &json::Object) -> Option<json::Object> {
    let is_instance = fields::is_instance(converted);
    let reparented = |version: &json::Object| version["parent"] != base["parent"];
    let replaced =
        |version| fields::object_differences(base, version).iter().any(|it| PLACE.contains(&&*it.path[0]));
    if (reparented(converted) && replaced(edited)) || (reparented(edited) && replaced(converted)) {
        return None;
    }

    let mut merged = converted.clone();
    for Difference { path, old, new } in fields::differences(base, edited, !is_instance) {
        let current = fields::get(converted, &path);
        let fits = if is_instance {
            // A field becomes an override. Whether the prefab has a whole component cannot be seen from here.
            let is_field =
                path.len() > 1 || matches!(&*path[0], "name" | "parent" | "order" | "tag" | "active");
            let is_replaced = converted.get(&path[0]).is_some_and(|it| it.is_null())
                || converted.contains_key(&format!("+{}", path[0]));
            is_field && (current == old.as_ref() || current.is_none() && !is_replaced)
        } else {
            current.is_some() && current == old.as_ref()
        };
        if new.is_none() || !(fits || current == new.as_ref()) {
            return None;
        }
        fields::set(&mut merged, &path, new, is_instance);
    }
    Some(merged)
}
