//! What the editor asks of the desktop: its file dialogs, and its programs.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use rfd::{AsyncFileDialog, FileHandle};

use crate::{jobs::Pending, language::tr};

/// A dialog that is open. It gives no paths if it is cancelled.
pub type Picking = Pending<Result<Vec<PathBuf>, String>>;

/// Nobody cancels this fast, and `rfd` reports a missing dialog as a cancelled one.
const TOO_FAST_FOR_A_PERSON: Duration = Duration::from_millis(250);

fn wait<Files: IntoIterator<Item = FileHandle>>(
    egui: &egui::Context,
    dialog: impl Future<Output = Option<Files>> + Send + 'static,
) -> Picking {
    let advice = tr!(
        "No file dialog could be opened. Install zenity or a desktop portal, or drop files on the window."
    );
    Pending::spawn(egui, move || {
        let opened = Instant::now();
        match pollster::block_on(dialog) {
            None if opened.elapsed() < TOO_FAST_FOR_A_PERSON => Err(advice),
            files => Ok(files.into_iter().flatten().map(|file| file.path().to_owned()).collect()),
        }
    })
}

pub fn pick_files(egui: &egui::Context, title: &str, (kind, extensions): (&str, &[&str])) -> Picking {
    wait(egui, AsyncFileDialog::new().set_title(title).add_filter(kind, extensions).pick_files())
}

pub fn pick_file(egui: &egui::Context, title: &str) -> Picking {
    let dialog = AsyncFileDialog::new().set_title(title).pick_file();
    wait(egui, async { dialog.await.map(|file| [file]) })
}

pub fn pick_new_file(egui: &egui::Context, title: &str, name: &str) -> Picking {
    let dialog = AsyncFileDialog::new().set_title(title).set_file_name(name).save_file();
    wait(egui, async { dialog.await.map(|file| [file]) })
}

pub fn pick_folder(egui: &egui::Context, title: &str) -> Picking {
    let dialog = AsyncFileDialog::new().set_title(title).pick_folder();
    wait(egui, async { dialog.await.map(|folder| [folder]) })
}

/// Once the dialog has closed, puts the path that was chosen into a text field, or says why there was no dialog.
pub fn fill_from(picking: &mut Option<Picking>, field: &mut String, problem: &mut Option<String>) {
    match Pending::take(picking) {
        Some(Ok(paths)) => paths.iter().for_each(|path| *field = path.to_string_lossy().into()),
        Some(Err(advice)) => *problem = Some(advice),
        None => {}
    }
}

/// Opens a file or folder with the system's program for it.
pub fn open(path: &Path) -> Result<(), String> {
    open::that_detached(path).map_err(|error| cannot_open(path, &error))
}

/// Starts a program that outlives the editor.
pub fn start(program: &Path) -> Result<(), String> {
    let mut child =
        std::process::Command::new(program).spawn().map_err(|error| cannot_open(program, &error))?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

fn cannot_open(path: &Path, error: &std::io::Error) -> String {
    tr!("Cannot open {path}: {cause}", path = path.display().to_string(), cause = error.to_string())
}

/// Where new projects and exports are offered first.
pub fn documents_folder() -> PathBuf {
    let folders = directories::UserDirs::new();
    folders.map(|folders| folders.document_dir().unwrap_or(folders.home_dir()).to_owned()).unwrap_or_default()
}
