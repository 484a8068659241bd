//! Commands in three parts: a start and an ending that have the host, and between them work for any thread.

use serde::Serialize;
use serde_json::Value;

use crate::Result;

/// What a command does with its host once its slow work is over.
pub type Ending<Host, T = Value> = Box<dyn FnOnce(&mut Host) -> Result<T> + Send>;
/// Work that needs nothing of the host.
pub type Work<Host, T = Value> = Box<dyn FnOnce() -> Ending<Host, T> + Send>;

/// How far a command has got when it lets go of its host.
pub enum Started<Host, T = Value> {
    Done(T),
    Slow(Work<Host, T>),
}

impl<Host: 'static, T: 'static> Started<Host, T> {
    pub fn slow<Made: Send + 'static>(
        work: impl FnOnce() -> Made + Send + 'static,
        end: impl FnOnce(&mut Host, Made) -> Result<T> + Send + 'static,
    ) -> Self {
        Started::Slow(Box::new(|| {
            let made = work();
            Box::new(|host| end(host, made))
        }))
    }

    /// Does the rest on this thread.
    pub fn finish(self, host: &mut Host) -> Result<T> {
        match self {
            Started::Done(result) => Ok(result),
            Started::Slow(work) => work()(host),
        }
    }

    pub(crate) fn into_json(self) -> Result<Started<Host>>
    where
        T: Serialize,
    {
        let to_json = |result: T| serde_json::to_value(result).map_err(crate::refuse);
        Ok(match self {
            Started::Done(result) => Started::Done(to_json(result)?),
            Started::Slow(work) => Started::slow(work, move |host, ending| to_json(ending(host)?)),
        })
    }
}
