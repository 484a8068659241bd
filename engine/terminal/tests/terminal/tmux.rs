//! The same output gives the same screen as in tmux.
#![cfg(unix)]

use std::process::Command;

use super::{programs::wait_until, rows, showing};

const OUTPUTS: [(&str, &str); 12] = [
    ("wrapping", "0123456789abcdefghijKLMNO\r\n0123456789abcdefghij\r\nnext"),
    ("scrolling", "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8"),
    ("wide and combining", "あいう e\u{301} 😀x\r\n0123456789abcdefghiあz"),
    ("moves", "\x1b[3;5Ha\x1b[2Ab\x1b[3Dc\x1b[2B\x1b[10Gd\x1b[5de\x1b[Ff\x1b[99;99Hg"),
    (
        "erasing",
        "aaaaaaaa\r\nbbbbbbbb\r\ncccccccc\r\ndddd\x1b[1;4H\x1b[K\x1b[2;4H\x1b[1K\x1b[3;2H\x1b[3X\x1b[4;3H\x1b[J",
    ),
    (
        "characters and lines",
        "abcdef\r\nsecond\r\nthird\x1b[1;2H\x1b[2@\x1b[2;2H\x1b[3P\x1b[3;1H\x1b[L\x1b[1;1H\x1b[1L\x1b[4;1H\x1b[M",
    ),
    ("regions", "top\x1b[6;1Hbottom\x1b[2;4r\x1b[4;1Ha\r\nb\r\nc\r\nd\x1b[2;1H\x1bMe\x1b[r"),
    ("alternate screen", "kept\x1b[?1049h\x1b[3;3Hgone\x1b[?1049l too"),
    ("insert mode", "world\r\x1b[4hhello あ\x1b[4lW"),
    ("wrap off", "\x1b[?7l0123456789abcdefghijKLM\x1b[?7h\r\nnext"),
    ("saved cursor, index and tabs", "a\x1b[s\x1b[3;3Hb\x1b[uc\x1bDd\x1bEe\tf\tg\x1b[Z\x1b[Zh\x1b[3b"),
    ("strings", "a\x1b]0;title\x07b\x1b]8;;file:///x\x1b\\c\x1bP+q54\x1b\\d\x1b[1;38;2;9;9;9me\x1b[m"),
];

/// What real programs wrote to a terminal of 24 rows and 80 columns, as keys were typed at them.
const RECORDINGS: [(&str, &[u8]); 7] = [
    ("bash", include_bytes!("recordings/bash.ansi")),
    ("git log", include_bytes!("recordings/git-log.ansi")),
    ("less", include_bytes!("recordings/less.ansi")),
    ("ls", include_bytes!("recordings/ls.ansi")),
    ("tmux", include_bytes!("recordings/tmux.ansi")),
    ("vim", include_bytes!("recordings/vim.ansi")),
    ("vimdiff", include_bytes!("recordings/vimdiff.ansi")),
];

fn in_tmux(output: &str) -> Vec<String> {
    capture(["6", "20"], output.as_bytes(), "-p").lines().map(|row| row.trim_end().to_owned()).collect()
}

fn capture([rows, columns]: [&str; 2], output: &[u8], flags: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("output"), [output, b"\x1b]2;finished\x07"].concat()).unwrap();
    std::fs::write(folder.path().join("config"), "set -g status off\n").unwrap();
    let tmux = |arguments: &[&str]| {
        let mut command = Command::new("tmux");
        command
            .current_dir(&folder)
            .env("LC_ALL", "C.UTF-8")
            .env("SHELL", "/bin/sh")
            .args(["-u", "-S", "socket", "-f", "config"]);
        String::from_utf8(command.args(arguments).output().expect("tmux is installed").stdout).unwrap()
    };
    tmux(&["new-session", "-d", "-x", columns, "-y", rows, "stty raw -echo; cat output; sleep 120"]);
    wait_until(|| {
        Some(tmux(&["display", "-p", "#{pane_title}"]))
            .filter(|it| it.trim() != "finished")
            .map_or(Ok(()), Err)
    });
    let screen = tmux(&["capture-pane", flags]);
    tmux(&["kill-server"]);
    screen
}

/// Each cell that shows something, with its place, colours and style.
fn styled_cells(output: &[u8]) -> Vec<String> {
    let mut emulator = showing(24, 80, "");
    emulator.feed(output);
    let places = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
    let describe = |(row, column)| {
        let cell = emulator.screen().cell(row, column).filter(|cell| !cell.contents().trim().is_empty())?;
        let style =
            (cell.fgcolor(), cell.bgcolor(), cell.bold(), cell.italic(), cell.underline(), cell.inverse());
        Some(format!("{row},{column} {} {style:?}", cell.contents()))
    };
    places.filter_map(describe).collect()
}

#[test]
fn recordings_of_real_programs_give_the_letters_and_colours_that_tmux_shows() {
    for (name, recording) in RECORDINGS {
        // tmux describes its screen by letters and colour changes alone.
        let captured = capture(["24", "80"], recording, "-pe");
        let expected = styled_cells(captured.trim_end_matches('\n').replace('\n', "\r\n").as_bytes());
        let cells = styled_cells(recording);
        assert_eq!(cells.iter().zip(&expected).find(|(ours, theirs)| ours != theirs), None, "{name}");
        assert!(cells.len() == expected.len() && cells.len() > 100, "{name}");
        assert_ne!(styled_cells(&recording[..recording.len() / 2]), expected, "{name}");
    }
}

#[test]
fn each_output_gives_the_screen_that_tmux_shows() {
    for (name, output) in OUTPUTS {
        assert_eq!(rows(&showing(6, 20, output)), in_tmux(output), "{name}");
    }
    assert_ne!(rows(&showing(6, 20, &OUTPUTS[8].1.replace("4h", "4l"))), in_tmux(OUTPUTS[8].1));
}

/// tmux keeps these as letters with a mark, which its capture leaves out.
#[test]
fn lines_are_drawn_through_either_character_set() {
    assert_eq!(rows(&showing(2, 9, "\x1b(0lqk\x1b(Bq\r\n\x1b)0\x0emvj\x0fx")), ["┌─┐q", "└┴┘x"]);
}
