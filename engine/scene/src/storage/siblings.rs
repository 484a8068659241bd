use std::sync::Arc;

use crate::Handle;

const MAX_CHUNK: usize = 512;

/// A sorted list of children in short chunks, so that an insert among 100,000 shifts only a few.
///
/// The caller supplies the order as `precedes`: whether a listed child comes before the one in question.
#[derive(Clone, Default)]
pub(crate) struct Siblings(Option<Arc<Vec<Arc<Vec<Handle>>>>>);

impl Siblings {
    fn chunks(&self) -> &[Arc<Vec<Handle>>] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn len(&self) -> usize {
        self.chunks().iter().map(|chunk| chunk.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Handle> + '_ {
        self.chunks().iter().flat_map(|chunk| chunk.iter().copied())
    }

    pub fn get(&self, mut index: usize) -> Option<Handle> {
        for chunk in self.chunks() {
            if index < chunk.len() {
                return Some(chunk[index]);
            }
            index -= chunk.len();
        }
        None
    }

    pub fn position(&self, precedes: impl Fn(Handle) -> bool) -> usize {
        let (chunk, offset) = self.locate(precedes);
        self.chunks()[..chunk].iter().map(|chunk| chunk.len()).sum::<usize>() + offset
    }

    pub fn insert(&mut self, child: Handle, precedes: impl Fn(Handle) -> bool) {
        let (index, offset) = self.locate(precedes);
        let chunks = Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(vec![Arc::default()])));
        let chunk = Arc::make_mut(&mut chunks[index]);
        chunk.insert(offset, child);
        if chunk.len() > MAX_CHUNK {
            let tail = chunk.split_off(MAX_CHUNK / 2);
            chunks.insert(index + 1, Arc::new(tail));
        }
    }

    pub fn remove(&mut self, child: Handle, precedes: impl Fn(Handle) -> bool) {
        let (index, offset) = self.locate(precedes);
        let Some(chunks) = self.0.as_mut().map(Arc::make_mut) else { return };
        let removed = Arc::make_mut(&mut chunks[index]).remove(offset);
        debug_assert_eq!(removed, child);
        if chunks[index].is_empty() {
            chunks.remove(index);
        }
        if chunks.is_empty() {
            self.0 = None;
        }
    }

    /// The chunk and offset of the first child that does not precede.
    fn locate(&self, precedes: impl Fn(Handle) -> bool) -> (usize, usize) {
        let chunks = self.chunks();
        let wholly_precedes = |chunk: &Arc<Vec<Handle>>| precedes(chunk[chunk.len() - 1]);
        match chunks.last() {
            None => (0, 0),
            Some(last) if wholly_precedes(last) => (chunks.len() - 1, last.len()),
            Some(_) => {
                let index = chunks.partition_point(wholly_precedes);
                (index, chunks[index].partition_point(|&child| precedes(child)))
            }
        }
    }
}
