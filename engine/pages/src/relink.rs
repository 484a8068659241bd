//! Keeps the addresses in HTML and CSS right when files move.

use std::ops::Range;

use diorama_assets::{formats::extension, paths};

/// Whether a file of this name can hold such addresses.
pub fn has_addresses(path: &str) -> bool {
    matches!(extension(path).as_str(), "html" | "css")
}

/// The new text of the file at `path`, if it needs one. `after` says where a file of the project is after the move,
/// and gives `None` for one that does not exist.
pub fn relink(path: &str, text: &str, after: impl Fn(&str) -> Option<String>) -> Option<String> {
    let (moved, mut new) = (after(path)?, text.to_owned());
    for range in addresses(text).into_iter().rev() {
        let (is_rooted, address) =
            text[range.clone()].split_at(usize::from(text[range.clone()].starts_with('/')));
        let is_rooted = !is_rooted.is_empty();
        let resolve = |from: &str, name: &str| {
            if is_rooted { paths::normalize(name) } else { paths::beside(from, name) }
        };
        let names = paths::spellings(address);
        let Some((name, target)) = names.iter().find_map(|it| Some((it, after(&resolve(path, it)?)?))) else {
            continue;
        };
        if resolve(&moved, name).as_ref() != Some(&target) {
            let address = if is_rooted { format!("/{target}") } else { paths::relative(&moved, &target) };
            new.replace_range(range, &paths::to_uri(&address));
        }
    }
    (new != text).then_some(new)
}

/// The values of `src`, `href`, `url()` and `@import`, in order, without their queries.
fn addresses(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let value_after = |(at, word): (usize, &str)| {
        let mut rest = text[at + word.len()..].trim_start();
        if matches!(word, "src" | "href") {
            // `image.src = …` in a script is not an attribute.
            text[..at].ends_with(char::is_whitespace).then_some(())?;
            rest = rest.strip_prefix('=')?.trim_start();
        }
        let quote = rest.chars().next().filter(|it| "\"'".contains(*it));
        let rest = &rest[usize::from(quote.is_some())..];
        let ends = |it: char| quote.map_or(it.is_whitespace() || ")>".contains(it), |quote| it == quote);
        let length = rest.find(|it| ends(it) || "?#\n".contains(it))?;
        let start = text.len() - rest.len();
        (length > 0 && (quote.is_some() || word != "@import")).then_some(start..start + length)
    };
    let words = ["src", "href", "url(", "@import"].into_iter().flat_map(|word| lower.match_indices(word));
    let mut found: Vec<_> = words.filter_map(value_after).collect();
    found.sort_by_key(|range| range.start);
    found.dedup_by(|later, earlier| later.start < earlier.end);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "<link HREF=a.css?v=2><img src = 'my%20logo.png'><a href=\"gone.png\">\
        <style>@import \"a.css\"; p { background: url( /art/back.png ) }</style>";

    fn moved(from: &str, to: &str) -> Option<String> {
        let files = ["ui/hud.html", "ui/a.css", "ui/my logo.png", "art/back.png", "other.png"];
        relink("ui/hud.html", PAGE, |path| files.contains(&path).then(|| path.replacen(from, to, 1)))
    }

    #[test]
    fn addresses_follow_their_files_and_their_page() {
        assert_eq!(moved("ui/a.css", "css/b.css"), Some(PAGE.replace("a.css", "../css/b.css")));
        assert_eq!(moved("art/", "my art/"), Some(PAGE.replace("/art/", "/my%20art/")));
        let from_root = PAGE.replace("a.css", "ui/a.css").replace("my%20", "ui/my%20");
        assert_eq!(moved("ui/hud.html", "hud.html"), Some(from_root));
        assert_eq!(moved("ui/", "pages/"), None, "files that move together keep their addresses");
        assert_eq!(moved("other.png", "else.png"), None);
    }
}
