use crate::{
    FromValue, ToValue, Vec3,
    abi::{OK, VECTORS},
    call,
    host::table,
    vec3,
};

/// An object's id. It may outlive the object: see [`Object::exists`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Object(pub(crate) u64);

/// One component of an object. It holds no values, so it is never out of date.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Component {
    pub object: Object,
    pub name: String,
}

macro_rules! properties {
    ($($name:ident $(/ $setter:ident($given:ty))?: $type:ty),*) => {$(
        #[track_caller]
        pub fn $name(self) -> $type {
            call("Object.get", &[&self, &stringify!($name)]).to()
        }

        $(#[track_caller]
        pub fn $setter(self, value: $given) {
            call("Object.set", &[&self, &stringify!($name), &value]);
        })?
    )*};
}

macro_rules! vectors {
    ($($number:literal: $name:ident / $setter:ident),*) => {$(
        #[track_caller]
        pub fn $name(self) -> Vec3 {
            self.vector($number)
        }

        #[track_caller]
        pub fn $setter(self, value: Vec3) {
            self.write_vector($number, value);
        }
    )*};
}

impl Object {
    vectors!(
        0: position / set_position,
        1: rotation / set_rotation,
        2: scale / set_scale,
        3: world_position / set_world_position
    );
    properties!(
        id: String,
        exists: bool,
        name / set_name(&str): String,
        tag / set_tag(&str): String,
        active / set_active(bool): bool,
        parent: Option<Object>,
        children: Vec<Object>,
        forward: Vec3,
        right: Vec3,
        up: Vec3
    );

    /// `object.component("Light")`
    #[track_caller]
    pub fn component(self, name: &str) -> Option<Component> {
        call("Object.get", &[&self, &name]).to()
    }

    #[track_caller]
    fn vector(self, property: u32) -> Vec3 {
        let mut xyz = [0.0; 3];
        // SAFETY: there is room for three floats.
        match unsafe { (table().get_vector)(self.0, property, &mut xyz) } {
            OK => vec3(xyz[0], xyz[1], xyz[2]),
            _ => call("Object.get", &[&self, &VECTORS[property as usize]]).to(),
        }
    }

    #[track_caller]
    fn write_vector(self, property: u32, value: Vec3) {
        // SAFETY: there are three floats.
        if unsafe { (table().set_vector)(self.0, property, &[value.x, value.y, value.z]) } != OK {
            call("Object.set", &[&self, &VECTORS[property as usize], &value]);
        }
    }
}

impl Component {
    /// A field, by its name in the reference of components.
    #[track_caller]
    pub fn get<T: FromValue>(&self, field: &str) -> T {
        call("Component.get", &[self, &field]).to()
    }

    /// `()` gives the field its default.
    #[track_caller]
    pub fn set(&self, field: &str, value: impl ToValue) {
        call("Component.set", &[self, &field, &value]);
    }
}
