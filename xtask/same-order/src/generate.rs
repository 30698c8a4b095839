//! Random programs. proptest shrinks a failing one towards the first choice of each list.

use std::rc::Rc;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::program::{
    Await, Block, Callback, Combinator, Ending, Event, Expr, Handler, Program, Step,
};

/// How deep callbacks and promises nest.
const DEPTH: usize = 3;

/// How often each kind of step comes up. Some rules only show where steps of one kind crowd
/// together, so each program leans towards one kind, or towards none.
#[derive(Clone, Copy)]
struct Mix {
    timers: u32,
    events: u32,
    promises: u32,
}

pub fn programs() -> impl Strategy<Value = Program> {
    prop_oneof![
        4 => programs_of(Mix { timers: 1, events: 1, promises: 1 }),
        2 => programs_of(Mix { timers: 6, events: 1, promises: 1 }),
        4 => programs_of(Mix { timers: 1, events: 30, promises: 1 }),
        6 => programs_of(Mix { timers: 1, events: 1, promises: 8 }),
        1 => programs_of_overdue_timers(),
    ]
}

/// Timers that set timers of two delays, and clear them at once or in a microtask.
fn programs_of_overdue_timers() -> impl Strategy<Value = Program> {
    fn callback(steps: impl Strategy<Value = Vec<Step>>) -> impl Strategy<Value = Callback> {
        let block =
            (label(), steps).prop_map(|(label, steps)| Block { label, steps: steps.into() });
        block.prop_map(|block| Callback { block, throws: false })
    }
    fn timer(steps: impl Strategy<Value = Vec<Step>>) -> impl Strategy<Value = Step> {
        let delay = (2..=3u64).prop_map(Duration::from_millis);
        (delay, callback(steps)).prop_map(|(delay, callback)| Step::Overdue(delay, callback))
    }
    let clear = || (0..4usize).prop_map(Step::Clear);
    let step = prop_oneof![
        8 => timer(Just(Vec::new())),
        3 => callback(vec(clear(), 1)).prop_map(Step::Microtask),
        1 => clear(),
    ];
    callback(vec(timer(vec(step, 0..8)), 1..3))
        .prop_map(|main| Program { overdue: Vec::new(), main: main.block })
}

fn programs_of(mix: Mix) -> impl Strategy<Value = Program> {
    let empty = label().prop_map(|label| Block { label, steps: Rc::new([]) }).boxed();
    let (mut block, mut expr) = (empty, simple_exprs().boxed());
    for _ in 1..DEPTH {
        expr = exprs(&block, &expr);
        block = blocks(mix, &block, &expr, 0..3);
    }
    let delay = (2..=4u64).prop_map(Duration::from_millis);
    // Shortest first: a shorter delay set after a longer one would race it.
    let round = vec((delay, callbacks(&block)), 1..4).prop_map(|mut timers| {
        timers.sort_by_key(|(delay, _)| *delay);
        timers
    });
    let overdue = prop_oneof![4 => Just(Vec::new()), 1 => vec(round, 1..3)];
    let main = blocks(mix, &block, &exprs(&block, &expr), 1..12);
    (overdue, main).prop_map(|(overdue, main)| Program { overdue, main })
}

fn blocks(
    Mix { timers, events, promises }: Mix,
    block: &BoxedStrategy<Block>,
    expr: &BoxedStrategy<Expr>,
    length: std::ops::Range<usize>,
) -> BoxedStrategy<Block> {
    // Node makes 1 ms of each of these.
    let delay = select([1_000, 0, 500, 1_000 << 31].map(Duration::from_micros).to_vec());
    let event = prop_oneof![7 => Just(Event::A), 1 => Just(Event::B)];
    // Most chains end in a `catch`, or most programs would end at their first rejection.
    let caught =
        (expr.clone(), label()).prop_map(|(expr, label)| Expr::Catch(expr.into(), logger(label)));
    let step = prop_oneof![
        4 * promises => (label(), 1..10u32).prop_map(|(label, turns)| Step::CountTurns { label, turns }),
        2 * timers => callbacks(block).prop_map(Step::Microtask),
        3 * timers => (delay, callbacks(block)).prop_map(|(delay, callback)| Step::Timeout(delay, callback)),
        timers => (1..4u32, block.clone()).prop_map(|(ticks, block)| Step::Interval { ticks, block }),
        2 * timers => index().prop_map(Step::Clear),
        4 * events => (any::<bool>(), event.clone(), block.clone())
            .prop_map(|(once, event, block)| Step::Listen { once, event, block }),
        2 * events => index().prop_map(Step::Off),
        3 * events => (event, value()).prop_map(|(event, value)| Step::Emit(event, value)),
        promises => index().prop_map(Step::LogState),
        2 * promises => (index(), endings(expr)).prop_map(|(index, ending)| Step::Settle(index, ending)),
        2 * promises => expr.clone().prop_map(Step::Keep),
        6 * promises => caught.prop_map(Step::Keep),
    ];
    let block = |(label, steps): (u32, Vec<Step>)| Block { label, steps: steps.into() };
    (label(), vec(step, length)).prop_map(block).boxed()
}

fn simple_exprs() -> impl Strategy<Value = Expr> {
    prop_oneof![
        4 => value().prop_map(Expr::Resolve),
        1 => value().prop_map(Expr::Reject),
        2 => index().prop_map(Expr::Kept),
    ]
}

fn exprs(block: &BoxedStrategy<Block>, expr: &BoxedStrategy<Expr>) -> BoxedStrategy<Expr> {
    use Combinator::{All, AllSettled, Any, Race};
    let source = || expr.clone().prop_map(Rc::new);
    let handler =
        || (block.clone(), endings(expr)).prop_map(|(block, ending)| Handler { block, ending });
    let wait = (expr.clone(), any::<bool>(), block.clone())
        .prop_map(|(promise, caught, block)| Await { promise, caught, block });
    let caught = || vec(wait.clone().prop_map(|wait| Await { caught: true, ..wait }), 0..3);
    let zip = [caught(), caught(), caught()].prop_map(|[before, a, b]| Expr::Zip {
        before: before.into(),
        workers: [a.into(), b.into()],
    });
    prop_oneof![
        2 => simple_exprs(),
        1 => block.clone().prop_map(Expr::New),
        1 => endings(expr).prop_map(Expr::Later),
        2 => (source(), handler()).prop_map(|(source, handler)| Expr::Then(source, handler)),
        1 => (source(), handler()).prop_map(|(source, handler)| Expr::Catch(source, handler)),
        1 => (source(), handler(), handler())
            .prop_map(|(source, ok, err)| Expr::ThenOrElse(source, ok, err)),
        1 => (source(), handler()).prop_map(|(source, handler)| Expr::Finally(source, handler)),
        3 => (label(), select(&[All, AllSettled, Race, Any][..]), vec(expr.clone(), 0..4))
            .prop_map(|(label, combinator, inputs)| Expr::Combine { label, combinator, inputs }),
        2 => (vec(wait, 0..3), endings(expr))
            .prop_map(|(waits, ending)| Expr::Async(waits.into(), ending)),
        1 => zip,
    ]
    .boxed()
}

fn endings(expr: &BoxedStrategy<Expr>) -> impl Strategy<Value = Ending> + use<> {
    // A kept promise could be the very one that adopts it, which is a deliberate difference.
    let other = (expr.clone(), label()).prop_map(|(expr, label)| match expr {
        Expr::Kept(_) => Expr::Then(expr.into(), logger(label)),
        _ => expr,
    });
    prop_oneof![
        3 => value().prop_map(Ending::Value),
        1 => value().prop_map(Ending::Throw),
        2 => other.prop_map(|expr| Ending::Adopt(expr.into())),
    ]
}

fn callbacks(block: &BoxedStrategy<Block>) -> impl Strategy<Value = Callback> + use<> {
    (block.clone(), prop::bool::weighted(0.02))
        .prop_map(|(block, throws)| Callback { block, throws })
}

fn logger(label: u32) -> Handler {
    Handler { block: Block { label, steps: Rc::new([]) }, ending: Ending::Value(0) }
}

// Labels and values do not shrink: they would all become the same, and hide a swap.
fn label() -> impl Strategy<Value = u32> {
    (1000..10_000u32).no_shrink()
}

fn value() -> impl Strategy<Value = u32> {
    (1..100u32).no_shrink()
}

fn index() -> impl Strategy<Value = usize> {
    0..6usize
}
