//! The largest files that are accepted. Each is checked before memory is set aside.

pub const FILE_BYTES: u64 = 1 << 30;
/// Stored in one model; a mesh that several nodes use counts once.
pub const VERTICES: usize = 20_000_000;
/// Drawn by one model; a mesh that several nodes use counts each time.
pub const TRIANGLES: usize = 50_000_000;
/// Meshes placed by the nodes of one model.
pub const PARTS: usize = 100_000;
/// Of one mesh. Any more are left out.
pub const MORPH_TARGETS: usize = 256;
/// Numbers read from one model's buffers, which bounds the time that a file can take.
pub const NUMBERS_READ: usize = 500_000_000;
pub const IMAGE_SIDE: u32 = 16_384;
pub const IMAGE_PIXELS: u64 = 128_000_000;
