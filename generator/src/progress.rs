//! Says on a terminal what a slow run is busy with. A quick run says nothing.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// How long a run goes before it says something, and between two such lines.
const INTERVAL: Duration = Duration::from_secs(1);

static STAGE: Mutex<&str> = Mutex::new("Working");

/// Runs `work`, and names `stage` if that takes long.
pub fn during<T>(stage: &'static str, work: impl FnOnce() -> T) -> T {
    let enter = |stage| std::mem::replace(&mut *STAGE.lock().unwrap_or_else(PoisonError::into_inner), stage);
    let outer = enter(stage);
    let result = work();
    enter(outer);
    result
}

/// Names the stages of another thread's work, until that thread drops its end of the channel.
pub fn watch(running: &Receiver<()>) {
    let mut shown = "";
    while std::io::stderr().is_terminal() && running.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let stage = *STAGE.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(&mut shown, stage) != stage {
            let _ = writeln!(std::io::stderr(), "{stage}...");
        }
    }
}
