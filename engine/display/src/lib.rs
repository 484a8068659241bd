//! Connects to the desktop's display, or says what is missing and how to get it.

use std::panic;

use winit::{error::EventLoopError, event_loop::EventLoop};

/// Why no window can be opened.
#[derive(Debug, thiserror::Error)]
pub enum DisplayError {
    #[error(
        "There is no display to open a window on ({0}). Run this from a desktop session, where DISPLAY or WAYLAND_DISPLAY is set"
    )]
    NoDisplay(String),
    #[error(
        "A library that windows need could not be loaded ({0}). On Debian and Ubuntu: sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1"
    )]
    MissingLibrary(String),
}

impl From<EventLoopError> for DisplayError {
    fn from(error: EventLoopError) -> Self {
        // winit starts a message with the place in its own source where it arose.
        let message = error.to_string();
        let cause = message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        let cause = cause.map_or(&*message, |(_, cause)| cause).trim_end_matches('.').to_owned();
        if cause.contains("librar") { Self::MissingLibrary(cause) } else { Self::NoDisplay(cause) }
    }
}

/// The process's one event loop, carrying user events of type `T`.
pub fn connect<T>() -> Result<EventLoop<T>, DisplayError> {
    // winit loads its keyboard library as it starts, and panics if that is not installed.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(|| EventLoop::with_user_event().build());
    panic::set_hook(usual_hook);
    match started {
        Ok(event_loop) => Ok(event_loop?),
        Err(panic) => {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(DisplayError::MissingLibrary(message.unwrap_or("libxkbcommon").trim_end_matches('.').into()))
        }
    }
}
