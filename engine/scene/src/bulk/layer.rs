//! One layer: regions of chunks, each shared until it is written.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::IVec2;

/// The side of a chunk, in cells.
pub const CHUNK: i32 = 32;
/// The side of a region, in chunks. Each region is one file.
pub const REGION: i32 = 8;
const SIDE: usize = CHUNK as usize;

/// A record with an id of its own, such as a scattered instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    /// Unique within its chunk. Draw it at random, so that branches do not clash.
    pub id: u64,
    /// Finite. Files leave out zeros at the end.
    pub values: [f32; 8],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chunk {
    /// Row after row; empty while every cell is 0.
    cells: Vec<i32>,
    /// Sorted by id.
    items: Vec<Item>,
}

impl Chunk {
    /// The cells of one row, which is from 0 to below [`CHUNK`].
    pub fn row(&self, y: i32) -> &[i32] {
        self.cells.get(y as usize * SIDE..(y as usize + 1) * SIDE).unwrap_or(&[0; SIDE])
    }

    /// The cells that are not 0, each with its place in the chunk.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, i32)> + '_ {
        let placed =
            |(index, &value): (usize, &i32)| (IVec2::new(index as i32 % CHUNK, index as i32 / CHUNK), value);
        self.cells.iter().enumerate().filter(|(_, value)| **value != 0).map(placed)
    }

    /// In order of id.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn item(&self, id: u64) -> Option<&Item> {
        self.items.binary_search_by_key(&id, |item| item.id).ok().map(|index| &self.items[index])
    }

    fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.items.is_empty()
    }
}

/// Row, then column, which is the order of files.
type Key = (i32, i32);
type Region = BTreeMap<Key, Arc<Chunk>>;
/// Regions are shared in squares of this side, so that a copy of a huge layer still has few pointers to count.
const DISTRICT: i32 = 4;
type District = BTreeMap<Key, Arc<Region>>;

fn key(at: IVec2) -> Key {
    (at.y, at.x)
}

fn place(&(y, x): &Key) -> IVec2 {
    IVec2::new(x, y)
}

fn region_key(chunk: IVec2) -> Key {
    key(chunk.div_euclid(IVec2::splat(REGION)))
}

fn district_key(region: Key) -> Key {
    key(place(&region).div_euclid(IVec2::splat(DISTRICT)))
}

/// An unbounded grid in which every cell is 0 until it is written.
#[derive(Clone, Debug, Default)]
pub struct Layer(BTreeMap<Key, Arc<District>>);

impl PartialEq for Layer {
    fn eq(&self, other: &Layer) -> bool {
        self.changed_chunks(other).next().is_none()
    }
}

impl Layer {
    pub(super) const EMPTY: Layer = Layer(BTreeMap::new());

    /// The chunk that holds a cell.
    pub fn chunk_of(cell: IVec2) -> IVec2 {
        cell.div_euclid(IVec2::splat(CHUNK))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` for a chunk that holds nothing.
    pub fn chunk(&self, at: IVec2) -> Option<&Arc<Chunk>> {
        self.region(region_key(at))?.get(&key(at))
    }

    /// Those that hold anything, in an order that depends only on their places.
    pub fn chunks(&self) -> impl Iterator<Item = (IVec2, &Arc<Chunk>)> {
        self.0
            .values()
            .flat_map(|it| it.values())
            .flat_map(|region| region.iter())
            .map(|(at, chunk)| (place(at), chunk))
    }

    pub fn cell(&self, at: IVec2) -> i32 {
        let inside = at.rem_euclid(IVec2::splat(CHUNK));
        self.chunk(Layer::chunk_of(at)).map_or(0, |chunk| chunk.row(inside.y)[inside.x as usize])
    }

    /// The cells of a rectangle, row after row.
    pub fn read(&self, first: IVec2, size: IVec2) -> Vec<i32> {
        let mut cells = Vec::with_capacity(size.x.max(0) as usize * size.y.max(0) as usize);
        for y in first.y..first.y + size.y {
            for (chunk, inside, length) in spans(IVec2::new(first.x, y), size.x.max(0) as usize) {
                match self.chunk(chunk) {
                    Some(chunk) => cells.extend(&chunk.row(inside.y)[inside.x as usize..][..length]),
                    None => cells.resize(cells.len() + length, 0),
                }
            }
        }
        cells
    }

    pub fn cell_count(&self) -> usize {
        self.chunks().map(|(_, chunk)| chunk.cells.iter().filter(|&&value| value != 0).count()).sum()
    }

    pub fn item_count(&self) -> usize {
        self.chunks().map(|(_, chunk)| chunk.items.len()).sum()
    }

    /// The memory that its cells and items take.
    pub fn bytes(&self) -> usize {
        let size = |chunk: &Chunk| {
            size_of::<Chunk>()
                + chunk.cells.capacity() * size_of::<i32>()
                + chunk.items.capacity() * size_of::<Item>()
        };
        self.chunks().map(|(_, chunk)| size(chunk)).sum()
    }

    /// The chunks in which the two differ. What they share is passed over unread, so keep a copy of a layer
    /// to learn cheaply what has changed since.
    pub fn changed_chunks<'a>(&'a self, other: &'a Layer) -> impl Iterator<Item = IVec2> + 'a {
        static NO_REGIONS: District = District::new();
        static NOTHING: Region = Region::new();
        let districts = unshared(&self.0, &other.0).map(|(_, both)| both.map(|it| it.unwrap_or(&NO_REGIONS)));
        districts.flat_map(|[own, others]| unshared(own, others)).flat_map(|(_, regions)| {
            let [own, others] = regions.map(|region| region.unwrap_or(&NOTHING));
            unshared(own, others).filter(|(_, [own, other])| own != other).map(|(at, _)| place(at))
        })
    }

    fn region(&self, at: Key) -> Option<&Arc<Region>> {
        self.0.get(&district_key(at))?.get(&at)
    }

    /// Sets cells along a row.
    pub(super) fn write(&mut self, first: IVec2, mut values: &[i32]) {
        for (at, inside, length) in spans(first, values.len()) {
            let (new, start) = (&values[..length], (inside.y * CHUNK + inside.x) as usize);
            values = &values[length..];
            let old = self.chunk(at).map_or(&[0; SIDE][..], |chunk| chunk.row(inside.y));
            if old[inside.x as usize..][..length] == *new {
                continue;
            }
            self.change_chunk(at, |chunk| {
                if chunk.cells.is_empty() {
                    chunk.cells = vec![0; SIDE * SIDE];
                }
                chunk.cells[start..start + length].copy_from_slice(new);
                if new.iter().chain(&chunk.cells).all(|&value| value == 0) {
                    chunk.cells = Vec::new();
                }
            });
        }
    }

    /// Adds, replaces or with no values removes items of one chunk.
    pub(super) fn write_items(&mut self, at: IVec2, items: impl Iterator<Item = (u64, Option<[f32; 8]>)>) {
        self.change_chunk(at, |chunk| {
            for (id, values) in items {
                match (chunk.items.binary_search_by_key(&id, |item| item.id), values) {
                    (Ok(index), Some(values)) => chunk.items[index].values = values,
                    (Ok(index), None) => _ = chunk.items.remove(index),
                    (Err(index), Some(values)) => chunk.items.insert(index, Item { id, values }),
                    (Err(_), None) => {}
                }
            }
            chunk.items.shrink_to_fit();
        });
    }

    fn change_chunk(&mut self, at: IVec2, change: impl FnOnce(&mut Chunk)) {
        self.change_region(region_key(at), |region| {
            let region = Arc::make_mut(region);
            let chunk = Arc::make_mut(region.entry(key(at)).or_default());
            change(chunk);
            if chunk.is_empty() {
                region.remove(&key(at));
            }
        });
    }

    fn change_region(&mut self, at: Key, change: impl FnOnce(&mut Arc<Region>)) {
        let district = Arc::make_mut(self.0.entry(district_key(at)).or_default());
        let region = district.entry(at).or_default();
        change(region);
        if region.is_empty() {
            district.remove(&at);
        }
        if district.is_empty() {
            self.0.remove(&district_key(at));
        }
    }

    /// Each region as a layer of its own.
    pub(super) fn regions(&self) -> impl Iterator<Item = (IVec2, Layer)> + '_ {
        self.0.values().flat_map(|district| district.keys()).map(|at| {
            let mut alone = Layer::default();
            alone.replace_region(place(at), self);
            (place(at), alone)
        })
    }

    pub(super) fn replace_region(&mut self, at: IVec2, from: &Layer) {
        self.change_region(key(at), |region| *region = from.region(key(at)).cloned().unwrap_or_default());
    }

    /// Makes the changes that lead from `base` to `theirs`, except to cells and items that this layer has changed
    /// in another way. Returns how many those are.
    pub fn take_in(&mut self, base: &Layer, theirs: &Layer) -> usize {
        let mut clashes = 0;
        for at in base.changed_chunks(theirs) {
            let [base, ours, theirs] =
                [base, self, theirs].map(|it| it.chunk(at).cloned().unwrap_or_default());
            for y in 0..CHUNK {
                let cell = |x: usize| pick([&base, &ours, &theirs].map(|it| it.row(y)[x]), &mut clashes);
                self.write(at * CHUNK + IVec2::new(0, y), &std::array::from_fn::<_, SIDE, _>(cell));
            }
            let ids: BTreeSet<u64> = base.items.iter().chain(&theirs.items).map(|item| item.id).collect();
            let item = |id| {
                let versions = [&base, &ours, &theirs].map(|it| it.item(id).map(|item| item.values));
                (id, pick(versions, &mut clashes))
            };
            self.write_items(at, ids.into_iter().map(item));
        }
        clashes
    }
}

fn pick<T: PartialEq>([base, ours, theirs]: [T; 3], clashes: &mut usize) -> T {
    if ours == base {
        return theirs;
    }
    *clashes += usize::from(theirs != base && theirs != ours);
    ours
}

/// The entries of two maps that are not the very same in both.
fn unshared<'a, T>(
    a: &'a BTreeMap<Key, Arc<T>>,
    b: &'a BTreeMap<Key, Arc<T>>,
) -> impl Iterator<Item = (&'a Key, [Option<&'a T>; 2])> {
    let (mut a, mut b) = (a.iter().peekable(), b.iter().peekable());
    std::iter::from_fn(move || {
        loop {
            let at = *a.peek().iter().chain(&b.peek()).map(|(at, _)| at).min()?;
            let pair = [&mut a, &mut b].map(|side| side.next_if(|(key, _)| *key == at).map(|(_, it)| &**it));
            if !matches!(pair, [Some(a), Some(b)] if std::ptr::eq(a, b)) {
                return Some((at, pair));
            }
        }
    })
}

/// Splits a run of cells at the edges of chunks: each chunk, the first cell inside it, and how many follow.
fn spans(mut at: IVec2, mut left: usize) -> impl Iterator<Item = (IVec2, IVec2, usize)> {
    std::iter::from_fn(move || {
        let inside = at.rem_euclid(IVec2::splat(CHUNK));
        let (chunk, length) = (Layer::chunk_of(at), left.min(SIDE - inside.x as usize));
        (at.x, left) = (at.x + length as i32, left - length);
        (length > 0).then_some((chunk, inside, length))
    })
}
