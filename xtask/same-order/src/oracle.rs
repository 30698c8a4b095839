//! A Node process that runs programs for us.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use runner::program::Running;

use crate::program::Program;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/oracle.mjs");

pub struct Oracle {
    _node: Running,
    programs: ChildStdin,
    logs: BufReader<ChildStdout>,
}

impl Oracle {
    pub fn start() -> Result<Self> {
        let mut command = Command::new("node");
        command
            // The programs pass too long a delay and add many listeners on purpose.
            .arg("--no-warnings")
            // V8 can walk a cycle of promises for ever to collect the stack of an `AggregateError`.
            .arg("--no-async-stack-traces")
            .arg(SCRIPT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut node = Running::start(&mut command)
            .context("cannot start `node`: this check needs Node 20 or later on the PATH")?;
        let programs = node.stdin.take().expect("stdin is piped");
        let logs = BufReader::new(node.stdout.take().expect("stdout is piped"));
        Ok(Oracle { _node: node, programs, logs })
    }

    /// The program's log. The last line says how it ended.
    pub fn run(&mut self, program: &Program) -> Result<Vec<String>> {
        let request = serde_json::to_string(&program.to_string())? + "\n";
        self.programs.write_all(request.as_bytes()).context("cannot send a program to `node`")?;
        let mut reply = String::new();
        ensure!(
            self.logs.read_line(&mut reply)? > 0,
            "`node` ended without an answer to:\n\n{program}"
        );
        serde_json::from_str(&reply).with_context(|| format!("`node` answered {reply:?}"))
    }
}
