use diorama_terminal::{
    Color, Place, SCROLLBACK_LINES, Size,
    input::{self, Held, Key, Mouse},
    link_at,
};

use super::{rows, showing};

#[test]
fn a_wide_character_survives_any_shrinking() {
    for (rows, columns) in [(3, 9), (1, 10), (3, 1), (1, 1), (0, 0)] {
        let mut emulator = showing(3, 10, "aaaaaaaaあ");
        emulator.resize(Size { rows, columns });
        emulator.feed("\x1b[1;9Hx".as_bytes());
        assert!(super::rows(&emulator)[0].ends_with('x'), "{rows}×{columns}");
        emulator.feed("あ\x1b[4hあ\x1b[?7lああe\u{301}".as_bytes());
    }
}

#[test]
fn random_output_and_resizing_never_panic_and_where_it_is_split_makes_no_difference() {
    let pieces = [
        "a",
        "あ",
        "e\u{301}",
        "\r\n",
        "\t",
        "\x08",
        "\x1b(0",
        "\x1b(B",
        "\x0e",
        "\x0f",
        "\x1b)0",
        "\x1b[4h",
        "\x1b[4l",
        "\x1b[?7l",
        "\x1b[?7h",
        "\x1b[2;3r",
        "\x1b[9;9H",
        "\x1b[L",
        "\x1b[2P",
        "\x1b[3@",
        "\x1bM",
        "\x1b[?1049h",
        "\x1b[?1049l",
        "\x1b]0;t\x07",
        "\x1bPq\x1b\\",
        "\x1b[6n",
        "\x1b[Z",
        "\x1b[s",
        "\x1b[u",
        "\x1b[9b",
        "\x1b[",
        "\x1b",
    ];
    let (mut random, mut replied) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..300 {
        let (mut whole, mut split) = (showing(4, 7, ""), showing(4, 7, ""));
        for _ in 0..4 {
            let output: String = (0..30).map(|_| random.choice(pieces).unwrap()).collect();
            let replies = whole.feed(output.as_bytes());
            assert_eq!(output.bytes().flat_map(|byte| split.feed(&[byte])).collect::<Vec<_>>(), replies);
            assert_eq!(rows(&whole), rows(&split), "{output:?}");
            replied += replies.len();
            let size = Size { rows: random.u16(1..6), columns: random.u16(1..9) };
            whole.resize(size);
            split.resize(size);
        }
    }
    assert!(replied > 0);
}

#[test]
fn colours_and_styles_reach_their_cells() {
    let emulator = showing(1, 9, "\x1b[31;1ma\x1b[0;38;5;200;3mb\x1b[0;48;2;1;2;3;4mc\x1b[0;7md");
    let cell = |column| emulator.screen().cell(0, column).unwrap();
    assert_eq!(
        (cell(0).fgcolor(), cell(1).fgcolor(), cell(2).bgcolor()),
        (Color::Idx(1), Color::Idx(200), Color::Rgb(1, 2, 3))
    );
    assert!(
        cell(0).bold() && cell(1).italic() && cell(2).underline() && cell(3).inverse() && !cell(3).bold()
    );
}

#[test]
fn queries_are_answered() {
    let mut emulator = showing(5, 9, "\r\nab");
    emulator.colors[1] = [0x1b, 0x1d, 0x21];
    let answers = [
        ("\x1b[6n", "\x1b[2;3R"),
        ("\x1b[c", "\x1b[?62;22c"),
        ("\x1b[18t", "\x1b[8;5;9t"),
        ("\x1b]11;?\x1b\\", "\x1b]11;rgb:1b1b/1d1d/2121\x1b\\"),
    ];
    for (query, answer) in answers {
        assert_eq!(emulator.feed(query.as_bytes()), answer.as_bytes());
    }
    assert_eq!(rows(&emulator)[1], "ab");
}

#[test]
fn scrollback_and_sequences_are_bounded() {
    let mut emulator = showing(3, 9, &"line\r\n".repeat(SCROLLBACK_LINES + 500));
    assert_eq!(emulator.line_count(), SCROLLBACK_LINES + 3);
    emulator.feed(format!("\x1b]0;short\x07\x1b]0;{}\x07after", "x".repeat(100_000)).as_bytes());
    assert_eq!((emulator.title(), rows(&emulator)[2].as_str()), ("short", "after"));
}

#[test]
fn skimming_a_flood_leaves_the_same_screen_and_scrollback_as_drawing_all_of_it() {
    let lines =
        |count: usize| (0..count).map(|line| format!("\x1b[3{}m{line} あ\r\n", line % 8)).collect::<String>();
    let flood = format!("\x1b[1mhalf a line{}", lines(SCROLLBACK_LINES + 900));
    let cases = [
        ("old\r\nscreen\x1b[H", flood.clone(), true),
        ("\x1b[?1049h", flood.clone(), true),
        ("\x1b[2;3r", flood.clone(), false),
        ("", format!("\x1b]0;title\x07{flood}"), false),
        ("", lines(SCROLLBACK_LINES), false),
    ];
    for (before, flood, is_cut) in cases {
        let (mut whole, mut skimmed) = (showing(4, 9, &format!("{before}{flood}")), showing(4, 9, before));
        let rest = skimmed.skim(flood.as_bytes());
        assert_eq!(rest.len() < flood.len(), is_cut, "{before:?}");
        skimmed.feed(rest);
        for top in [usize::MAX, 0] {
            whole.scroll_to(top);
            skimmed.scroll_to(top);
            assert_eq!(skimmed.screen().state_formatted(), whole.screen().state_formatted(), "{before:?}");
        }
    }
}

#[test]
fn scrollback_is_searched_and_copied_with_wrapped_lines_whole() {
    let mut emulator = showing(2, 6, "Error\r\nwrapped あ!\r\nan error\r\nend\r\n");
    let at = |line, column| Place { line, column };
    assert_eq!(emulator.find("ERR", at(9, 0), true), Some([at(3, 3), at(3, 6)]));
    assert_eq!(emulator.find("err", at(3, 3), true), Some([at(0, 0), at(0, 3)]));
    assert_eq!(emulator.find("err", at(3, 3), false), Some([at(0, 0), at(0, 3)]));
    assert_eq!(emulator.find("nowhere", at(0, 0), false), None);
    assert_eq!(emulator.text_between(at(0, 1), at(3, 2)), "rror\nwrapped あ!\nan");
    assert_eq!(rows(&emulator), ["end", ""]);
}

#[test]
fn keys_pastes_and_the_mouse_follow_the_programs_modes() {
    let (plain, modal) = (showing(5, 9, ""), showing(5, 9, "\x1b[?1h\x1b[?2004h\x1b[?1002h\x1b[?1006h"));
    let (plain, modal, none, ctrl) =
        (plain.screen(), modal.screen(), Held::default(), Held { ctrl: true, ..Held::default() });
    let cases = [
        (input::key(plain, Key::Up, none), "\x1b[A"),
        (input::key(modal, Key::Up, none), "\x1bOA"),
        (input::key(modal, Key::Right, ctrl), "\x1b[1;5C"),
        (input::key(plain, Key::Letter('z'), ctrl), "\x1a"),
        (input::key(plain, Key::Function(2), none), "\x1bOQ"),
        (input::key(plain, Key::Function(12), none), "\x1b[24~"),
        (input::paste(plain, "a\r\nb"), "a\rb"),
        (input::paste(modal, "a\x1b[201~\nb"), "\x1b[200~a[201~\rb\x1b[201~"),
        (input::mouse(plain, Mouse::Press(0), none, 1, 2), ""),
        (input::mouse(modal, Mouse::Release(2), none, 1, 2), "\x1b[<2;3;2m"),
        (input::mouse(modal, Mouse::Move(Some(0)), none, 1, 2), "\x1b[<32;3;2M"),
        (input::mouse(modal, Mouse::Move(None), none, 1, 2), ""),
        (input::mouse(showing(5, 9, "\x1b[?1000h").screen(), Mouse::WheelUp, none, 1, 2), "\x1b[M`#\""),
    ];
    for (sent, expected) in cases {
        assert_eq!(String::from_utf8(sent).unwrap(), expected);
    }
}

#[test]
fn a_file_and_line_is_a_link_and_a_time_of_day_is_not() {
    let letters = showing(1, 60, "12:30 あ (scripts/dóor.luau:41:7: bad)").letters(0);
    let link = link_at(&letters, 12).unwrap();
    assert_eq!((link.path.as_str(), link.line, link.columns), ("scripts/dóor.luau", 41, 10..30));
    assert_eq!([1, 5, 31, 35].map(|column| link_at(&letters, column)), [None, None, None, None]);
}
