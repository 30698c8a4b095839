//! What the recorder writes of how a script ended.

use serde_json::{Value, json};

use crate::Script;

/// The last `state` of the script's trace.
fn state(script: &Script) -> Value {
    let trace: Value = serde_json::from_str(&script.recorded(&[]).run().trace).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    events.iter().rfind(|event| event["name"] == "state").unwrap()["args"]["node"]["state"].clone()
}

#[test]
#[ignore = "needs Node"]
fn an_exit_has_its_line_and_the_work_on_files_that_it_cut_off() {
    let text = "const fs = require('node:fs');
        fs.writeFile('a', 'text', () => {});
        fs.promises.writeFile('b', 'text');
        fs.createWriteStream('c').end('text');
        EXIT;";
    let soon = state(&Script::common_js(&text.replace("EXIT", "process.exit()")));
    assert_eq!(soon["exit"], json!({ "file": "my script.cjs", "line": 6 }));
    let requests = soon["requests"].as_array().unwrap().iter();
    let mut requests: Vec<_> =
        requests.map(|it| format!("{} {}", it["line"], it["kind"])).collect();
    requests.sort();
    assert_eq!(requests, [r#"3 "file""#, r#"4 "file""#, r#"5 "file""#]);

    let last = "process.on('beforeExit', () => process.exit())";
    assert_eq!(state(&Script::common_js(&text.replace("EXIT", last)))["requests"], json!([]));
    for other_end in ["", "throw new Error()"] {
        assert!(state(&Script::common_js(&text.replace("EXIT", other_end)))["exit"].is_null());
    }
}

#[test]
#[ignore = "needs Node"]
fn a_script_did_not_load_only_if_the_loader_threw() {
    for (script, error) in [
        (Script::common_js("let a = {;"), json!("SyntaxError")),
        (Script::module("let a = {;"), json!("SyntaxError")),
        (Script::module("import { none } from 'node:fs';"), json!("SyntaxError")),
        (Script::module("import 'none';"), json!("Error")),
        (Script::common_js("require('none');"), json!("Error")),
        (Script::common_js("JSON.parse('{');"), Value::Null),
        (Script::module("JSON.parse('{');"), Value::Null),
        (Script::common_js("setTimeout(() => require('none'));"), Value::Null),
        (
            Script::common_js("process.on('uncaughtException', () => {}); require('none');"),
            Value::Null,
        ),
    ] {
        assert_eq!(state(&script)["unloaded"], error, "{}", script.text);
    }
}

#[test]
#[ignore = "needs Node"]
fn the_children_that_are_nodes_are_counted() {
    let script = Script::common_js(
        "const { exec, fork, spawn } = require('node:child_process');
        fork('empty.cjs'); spawn('node', ['empty.cjs']);
        exec('echo'); spawn('no such program').on('error', () => {});",
    );
    assert_eq!(state(&script.with("empty.cjs", ""))["childNodes"], 2);
}

#[test]
#[ignore = "needs Node"]
fn a_child_is_unread_when_its_pipe_is_full_and_nobody_listens() {
    let text = "const much = 'console.log(`.`.repeat(5e6)); process.stdin.resume()';
        const { stdout } = require('node:child_process').spawn(process.execPath, ['-e', much]);
        READ;
        setInterval(() => (stdout.bytesRead >= stdout.readableHighWaterMark) && process.exit(), 10);";
    for (read, is_unread) in [("", true), ("stdout.resume()", false)] {
        let state = state(&Script::common_js(&text.replace("READ", read)));
        let child = state["alive"].as_array().unwrap().iter().find(|it| it["kind"] == "child");
        assert_eq!(child.unwrap()["unread"], is_unread);
    }
}

#[test]
#[ignore = "needs Node"]
fn a_child_that_has_ended_is_not_alive() {
    let script = Script::common_js(
        "require('node:child_process')
            .spawn(process.execPath, ['-e', ''], { stdio: 'ignore' })
            .on('exit', () => process.exit());",
    );
    assert_eq!(state(&script)["alive"], json!([]));
}
