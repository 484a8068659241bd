use std::{any::Any, sync::Arc};

use super::Paged;
use crate::{Component, ComponentId, ComponentValue, Handle, Registry, registry::AnyComponent};

const ABSENT: u32 = u32::MAX;

/// Every component of one type, with an index from slot to row. Objects that are alike share their values.
#[derive(Clone, Default)]
pub(crate) struct TypedColumn<T> {
    row_of_slot: Paged<u32>,
    rows: Paged<(Handle, Arc<T>)>,
}

impl<T: Component> TypedColumn<T> {
    fn row(&self, handle: Handle) -> Option<usize> {
        let row = *self.row_of_slot.get(handle.index())?;
        (row != ABSENT && self.rows[row as usize].0 == handle).then_some(row as usize)
    }

    pub fn value(&self, handle: Handle) -> Option<&T> {
        self.row(handle).map(|row| &*self.rows[row].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.rows.iter().map(|(handle, value)| (*handle, &**value))
    }
}

/// A [`TypedColumn`] whose type is known only to the registry.
pub(crate) trait Column: Any + Send + Sync {
    fn get(&self, handle: Handle) -> Option<&dyn AnyComponent>;
    fn shared(&self, handle: Handle) -> Option<Arc<dyn AnyComponent>>;
    fn set(&mut self, handle: Handle, value: Arc<dyn AnyComponent>);
    /// Whether there was one to remove.
    fn remove(&mut self, handle: Handle) -> bool;
    fn owners(&self) -> Box<dyn Iterator<Item = Handle> + '_>;
    /// The owners, in either column, whose values may differ between the two.
    fn unshared(&self, other: &dyn Column) -> Vec<Handle>;
    fn share(&self) -> Box<dyn Column>;
}

impl<T: Component> Column for TypedColumn<T> {
    fn get(&self, handle: Handle) -> Option<&dyn AnyComponent> {
        self.value(handle).map(|value| value as &dyn AnyComponent)
    }

    fn shared(&self, handle: Handle) -> Option<Arc<dyn AnyComponent>> {
        Some(self.rows[self.row(handle)?].1.clone())
    }

    fn set(&mut self, handle: Handle, value: Arc<dyn AnyComponent>) {
        let value =
            (value as Arc<dyn Any + Send + Sync>).downcast::<T>().expect("a component id names one type");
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

    fn unshared(&self, other: &dyn Column) -> Vec<Handle> {
        let other: &Self = (other as &dyn Any).downcast_ref().expect("a component id names one type");
        let rows = self.rows.unshared(&other.rows).flat_map(|row| [self.rows.get(row), other.rows.get(row)]);
        rows.flatten().map(|(owner, _)| *owner).collect()
    }

    fn share(&self) -> Box<dyn Column> {
        Box::new(self.clone())
    }
}

/// A column for each type that the scene has held, by id. Most of a registry's types have none.
#[derive(Default)]
pub(crate) struct Columns(Vec<Option<Box<dyn Column>>>);

impl Clone for Columns {
    fn clone(&self) -> Self {
        Columns(self.0.iter().map(|column| Some(column.as_ref()?.share())).collect())
    }
}

impl Columns {
    pub fn get(&self, id: ComponentId) -> Option<&dyn Column> {
        self.0.get(usize::from(id.0))?.as_deref()
    }

    /// See [`Column::unshared`].
    pub fn unshared<'a>(&'a self, other: &'a Columns) -> impl Iterator<Item = Handle> + 'a {
        let ids = (0..).map(ComponentId).take(self.0.len().max(other.0.len()));
        ids.flat_map(|id| match (self.get(id), other.get(id)) {
            (Some(ours), Some(theirs)) => ours.unshared(theirs),
            (ours, theirs) => ours.or(theirs).into_iter().flat_map(Column::owners).collect(),
        })
    }

    /// The object's components, by id.
    pub fn of(&self, handle: Handle) -> impl Iterator<Item = ComponentValue> {
        let columns = (0..).map(ComponentId).zip(&self.0);
        columns.filter_map(move |(id, column)| {
            Some(ComponentValue { id, value: column.as_ref()?.shared(handle)? })
        })
    }

    pub fn set(&mut self, registry: &Registry, handle: Handle, ComponentValue { id, value }: ComponentValue) {
        let index = usize::from(id.0);
        self.0.resize_with(self.0.len().max(index + 1), || None);
        self.0[index].get_or_insert_with(registry.get(id).new_column).set(handle, value);
    }

    /// Whether there was one to remove.
    pub fn remove(&mut self, handle: Handle, id: ComponentId) -> bool {
        self.0.get_mut(usize::from(id.0)).and_then(Option::as_mut).is_some_and(|column| column.remove(handle))
    }

    pub fn remove_all(&mut self, handle: Handle) {
        self.0.iter_mut().flatten().for_each(|column| _ = column.remove(handle));
    }
}
