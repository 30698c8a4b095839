//! Runs several programs at once, and hands on their lines in order.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::program::{Outcome, Program};

/// News of the program whose turn it is.
pub enum News<'a> {
    /// Its turn has come.
    Turn,
    /// It printed this line, now or before its turn.
    Line(&'a str),
    /// It has been silent for a tenth of a second.
    Quiet,
    /// It has ended.
    Ended(&'a Outcome),
}

/// Runs all the programs at once, and returns their outcomes in the order given.
pub fn run(programs: Vec<Program>) -> Vec<Outcome> {
    stream(programs, |_, _| ())
}

/// Like [`run`], and tells `on_news` of each program in turn, by its index.
pub fn stream(programs: Vec<Program>, mut on_news: impl FnMut(usize, News)) -> Vec<Outcome> {
    // A channel for each program holds its lines back until its turn.
    let start = |program: Program| {
        let (sender, lines) = mpsc::channel();
        (lines, thread::spawn(move || program.stream(|line| _ = sender.send(line.to_owned()))))
    };
    let running: Vec<_> = programs.into_iter().map(start).collect();

    let mut outcomes = Vec::new();
    for (index, (lines, thread)) in running.into_iter().enumerate() {
        on_news(index, News::Turn);
        loop {
            match lines.recv_timeout(Duration::from_millis(100)) {
                Ok(line) => on_news(index, News::Line(&line)),
                Err(RecvTimeoutError::Timeout) => on_news(index, News::Quiet),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        let outcome = thread.join().expect("watching a program does not panic");
        on_news(index, News::Ended(&outcome));
        outcomes.push(outcome);
    }
    outcomes
}
