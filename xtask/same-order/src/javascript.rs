//! Writes a program as JavaScript. `oracle.mjs` defines the helpers that it calls.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use crate::program::{
    Await, BLOCK, Block, Callback, Combinator, Ending, Expr, Handler, LAST_EMIT_LINE, Program, Step,
};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for round in &self.overdue {
            for (delay, callback) in round {
                writeln!(f, "{}", Step::Timeout(*delay, callback.clone()))?;
            }
            writeln!(f, "block({});", millis(BLOCK))?;
        }
        write!(f, "{}", statements(&self.main, "0"))
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Step::CountTurns { label, turns } => write!(f, "countTurns({label}, {turns});"),
            Step::Microtask(callback) => write!(f, "queueMicrotask({callback});"),
            Step::Timeout(delay, callback) => {
                write!(f, "timers.push(setTimeout({callback}, {}));", millis(*delay))
            }
            Step::Overdue(delay, callback) => {
                write!(f, "{}\nblock({});", Step::Timeout(*delay, callback.clone()), millis(BLOCK))
            }
            Step::Interval { ticks, block } => {
                write!(f, "timers.push(repeat({ticks}, {}));", function(block))
            }
            Step::Clear(index) => write!(f, "clearTimeout(pick(timers, {index}));"),
            Step::Listen { once, event, block } => {
                let method = if *once { "once" } else { "on" };
                write!(f, "listen('{method}', '{event:?}', {});", function(block))
            }
            Step::Off(index) => write!(f, "pick(removers, {index})?.();"),
            Step::Emit(event, value) => write!(
                f,
                "if (lines.length < {LAST_EMIT_LINE}) log('emit', emitter.emit('{event:?}', {value}));"
            ),
            Step::Keep(expr) => write!(f, "promises.push({expr});"),
            Step::LogState(index) => write!(f, "log('state', state(kept({index})));"),
            Step::Settle(index, ending) => write!(f, "pick(resolvers, {index})?.{};", call(ending)),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Expr::Resolve(value) => write!(f, "Promise.resolve({value})"),
            Expr::Reject(reason) => write!(f, "Promise.reject({reason})"),
            Expr::Kept(index) => write!(f, "kept({index})"),
            Expr::New(block) => {
                let body =
                    format!("resolvers.push({{ resolve, reject }});\n{}", statements(block, "0"));
                write!(f, "new Promise((resolve, reject) => {})", braces(&body))
            }
            Expr::Later(ending) => {
                write!(f, "new Promise((resolve, reject) => setTimeout(() => {}, 1))", call(ending))
            }
            Expr::Then(source, handler) => write!(f, "{source}.then({handler})"),
            Expr::Catch(source, handler) => write!(f, "{source}.catch({handler})"),
            Expr::ThenOrElse(source, ok, err) => write!(f, "{source}.then({ok}, {err})"),
            Expr::Finally(source, handler) => write!(f, "{source}.finally({handler})"),
            Expr::Combine { label, combinator, inputs } => {
                let name = match combinator {
                    Combinator::All => "all",
                    Combinator::AllSettled => "allSettled",
                    Combinator::Race => "race",
                    Combinator::Any => "any",
                };
                let inputs: Vec<_> = inputs.iter().map(Expr::to_string).collect();
                write!(f, "report({label}, Promise.{name}([{}]))", inputs.join(", "))
            }
            Expr::Async(waits, ending) => write!(f, "{}", async_call(waits, ending)),
            // `Promise.all` would take turns of its own, which `zip` does not.
            Expr::Zip { before, workers } => {
                let [a, b] =
                    workers.each_ref().map(|w| async_call(w, "if (--left === 0) done(0);"));
                let body = async_call(before, format!("let left = 2;\n{a};\n{b};"));
                write!(f, "new Promise((done) => {body})")
            }
        }
    }
}

impl Display for Await {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let wait = format!("x = await {};", self.promise);
        if self.caught {
            writeln!(f, "try {} catch (reason) {{ x = reason; }}", braces(&wait))?;
        } else {
            writeln!(f, "{wait}")?;
        }
        write!(f, "{}", statements(&self.block, "x"))
    }
}

impl Display for Callback {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut body = statements(&self.block, "0");
        if self.throws {
            body += &format!("\n{}", Ending::Throw(self.block.label));
        }
        write!(f, "() => {}", braces(&body))
    }
}

impl Display for Handler {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let body = format!("{}\n{}", statements(&self.block, "x"), self.ending);
        write!(f, "(x = 0) => {}", braces(&body))
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Value(value) => write!(f, "return {value};"),
            Ending::Throw(reason) => write!(f, "throw {reason};"),
            Ending::Adopt(expr) => write!(f, "return {expr};"),
        }
    }
}

/// An ending as a call to an executor's `resolve` or `reject`.
fn call(ending: &Ending) -> String {
    match ending {
        Ending::Value(value) => format!("resolve({value})"),
        Ending::Throw(reason) => format!("reject({reason})"),
        Ending::Adopt(expr) => format!("resolve({expr})"),
    }
}

fn async_call(waits: &[Await], end: impl Display) -> String {
    let waits: String = waits.iter().map(|wait| format!("{wait}\n")).collect();
    format!("(async () => {})()", braces(&format!("let x;\n{waits}{end}")))
}

fn function(block: &Block) -> String {
    format!("(x) => {}", braces(&statements(block, "x")))
}

fn statements(block: &Block, argument: &str) -> String {
    let steps: String = block.steps.iter().map(|step| format!("\n{step}")).collect();
    format!("log({}, {argument});{steps}", block.label)
}

fn braces(body: &str) -> String {
    format!("{{\n  {}\n}}", body.replace('\n', "\n  "))
}

fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
