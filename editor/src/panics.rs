//! Keeps a panic, with its backtrace, in the open project's log.

use std::{backtrace::Backtrace, path::PathBuf, sync::Mutex};

use diorama_diagnostics::{Event, Level, Log};

static LOG_FILE: Mutex<Option<PathBuf>> = Mutex::new(None);

pub fn install_hook() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if let Some(file) = LOG_FILE.try_lock().ok().and_then(|file| file.clone()) {
            let message = format!("{panic}\n{}", Backtrace::force_capture());
            Log::open(file).push(Event::new(Level::Error, "editor.panic", message));
        }
        usual(panic);
    }));
}

pub fn log_to(file: Option<PathBuf>) {
    if let Ok(mut current) = LOG_FILE.lock() {
        *current = file;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_any_thread_is_logged_with_its_backtrace() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("log.jsonl");
        install_hook();
        log_to(Some(file.clone()));
        std::thread::spawn(|| panic!("the test's own panic")).join().unwrap_err();
        log_to(None);

        let log = Log::open(file);
        let event = log.events().find(|event| event.message.contains("the test's own panic")).unwrap();
        assert_eq!(event.code, "editor.panic");
        assert!(event.message.contains("a_panic_on_any_thread_is_logged"), "{}", event.message);
    }
}
