//! Runs a program on `event-loop`, and logs what `oracle.mjs` logs in Node.

use std::cell::RefCell;
use std::fmt::{Debug, Display};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use event_loop::{
    EventEmitter, ListenerId, Promise, Resolution, Resolver, TimerId, clear_interval,
    clear_timeout, queue_microtask, set_interval, set_timeout,
};
use futures_lite::future;

use crate::program::{
    Await, BLOCK, Block, Callback, Combinator, Ending, Event, Expr, Handler, LAST_EMIT_LINE,
    Program, Step,
};

const ONE_MS: Duration = Duration::from_millis(1);

/// The program's log. The last line says how it ended.
pub fn run(program: &Program) -> Vec<String> {
    let world = Rc::new(World::default());
    let script = || {
        for round in &program.overdue {
            for (delay, callback) in round {
                world.step(&Step::Timeout(*delay, callback.clone()));
            }
            thread::sleep(BLOCK);
        }
        world.block(&program.main, 0);
    };
    match panic::catch_unwind(AssertUnwindSafe(|| event_loop::run(script))) {
        Ok(Ok(())) => world.log("end", "finished"),
        Ok(Err(rejection)) => world.log("unhandled", rejection.reason),
        Err(payload) => match payload.downcast::<u32>() {
            Ok(thrown) => world.log("threw", thrown),
            Err(_) => world.log("end", "the crate panicked"),
        },
    }
    // Listeners and handlers hold the world that holds them.
    world.listeners.take().into_iter().for_each(|id| world.emitter.off(id));
    drop((world.promises.take(), world.resolvers.take()));
    world.lines.take()
}

#[derive(Default)]
struct World {
    lines: RefCell<Vec<String>>,
    emitter: EventEmitter,
    timers: RefCell<Vec<TimerId>>,
    listeners: RefCell<Vec<ListenerId>>,
    promises: RefCell<Vec<Promise<u32, u32>>>,
    resolvers: RefCell<Vec<Resolver<u32, u32>>>,
}

struct Emitted<const NAME: char>(u32);

impl World {
    fn log(&self, label: impl Display, detail: impl Display) {
        self.lines.borrow_mut().push(format!("{label}: {detail}"));
    }

    fn block(self: &Rc<Self>, block: &Block, argument: u32) {
        self.log(block.label, argument);
        block.steps.iter().for_each(|step| self.step(step));
    }

    fn step(self: &Rc<Self>, step: &Step) {
        match step {
            Step::CountTurns { label, turns } => self.clone().count_turns(*label, *turns),
            Step::Microtask(callback) => queue_microtask(self.callback(callback)),
            Step::Timeout(delay, callback) => {
                self.timers.borrow_mut().push(set_timeout(self.callback(callback), *delay));
            }
            Step::Overdue(delay, callback) => {
                self.step(&Step::Timeout(*delay, callback.clone()));
                thread::sleep(BLOCK);
            }
            Step::Interval { ticks, block } => {
                let (world, block, mut left) = (self.clone(), block.clone(), *ticks);
                let tick = move |id| {
                    left -= 1;
                    if left == 0 {
                        clear_interval(id);
                    }
                    world.block(&block, left);
                };
                self.timers.borrow_mut().push(set_interval(tick, ONE_MS));
            }
            Step::Clear(index) => pick(&self.timers, *index).into_iter().for_each(clear_timeout),
            Step::Listen { once, event: Event::A, block } => self.listen::<'A'>(*once, block),
            Step::Listen { once, event: Event::B, block } => self.listen::<'B'>(*once, block),
            Step::Off(index) => {
                pick(&self.listeners, *index).into_iter().for_each(|id| self.emitter.off(id));
            }
            Step::Emit(..) if self.lines.borrow().len() >= LAST_EMIT_LINE => {}
            Step::Emit(Event::A, value) => {
                self.log("emit", self.emitter.emit(Emitted::<'A'>(*value)))
            }
            Step::Emit(Event::B, value) => {
                self.log("emit", self.emitter.emit(Emitted::<'B'>(*value)))
            }
            Step::Keep(expr) => {
                let promise = self.promise(expr);
                self.promises.borrow_mut().push(promise);
            }
            Step::LogState(index) => {
                self.log("state", format!("{:?}", self.promise(&Expr::Kept(*index)).state()));
            }
            Step::Settle(index, ending) => {
                if let Some(resolver) = pick(&self.resolvers, *index) {
                    self.settle(&resolver, ending);
                }
            }
        }
    }

    fn promise(self: &Rc<Self>, expr: &Expr) -> Promise<u32, u32> {
        match expr {
            Expr::Resolve(value) => Promise::resolve(*value),
            Expr::Reject(reason) => Promise::reject(*reason),
            Expr::Kept(index) => {
                pick(&self.promises, *index).unwrap_or_else(|| Promise::resolve(0))
            }
            Expr::New(block) => Promise::new(|resolver| {
                self.resolvers.borrow_mut().push(resolver);
                self.block(block, 0);
            }),
            Expr::Later(ending) => Promise::new(|resolver| {
                let (world, ending) = (self.clone(), ending.clone());
                set_timeout(move || world.settle(&resolver, &ending), ONE_MS);
            }),
            Expr::Then(source, handler) => self.promise(source).then(self.handler(handler)),
            Expr::Catch(source, handler) => self.promise(source).catch(self.handler(handler)),
            Expr::ThenOrElse(source, ok, err) => {
                self.promise(source).then_or_else(self.handler(ok), self.handler(err))
            }
            Expr::Finally(source, handler) => {
                let handler = self.handler(handler);
                self.promise(source).finally(|| handler(0))
            }
            Expr::Combine { label, combinator, inputs } => {
                let inputs: Vec<_> = inputs.iter().map(|input| self.promise(input)).collect();
                match combinator {
                    Combinator::All => self.report(*label, Promise::all(inputs)),
                    Combinator::AllSettled => self.report(*label, Promise::all_settled(inputs)),
                    Combinator::Race => self.report(*label, Promise::race(inputs)),
                    Combinator::Any => self.report(*label, Promise::any(inputs)),
                }
            }
            Expr::Async(waits, ending) => {
                Promise::spawn(self.clone().async_function(waits.clone(), ending.clone()))
            }
            Expr::Zip { before, workers } => {
                let run = |waits: &Rc<[Await]>| {
                    self.clone().async_function(waits.clone(), Ending::Value(0))
                };
                let (before, [a, b]) = (run(before), workers.each_ref().map(run));
                Promise::spawn(async move {
                    before.await;
                    future::zip(a, b).await.0
                })
            }
        }
    }

    async fn async_function(
        self: Rc<Self>,
        waits: Rc<[Await]>,
        ending: Ending,
    ) -> Resolution<u32, u32> {
        for wait in waits.iter() {
            match self.promise(&wait.promise).await {
                Err(reason) if !wait.caught => return Resolution::Settle(Err(reason)),
                Ok(outcome) | Err(outcome) => self.block(&wait.block, outcome),
            }
        }
        self.ending(&ending)
    }

    fn ending(self: &Rc<Self>, ending: &Ending) -> Resolution<u32, u32> {
        match ending {
            Ending::Value(value) => Resolution::Settle(Ok(*value)),
            Ending::Throw(reason) => Resolution::Settle(Err(*reason)),
            Ending::Adopt(expr) => Resolution::Adopt(self.promise(expr)),
        }
    }

    fn settle(self: &Rc<Self>, resolver: &Resolver<u32, u32>, ending: &Ending) {
        match self.ending(ending) {
            Resolution::Settle(result) => resolver.settle(result),
            Resolution::Adopt(other) => resolver.adopt(other),
        }
    }

    fn callback(self: &Rc<Self>, callback: &Callback) -> impl FnOnce() + use<> {
        let (world, Callback { block, throws }) = (self.clone(), callback.clone());
        move || {
            world.block(&block, 0);
            if throws {
                // Unlike `panic!`, this prints nothing.
                panic::resume_unwind(Box::new(block.label));
            }
        }
    }

    fn handler(
        self: &Rc<Self>,
        handler: &Handler,
    ) -> impl FnOnce(u32) -> Resolution<u32, u32> + use<> {
        let (world, handler) = (self.clone(), handler.clone());
        move |argument| {
            world.block(&handler.block, argument);
            world.ending(&handler.ending)
        }
    }

    fn listen<const NAME: char>(self: &Rc<Self>, once: bool, block: &Block) {
        let (world, block) = (self.clone(), block.clone());
        let listener = move |event: &Emitted<NAME>| world.block(&block, event.0);
        let id = if once { self.emitter.once(listener) } else { self.emitter.on(listener) };
        self.listeners.borrow_mut().push(id);
    }

    fn count_turns(self: Rc<Self>, label: u32, left: u32) {
        if left > 0 {
            queue_microtask(move || {
                self.log(label, left);
                self.count_turns(label, left - 1);
            });
        }
    }

    fn report<T: Clone + Debug, E: Clone + Debug>(
        self: &Rc<Self>,
        label: u32,
        combined: Promise<T, E>,
    ) -> Promise<u32, u32> {
        let (on_value, on_reason) = (self.clone(), self.clone());
        combined.then_or_else(
            move |value| {
                on_value.log(label, format!("fulfilled {value:?}"));
                Ok(label)
            },
            move |reason| {
                on_reason.log(label, format!("rejected {reason:?}"));
                Err(label)
            },
        )
    }
}

fn pick<T: Clone>(items: &RefCell<Vec<T>>, index: usize) -> Option<T> {
    let items = items.borrow();
    Some(items[index.checked_rem(items.len())?].clone())
}
