//! The manual, which is inside the program, as pages for a browser.

use std::path::{Path, PathBuf};

use diorama_project::{FileError, write_atomically};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rust_embed::Embed;

pub const LICENCES: &str = include_str!(concat!(env!("OUT_DIR"), "/notices.txt"));
const STYLE: &str = include_str!("../../assets/manual.css");

#[derive(Embed)]
#[folder = "../docs"]
struct Docs;

/// Writes it for this version into the user's cache, and gives the folder.
pub fn write_to_cache() -> Result<PathBuf, FileError> {
    let cache = directories::BaseDirs::new().map_or_else(std::env::temp_dir, |it| it.cache_dir().to_owned());
    let folder = cache.join(concat!("diorama/manual-", env!("CARGO_PKG_VERSION")));
    write(&folder).map(|()| folder)
}

/// Its first page is `index.html`.
pub fn write(folder: &Path) -> Result<(), FileError> {
    for (name, file) in Docs::iter().filter_map(|name| Docs::get(&name).map(|file| (name, file))) {
        match name.strip_suffix(".md") {
            Some(page) => {
                let html = page_of(&String::from_utf8_lossy(&file.data));
                write_atomically(&folder.join(format!("{page}.html")), html.as_bytes())?
            }
            None => write_atomically(&folder.join(&*name), &file.data)?,
        }
    }
    write_atomically(&folder.join("manual.css"), STYLE.as_bytes())?;
    write_atomically(&folder.join("licences.txt"), LICENCES.as_bytes())
}

fn page_of(markdown: &str) -> String {
    let mut events: Vec<Event<'_>> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    let mut title = Vec::new();
    for index in 0..events.len() {
        let (event, rest) = events[index..].split_first_mut().expect("the index is in range");
        match event {
            Event::Start(Tag::Link { dest_url, .. }) if !dest_url.contains("://") => {
                *dest_url = dest_url.replacen(".md", ".html", 1).into()
            }
            Event::Start(Tag::Heading { id, .. }) => {
                let inside = rest.iter().take_while(|it| !matches!(it, Event::End(TagEnd::Heading(_))));
                let words = inside.filter_map(|it| {
                    if let Event::Text(text) | Event::Code(text) = it { Some(&**text) } else { None }
                });
                let words: String = words.collect();
                *id = Some(anchor_of(&words).into());
                title.push(Event::Text(words.into()));
            }
            _ => {}
        }
    }
    let mut html =
        String::from("<!doctype html>\n<meta charset=utf-8>\n<link rel=stylesheet href=manual.css>\n<title>");
    pulldown_cmark::html::push_html(&mut html, title.into_iter().take(1));
    html += "</title>\n<nav><a href=index.html>Diorama manual</a></nav>\n";
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

/// As git hosts name a heading, so that one link works in both places.
fn anchor_of(heading: &str) -> String {
    let kept = heading.chars().filter(|it| it.is_alphanumeric() || matches!(it, ' ' | '-' | '_'));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
