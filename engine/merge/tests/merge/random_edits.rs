//! An author who makes seeded random edits of every kind.

use diorama_scene::{Body, Edit, Handle, Link, ObjectId, OrderKey, Record, Scene, json};
use fastrand::Rng;
use serde_json::json;

use crate::level::{PREFAB, id};

pub struct Author {
    pub scene: Scene,
    pub edits: Vec<Edit>,
    name: &'static str,
    /// The top-level object that it works inside, or `None` for anywhere.
    area: Option<ObjectId>,
    rng: Rng,
}

impl Author {
    pub fn new(scene: &Scene, name: &'static str, area: Option<&str>, rng: &mut Rng) -> Author {
        Author { scene: scene.snapshot(), edits: Vec::new(), name, area: area.map(id), rng: rng.fork() }
    }

    pub fn create(&mut self) {
        let parent = self.pick(true).map(|parent| self.scene.path(parent));
        let id = id(&format!("{}-{}", self.name, self.edits.len() + 1));
        let mut body = Body::named(&id.to_string());
        body.link = (self.rng.u8(..5) == 0).then(|| Link::to(PREFAB.into()).into());
        let record = Record { id, parent, order: self.order(), body };
        self.apply(Edit::insert(self.scene.registry(), &[record]));
    }

    pub fn edit(&mut self) {
        let Some(object) = self.pick(false) else { return self.create() };
        let (id, is_own) = (self.scene.id(object), self.scene.origin(object).is_none());
        match self.rng.u8(..14) {
            0..=1 => self.create(),
            2 if is_own => self.apply(Edit::Remove { objects: vec![id] }),
            3..=6 if is_own => self.reparent(object),
            7 if is_own && self.scene.link(object).is_some() => self.unpack(object),
            7 if is_own => self.make_instance(object),
            _ => self.change_field(object),
        }
    }

    pub fn change_field(&mut self, object: Handle) {
        let number = self.rng.u8(1..200);
        let patch = match self.rng.u8(..8) {
            0 => json!({ "name": format!("Name {number}") }),
            1 => json!({ "active": number.is_multiple_of(2) }),
            2 => json!({ "Light": { "range": number } }),
            3 => json!({ "Light": { "intensity": number } }),
            4 => json!({ "Light": null }),
            5 => json!({ "Transform": { "rotation": [0, number, 0] } }),
            _ => json!({ "Transform": { "position": [number, 0, 0] } }),
        };
        self.apply(self.scene.patch_edit(object, patch.as_object().unwrap()).unwrap());
    }

    fn reparent(&mut self, object: Handle) {
        let parent = self.pick(true).filter(|_| self.area.is_some() || self.rng.u8(..8) > 0);
        if self.scene.subtree(object).any(|inside| Some(inside) == parent) {
            return;
        }
        let [new, old] =
            [parent, self.scene.parent(object)].map(|it| self.scene.world_of_parent(it).as_daffine3());
        let (transform, _) = self.scene.transform(object).rebased(new.inverse() * old);
        let order = self.order();
        self.apply(Edit::Move {
            object: self.scene.id(object),
            parent: parent.map(|it| self.scene.path(it)),
            order,
        });
        self.apply(self.scene.transform_edit(object, transform).unwrap());
    }

    fn make_instance(&mut self, object: Handle) {
        let objects = self.scene.children(Some(object)).map(|child| self.scene.id(child)).collect();
        self.apply(Edit::Remove { objects });
        let mut link = Link::to(PREFAB.into());
        link.root.insert("Transform", json::to_value(self.scene.transform(object)));
        let mut body = Body::named(self.scene.name(object));
        body.link = Some(link.into());
        // An earlier unpacking may have left its parts' ids elsewhere in the scene.
        let prefab_ids = ["arm", "bulb"].map(|source| self.scene.id(object).part(id(source)));
        if prefab_ids.iter().all(|&part| self.scene.find(part).is_none()) {
            self.apply(Edit::rewrite(self.scene.registry(), self.scene.id(object), &body));
        }
    }

    fn unpack(&mut self, instance: Handle) {
        let mut records = self.scene.extract(&[instance], true, |id| id).records;
        let original = self.scene.record(instance);
        (records[0].parent, records[0].order) = (original.parent, original.order);
        self.apply(Edit::Remove { objects: vec![original.id] });
        self.apply(Edit::insert(self.scene.registry(), &records));
    }

    fn pick(&mut self, area_too: bool) -> Option<Handle> {
        let objects: Vec<Handle> = match self.area.and_then(|area| self.scene.find(area)) {
            Some(area) => self.scene.subtree(area).skip(usize::from(!area_too)).collect(),
            None => self.scene.walk().collect(),
        };
        self.rng.choice(objects)
    }

    fn order(&mut self) -> OrderKey {
        format!("a{}", self.rng.u8(..4)).parse().unwrap()
    }

    fn apply(&mut self, edit: Edit) {
        self.scene.apply(&edit).unwrap();
        self.edits.push(edit);
    }
}
