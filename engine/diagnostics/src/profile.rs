//! Where a thread's time goes. While nothing records, a scope costs one read of a flag.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

/// All the times that one scope was entered from the same place.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// The names of the scopes around it, and then its own.
    pub path: Vec<&'static str>,
    pub time: Duration,
}

#[derive(Default)]
struct Recording {
    open: Vec<&'static str>,
    spans: Vec<Span>,
}

thread_local! {
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

/// Runs `work` as a part of what is being recorded on this thread.
pub fn scope<T>(name: &'static str, work: impl FnOnce() -> T) -> T {
    let entered = RECORDING.with_borrow_mut(|recording| {
        let Recording { open, spans } = recording.as_mut()?;
        open.push(name);
        let index = spans.iter().position(|span| span.path == *open).unwrap_or_else(|| {
            spans.push(Span { path: open.clone(), time: Duration::ZERO });
            spans.len() - 1
        });
        Some((index, Instant::now()))
    });
    let result = work();
    if let Some((index, start)) = entered {
        RECORDING.with_borrow_mut(|recording| {
            recording.iter_mut().for_each(|it| it.spans[index].time += start.elapsed());
            recording.as_mut().and_then(|it| it.open.pop())
        });
    }
    result
}

/// Runs `work`, and gives the scopes in it in the order that they were first entered.
pub fn record<T>(work: impl FnOnce() -> T) -> (T, Vec<Span>) {
    /// Also ends the recording if `work` panics.
    struct Restore(Option<Recording>);
    impl Drop for Restore {
        fn drop(&mut self) {
            RECORDING.set(self.0.take());
        }
    }
    let _outer = Restore(RECORDING.replace(Some(Recording::default())));
    let result = work();
    (result, RECORDING.take().unwrap_or_default().spans)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scopes_nest_and_repeats_add_up_only_while_recording() {
        scope("before", || ());
        let (answer, spans) = record(|| {
            (0..3).for_each(|_| scope("step", || scope("physics", || ())));
            scope("physics", || 42)
        });
        assert_eq!(answer, 42);
        let paths: Vec<_> = spans.iter().map(|span| span.path.join("/")).collect();
        assert_eq!(paths, ["step", "step/physics", "physics"]);
        assert!(spans[0].time >= spans[1].time);
    }
}
