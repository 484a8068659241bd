//! Project-relative paths, and the URIs by which a model names its other files.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// `path` with `/` between its names and no `.` or `..`; `None` if it is absolute or climbs out.
pub fn normalize(path: &str) -> Option<String> {
    if is_absolute(path) {
        return None;
    }
    let mut names = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            name => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// True for a path from a root, a drive or a URI scheme, by the rules of any platform.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.split(['/', '\\']).next().is_some_and(|first| first.contains(':'))
}

/// The relative paths that `uri` may mean, likeliest first: many exporters do not percent-encode.
pub fn spellings(uri: &str) -> Vec<String> {
    let decoded = percent_decode_str(uri).decode_utf8().ok().filter(|decoded| decoded != uri);
    let spellings = decoded.as_deref().into_iter().chain([uri]);
    if spellings.clone().any(is_absolute) {
        return Vec::new();
    }
    spellings.map(|path| path.replace('\\', "/")).collect()
}

/// The URI that means the relative `path`.
pub fn to_uri(path: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(path, RESERVED).to_string()
}

/// The project paths that `uri` may mean in the file at `referrer`.
pub(crate) fn resolve(referrer: &str, uri: &str) -> Vec<String> {
    spellings(uri).iter().map_while(|relative| normalize(&format!("{referrer}/../{relative}"))).collect()
}
