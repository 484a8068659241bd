use std::ops::{Index, IndexMut};

// It has no weak count, so a write to a page that is not shared takes no atomic instruction.
use triomphe::Arc;

const PAGE: usize = 1024;

/// A vector stored in shared pages.
#[derive(Clone)]
pub(crate) struct Paged<T> {
    pages: Vec<Arc<Vec<T>>>,
    len: usize,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Paged { pages: Vec::new(), len: 0 }
    }
}

impl<T: Clone> Paged<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.pages.get(index / PAGE)?.get(index % PAGE)
    }

    pub fn push(&mut self, value: T) {
        let page = self.len / PAGE;
        if page == self.pages.len() {
            // The first page grows by itself, so that a small prefab stays small.
            self.pages.push(Arc::new(Vec::with_capacity(if page == 0 { 0 } else { PAGE })));
        }
        Arc::make_mut(&mut self.pages[page]).push(value);
        self.len += 1;
    }

    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Arc::make_mut(&mut self.pages[self.len / PAGE]).pop()
    }

    /// The indices, of either vector, on pages that the two do not share. Only those entries can differ.
    pub fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let is_shared = |page: usize| {
            self.pages.get(page).zip(other.pages.get(page)).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
        };
        let end = self.len.max(other.len);
        (0..end.div_ceil(PAGE))
            .filter(move |&page| !is_shared(page))
            .flat_map(move |page| page * PAGE..end.min((page + 1) * PAGE))
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages.iter().flat_map(|page| page.iter())
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for Paged<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE]
    }
}
