//! Numbers out of buffers, with every range checked before anything is allocated.

use std::borrow::Cow;
use std::cell::Cell;

use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root, buffer::View};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::container::Container;
use super::{Files, entry, meshopt};
use crate::{AssetError, limits};

pub(super) struct Buffers<'a> {
    root: &'a Root,
    pub data: Vec<Cow<'a, [u8]>>,
    /// The contents of compressed views, by index.
    decoded: FxHashMap<usize, Vec<u32>>,
    total_bytes: usize,
    numbers_read: Cell<usize>,
}

/// How one element of an accessor is stored.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    normalized: bool,
}

impl<'a> Buffers<'a> {
    pub fn load(root: &'a Root, container: &Container<'a>, files: &mut Files) -> Result<Self, AssetError> {
        let (data, decoded, numbers_read) = Default::default();
        let mut buffers = Self { root, data, decoded, total_bytes: 0, numbers_read };
        let compression = |list: &str, index: usize| -> Option<&Value> {
            meshopt::EXTENSIONS.iter().find_map(|name| container.json[list][index]["extensions"].get(name))
        };
        for (number, buffer) in root.buffers.iter().enumerate() {
            let is_fallback = compression("buffers", number).is_some_and(|it| it["fallback"] == true);
            let bytes = match (&buffer.uri, container.binary) {
                (Some(uri), _) if !is_fallback => Cow::Owned(files.buffer(uri)?),
                (None, Some(binary)) if number == 0 => Cow::Borrowed(binary),
                // Compressed files declare such a buffer as a fallback; only reading from it is an error.
                _ => Cow::Borrowed(&[][..]),
            };
            buffers.count_bytes(bytes.len())?;
            buffers.data.push(bytes);
        }
        for number in 0..root.buffer_views.len() {
            let Some(view) = compression("bufferViews", number) else { continue };
            let view = meshopt::Compressed::deserialize(view).map_err(AssetError::damaged)?;
            buffers.count_bytes(view.decoded_length())?;
            let bytes =
                buffers.data.get(view.buffer).and_then(|all| slice(all, view.byte_offset, view.byte_length));
            let bytes = bytes.ok_or_else(|| AssetError::damaged("a compressed view runs past its buffer"))?;
            buffers.decoded.insert(number, view.decode(bytes)?);
        }
        Ok(buffers)
    }

    fn count_bytes(&mut self, more: usize) -> Result<(), AssetError> {
        self.total_bytes = self.total_bytes.saturating_add(more);
        AssetError::check_limit(self.total_bytes >> 20, (limits::FILE_BYTES >> 20) as usize, "MiB")
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8], AssetError> {
        if let Some(words) = self.decoded.get(&index.value()) {
            return Ok(bytemuck::cast_slice(words));
        }
        let view = entry(self.root, index, "buffer view")?;
        entry(self.root, view.buffer, "buffer")?;
        let buffer = &self.data[view.buffer.value()];
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        slice(buffer, start, view.byte_length.0).ok_or_else(|| {
            let (view, length) = (index.value(), buffer.len());
            AssetError::Damaged(format!("buffer view {view} runs past the {length} bytes of its buffer"))
        })
    }

    /// How many elements an accessor says that it has, if the buffers could hold them.
    pub fn count(&self, index: Index<Accessor>) -> Result<usize, AssetError> {
        // Every real vertex takes a byte somewhere, even if this accessor stores only exceptions to zero.
        let count = usize::try_from(entry(self.root, index, "accessor")?.count.0).ok();
        count.filter(|&count| count <= self.total_bytes).ok_or_else(|| {
            AssetError::Damaged(format!(
                "accessor {} has more elements than the buffers can hold",
                index.value()
            ))
        })
    }

    /// Finite floats. Elements may have as few as `least_width` components, and `fill` gives the rest.
    pub fn floats<const N: usize>(
        &self,
        index: Index<Accessor>,
        least_width: usize,
        fill: f32,
    ) -> Result<Vec<[f32; N]>, AssetError> {
        let values = self.read(index, least_width, fill, to_float)?;
        if !values.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(AssetError::Damaged(format!("accessor {} holds NaN or infinity", index.value())));
        }
        Ok(values)
    }

    pub fn integers<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[u32; N]>, AssetError> {
        self.read(index, N, 0, |bytes, _| to_integer(bytes))
    }

    fn read<T: Copy + Default, const N: usize>(
        &self,
        index: Index<Accessor>,
        least_width: usize,
        fill: T,
        convert: fn(&[u8], Layout) -> T,
    ) -> Result<Vec<[T; N]>, AssetError> {
        let accessor = entry(self.root, index, "accessor")?;
        let damaged = |cause: &str| AssetError::Damaged(format!("accessor {} {cause}", index.value()));
        let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(damaged("has an unknown type"));
        };
        let layout =
            Layout { component: component.0, width: shape.multiplicity(), normalized: accessor.normalized };
        if !(least_width..=N).contains(&layout.width) {
            return Err(damaged("has the wrong number of components for its use"));
        }
        let decode = |element: &[u8]| {
            let mut value = [fill; N];
            for (number, bytes) in value.iter_mut().zip(element.chunks_exact(layout.component.size())) {
                *number = convert(bytes, layout);
            }
            value
        };

        let count = self.count(index)?;
        self.numbers_read.set(self.numbers_read.get() + count * N);
        AssetError::check_limit(self.numbers_read.get(), limits::NUMBERS_READ, "numbers in a model")?;

        let mut values: Vec<_> = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                let elements = self.elements(view, offset, count, layout.component.size() * layout.width)?;
                elements.map(decode).collect()
            }
            None => vec![[T::default(); N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            for (position, element) in self.exceptions(sparse, layout)?.take(count) {
                *values.get_mut(position).ok_or_else(|| damaged("has a sparse index out of range"))? =
                    decode(element);
            }
        }
        Ok(values)
    }

    fn exceptions(
        &self,
        sparse: &Sparse,
        layout: Layout,
    ) -> Result<impl Iterator<Item = (usize, &[u8])>, AssetError> {
        let Sparse { count, indices, values, .. } = sparse;
        let Valid(index_type) = indices.component_type else {
            return Err(AssetError::damaged("a sparse accessor has an unknown type"));
        };
        let count = usize::try_from(count.0).unwrap_or(usize::MAX);
        let positions =
            self.elements(indices.buffer_view, indices.byte_offset.0, count, index_type.0.size())?;
        let size = layout.component.size() * layout.width;
        let elements = self.elements(values.buffer_view, values.byte_offset.0, count, size)?;
        Ok(positions.map(|bytes| to_integer(bytes) as usize).zip(elements))
    }

    fn elements(
        &self,
        view: Index<View>,
        offset: u64,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, AssetError> {
        let stated_stride = entry(self.root, view, "buffer view")?.byte_stride.map(|stride| stride.0);
        let stride = stated_stride.filter(|&stride| stride > 0).unwrap_or(size);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes =
            slice(self.view(view)?, offset, length as u64).filter(|_| stride >= size).ok_or_else(|| {
                AssetError::Damaged(format!("an accessor does not fit in buffer view {}", view.value()))
            })?;
        Ok(bytes.chunks(stride).map(move |element| &element[..size]))
    }
}

fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn to_integer(bytes: &[u8]) -> u32 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        _ => bytes[0].into(),
    }
}

fn to_float(bytes: &[u8], layout: Layout) -> f32 {
    let bits = to_integer(bytes);
    let (value, one) = match layout.component {
        ComponentType::F32 => return f32::from_bits(bits),
        ComponentType::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
        ComponentType::U8 => (bits as f32, f32::from(u8::MAX)),
        ComponentType::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
        ComponentType::U16 => (bits as f32, f32::from(u16::MAX)),
        ComponentType::U32 => (bits as f32, u32::MAX as f32),
    };
    if layout.normalized { (value / one).max(-1.0) } else { value }
}
