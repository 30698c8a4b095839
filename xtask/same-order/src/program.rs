//! What a random program is made of. `javascript` writes one out, and `interpret` runs it here.
//!
//! Values and reasons are numbers. An index picks among the timers, listeners, promises or
//! resolvers made so far, wrapping around.

use std::rc::Rc;
use std::time::Duration;

/// How long the main code blocks after each round of overdue timers. It is their longest delay,
/// and a margin for Node's clock, which counts whole milliseconds.
pub const BLOCK: Duration = Duration::from_millis(6);

/// Emits stop once the log is this long, or a listener that emits would never end.
pub const LAST_EMIT_LINE: usize = 80;

/// A program whose order of events does not depend on the clock.
///
/// Timers set in `main` or later all come to 1 ms, so they run in the order set however slow the
/// machine is. Other delays appear only in `overdue`, and are all due before the loop first looks.
/// Or else all of a program's timers are [`Step::Overdue`].
#[derive(Clone, Debug)]
pub struct Program {
    /// Rounds of timers of 2 to 4 ms, shortest first. Each round ends by blocking for [`BLOCK`].
    pub overdue: Vec<Vec<(Duration, Callback)>>,
    pub main: Block,
}

/// Logs its label and its argument, then takes its steps.
#[derive(Clone, Debug)]
pub struct Block {
    pub label: u32,
    pub steps: Rc<[Step]>,
}

/// A block that the loop calls directly, so that a throw from it ends the program.
#[derive(Clone, Debug)]
pub struct Callback {
    pub block: Block,
    pub throws: bool,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// Logs once a microtask turn for some turns, which shows how many turns other things take.
    CountTurns {
        label: u32,
        turns: u32,
    },
    Microtask(Callback),
    Timeout(Duration, Callback),
    /// Sets a timer and blocks for [`BLOCK`], so that it is due in the next turn and not in this one.
    Overdue(Duration, Callback),
    Interval {
        ticks: u32,
        block: Block,
    },
    Clear(usize),
    Listen {
        once: bool,
        event: Event,
        block: Block,
    },
    Off(usize),
    Emit(Event, u32),
    /// Evaluates a promise and keeps it for [`Expr::Kept`].
    Keep(Expr),
    LogState(usize),
    /// Calls the resolver of an earlier [`Expr::New`].
    Settle(usize, Ending),
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    A,
    B,
}

/// An expression that gives a promise.
#[derive(Clone, Debug)]
pub enum Expr {
    Resolve(u32),
    Reject(u32),
    Kept(usize),
    /// `new Promise`, whose executor keeps its resolver and runs the block.
    New(Block),
    /// `new Promise`, settled by a timer.
    Later(Ending),
    Then(Rc<Expr>, Handler),
    Catch(Rc<Expr>, Handler),
    ThenOrElse(Rc<Expr>, Handler, Handler),
    Finally(Rc<Expr>, Handler),
    /// A combinator, then a handler that logs its result and turns it back into a number.
    Combine {
        label: u32,
        combinator: Combinator,
        inputs: Vec<Expr>,
    },
    /// An async function, called at once.
    Async(Rc<[Await]>, Ending),
    /// Some awaits, then two workers side by side: in Rust, a `zip` inside one block. It is
    /// fulfilled as the last worker ends. Every await is `caught`.
    Zip {
        before: Rc<[Await]>,
        workers: [Rc<[Await]>; 2],
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Combinator {
    All,
    AllSettled,
    Race,
    Any,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub block: Block,
    pub ending: Ending,
}

/// Awaits a promise and passes the value to a block, or the reason too if it is `caught`.
#[derive(Clone, Debug)]
pub struct Await {
    pub promise: Expr,
    pub caught: bool,
    pub block: Block,
}

#[derive(Clone, Debug)]
pub enum Ending {
    Value(u32),
    Throw(u32),
    Adopt(Rc<Expr>),
}
