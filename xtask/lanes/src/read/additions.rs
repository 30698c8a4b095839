//! Adds to a trace what was done to the program from outside, which it could not write itself.

use std::borrow::Cow;
use std::time::{SystemTime, UNIX_EPOCH};

use runner::program::{End, Outcome};
use traced::trace::{About, Category, Event, NO_TASK};

/// A run's trace as it should be saved: with an entry at its end, if the program was stopped.
pub fn trace_of(outcome: &Outcome) -> Cow<'_, str> {
    let mut trace = Cow::from(&outcome.trace);
    if !matches!(outcome.end, End::Exited(_)) {
        // A Node that hangs cannot write that it is still there. A Rust program has a thread for that.
        let ran = outcome.elapsed.as_micros() as u64;
        let startup = About::of(&trace).and_then(|about| about.startup);
        let at = startup.map_or(0, |startup| ran.saturating_sub(startup));
        append(trace.to_mut(), &Event::mark("stopped", Category::Stopped, NO_TASK, at));
    }
    trace
}

/// Notes in the trace of a run that has ended that the program was sent SIGTERM at `sent`.
pub fn note_sigterm(trace: &mut String, sent: SystemTime) {
    let began = About::of(trace).and_then(|about| about.began);
    if let (Some(began), Ok(sent)) = (began, sent.duration_since(UNIX_EPOCH)) {
        let at = (sent.as_micros() as u64).saturating_sub(began);
        append(trace, &Event::mark("SIGTERM", Category::Signal, NO_TASK, at));
    }
}

/// A trace that is cut off is left as it is.
fn append(trace: &mut String, event: &Event) {
    let Some(open) = trace.trim_end().strip_suffix("]}") else { return };
    trace.truncate(open.len());
    let event = serde_json::to_string(event).expect("an event is plain data");
    trace.extend([",\n", &event, "]}"]);
}
