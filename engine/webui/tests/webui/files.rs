use std::io::Cursor;

use glam::Vec2;
use image::{ImageFormat, Rgba, RgbaImage};

use crate::{Run, assert_says};

fn green_png() -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(30, 20, Rgba([0, 255, 0, 255])).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn styles_scripts_images_and_fonts_load_from_the_project() {
    let mut run = Run::with(
        "<link rel=stylesheet href='css/a.css?v=1'><img src='/art/my green.png'><div></div><p><span>fifty</span> <span class=own>fifty</span><script src=a.js></script>",
        &[
            ("ui/css/a.css", b"@import 'b.css'; div { height: 40px; background: url(../../art/my%20green.png) }"),
            ("ui/css/b.css", b"@font-face { font-family: Own; src: url(own.ttf) } span { font-size: 80px } .own { font-family: Own }"),
            ("ui/css/own.ttf", damascene_fonts_inter::INTER_VARIABLE_ITALIC),
            ("ui/a.js", b"console.log('ran')"),
            ("art/my green.png", &green_png()),
        ],
    );
    assert_eq!((run.steps(1), run.size("img")), (vec!["ran".to_owned()], Vec2::new(30.0, 20.0)));
    let picture = run.picture();
    for place in [run.middle("img"), run.middle("div")] {
        assert_eq!(picture[(place.x as u32, place.y as u32)].0, [0, 255, 0, 255]);
    }
    assert_ne!(run.size("span").x, run.size(".own").x);

    assert!(!run.page.is_stale());
    std::fs::write(run.folder.path().join("project/ui/css/b.css"), "").unwrap();
    assert!(run.page.is_stale());
}

#[test]
fn a_font_that_is_not_there_gives_way_to_the_built_in_one() {
    for text in ["Score", "120", "Очки"] {
        let mut run = Run::new(&format!(
            "<p><span>{text}</span><p><span id=other style='font-family: Arial'>{text}</span>"
        ));
        assert!(run.size("span").x > 10.0 && run.size("span").x == run.size("#other").x, "{text}");
    }
}

#[test]
fn nothing_loads_from_outside_the_project() {
    let outside = tempfile::tempdir().unwrap();
    std::fs::write(outside.path().join("a.js"), "console.log('escaped')").unwrap();
    let table = [
        (format!("file://{}/a.js", outside.path().display()), "only the project's files"),
        ("https://example.invalid/a.js".into(), "only the project's files"),
        ("../.diorama/a.js".into(), "only the project's files"),
        ("../../a.js".into(), "a.js: "),
        ("..%2F..%2Fa.js".into(), "only the project's files"),
    ];
    let script: &[u8] = b"console.log('escaped')";
    for (address, expected) in table {
        for tag in ["<script src='{}'></script>", "<img src='{}'>", "<link rel=stylesheet href='{}'>"] {
            let mut run =
                Run::with(&tag.replace("{}", &address), &[("../a.js", script), (".diorama/a.js", script)]);
            assert_says(&run.steps(1), &[expected]);
        }
    }
}

#[test]
fn a_missing_file_is_named_and_its_arrival_is_noticed() {
    let mut run = Run::new("<link rel=stylesheet href=gone.css><p>Shown</p>");
    assert_says(&run.steps(1), &["ui/page.html: ui/gone.css: "]);
    assert!(!run.page.paint().is_empty());
    std::fs::write(run.folder.path().join("project/ui/gone.css"), "").unwrap();
    assert!(run.page.is_stale());
}

#[test]
fn text_files_are_read_as_windows_saves_them() {
    let css = "\u{feff}p {\r\n  width: 33px\r\n}\r\n";
    let wide: Vec<u8> = css.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [css.as_bytes(), &wide] {
        let mut run =
            Run::with("\u{feff}<LINK REL=stylesheet HREF=a.css>\r\n<P>é</P>", &[("ui/a.css", bytes)]);
        assert_eq!((run.size("p").x, run.texts("p")), (33.0, vec!["é".to_owned()]));
    }
    let mut run = Run::with("<script src=a.js></script>", &[("ui/a.js", b"'caf\xe9'")]);
    assert_says(&run.said(), &["ui/a.js: it is not UTF-8 text"]);
}
