use std::any::Any;

use super::Paged;
use crate::{Component, Handle, registry::AnyComponent};

const ABSENT: u32 = u32::MAX;

/// Every component of one type, packed, with an index from slot to row.
#[derive(Clone, Default)]
pub(crate) struct TypedColumn<T> {
    row_of_slot: Paged<u32>,
    rows: Paged<(Handle, T)>,
}

impl<T: Component> TypedColumn<T> {
    fn row(&self, handle: Handle) -> Option<usize> {
        let row = *self.row_of_slot.get(handle.index())?;
        (row != ABSENT && self.rows[row as usize].0 == handle).then_some(row as usize)
    }

    pub fn value(&self, handle: Handle) -> Option<&T> {
        self.row(handle).map(|row| &self.rows[row].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.rows.iter().map(|(handle, value)| (*handle, value))
    }
}

/// A [`TypedColumn`] whose type is known only to the registry.
pub(crate) trait Column: Any + Send + Sync {
    fn get(&self, handle: Handle) -> Option<&dyn AnyComponent>;
    fn set(&mut self, handle: Handle, value: Box<dyn AnyComponent>);
    /// Whether there was one to remove.
    fn remove(&mut self, handle: Handle) -> bool;
    fn owners(&self) -> Box<dyn Iterator<Item = Handle> + '_>;
    fn share(&self) -> Box<dyn Column>;
}

impl<T: Component> Column for TypedColumn<T> {
    fn get(&self, handle: Handle) -> Option<&dyn AnyComponent> {
        self.value(handle).map(|value| value as &dyn AnyComponent)
    }

    fn set(&mut self, handle: Handle, value: Box<dyn AnyComponent>) {
        let value = *(value as Box<dyn Any>).downcast::<T>().expect("a component id names one type");
        if let Some(row) = self.row(handle) {
            self.rows[row].1 = value;
            return;
        }
        while self.row_of_slot.len() <= handle.index() {
            self.row_of_slot.push(ABSENT);
        }
        self.row_of_slot[handle.index()] = self.rows.len() as u32;
        self.rows.push((handle, value));
    }

    fn remove(&mut self, handle: Handle) -> bool {
        let Some(row) = self.row(handle) else { return false };
        self.row_of_slot[handle.index()] = ABSENT;
        if let Some(last) = self.rows.pop().filter(|(owner, _)| *owner != handle) {
            self.row_of_slot[last.0.index()] = row as u32;
            self.rows[row] = last;
        }
        true
    }

    fn owners(&self) -> Box<dyn Iterator<Item = Handle> + '_> {
        Box::new(self.iter().map(|(handle, _)| handle))
    }

    fn share(&self) -> Box<dyn Column> {
        Box::new(self.clone())
    }
}
