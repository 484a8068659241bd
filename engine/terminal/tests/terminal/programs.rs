//! Real programs on a real pseudo-terminal.
#![cfg(unix)]

use std::time::{Duration, Instant};

use diorama_terminal::{
    Program, Size, Terminal,
    input::{self, Held, Key},
};
use tempfile::TempDir;

use super::rows;

/// Only turns a hang into a failure.
pub fn wait_until(mut is_so: impl FnMut() -> Result<(), String>) {
    let start = Instant::now();
    while let Err(state) = is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up at:\n{state}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

struct Shell {
    terminal: Terminal,
    folder: TempDir,
}

impl Shell {
    fn start() -> Shell {
        let (folder, mut program) =
            (tempfile::Builder::new().prefix("Új Mappa (6)").tempdir().unwrap(), Program::new("bash"));
        program.args(["--norc", "--noprofile"]);
        program.cwd(folder.path());
        program.env("HOME", folder.path());
        for (name, value) in
            [("PS1", "ready> "), ("LC_ALL", "C.UTF-8"), ("GIT_PAGER", "less -R"), ("LESS", "")]
        {
            program.env(name, value);
        }
        let shell = Shell {
            terminal: Terminal::start(program, Size { rows: 10, columns: 60 }, || {}).unwrap(),
            folder,
        };
        shell.wait_for("ready>");
        shell
    }

    fn text(&self) -> String {
        rows(&self.terminal.emulator()).join("\n")
    }

    fn wait_for(&self, text: &str) {
        wait_until(|| Some(self.text()).filter(|shown| !shown.contains(text)).map_or(Ok(()), Err));
    }

    fn run(&self, keys: &str, shown: &str) {
        self.terminal.send(keys);
        self.wait_for(shown);
    }

    fn press(&self, key: Key) {
        let bytes = input::key(self.terminal.emulator().screen(), key, Held::default());
        self.terminal.send(bytes);
    }
}

#[test]
fn a_shell_hears_of_resizing_and_its_last_words_show() {
    let mut shell = Shell::start();
    shell.run("basename \"$PWD\"\r", "\nÚj Mappa (6)");
    shell.terminal.resize(Size { rows: 12, columns: 44 });
    shell.run("stty size\r", "12 44");
    shell.terminal.send("seq 3000; exit 3\r");
    wait_until(|| shell.terminal.exit_code().map(drop).ok_or("running".into()));
    assert!(shell.terminal.exit_code() == Some(3) && shell.text().contains("2999\n3000"));
}

#[test]
fn less_and_git_log_page_on_the_alternate_screen_and_give_the_first_back() {
    let shell = Shell::start();
    shell.run("seq -f 'row %g' 100 > rows; less rows\r", "row 9\nrows");
    assert!(shell.terminal.emulator().screen().alternate_screen());
    shell.press(Key::PageDown);
    shell.wait_for("row 18\n:");
    shell.run("q", "less rows\nready>");

    let commits = "git init -q; for n in $(seq 9); do git -c user.name=T -c user.email=t@example.invalid commit -q --allow-empty -m \"step $n\"; done";
    shell.run(&format!("{commits}; git log\r"), "    step 9");
    let emulator = shell.terminal.emulator();
    let row = rows(&emulator).iter().position(|row| row.starts_with("commit")).unwrap();
    assert_eq!(emulator.screen().cell(row as u16, 0).unwrap().fgcolor(), diorama_terminal::Color::Idx(3));
}

#[test]
fn vim_takes_arrows_and_a_bracketed_paste() {
    let shell = Shell::start();
    shell.run("vim -u NONE -N -n -c 'set autoindent' note\r", "~\n~");
    shell.run("i", "INSERT");
    let pasted = input::paste(shell.terminal.emulator().screen(), "  one あ\ntwo");
    shell.terminal.send(pasted);
    shell.wait_for("two");
    shell.press(Key::Left);
    shell.run("!\x1b:wq\r", "note\nready>");
    assert_eq!(std::fs::read_to_string(shell.folder.path().join("note")).unwrap(), "  one あ\ntw!o\n");
}

#[test]
fn a_flood_is_stopped_by_ctrl_c() {
    let shell = Shell::start();
    shell.run("yes flood\r", "flood\nflood\nflood");
    shell.run("\x03", "ready>");
    shell.run("echo $((6*7))\r", "42");
}

#[test]
#[cfg(target_os = "linux")]
fn closing_ends_every_process_even_those_that_ignore_it_and_read_nothing() {
    let shell = Shell::start();
    shell.run("trap '' HUP; sleep 500 & echo $! $$ > ids; echo go$((1+1)); sleep 500\r", "go2");
    shell.terminal.send(vec![b'x'; 1 << 20]);
    let ids = std::fs::read_to_string(shell.folder.path().join("ids")).unwrap();
    let is_alive = |id: &str| {
        std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
    };
    assert!(ids.split_whitespace().all(is_alive));
    drop(shell);
    wait_until(|| {
        ids.split_whitespace().find(|id| is_alive(id)).map_or(Ok(()), |id| Err(format!("{id} lives")))
    });
}
