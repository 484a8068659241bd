//! Buffer views under meshopt compression.

// The crate's safe functions fix the stride at compile time, and leave out sequences and filters.
#![allow(unsafe_code)]

use meshopt::ffi;
use serde::Deserialize;

use crate::AssetError;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// The codec spends at least two bits on a block of 256 bytes.
const BEST_RATIO: usize = 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl Compressed {
    pub fn decoded_length(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    /// The decoded bytes, in words because the decoders write aligned numbers.
    pub fn decode(&self, bytes: &[u8]) -> Result<Vec<u32>, AssetError> {
        let (count, stride) = (self.count, self.byte_stride);
        // The decoders abort on a stride or count that these guards rule out.
        let decode = match (&*self.mode, stride) {
            ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => ffi::meshopt_decodeVertexBuffer,
            ("TRIANGLES", 2 | 4) if count % 3 == 0 => ffi::meshopt_decodeIndexBuffer,
            ("INDICES", 2 | 4) => ffi::meshopt_decodeIndexSequence,
            _ => return Err(AssetError::damaged("a compressed buffer view has an impossible layout")),
        };
        let filter: Option<unsafe extern "C" fn(_, _, _)> = match (self.filter.as_deref(), stride) {
            (None | Some("NONE"), _) => None,
            (Some("OCTAHEDRAL"), 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
            (Some("QUATERNION"), 8) => Some(ffi::meshopt_decodeFilterQuat),
            (Some("EXPONENTIAL"), _) if stride % 4 == 0 => Some(ffi::meshopt_decodeFilterExp),
            (Some("COLOR"), 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
            _ => return Err(AssetError::damaged("a compressed buffer view has an impossible filter")),
        };
        if self.decoded_length() / BEST_RATIO > bytes.len() {
            return Err(AssetError::damaged("a compressed buffer view claims more than its bytes can hold"));
        }
        let mut words = vec![0_u32; self.decoded_length().div_ceil(4)];
        // SAFETY: `words` holds `count` elements of `stride` bytes, and the decoders stay within `bytes`.
        if unsafe { decode(words.as_mut_ptr().cast(), count, stride, bytes.as_ptr(), bytes.len()) } != 0 {
            return Err(AssetError::damaged("a compressed buffer view cannot be decoded"));
        }
        if let Some(filter) = filter {
            // SAFETY: as above, and the stride is one that this filter takes.
            unsafe { filter(words.as_mut_ptr().cast(), count, stride) };
        }
        Ok(words)
    }
}
