//! The bars and signs that a picture is made of.

use crate::State;

/// All that a picture can show: four bars, and five signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Running,
    Waiting,
    Due,
    Unpolled,
    Print,
    Deadline,
    Dropped,
    Unfinished,
    /// A line through all the lanes.
    Signal,
}

impl Shape {
    pub fn is_bar(self) -> bool {
        self < Self::Print
    }

    /// Its class in the style sheets.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// For the legend.
    pub fn meaning(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Running => ("running", "running"),
            Self::Waiting => ("waiting", "waiting"),
            Self::Due => ("due", "due, not run"),
            Self::Unpolled => ("unpolled", "not polled"),
            Self::Print => ("print", "prints"),
            Self::Deadline => ("deadline", "timer expires"),
            Self::Dropped => ("dropped", "cut short"),
            Self::Unfinished => ("unfinished", "unfinished"),
            Self::Signal => ("signal", "SIGTERM"),
        }
    }
}

impl From<State> for Shape {
    fn from(state: State) -> Self {
        match state {
            State::Unpolled => Self::Unpolled,
            State::Waiting => Self::Waiting,
            State::Due => Self::Due,
            State::Running => Self::Running,
        }
    }
}
