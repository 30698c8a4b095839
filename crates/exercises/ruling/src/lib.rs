//! What a judge and `cargo xtask exercise` say to each other, as JSON.
//!
//! It is a crate of its own so that the command need not link the judges, and their two runtimes.

use serde::{Deserialize, Serialize};

/// The option that names a file for the [`Ruling`], so that nothing an answer prints is taken for one.
pub const OPTION: &str = "--verdict";
/// The environment variable that holds a [`Replay`].
pub const REPLAY_VARIABLE: &str = "EXERCISE_REPLAY";
/// The status that says that the machine failed, and not the answer: `EX_TEMPFAIL` of `sysexits.h`.
pub const NO_VERDICT: i32 = 75;

/// A verdict as data.
#[derive(Deserialize, Serialize)]
pub struct Ruling {
    /// Whose judge gave it.
    pub exercise: String,
    /// Whether the answer is right.
    pub passed: bool,
    /// What the judge saw, in words.
    pub saw: String,
    /// The run that failed, or else the first.
    pub replay: Replay,
}

/// Which run to do again, alone.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Replay {
    /// The case, counted from 0.
    pub case: usize,
    /// How many ticks other threads got before each move of the clock.
    pub patience: u32,
    /// The run had to be stopped.
    pub endless: bool,
}

impl Ruling {
    /// Shows it, when no command is there to do so.
    pub fn print(&self) {
        let word = if self.passed { "passes" } else { "fails" };
        println!("{} {word}: {}", self.exercise, self.saw);
    }

    /// The exit status that goes with it.
    pub fn status(&self) -> i32 {
        i32::from(!self.passed)
    }
}
