//! Compares the box of every element with Chromium's, which `pages/chromium.txt` holds.
//!
//! To record it again, with `chromium` on the path: `DIORAMA_RECORD_BOXES=1 ./dev test chromium`.

use std::{fs, path::Path, process::Command};

use diorama_pages::View;
use glam::UVec2;

use crate::{Run, assert_says};

const RECORDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/webui/pages/chromium.txt");
const SIZES: [[u32; 2]; 2] = [[1280, 720], [1024, 768]];
/// Two pixels, and the rounding of the recorded figures.
const TOLERANCE: f32 = 2.05;

macro_rules! of_duel {
    ($name:literal) => {
        include_str!(concat!("../../../../assets/templates/card-duel/ui/", $name))
    };
}

/// Each stands alone, and needs no game.
fn pages() -> Vec<(&'static str, String)> {
    // With both its covers and its bar at once.
    let duel = of_duel!("hud.html")
        .replace(
            r#"<link rel="stylesheet" href="hud.css">"#,
            concat!("<style>", of_duel!("hud.css"), "</style>"),
        )
        .replace(r#"<script src="hud.js"></script>"#, "")
        .replace(r#" data-state="/round">"#, ">12")
        .replace("<small>", "<small>5 cards · 25 health")
        .replace(r#"id="hint">"#, r#"id="hint">Drag cards into the slots."#)
        .replace(r#"id="outcome">"#, r#"id="outcome">Player one wins"#);
    vec![
        ("card-duel", duel),
        ("shooter", include_str!("pages/shooter.html").into()),
        ("inventory", include_str!("pages/inventory.html").into()),
        ("options", include_str!("pages/options.html").into()),
    ]
}

/// Gives Chromium the engine's font, and has it list each element's tag and box.
const PROBE: &str = "<style>@font-face { font-family: Engine; src: url(font.ttf) }
:where(html) { font-family: Engine; font-optical-sizing: none }</style><script>
onload = () => document.fonts.load('16px Engine').then(() => {
    const shown = [...document.querySelectorAll('body *')].filter((it) => it.getClientRects().length > 0);
    const line = (tag, box) => [tag, ...[box.x, box.y, box.width, box.height].map((it) => +it.toFixed(1))].join(' ');
    parent.postMessage(shown.map((it) => line(it.localName, it.getBoundingClientRect())).join('\\n'), '*');
});</script>";

fn ask_chromium(folder: &Path, html: &str, [width, height]: [u32; 2]) -> String {
    // A frame has exactly the size that it is given, which a window does not.
    let frame = format!(
        "<pre></pre><script>onmessage = (it) => (document.querySelector('pre').textContent = it.data)</script>
        <iframe src=page.html width={width} height={height} style='border: 0'></iframe>"
    );
    fs::write(folder.join("frame.html"), frame).unwrap();
    fs::write(folder.join("page.html"), format!("{html}{PROBE}")).unwrap();
    fs::write(folder.join("font.ttf"), damascene_fonts_inter::INTER_VARIABLE).unwrap();
    let flags = "--headless --no-sandbox --disable-background-networking --hide-scrollbars --font-render-hinting=none \
        --allow-file-access-from-files --virtual-time-budget=5000 --user-data-dir=profile --dump-dom frame.html";
    let output =
        Command::new("chromium").args(flags.split_whitespace()).current_dir(folder).output().unwrap();
    let dump = String::from_utf8(output.stdout).unwrap();
    dump.split_once("<pre>").and_then(|it| it.1.split_once("</pre>")).unwrap().0.to_owned()
}

fn record() {
    let (folder, version) =
        (tempfile::tempdir().unwrap(), Command::new("chromium").arg("--version").output().unwrap());
    let mut text = String::from_utf8(version.stdout).unwrap();
    for (name, html) in pages() {
        for size in SIZES {
            text += &format!("\n{name} {size:?}\n{}\n", ask_chromium(folder.path(), &html, size));
        }
    }
    fs::write(RECORDED, text).unwrap();
}

/// The elements whose boxes differ from the recorded ones, and how many were compared.
fn differences(name: &str, html: &str, size: [u32; 2]) -> (Vec<String>, usize) {
    let recorded = fs::read_to_string(RECORDED).unwrap();
    let section = recorded.split("\n\n").find_map(|it| it.strip_prefix(&format!("{name} {size:?}\n")));
    let expected: Vec<&str> = section.unwrap().lines().collect();
    let mut run = Run::new(html);
    run.page.set_view(View { size: UVec2::from(size), scale: 1.0 });
    assert_says(&run.steps(1), &[]);
    let elements = run.page.elements("body *").unwrap();
    assert_eq!(elements.len(), expected.len(), "{name} has other elements than were recorded");
    let differs = |(element, line): (&diorama_pages::Element, &&str)| {
        let ours = [element.position.x, element.position.y, element.size.x, element.size.y];
        let theirs = line.split(' ').skip(1).map(|it| it.parse::<f32>().unwrap());
        let is_far = ours.into_iter().zip(theirs).any(|(a, b)| (a - b).abs() > TOLERANCE);
        is_far
            .then(|| format!("{name} {size:?}, {:.30}: Chromium has {line}, and this {ours:?}", element.text))
    };
    (elements.iter().zip(&expected).filter_map(differs).collect(), expected.len())
}

#[test]
fn element_boxes_agree_with_chromium_to_two_pixels() {
    if std::env::var_os("DIORAMA_RECORD_BOXES").is_some() {
        record();
    }
    let results =
        pages().into_iter().flat_map(|(name, html)| SIZES.map(|size| differences(name, &html, size)));
    let (far, counts): (Vec<_>, Vec<_>) = results.unzip();
    assert!(far.concat().is_empty(), "{}", far.concat().join("\n"));
    assert!(counts.iter().all(|count| *count >= 20), "{counts:?}");

    let moved = include_str!("pages/shooter.html").replace("bottom: 24px", "bottom: 27px");
    assert!(!differences("shooter", &moved, SIZES[0]).0.is_empty(), "three pixels must be noticed");
}
