//! The two hottest calls from Luau, answered through its C interface.
//!
//! mlua guards each callback against errors and panics, which costs more than either of these does. Whatever
//! could fail is passed on to the guarded callback.
#![allow(unsafe_code)]

use std::{cell::Cell, ffi::c_int, rc::Rc, sync::OnceLock};

use diorama_scene::Transform;
use glam::Vec3;
use mlua::{Function, LightUserData, Lua, Result, ffi};

use crate::{machine::Shared, objects::id_of};

type Interrupt = unsafe extern "C-unwind" fn(*mut ffi::lua_State, c_int);

/// mlua's, which is the same function for every state.
static GUARDED_INTERRUPT: OnceLock<Interrupt> = OnceLock::new();

thread_local! {
    static INTERRUPTS_TO_SKIP: Cell<u64> = const { Cell::new(0) };
}

/// The callback that `Lua::set_interrupt` was given will miss this many calls and turns of loops.
pub(crate) fn skip_interrupts(count: u64) {
    INTERRUPTS_TO_SKIP.set(count);
}

/// Makes [`skip_interrupts`] work for a state that has its callback.
pub(crate) fn filter_interrupts(lua: &Lua) -> Result<()> {
    unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, gc: c_int) {
        match (INTERRUPTS_TO_SKIP.get(), GUARDED_INTERRUPT.get()) {
            // The collector's own interrupts are no work of the script's.
            _ if gc >= 0 => {}
            // SAFETY: it gets what Luau would have given it.
            (0, Some(guarded)) => unsafe { guarded(state, gc) },
            (count, _) => INTERRUPTS_TO_SKIP.set(count.saturating_sub(1)),
        }
    }
    // SAFETY: the callbacks live as long as the state, and nothing is running in it.
    unsafe {
        lua.exec_raw((), |state| {
            if let Some(guarded) = (*ffi::lua_callbacks(state)).interrupt.replace(interrupt) {
                GUARDED_INTERRUPT.get_or_init(|| guarded);
            }
        })
    }
}

/// An `__newindex` for objects that sets `position` itself. `guarded` does all else, and holds `shared`.
pub(crate) fn object_writer(lua: &Lua, shared: &Rc<Shared>, guarded: Function) -> Result<Function> {
    unsafe extern "C-unwind" fn write(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: each getter gives null for a value of another type. The first upvalue points at what the third
        // keeps alive, and nothing here needs dropping if the last call raises an error.
        unsafe {
            let (object, vector) = (ffi::lua_tolightuserdata(state, 1), ffi::lua_tovector(state, 3));
            if !vector.is_null() && ffi::lua_rawequal(state, 2, ffi::lua_upvalueindex(2)) != 0 {
                let shared = &*ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1)).cast::<Shared>();
                if set_position(shared, LightUserData(object), vector.cast::<[f32; 3]>().read().into()) {
                    return 0;
                }
            }
            ffi::lua_pushvalue(state, ffi::lua_upvalueindex(3));
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, ffi::lua_gettop(state) - 1, 0);
            0
        }
    }
    let upvalues = (LightUserData(Rc::as_ptr(shared).cast_mut().cast()), "position", guarded);
    // SAFETY: the three upvalues are on the stack.
    unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, write, 3)) }
}

fn set_position(shared: &Shared, object: LightUserData, position: Vec3) -> bool {
    let mut host = shared.host.borrow_mut();
    let Some(scene) = host.as_mut().filter(|_| shared.loading.borrow().is_empty()).map(|it| it.scene_mut())
    else {
        return false;
    };
    let id = id_of(object);
    let own = shared.updated.get().filter(|&(own, handle)| own == id && scene.is_alive(handle));
    let Some(object) = own.map(|(_, handle)| handle).or_else(|| scene.find(id)) else { return false };
    scene.set_transform(object, Transform { position, ..*scene.transform(object) }).is_ok()
}
