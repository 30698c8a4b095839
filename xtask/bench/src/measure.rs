//! Runs a child process, and returns its wall time, CPU time and peak memory.

use std::env;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use runner::program::Program;
use runner::terminal::line;
use serde::{Deserialize, Serialize};
use wait4::Wait4;

#[derive(Deserialize, Serialize)]
pub struct Measurement {
    pub wall: Duration,
    /// Until the first line of standard output.
    pub first_line: Duration,
    /// User and system time, over all threads.
    pub cpu: Duration,
    /// The peak of resident memory.
    pub peak_bytes: u64,
    pub stdout: String,
}

/// Runs `command` with its arguments, environment and directory. It must succeed.
///
/// On Linux a child's peak memory starts at its parent's. So a fresh copy of this program, which
/// is small however much we have grown, is the one that [`launch`]es it.
pub fn measure(command: &Command) -> Result<Measurement> {
    let mut launcher = Command::new(env::current_exe()?);
    launcher.args(["launch", "--"]).arg(command.get_program());
    Ok(serde_json::from_str(&stdout_of(&mut copy(command, launcher))?)?)
}

/// The launcher's side of [`measure`]: prints a [`Measurement`] as JSON.
pub fn launch(words: &[OsString]) -> Result<()> {
    let (program, arguments) = words.split_first().context("no command to launch")?;
    let start = Instant::now();
    let mut child = Command::new(program)
        .args(arguments)
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {program:?}"))?;
    let mut pipe = BufReader::new(child.stdout.take().expect("stdout is piped"));
    let mut stdout = String::new();
    pipe.read_line(&mut stdout)?;
    let first_line = start.elapsed();
    pipe.read_to_string(&mut stdout)?;
    let used = child.wait4()?;
    let wall = start.elapsed();
    ensure!(used.status.success(), "{stdout}{program:?} ended with {}", used.status);
    let cpu = used.rusage.utime + used.rusage.stime;
    let measurement = Measurement { wall, first_line, cpu, peak_bytes: used.rusage.maxrss, stdout };
    line(serde_json::to_string(&measurement)?);
    Ok(())
}

/// Node, without the variables that would give it extra work at start-up.
pub fn node() -> Command {
    let mut node = Command::new("node");
    node.env_remove("NODE_OPTIONS").env_remove("NODE_EXTRA_CA_CERTS");
    node
}

/// What `command` prints, without the last line break. It must succeed.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let name = format!("{command:?}");
    let program = Program::of(name, copy(command, Command::new(command.get_program())));
    Ok(program.limit(Duration::MAX).any_amount_of_output().run().checked()?.lines.join("\n"))
}

/// Adds one command's arguments, environment and directory to another.
fn copy(from: &Command, mut to: Command) -> Command {
    to.args(from.get_args());
    for (name, value) in from.get_envs() {
        match value {
            Some(value) => to.env(name, value),
            None => to.env_remove(name),
        };
    }
    if let Some(directory) = from.get_current_dir() {
        to.current_dir(directory);
    }
    to
}
