//! A recorded script does what it does alone. `Script::run` compares the two.

use timeline::{Ending, Timeline};

use crate::Script;

const WORK: &str = "setTimeout(async () => { await null; console.log('done'); }, 1);";

#[test]
#[ignore = "needs Node"]
fn a_script_may_freeze_or_replace_what_the_recorder_would_use() {
    for change in [
        "Object.freeze(Error); Object.freeze(Promise.prototype);",
        "Error.prepareStackTrace = () => { throw 1; }; Error.stackTraceLimit = 0;",
        "Error.captureStackTrace = JSON.stringify = Array.prototype.findIndex = globalThis.WeakRef = null;",
        "Object.prototype.toJSON = () => 1;",
        "performance.now = process.hrtime = () => { throw 1; };",
    ] {
        let timeline = Script::common_js(&format!("{change}\n{WORK}")).run();
        assert!(timeline.lines[0].source.is_some(), "{change}");
    }
    let options = ["--frozen-intrinsics", "--no-warnings"].map(String::from);
    assert!(Script::module(WORK).run_with(&options).lines[0].source.is_some());
}

#[test]
#[ignore = "needs Node"]
fn a_script_finds_nothing_of_its_own_changed() {
    let text = "/(a)/.test('a'); setTimeout(() => {}); Promise.resolve().then(() => {});
        console.log(RegExp.$1, Error.stackTraceLimit, typeof Error.prepareStackTrace);
        console.log(Promise.resolve(1), process.execArgv, process.env.TIMING_TRACE, Object.keys(globalThis));
        console.log(process.getActiveResourcesInfo().filter((type) => type !== 'PipeWrap'));
        process.on('worker', () => console.log('a worker'));
        try { process.stdout.write(5); } catch (error) { console.log(error.code); }
        const store = new (require('node:async_hooks').AsyncLocalStorage)();
        store.run('kept', async () => { for (let n = 0; n < 9000; n++) await n; console.log(store.getStore()); });";
    assert_eq!(Script::common_js(text).run().ending, Ending::Exited);
}

#[test]
#[ignore = "needs Node"]
fn a_builtin_that_is_interrupted_gives_the_same_result() {
    let script = Script::common_js("").with("builtins.cjs", include_str!("builtins.cjs"));
    let script = Script { name: "builtins.cjs", ..script };
    let with_regexes = ["replace with groups", "replace with a function", "match", "split"];
    for builtin in
        [&with_regexes[..], &["sort", "JSON", "Intl", "URL", "clocks", "BigInt"]].concat()
    {
        let outcome = script.recorded(&[]).args([builtin]).run().checked().unwrap();
        assert_eq!(outcome.lines, ["0 wrong"], "{builtin}");
        assert!(outcome.trace.contains("\"stall\""), "{builtin} was never interrupted");
        assert_eq!(Timeline::of(&outcome).unwrap().ending, Ending::Exited);
    }
}

#[test]
#[ignore = "needs Node"]
fn learning_how_a_promise_settled_changes_nothing() {
    Script::common_js(
        "process.on('unhandledRejection', (why) => console.log('unhandled', why));
        process.on('rejectionHandled', () => console.log('handled late'));
        Promise.reject('a').then(() => {}); Promise.reject('b').catch(() => {});
        const late = Promise.reject('c'); setTimeout(() => late.catch(() => {}), 20);
        class Counted extends Promise { constructor(run) { super(run); console.log('made'); } }
        Counted.resolve().catch(() => {});",
    )
    .run();
}

#[test]
#[ignore = "needs Node"]
fn a_module_that_throws_does_not_end_the_recording() {
    assert_eq!(Script::module("console.log(1); throw 2;").run().ending, Ending::Exited);
}

#[test]
#[ignore = "needs Node"]
fn a_stack_overflow_that_is_caught_ends_no_more_than_the_recording() {
    for recursion in [
        "function down() { Promise.resolve(); down(); }",
        "function down() { Promise.resolve().then(() => {}); down(); }",
        "function down() { process.nextTick(() => {}); down(); }",
        "function down() { try { down(); } catch { new Promise(() => {}); } throw new RangeError(); }",
        "function down() { try { down(); } catch { clearTimeout(setTimeout(down)); } throw new RangeError(); }",
    ] {
        let text = format!(
            "{recursion} try {{ down(); }} catch (error) {{ console.log(error.name); }} {WORK}"
        );
        // A small stack overflows before the budget for detail is spent.
        for size in ["--stack-size=200", "--stack-size=900"] {
            // Node 26 reports some overflows by itself, a different number each time.
            let outcome = Script::common_js(&text).recorded(&[size.into()]).run();
            assert_eq!(outcome.checked().unwrap().lines, ["RangeError", "done"], "{text}");
        }
    }
}

#[test]
#[ignore = "needs Node"]
fn a_fault_in_the_recorder_ends_the_trace_and_says_so() {
    // The recorder asks each timer whether it keeps Node alive.
    let text =
        format!("setTimeout(() => {{}}, 300).hasRef = () => {{ throw new Error('no'); }}; {WORK}");
    let timeline = Script::common_js(&text).run();
    assert!(matches!(&timeline.ending, Ending::Lost(why) if why.contains("Error: no")));
    assert!(timeline.findings().is_empty());
}

#[test]
#[ignore = "needs Node"]
fn an_exit_in_the_middle_of_a_hold_prints_nothing_more() {
    Script::common_js("busy(700); process.exit(3);").run();
}
