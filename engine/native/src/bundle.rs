//! The classes of a Java script and its SDK in one file: for each, a name and its bytes, both after their size.
//!
//! The JVM is handed these bytes rather than a path, which it could not open in every locale.

/// The class that reads the others.
pub const LOADER: &str = "diorama.Loader";

pub fn write<'a>(classes: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut bundle = Vec::new();
    for part in classes.into_iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
        bundle.extend((part.len() as u32).to_be_bytes());
        bundle.extend(part);
    }
    bundle
}

/// `None` if it is damaged.
pub fn read(mut bundle: &[u8]) -> Option<Vec<(&str, &[u8])>> {
    fn part<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        let size = u32::from_be_bytes(rest.split_off(..4)?.try_into().ok()?);
        rest.split_off(..size as usize)
    }
    let mut classes = Vec::new();
    while !bundle.is_empty() {
        classes.push((str::from_utf8(part(&mut bundle)?).ok()?, part(&mut bundle)?));
    }
    Some(classes)
}
