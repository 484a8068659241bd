mod programs;
mod screen;
mod tmux;

use diorama_terminal::{Emulator, Size};

/// The view's rows, without the blanks at their ends.
fn rows(emulator: &Emulator) -> Vec<String> {
    let row = |row| {
        emulator.letters(row).into_iter().map(|(_, letter)| letter).collect::<String>().trim_end().to_owned()
    };
    (0..emulator.size().rows).map(row).collect()
}

fn showing(rows: u16, columns: u16, output: &str) -> Emulator {
    let mut emulator = Emulator::new(Size { rows, columns });
    emulator.feed(output.as_bytes());
    emulator
}
